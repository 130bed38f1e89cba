#include "search/inequality/search.h"

#include "search/inequality/probe.h"

#include <math.h>

enum { DEPTH_LIMIT = 60, STEP_WORK = 8, ALGEBRA_WORK = 6, LEAST_SHARE = 2500 };

typedef struct {
    Memo memo; /* first, as the table's keys are its values */
    Task task;
} Record;

static guint record_hash(gconstpointer pointer)
{
    const Task *task = &((const Record *)pointer)->task;
    uint64_t hash = task->e->hash + task->signs;
    for (const Fact *fact = task->scope.facts; fact; fact = fact->next)
        hash = hash * 31 + fact->value->hash + fact->signs;
    return (guint)hash;
}

static gboolean record_equal(gconstpointer a, gconstpointer b)
{
    const Task *x = &((const Record *)a)->task, *y = &((const Record *)b)->task;
    const Fact *f = x->scope.facts, *g = y->scope.facts;
    for (; f != g && f && g && f->value == g->value && f->signs == g->signs; f = f->next)
        g = g->next;
    return f == g && x->e == y->e && x->signs == y->signs &&
           x->convex_in.items == y->convex_in.items &&
           x->scope.smooth_means == y->scope.smooth_means;
}

Search search_new(Dag *dag, Budget *budget)
{
    return (Search){dag, budget, budget->work,
                    .memo = g_hash_table_new_full(record_hash, record_equal, g_free, NULL)};
}

void search_clear(Search *search) { g_hash_table_destroy(search->memo); }

Memo *search_memo(Search *search, const Task *task)
{
    Record key = {.task = *task}, *record = g_hash_table_lookup(search->memo, &key);
    if (!record)
        g_hash_table_add(search->memo, record = g_memdup2(&key, sizeof key));
    return &record->memo;
}

bool search_spend(Search *search, int64_t work)
{
    if (search->unpaid) {
        work += *search->unpaid;
        *search->unpaid = 0;
    }
    return budget_spend(search->budget, work);
}

bool search_affords_algebra(Search *search, Expr e)
{
    int64_t work = ALGEBRA_WORK * (int64_t)(size_of(e) + 4);
    return work <= search->budget->work && search_spend(search, work);
}

Reservation search_reserve(Search *search, int64_t work)
{
    int64_t held_back = MAX(search->budget->work - work, 0);
    search->budget->work -= held_back;
    return (Reservation){search->budget, held_back};
}

const Proof *on_share(Search *search, const Task *task, Tactic *tactic, int percent)
{
    if (search_is_spent(search))
        return NULL;
    RESERVE(search, MAX(search_share(search, percent), LEAST_SHARE));
    return tactic(search, task);
}

const Proof *in_turn(Search *search, const Task *task, const Turn *turns, size_t count)
{
    const Proof *proof = NULL;
    for (size_t i = 0; !proof && i < count; i++)
        proof = on_share(search, task, turns[i].tactic, turns[i].percent);
    return proof;
}

const Proof *take_turn(Search *search, const Task *task, Tactic *tactic, int percent)
{
    const Proof *proof = on_share(search, task, tactic, percent);
    search->winner = proof ? tactic : NULL;
    return proof;
}

const Proof *decisively(Search *search, const Proof *proof)
{
    search->is_final = !proof;
    return proof;
}

const Proof *remember(Search *search, const Task *task, const Proof *proof)
{
    if (proof)
        search_memo(search, task)->proof = proof;
    return proof;
}

const Proof *prove(Search *search, const Task *task)
{
    Memo *memo = search_memo(search, task);
    int64_t work = search->budget->work;
    if (memo->proof || work / RETRY_RATIO < memo->failed_with || search->depth >= DEPTH_LIMIT ||
        !expr_is_valid(task->e) || search_is_spent(search))
        return memo->proof;
    memo->failed_with = INT64_MAX; /* a task that leads back to itself fails there */
    search->depth++;
    const Proof *proof = portfolio(search, task);
    search->is_final = false;
    search->depth--;
    memo->failed_with = work;
    return remember(search, task, proof);
}

