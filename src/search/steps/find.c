/* Chooses the hints for the rules about step sizes. */
#include "search/strategy.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/steps/rules.h"
#include "proof/steps/schedule.h"

enum { FIRST_INDICES = 4, MORE_INDICES = 256, FAR_INDEX = 1 << 30 };
enum { USUAL_PERIOD = 12 }; /* tried where none is found, as for (-1)^(k (k + 1)/2) */

static bool submit(Ledger *ledger, const Statement *statement, const Rule *rule, ExprList hints)
{
    return ledger_submit(ledger, statement, proof_new(ledger_dag(ledger), rule->name, hints));
}

static bool try_index(Ledger *ledger, const Statement *statement, const fmpz_t k)
{
    Dag *dag = ledger_dag(ledger);
    LOCAL_FMPQ(index);
    fmpq_add_fmpz(index, index, k);
    return submit(ledger, statement, &rule_step_index, EXPR_LIST(dag, expr_rational(dag, index)));
}

static bool try_first_indices(Ledger *ledger, const Statement *statement, slong count)
{
    LOCAL_FMPZ(k);
    for (; fmpz_cmp_si(k, count) < 0 && !deadline_passed(ledger_deadline(ledger));
         fmpz_add_ui(k, k, 1))
        if (try_index(ledger, statement, k))
            return true;
    return false;
}

/* The last index, or the last before a far one, at which `e` is not shown to have its signs. */
static bool try_last_doubt(Ledger *ledger, const Statement *statement, const Schedule *schedule,
                           Expr e, Signs signs)
{
    LOCAL_FMPZ(k);
    if (!schedule_holds_from(k, schedule, e, signs)) {
        fmpz_set_ui(k, FAR_INDEX);
        schedule_descend(k, schedule, e, signs);
    }
    if (fmpz_is_zero(k))
        return false;
    fmpz_sub_ui(k, k, 1);
    return try_index(ledger, statement, k);
}

static bool try_late_indices(Ledger *ledger, const Statement *statement, const Schedule *schedule)
{
    Domain domain = schedule->model->step_domain;
    for (size_t i = 0; i < domain.count; i++)
        if (try_last_doubt(ledger, statement, schedule, domain.items[i].value,
                           domain.items[i].signs))
            return true;
    for (size_t i = 0; i < schedule->entries.count; i++)
        if (try_last_doubt(ledger, statement, schedule, schedule->entries.items[i], SIGNS_POSITIVE))
            return true;
    LOCAL_FMPZ(k);
    while (schedule_next_start(k))
        if (try_index(ledger, statement, k))
            return true;
    return try_first_indices(ledger, statement, MORE_INDICES);
}

/* The least common period in k of the sines and cosines whose arguments end up growing by a
 * rational multiple of pi a step. 1 if there is none, or it is too long; 0 if nothing oscillates.
 */
static slong period_of(const Schedule *schedule)
{
    Dag *dag = schedule->dag;
    Expr turn =
        expr_mul(dag, expr_mul(dag, expr_integer(dag, 2), expr_pi(dag)), schedule->model->t);
    g_autoptr(GPtrArray) nodes = expr_nodes(schedule->entries, NULL);
    LOCAL_FMPZ(period);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind != EXPR_APPLY || !(node->primitive->shape & SHAPE_PERIODIC))
            continue;
        if (fmpz_is_zero(period))
            fmpz_one(period);
        Expr angle = schedule_along(schedule, node->operands[0], EVERY_INDEX);
        Asymptote frequency = series_asymptote(schedule->real, expr_div(dag, angle, turn));
        if (frequency.limit == LIMIT_FINITE && expr_is_rational(frequency.value))
            fmpz_lcm(period, period, fmpq_denref(frequency.value->value));
    }
    return fmpz_cmp_si(period, STEP_PERIOD_LIMIT) <= 0 ? fmpz_get_si(period) : 1;
}

static bool try_every_class(Ledger *ledger, const Statement *statement, slong modulus)
{
    Dag *dag = ledger_dag(ledger);
    return submit(ledger, statement, &rule_step_asymptotics,
                  EXPR_LIST(dag, expr_integer(dag, modulus)));
}

static bool try_class(Ledger *ledger, const Statement *statement, slong modulus, slong residue)
{
    Dag *dag = ledger_dag(ledger);
    return submit(ledger, statement, &rule_step_asymptotics,
                  EXPR_LIST(dag, expr_integer(dag, modulus), expr_integer(dag, residue % modulus)));
}

/* The index that refuted P1, modulo the period; or 0. */
static slong failing_residue(const Ledger *ledger, slong period)
{
    size_t count = 0;
    const LedgerEntry *entries = ledger_entries(ledger, &count);
    for (size_t i = 0; i < count; i++)
        if (entries[i].statement->kind == STATEMENT_P1 &&
            g_str_equal(entries[i].proof->rule, rule_step_index.name))
            return (slong)fmpz_fdiv_ui(fmpq_numref(entries[i].proof->hints.items[0]->value),
                                       (ulong)period);
    return 0;
}

/* A periodic schedule is simple on each residue class. If there are many, a few are tried: where a
 * step has failed, and at each quarter of the period from there. */
static bool try_classes(Ledger *ledger, const Statement *statement, const Schedule *schedule)
{
    slong period = period_of(schedule);
    if (period <= STEP_CLASS_LIMIT)
        return period > 0 && try_every_class(ledger, statement, period > 1 ? period : USUAL_PERIOD);
    slong start = failing_residue(ledger, period);
    for (slong quarter = 0; quarter < 4; quarter++)
        if (try_class(ledger, statement, period, start + quarter * period / 4))
            return true;
    return false;
}

void find_step_property(Ledger *ledger, const Statement *statement, Stage stage,
                        const Effort *effort)
{
    (void)effort;
    StatementKind kind = statement->kind;
    if (kind < STATEMENT_P1 || kind > STATEMENT_P4 || stage == STAGE_POLISH)
        return;
    bool may_fail_at_index =
        kind != STATEMENT_P4 && ledger_verdict(ledger, STATEMENT_P1) != VERDICT_PROVED;
    if (stage == STAGE_QUICK) {
        if (may_fail_at_index && try_first_indices(ledger, statement, FIRST_INDICES))
            return;
        if (!try_every_class(ledger, statement, 1) && kind == STATEMENT_P1)
            submit(ledger, statement, &rule_positive_steps, (ExprList){0});
        return;
    }
    const Schedule *schedule = schedule_of(ledger);
    if ((may_fail_at_index && try_late_indices(ledger, statement, schedule)) ||
        try_classes(ledger, statement, schedule))
        return;
    ledger_note(ledger, statement,
                kind == STATEMENT_P1
                    ? "no step was found to fail, and no bound shows them all positive"
                : may_fail_at_index
                    ? "the steps are not shown to be positive, or to have an order of growth"
                    : "no order of growth was found for the steps");
}
