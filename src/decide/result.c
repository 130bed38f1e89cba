#include "decide/result.h"

#include "case/spelling.h"
#include "decide/table.h"
#include "decide/verdicts.h"
#include "proof/arithmetic.h"

#include <string.h>

#define VERDICT_TIME_SHARE 0.6 /* at most, when there is a table to follow */
#define RETRY_TIME_SHARE 0.9   /* the rest is for the theorems that may follow */

typedef struct {
    bool keys[ENTRY_COUNT];
    bool *statements;
} Selection;

static bool fail_unknown_key(const Model *model, const Request *request, const char *name,
                             Error *error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    Spelling spelling = {.word = name};
    size_t count = ENTRY_COUNT + (request->table_only ? 0 : model->statement_count);
    for (size_t i = 0; i < count; i++) {
        const char *key =
            i < ENTRY_COUNT ? entry_names[i] : model->statements[i - ENTRY_COUNT].name;
        g_string_append_printf(names, "%s%s", i ? ", " : "", key);
        spelling_offer(&spelling, key);
    }
    error_set(error, "'%s' is no table entry%s; choose from %s", name,
              request->table_only ? "" : ", verdict or claim of this case", names->str);
    return spelling_suggest(error, &spelling, NULL, NULL);
}

static bool select_named(Selection *selection, const Model *model, const Request *request,
                         const char *name, Error *error)
{
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        if (strcmp(name, entry_names[key]) != 0)
            continue;
        if (key > ENTRY_DRIFT && model->step.count == 0)
            return error_set(error, "'%s' needs a `step` line in the case", name);
        selection->keys[key] = true;
        return true;
    }
    const Statement *statement = model_statement(model, name);
    if (statement && !request->table_only) {
        selection->statements[statement - model->statements] = true;
        return true;
    }
    return fail_unknown_key(model, request, name, error);
}

static bool select_all(Selection *selection, const Model *model, const Request *request,
                       Error *error)
{
    for (const char *const *name = request->only; name && *name; name++) {
        if (!select_named(selection, model, request, *name, error))
            return false;
    }
    if (request->only)
        return true;
    for (EntryKey key = 0; key < ENTRY_COUNT; key++)
        selection->keys[key] = key != ENTRY_F_MIN && key != ENTRY_F_MAX &&
                               (key <= ENTRY_DRIFT || model->step.count > 0);
    for (size_t i = 0; i < model->statement_count; i++)
        selection->statements[i] = !request->table_only;
    return true;
}

static void list_statements(Result *result, const Selection *selection)
{
    const Model *model = result->model;
    const Statement **shown = DAG_NEW(model->dag, const Statement *, model->statement_count);
    for (size_t i = 0; i < model->statement_count; i++) {
        if (selection->statements[i])
            shown[result->statement_count++] = &model->statements[i];
    }
    result->statements = shown;
}

/* Returns whether any entry is selected. */
static bool add_hypotheses_of_entries(Selection *selection)
{
    bool has_table = false;
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        size_t count = 0;
        const StatementKind *hypotheses = entry_hypotheses(key, &count);
        for (size_t i = 0; selection->keys[key] && i < count; i++)
            selection->statements[hypotheses[i]] = true;
        has_table = has_table || selection->keys[key];
    }
    return has_table;
}

static bool is_full_report(const Request *request)
{
    return !request->table_only && !request->only;
}

/* Below alpha = 1 and without a Hessian, the global constant may be the only upper bound on L. */
static bool table_needs_holder(const Selection *selection, Derived *derived)
{
    return (selection->keys[ENTRY_L] || selection->keys[ENTRY_DRIFT]) &&
           !expr_is_one(derived_model(derived)->alpha) &&
           !quantity_is_locally_lipschitz(derived_gradient(derived));
}

/* The verdicts; the table; and in the time that it leaves, the verdicts that were cut short. `turn`
 * is the ledger's deadline. */
static void search(Result *result, Selection *selection, const Request *request,
                   const Deadline *whole, Deadline *turn)
{
    Ledger *ledger = result->ledger;
    bool has_table = add_hypotheses_of_entries(selection);
    selection->statements[STATEMENT_HOLDER] |=
        table_needs_holder(selection, ledger_derived(ledger));
    g_autoptr(Agenda) agenda =
        agenda_new(ledger, turn, selection->statements, &request->effort, request->cross_check);
    agenda_run(agenda, deadline_share(whole, has_table ? VERDICT_TIME_SHARE : 1));
    *turn = *whole;
    if (is_full_report(request))
        result->steps = check_theorems(ledger);

    Effort effort = request->effort;
    effort.deadline = whole;
    result->stopped = decide_extrema(result, turn, selection->keys, &effort);
    fill_rows(result, selection->keys);

    bool has_news = agenda_retry(agenda, deadline_share(whole, RETRY_TIME_SHARE));
    *turn = *whole;
    if (has_news && is_full_report(request))
        result->steps = check_theorems(ledger);
    if (has_news)
        fill_rows(result, selection->keys);
    result->stopped |= agenda_close(agenda);
}

const Result *decide(const Model *model, const Request *request, Error *error)
{
    Dag *dag = model->dag;
    Selection selection = {.statements = DAG_NEW(dag, bool, model->statement_count)};
    if (!select_all(&selection, model, request, error))
        return NULL;

    const Effort *effort = &request->effort;
    Deadline whole = effort->deadline ? *effort->deadline : deadline_in(G_MAXDOUBLE, NULL);
    Deadline *turn = DAG_NEW(dag, Deadline, 1);
    *turn = whole;
    dag_set_deadline(dag, &whole);
    Derived *derived = derived_new(model);
    Result *result = DAG_NEW(dag, Result, 1);
    *result = (Result){
        .model = model, .ledger = ledger_new(derived, turn), .tolerance = effort->tolerance};
    list_statements(result, &selection);

    if (is_full_report(request)) {
        result->objective = derived_objective(derived);
        result->gradient = derived_gradient(derived);
        result->moment = derived_moment(derived);
    }
    Deadline own = request->half_time ? deadline_share(&whole, 0.5) : whole;
    search(result, &selection, request, &own, turn);
    *turn = whole;
    dag_set_deadline(dag, NULL);
    return result;
}