const Proof *prove_on_share(Search *search, const Scope *scope, Expr e, Signs signs, int percent)
{
    RESERVE(search, search_share(search, percent));
    return prove_sign(search, scope, e, signs);
}

const Proof *prove_sign(Search *search, const Scope *scope, Expr e, Signs signs)
{
    Task task = task_sign(scope, e, signs);
    return prove(search, &task);
}

Signs sampled_signs(Search *search, const Scope *scope, Expr e)
{
    Memo *memo = search_memo(search, &(Task){*scope, e, .signs = SIGNS_ANY});
    if (!memo->is_sampled && expr_is_valid(e) && probe_is_affordable(scope, e, search->budget)) {
        g_autoptr(Probe) probe = probe_new(scope, e, search->budget);
        memo->samples = probe_signs(probe);
        memo->is_sampled = !search_is_spent(search);
    }
    return memo->samples;
}

Minimum search_minimum(Search *search, const Scope *scope, Expr e)
{
    Expr shift = expr_rational(search->dag, expr_terms(search->dag, e).constant);
    Memo *memo =
        search_memo(search, &(Task){*scope, expr_sub(search->dag, e, shift), .signs = SIGNS_ANY});
    Minimum minimum = memo->minimum;
    if (minimum.point) {
        minimum.value += fmpq_get_d(shift->value);
        return minimum;
    }
    RESERVE(search, search_share(search, 50));
    minimum = guess_minimum(scope, e, search->budget);
    if (isfinite(minimum.value) && (!search_is_spent(search) || search->depth == 0)) {
        memo->minimum = minimum;
        memo->minimum.value -= fmpq_get_d(shift->value);
    }
    return minimum;
}

bool is_plausible(Search *search, const Task *task)
{
    if (task->convex_in.count || signs_within(task->e->signs, task->signs) ||
        search_memo(search, task)->proof)
        return true;
    if (expr_is_rational(task->e) && !task->scope.facts)
        return false;
    return signs_within(sampled_signs(search, &task->scope, task->e), task->signs | SIGNS_ZERO);
}

/* Samples fill the hull of a support, so they may contradict what holds at each outcome. */
static bool has_finite_law(const Task *task)
{
    ExprList variables =
        expr_has(task->e, HAS_RANDOM) ? variables_of(task->scope.dag, task->e) : NO_HINTS;
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i];
        const Law *law =
            x->role == ROLE_RANDOM ? laws_find(task->scope.model->laws, x, NULL) : NULL;
        if (law && (law->kind == LAW_FINITE || law->kind == LAW_TABLE))
            return true;
    }
    return false;
}

/* NULL if the step does not apply, or a premise is false. */
static GArray *screened_premises(Search *search, const Task *task, const Proof *step)
{
    if (!expr_is_valid(task->e) || !search_spend(search, STEP_WORK + (int64_t)size_of(task->e)))
        return NULL;
    search->unpaid = task->scope.work;
    g_autoptr(GArray) premises = step_premises(task, step, NULL);
    for (guint i = premises ? premises->len : 0; i-- > 0;) {
        const Task *premise = &g_array_index(premises, Task, i);

        /* With the same expression in a smaller scope, it is as plausible as the task. */
        bool is_narrower = premise->e == task->e && premise->signs == task->signs;
        if (!is_narrower && !has_finite_law(premise) && !is_plausible(search, premise))
            return NULL;
    }
    return g_steal_pointer(&premises);
}

bool is_promising(Search *search, const Task *task, const char *rule, ExprList hints)
{
    g_autoptr(GArray) premises =
        screened_premises(search, task, &(Proof){.rule = rule, .hints = hints});
    return premises != NULL;
}

