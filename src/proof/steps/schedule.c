#include "proof/steps/schedule.h"

#include "enclose/enclose.h"
#include "expr/transform.h"

enum { BLOCK_BUDGET = 4000, LAST_START_BITS = 256 };

static Expr extreme(Dag *dag, Expr (*of_two)(Dag *, Expr, Expr), const Expr *items, size_t count)
{
    if (count == 1)
        return items[0];
    Expr first = extreme(dag, of_two, items, count / 2);
    return of_two(dag, first, extreme(dag, of_two, items + count / 2, count - count / 2));
}

static ExprList distinct(Dag *dag, ExprList list)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Expr *items = DAG_NEW(dag, Expr, list.count);
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        if (g_hash_table_add(seen, (void *)list.items[i]))
            items[count++] = list.items[i];
    return (ExprList){items, count};
}

static Expander *owned_expander(const Model *model, bool integers)
{
    return dag_adopt(model->dag, expander_new(model->dag, model->t, integers),
                     (GDestroyNotify)expander_free);
}

const Schedule *schedule_of(Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    if (model->step.count == 0)
        return NULL;
    Dag *dag = model->dag;
    ExprList entries = distinct(dag, model->step);
    Expr largest = extreme(dag, expr_max, entries.items, entries.count);
    Expr least = extreme(dag, expr_min, entries.items, entries.count);
    Expr power = expr_pow(dag, largest, expr_add(dag, model->alpha, expr_integer(dag, 1)));
    Schedule *schedule = DAG_NEW(dag, Schedule, 1);
    *schedule = (Schedule){dag,
                           model,
                           ledger_deadline(ledger),
                           entries,
                           largest,
                           least,
                           power,
                           expr_div(dag, power, least),
                           owned_expander(model, false),
                           owned_expander(model, true)};
    return schedule;
}

Expr schedule_along(const Schedule *schedule, Expr e, ResidueClass indices)
{
    Dag *dag = schedule->dag;
    Expr k = expr_add(dag, expr_mul(dag, expr_integer(dag, indices.modulus), schedule->model->t),
                      expr_integer(dag, indices.residue));
    return expr_replace(dag, e, schedule->model->k, k);
}

Expr schedule_at(const Schedule *schedule, Expr e, const fmpz_t k)
{
    LOCAL_FMPQ(index);
    fmpq_add_fmpz(index, index, k);
    return expr_replace(schedule->dag, e, schedule->model->k, expr_rational(schedule->dag, index));
}

/* 2^4, 2^8, 2^12, 2^18, 2^27, ... */
bool schedule_next_start(fmpz_t start)
{
    ulong bits = fmpz_is_zero(start) ? 0 : fmpz_bits(start) - 1;
    fmpz_one(start);
    fmpz_mul_2exp(start, start, bits + MAX(bits / 2, 4));
    return bits < LAST_START_BITS;
}

typedef struct {
    const Schedule *schedule;
    Expr e;
    Signs signs;
    Encloser *encloser;
    Budget budget;
} Descent;

static bool block_holds(Descent *descent, const fmpz_t lo, const fmpz_t hi)
{
    LOCAL_INTERVAL(box);
    LOCAL_INTERVAL(range);
    arf_set_fmpz(box.lo, lo);
    arf_set_fmpz(box.hi, hi);
    slong prec = 64 + 3 * (slong)fmpz_bits(hi);
    if (encloser_run(descent->encloser, &range, &box, prec) >= REGULARITY_DEFINED &&
        signs_within(interval_signs(&range), descent->signs))
        return true;
    if (!fmpz_equal(lo, hi))
        return false;
    const Schedule *schedule = descent->schedule;
    Signs signs = enclose_signs(schedule->dag, (Laws){0}, schedule_at(schedule, descent->e, lo));
    return signs != SIGNS_ANY && signs_within(signs, descent->signs);
}

/* Lowers `first`, as far as `lo`, over indices at which the signs hold. Whether it gets there. */
static bool descend(Descent *descent, fmpz_t first, const fmpz_t lo)
{
    LOCAL_FMPZ(hi);
    LOCAL_FMPZ(middle);
    fmpz_sub_ui(hi, first, 1);
    if (!budget_spend(&descent->budget, 1))
        return false;
    if (block_holds(descent, lo, hi)) {
        fmpz_set(first, lo);
        return true;
    }
    if (fmpz_equal(lo, hi))
        return false;
    if (fmpz_bits(hi) > fmpz_bits(lo) + 2) {
        fmpz_setbit(middle, (fmpz_bits(hi) + fmpz_bits(lo)) / 2);
    } else {
        fmpz_add(middle, lo, first);
        fmpz_fdiv_q_2exp(middle, middle, 1);
    }
    return descend(descent, first, middle) && descend(descent, first, lo);
}

void schedule_descend(fmpz_t first, const Schedule *schedule, Expr e, Signs signs)
{
    g_autoptr(Encloser) encloser = encloser_new(
        schedule->dag, (Laws){0}, (ExprList){&schedule->model->k, 1}, (ExprList){&e, 1});
    LOCAL_FMPZ(zero);
    descend(&(Descent){schedule, e, signs, encloser, {BLOCK_BUDGET, schedule->deadline}}, first,
            zero);
}

bool schedule_holds_from(fmpz_t first, const Schedule *schedule, Expr e, Signs signs)
{
    Dag *dag = schedule->dag;
    const Model *model = schedule->model;
    fmpz_zero(first);
    if (!expr_is_valid(e))
        return false;
    if (!expr_has(e, HAS_SINGULARITY) && signs_within(e->signs, signs))
        return true;
    Expr along = schedule_along(schedule, e, EVERY_INDEX);
    for (bool found = false; !found;) {
        if (!schedule_next_start(first) || deadline_passed(schedule->deadline))
            return false;
        g_autoptr(Ray) ray = ray_new(dag, schedule->real, model->t, first);
        found = ray_bound(ray, along) && signs_within(ray_signs(ray, along), signs);
    }
    schedule_descend(first, schedule, e, signs);
    return true;
}

bool schedule_always(const Schedule *schedule, Expr e, Signs signs)
{
    LOCAL_FMPZ(first);
    return schedule_holds_from(first, schedule, e, signs) && fmpz_is_zero(first);
}

bool schedule_is_defined(const Schedule *schedule)
{
    Domain domain = schedule->model->step_domain;
    for (size_t i = 0; i < domain.count; i++)
        if (!schedule_always(schedule, domain.items[i].value, domain.items[i].signs))
            return false;
    return expr_is_valid(schedule->power) && expr_is_valid(schedule->least);
}
