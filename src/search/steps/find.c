/* Chooses the hints for the rules about step sizes. */
#include "search/strategy.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/steps/schedule.h"

enum { FIRST_INDICES = 4, MORE_INDICES = 256, FAR_INDEX = 1 << 30 };

static bool submit(Ledger *ledger, const Statement *statement, const char *rule, const fmpz_t hint)
{
    Dag *dag = ledger_dag(ledger);
    LOCAL_FMPQ(value);
    fmpq_add_fmpz(value, value, hint);
    return ledger_submit(ledger, statement,
                         proof_new(dag, rule, EXPR_LIST(dag, expr_rational(dag, value))));
}

static bool submit_small(Ledger *ledger, const Statement *statement, const char *rule, slong hint)
{
    LOCAL_FMPZ(value);
    fmpz_set_si(value, hint);
    return submit(ledger, statement, rule, value);
}

static bool try_first_indices(Ledger *ledger, const Statement *statement, slong count)
{
    for (slong k = 0; k < count && !deadline_passed(ledger_deadline(ledger)); k++)
        if (submit_small(ledger, statement, "step_index", k))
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
    return submit(ledger, statement, "step_index", k);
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
        if (submit(ledger, statement, "step_index", k))
            return true;
    return try_first_indices(ledger, statement, MORE_INDICES);
}

static bool is_periodic(Expr e)
{
    return e->kind == EXPR_APPLY && e->primitive->shape & SHAPE_PERIODIC;
}

/* Schedules such as (2 + (-1)^k) / k are simple on each residue class. */
static bool try_classes(Ledger *ledger, const Statement *statement, const Schedule *schedule)
{
    static const slong strides[] = {2, 3, 4, 6, 12};
    g_autoptr(GPtrArray) nodes = expr_nodes(schedule->entries, NULL);
    bool oscillates = false;
    for (guint i = 0; i < nodes->len; i++)
        oscillates |= is_periodic(nodes->pdata[i]);
    for (size_t i = 0; oscillates && i < G_N_ELEMENTS(strides); i++)
        if (submit_small(ledger, statement, "step_asymptotics", strides[i]))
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
        if (!submit_small(ledger, statement, "step_asymptotics", 1) && kind == STATEMENT_P1)
            ledger_submit(ledger, statement,
                          proof_new(ledger_dag(ledger), "positive_steps", (ExprList){0}));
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