const Proof *attempt_then(Search *search, const Task *task, const char *rule, ExprList hints,
                          Tactic *last)
{
    g_autoptr(GArray) premises =
        screened_premises(search, task, &(Proof){.rule = rule, .hints = hints});
    if (!premises)
        return NULL;
    g_autofree const Proof **proofs = g_new(const Proof *, premises->len + 1);
    for (guint i = 0; i < premises->len; i++) {
        Tactic *tactic = i + 1 == premises->len ? last : prove;
        proofs[i] = tactic(search, &g_array_index(premises, Task, i));
        if (!proofs[i])
            return NULL;
    }
    Proof *proof = proof_new(search->dag, rule, hints);
    proof_set_premises(search->dag, proof, proofs, premises->len);
    return proof;
}

const Proof *attempt(Search *search, const Task *task, const char *rule, ExprList hints)
{
    return attempt_then(search, task, rule, hints, prove);
}

const Proof *attempt_on_share(Search *search, const Task *task, const char *rule, ExprList hints,
                              int percent)
{
    RESERVE(search, search_share(search, percent));
    return attempt(search, task, rule, hints);
}

const Proof *attempt_cases(Search *search, const Task *task, Expr test, Signs first, Signs second,
                           Tactic *last)
{
    Dag *dag = search->dag;
    return attempt_then(search, task, "cases",
                        EXPR_LIST(dag, test, expr_integer(dag, first), expr_integer(dag, second)),
                        last);
}

bool last_premise(Task *premise, const Task *task, const char *rule, ExprList hints)
{
    g_autoptr(GArray) premises = step_premises(task, &(Proof){.rule = rule, .hints = hints}, NULL);
    if (!premises || premises->len == 0)
        return false;
    *premise = g_array_index(premises, Task, premises->len - 1);
    return true;
}

Bound bound_by_step(Search *search, const Scope *scope, Expr e, Expr value, const char *rule,
                    ExprList hints)
{
    Task task = task_sign(scope, expr_sub(search->dag, e, value), SIGNS_NONNEGATIVE);
    search->budget->work = MAX(search->budget->work, WORK_QUICK);
    return proved_bound(value, remember(search, &task, attempt(search, &task, rule, hints)));
}

/* The lemmas may be products themselves, whose factors the ranges do not see. */
static const Proof *by_factors_known(Search *search, const Task *task)
{
    const Proof *proof = by_range(search, task);
    return proof ? proof : by_factors(search, task);
}

Expr proved_product(Search *search, const Scope *scope, Expr a, Expr b)
{
    Expr nonnegative = expr_integer(search->dag, SIGNS_NONNEGATIVE);
    Task task = task_sign(scope, expr_mul(search->dag, a, b), SIGNS_NONNEGATIVE);
    if (search_memo(search, &task)->proof)
        return task.e;
    ExprList hints = EXPR_LIST(search->dag, a, nonnegative, b, nonnegative);
    return remember(search, &task, attempt_then(search, &task, "lemma", hints, by_factors_known))
               ? task.e
               : NULL;
}

const Proof *find_sign(const Scope *scope, Expr e, Signs signs, Budget *budget)
{
    g_auto(Search) search = search_new(scope->dag, budget);
    *scope->work = 0;
    return prove_sign(&search, scope, e, signs);
}

const Proof *find_domain(const Scope *scope, Domain domain, Budget *budget)
{
    g_auto(Search) search = search_new(scope->dag, budget);
    *scope->work = 0;
    g_autofree const Proof **premises = g_new(const Proof *, domain.count + 1);
    for (size_t i = 0; i < domain.count; i++) {
        premises[i] = prove_sign(&search, scope, domain.items[i].value, domain.items[i].signs);
        if (!premises[i])
            return NULL;
    }
    Proof *proof = proof_new(scope->dag, "domain", NO_HINTS);
    proof_set_premises(scope->dag, proof, premises, domain.count);
    return proof;
}
