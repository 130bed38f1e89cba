#include "decide/verdicts.h"

#include "decide/turns.h"

#include <math.h>

enum {
    POLISHED_CELLS_LIMIT = 50000,
    RETRY_RIVALS_LIMIT = 4, /* most of a long list of attempts end at once */
};

#define FOUNDATION_TIME_SHARE 0.7 /* at most, when other statements follow */

/* Of the time that is left: no one search may take it all. */
static const double time_shares[] = {
    [STAGE_QUICK] = 0.6, [STAGE_THOROUGH] = 0.4, [STAGE_POLISH] = 0.3};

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
    find_refutation,    find_inequality, find_domination,  find_inequality_at_length,
};

typedef struct {
    Strategy *strategy;
    const Statement *statement;
    Stage stage;
    int64_t cut_after; /* microseconds */
} Attempt;

struct Agenda {
    Ledger *ledger;
    Deadline *turn;
    const bool *wanted;
    const Effort *effort;
    bool cross_check;
    Deadline deadline;
    GPtrArray *steps, *first, *later; /* of statements */
    GArray *cut_short;                /* of attempts */
};

static bool is_wanted(const Agenda *agenda, const Statement *statement)
{
    return agenda->wanted[statement - ledger_model(agenda->ledger)->statements];
}

static bool is_due(const Agenda *agenda, const Statement *statement, Stage stage)
{
    Verdict verdict = ledger_conclusion(agenda->ledger, statement)->verdict;
    if (stage == STAGE_POLISH)
        return verdict == VERDICT_PROVED &&
               (is_wanted(agenda, statement) || statement->kind == STATEMENT_A1);
    return verdict == VERDICT_UNKNOWN || agenda->cross_check;
}

/* Until the turn ends. */
static void make_attempt(Agenda *agenda, Attempt attempt)
{
    Effort effort = *agenda->effort;
    effort.deadline = agenda->turn;
    attempt.cut_after = time_allowed(agenda->turn);
    if (!deadline_passed(agenda->turn))
        attempt.strategy(agenda->ledger, attempt.statement, attempt.stage, &effort);
    if (deadline_passed(agenda->turn))
        g_array_append_val(agenda->cut_short, attempt);
}

static void try_strategy(Agenda *agenda, Strategy *strategy, const Statement *statement,
                         Stage stage)
{
    if (!is_due(agenda, statement, stage))
        return;
    *agenda->turn = deadline_share(&agenda->deadline, time_shares[stage]);
    make_attempt(agenda, (Attempt){strategy, statement, stage, 0});
}

static void run_stage(Agenda *agenda, const GPtrArray *statements, Stage stage)
{
    const Effort *effort = agenda->effort;
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        if (effort->progress && is_due(agenda, statement, stage))
            effort->progress(effort->progress_context, statement->name, (double)NAN);
        for (size_t j = 0; j < G_N_ELEMENTS(strategies); j++)
            try_strategy(agenda, strategies[j], statement, stage);
    }
}

/* Backwards, since a refutation passes from a weaker statement to a stronger one. */
static void draw_conclusions(Agenda *agenda, const GPtrArray *statements)
{
    for (guint i = statements->len; i-- > 0;)
        try_strategy(agenda, find_implication, statements->pdata[i], STAGE_QUICK);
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

static void run_stages(Agenda *agenda, const GPtrArray *statements)
{
    for (Stage stage = STAGE_QUICK; stage <= last_stage(ledger_model(agenda->ledger)); stage++) {
        run_stage(agenda, statements, stage);
        draw_conclusions(agenda, statements);
    }
}

/* The statements of these kinds, in their order, as far as the last wanted one or, with `all`, to
 * the end. A user's own statement helps no other, so it is there only if wanted. */
static GPtrArray *select_statements(const Agenda *agenda, const StatementKind *kinds, size_t count,
                                    bool all)
{
    const Model *model = ledger_model(agenda->ledger);
    GPtrArray *statements = g_ptr_array_new();
    guint needed = 0;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = 0; i < model->statement_count; i++) {
            const Statement *statement = &model->statements[i];
            bool wanted = is_wanted(agenda, statement);
            if (statement->kind != kinds[k] || (kinds[k] >= STATEMENT_CONDITION && !wanted))
                continue;
            g_ptr_array_add(statements, (gpointer)statement);
            needed = wanted || all ? statements->len : needed;
        }
    }
    g_ptr_array_set_size(statements, (gint)needed);
    return statements;
}

