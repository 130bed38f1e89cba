#include "decide/result.h"

#include "decide/table.h"
#include "decide/verdicts.h"
#include "proof/arithmetic.h"

#include <string.h>

#define VERDICT_TIME_SHARE 0.6 /* at most, when there is a table to follow */

typedef struct {
    bool keys[ENTRY_COUNT];
    bool *statements;
} Selection;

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
    g_autoptr(GString) names = g_string_new(NULL);
    for (EntryKey key = 0; key < ENTRY_COUNT; key++)
        g_string_append_printf(names, "%s%s", key ? ", " : "", entry_names[key]);
    for (size_t i = 0; !request->table_only && i < model->statement_count; i++)
        g_string_append_printf(names, ", %s", model->statements[i].name);
    return error_set(error, "'%s' is no table entry%s; choose from %s", name,
                     request->table_only ? "" : ", verdict or claim of this case", names->str);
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

const Result *decide(const Model *model, const Request *request, Error *error)
{
    Dag *dag = model->dag;
    Selection selection = {.statements = DAG_NEW(dag, bool, model->statement_count)};
    if (!select_all(&selection, model, request, error))
        return NULL;

    Effort effort = request->effort;
    Deadline whole = effort.deadline ? *effort.deadline : deadline_in(G_MAXDOUBLE, NULL);
    Deadline *turn = DAG_NEW(dag, Deadline, 1);
    *turn = whole;
    dag_set_deadline(dag, &whole);
    Derived *derived = derived_new(model);
    Result *result = DAG_NEW(dag, Result, 1);
    *result = (Result){
        .model = model, .ledger = ledger_new(derived, turn), .tolerance = effort.tolerance};
    list_statements(result, &selection);

    bool is_full_report = !request->table_only && !request->only;
    if (is_full_report) {
        result->objective = derived_objective(derived);
        result->gradient = derived_gradient(derived);
        result->moment = derived_moment(derived);
    }
    bool has_table = add_hypotheses_of_entries(&selection);
    if ((selection.keys[ENTRY_L] || selection.keys[ENTRY_DRIFT]) && !expr_is_one(model->alpha) &&
        !quantity_is_locally_lipschitz(derived_gradient(derived)))
        selection.statements[STATEMENT_HOLDER] = true; /* it may be the only upper bound on L */
    Deadline for_verdicts = deadline_share(&whole, has_table ? VERDICT_TIME_SHARE : 1);
    effort.deadline = &for_verdicts;
    result->stopped =
        decide_verdicts(result->ledger, turn, selection.statements, &effort, request->cross_check);

    *turn = whole;
    if (is_full_report)
        result->steps = check_theorems(result->ledger);
    effort.deadline = &whole;
    result->stopped |= decide_table(result, turn, selection.keys, &effort);

    *turn = whole;
    dag_set_deadline(dag, NULL);
    return result;
}
