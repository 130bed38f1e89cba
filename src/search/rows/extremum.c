#include "search/rows/extremum.h"

#include "search/rows/supremum.h"

enum { BOX_DIMENSION_LIMIT = 8 };

static bool has_table(const Model *model)
{
    return model->laws.count == 1 && model->laws.items->kind == LAW_TABLE;
}

static bool has_many_parameters(const Model *model)
{
    return model->parameters.count > BOX_DIMENSION_LIMIT;
}

bool is_large_model(const Model *model) { return has_table(model) || has_many_parameters(model); }
bool is_beyond_boxes(const Model *model) { return has_table(model) && has_many_parameters(model); }

const Entry *find_extremum_by_rows(Ledger *ledger, EntryKey key, Expr radius, const Effort *effort)
{
    const Model *model = ledger_model(ledger);
    RidgeProblem problem;
    if (!pose_problem(&problem, ledger, key, model->alpha))
        return NULL;
    const Supremum *supremum = find_supremum(&problem, radius, effort);

    Entry *entry = entry_new(model->dag, key, radius);
    LOCAL_INTERVAL(value);
    interval_set(&value, &supremum->value);
    leave_slack(&value, effort->tolerance);
    if (problem.sign < 0)
        interval_neg(&value, &value);
    interval_intersect(&entry->value, &entry->value, &value);
    if (!is_within_tolerance(&entry->value, effort->tolerance))
        entry->reason = deadline_passed(effort->deadline)
                            ? "time ran out"
                            : "bounded row by row, which leaves this gap to the best point found";

    Evidence evidence = supremum->evidence;
    entry->at = supremum->attained.at;
    if (key == ENTRY_L && !expr_is_one(model->alpha))
        entry->to = supremum->attained.other;
    evidence.place.other = supremum->attained.other;
    entry->proof = evidence_to_proof(model->dag, ROWS_ENTRY_RULE, &evidence);
    return entry;
}