Agenda *agenda_new(Ledger *ledger, Deadline *turn, const bool *wanted, const Effort *effort,
                   bool cross_check)
{
    Agenda *agenda = g_new(Agenda, 1);
    *agenda =
        (Agenda){ledger, turn,        wanted,
                 effort, cross_check, .cut_short = g_array_new(false, false, sizeof(Attempt))};
    agenda->steps =
        select_statements(agenda, step_properties, G_N_ELEMENTS(step_properties), false);
    agenda->later = select_statements(agenda, consequences, G_N_ELEMENTS(consequences), false);
    agenda->first =
        select_statements(agenda, foundations, G_N_ELEMENTS(foundations), agenda->later->len > 0);
    return agenda;
}

void agenda_free(Agenda *agenda)
{
    g_ptr_array_unref(agenda->steps);
    g_ptr_array_unref(agenda->first);
    g_ptr_array_unref(agenda->later);
    g_array_unref(agenda->cut_short);
    g_free(agenda);
}

void agenda_run(Agenda *agenda, Deadline deadline)
{
    agenda->deadline = deadline_share(&deadline, agenda->later->len ? FOUNDATION_TIME_SHARE : 1);
    run_stages(agenda, agenda->steps);
    run_stages(agenda, agenda->first);
    agenda->deadline = deadline;
    run_stages(agenda, agenda->later);
    draw_conclusions(agenda, agenda->first);
}

/* Open statements before better constants, and of either the attempts that had least time. */
static int compare_attempts(gconstpointer first, gconstpointer second)
{
    const Attempt *a = first, *b = second;
    int order = (a->stage == STAGE_POLISH) - (b->stage == STAGE_POLISH);
    return order ? order : (a->cut_after > b->cut_after) - (a->cut_after < b->cut_after);
}

static size_t count_due(const Agenda *agenda, const GArray *attempts, guint first, size_t most)
{
    size_t count = 0;
    for (guint i = first; i < attempts->len && count < most; i++) {
        const Attempt *attempt = &g_array_index(attempts, Attempt, i);
        count += is_due(agenda, attempt->statement, attempt->stage);
    }
    return count;
}

static size_t count_proofs(const Ledger *ledger)
{
    size_t count = 0;
    ledger_entries(ledger, &count);
    return count;
}

bool agenda_retry(Agenda *agenda, Deadline deadline)
{
    if (deadline_passed(&deadline))
        return false;
    size_t proofs = count_proofs(agenda->ledger);
    g_autoptr(GArray) attempts = agenda->cut_short;
    agenda->cut_short = g_array_new(false, false, sizeof(Attempt));
    agenda->deadline = deadline;
    g_array_sort(attempts, compare_attempts);
    for (guint i = 0; i < attempts->len; i++) {
        Attempt attempt = g_array_index(attempts, Attempt, i);
        if (!is_due(agenda, attempt.statement, attempt.stage))
            continue;
        *agenda->turn = turn_among(&deadline, count_due(agenda, attempts, i, RETRY_RIVALS_LIMIT));
        if (is_worth_retrying(attempt.cut_after, agenda->turn))
            make_attempt(agenda, attempt);
        else
            g_array_append_val(agenda->cut_short, attempt);
    }
    if (count_proofs(agenda->ledger) == proofs)
        return false;
    run_stage(agenda, agenda->later, STAGE_QUICK);
    draw_conclusions(agenda, agenda->later);
    draw_conclusions(agenda, agenda->first);
    return true;
}

bool agenda_close(Agenda *agenda)
{
    for (guint i = 0; i < agenda->cut_short->len; i++)
        ledger_note(agenda->ledger, g_array_index(agenda->cut_short, Attempt, i).statement,
                    "time ran out");
    const Model *model = ledger_model(agenda->ledger);
    for (size_t i = 0; i < model->statement_count; i++) {
        const Statement *statement = &model->statements[i];
        if (agenda->wanted[i] && !ledger_conclusion(agenda->ledger, statement)->reason)
            ledger_note(agenda->ledger, statement, "no proof and no counterexample found");
    }
    return count_due(agenda, agenda->cut_short, 0, 1) > 0;
}
