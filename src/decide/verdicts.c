#include "decide/verdicts.h"

#include <math.h>

enum { POLISHED_CELLS_LIMIT = 50000 };

/* Each may rest on those before it. The foundations, which end with A1, are finished first, as F_lb
 * and F_star enter later statements. */
static const StatementKind foundations[] = {
    STATEMENT_A2, STATEMENT_A3, STATEMENT_A4, STATEMENT_CONVEX, STATEMENT_A1,
};
static const StatementKind consequences[] = {
    STATEMENT_LIPSCHITZ,
    STATEMENT_HOLDER,
    STATEMENT_L0_L1,
    STATEMENT_BOUNDED_MOMENT,
    STATEMENT_BOUNDED_VARIANCE,
    STATEMENT_AFFINE_VARIANCE,
    STATEMENT_EXPECTED_SMOOTHNESS,
    STATEMENT_A5,
    STATEMENT_CONDITION,
    STATEMENT_CLAIM,
};
static const StatementKind step_properties[] = {
    STATEMENT_P1,
    STATEMENT_P2,
    STATEMENT_P3,
    STATEMENT_P4,
};

static Strategy *const strategies[] = {
    find_step_property, find_by_rows,    find_implication, find_regularity,
    find_refutation,    find_inequality, find_domination,
};

typedef struct {
    Ledger *ledger;
    Deadline *turn;
    const bool *wanted;
    const Effort *effort;
    bool cross_check, cut_short;
} Schedule;

static bool is_wanted(const Schedule *schedule, const Statement *statement)
{
    return schedule->wanted[statement - ledger_model(schedule->ledger)->statements];
}

static bool is_due(const Schedule *schedule, const Statement *statement, Stage stage)
{
    Verdict verdict = ledger_conclusion(schedule->ledger, statement)->verdict;
    if (stage == STAGE_POLISH)
        return verdict == VERDICT_PROVED &&
               (is_wanted(schedule, statement) || statement->kind == STATEMENT_A1);
    return verdict == VERDICT_UNKNOWN || schedule->cross_check;
}

static void try_strategy(Schedule *schedule, Strategy *strategy, const Statement *statement,
                         Stage stage)
{
    if (!is_due(schedule, statement, stage))
        return;
    /* No one search may take all the time that is left. */
    *schedule->turn = deadline_share(schedule->effort->deadline, stage == STAGE_QUICK ? 0.7 : 0.4);
    Effort effort = *schedule->effort;
    effort.deadline = schedule->turn;
    if (!deadline_passed(schedule->turn))
        strategy(schedule->ledger, statement, stage, &effort);
    if (deadline_passed(schedule->turn)) {
        schedule->cut_short = true;
        ledger_note(schedule->ledger, statement, "time ran out");
    }
}

static void run_stage(Schedule *schedule, const GPtrArray *statements, Stage stage)
{
    const Effort *effort = schedule->effort;
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        if (effort->progress && is_due(schedule, statement, stage))
            effort->progress(effort->progress_context, statement->name, (double)NAN);
        for (size_t j = 0; j < G_N_ELEMENTS(strategies); j++)
            try_strategy(schedule, strategies[j], statement, stage);
    }
}

/* Backwards, since a refutation passes from a weaker statement to a stronger one. */
static void draw_conclusions(Schedule *schedule, const GPtrArray *statements)
{
    for (guint i = statements->len; i-- > 0;)
        try_strategy(schedule, find_implication, statements->pdata[i], STAGE_QUICK);
}

/* On a large table one evaluation of F takes a second, which better constants are not worth. */
static Stage last_stage(const Model *model)
{
    for (size_t i = 0; i < model->laws.count; i++) {
        const Table *table = model->laws.items[i].table;
        if (table && table->rows * table->columns > POLISHED_CELLS_LIMIT)
            return STAGE_THOROUGH;
    }
    return STAGE_POLISH;
}

static void run_stages(Schedule *schedule, const GPtrArray *statements)
{
    for (Stage stage = STAGE_QUICK; stage <= last_stage(ledger_model(schedule->ledger)); stage++) {
        run_stage(schedule, statements, stage);
        draw_conclusions(schedule, statements);
    }
}

/* The statements of these kinds, in their order, as far as the last wanted one or, with `all`, to
 * the end. A user's own statement helps no other, so it is there only if wanted. */
static GPtrArray *select_statements(const Schedule *schedule, const StatementKind *kinds,
                                    size_t count, bool all)
{
    const Model *model = ledger_model(schedule->ledger);
    GPtrArray *statements = g_ptr_array_new();
    guint needed = 0;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < model->statement_count; i++) {
            const Statement *statement = &model->statements[i];
            bool wanted = is_wanted(schedule, statement);
            if (statement->kind != kinds[k] || (kinds[k] >= STATEMENT_CONDITION && !wanted))
                continue;
            g_ptr_array_add(statements, (gpointer)statement);
            needed = wanted || all ? statements->len : needed;
        }
    }
    g_ptr_array_set_size(statements, (gint)needed);
    return statements;
}

bool decide_verdicts(Ledger *ledger, Deadline *turn, const bool *wanted, const Effort *effort,
                     bool cross_check)
{
    Schedule schedule = {ledger, turn, wanted, effort, cross_check, false};
    g_autoptr(GPtrArray) steps =
        select_statements(&schedule, step_properties, G_N_ELEMENTS(step_properties), false);
    g_autoptr(GPtrArray) later =
        select_statements(&schedule, consequences, G_N_ELEMENTS(consequences), false);
    g_autoptr(GPtrArray) first =
        select_statements(&schedule, foundations, G_N_ELEMENTS(foundations), later->len > 0);

    run_stages(&schedule, steps);
    run_stages(&schedule, first);
    run_stages(&schedule, later);
    draw_conclusions(&schedule, first);

    const Model *model = ledger_model(ledger);
    for (size_t i = 0; i < model->statement_count; i++) {
        if (wanted[i] && !ledger_conclusion(ledger, &model->statements[i])->reason)
            ledger_note(ledger, &model->statements[i], "no proof and no counterexample found");
    }
    return schedule.cut_short;
}
