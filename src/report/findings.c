#include "report/findings.h"

enum { SHORT_DIGEST = 12 };

const char *const verdict_names[] = {
    [VERDICT_UNKNOWN] = "unknown",
    [VERDICT_PROVED] = "proved",
    [VERDICT_REFUTED] = "refuted",
};

Outcome statement_outcome(const Result *result, const Statement *statement)
{
    Verdict verdict = ledger_conclusion(result->ledger, statement)->verdict;
    if (statement->expected == VERDICT_UNKNOWN || statement->expected == verdict)
        return OUTCOME_MET;
    return verdict == VERDICT_UNKNOWN ? OUTCOME_UNDECIDED : OUTCOME_CONTRADICTED;
}

static bool table_is_converged(const Result *result, Precision precision)
{
    for (size_t row = 0; row < result->row_count; row++) {
        for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
            const Entry *entry = result->rows[row].entries[key];
            if (!entry)
                continue;
            g_auto(Rounded) rounded = round_interval(&entry->value, precision);
            if (!rounded.converged)
                return false;
        }
    }
    return true;
}

Outcome findings_outcome(const Findings *findings)
{
    const Result *result = findings->result;
    if (findings->box)
        return OUTCOME_MET;
    if (findings->witness)
        return findings->witness->found ? OUTCOME_MET : OUTCOME_UNDECIDED;
    if (findings->table_only)
        return table_is_converged(result, findings->precision) ? OUTCOME_MET : OUTCOME_UNDECIDED;
    Outcome worst = OUTCOME_MET;
    for (size_t i = 0; i < result->statement_count; i++)
        worst = MAX(worst, statement_outcome(result, result->statements[i]));
    return worst;
}

bool statement_is_shown(const Result *result, const Statement *statement)
{
    if (statement->kind != STATEMENT_HOLDER || !expr_is_one(result->model->alpha) ||
        statement_outcome(result, statement) != OUTCOME_MET)
        return true;
    for (size_t i = 0; i < result->statement_count; i++)
        if (result->statements[i]->kind == STATEMENT_LIPSCHITZ)
            return false;
    return true;
}

BoxPart box_part(const BoxResult *box, size_t index)
{
    const BoxPart parts[BOX_PART_COUNT] = {
        {"F", &box->objective, 0},
        {"grad", &box->gradient, 1},
        {"hess", &box->hessian, 2},
        {"G", &box->moment, 0},
    };
    return parts[index];
}

char *box_part_label(const BoxResult *box, BoxPart part, size_t item)
{
    size_t order = box->model->parameters.count;
    if (part.rank == 0 || order == 1)
        return g_strdup(part.key);
    if (part.rank == 1)
        return g_strdup_printf("%s[%zu]", part.key, item + 1);
    return g_strdup_printf("%s[%zu,%zu]", part.key, item / order + 1, item % order + 1);
}

const char *findings_title(const Findings *findings)
{
    const Model *model = findings->model;
    if (findings->check)
        return findings->check->file;
    return model->title && *model->title ? model->title : model->file;
}

char *findings_digest(const Findings *findings)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, findings->model->source, -1);
}

char *findings_reproduction(const Findings *findings)
{
    const Model *model = findings->model;
    g_autofree char *digest = findings_digest(findings);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "verify %s (version " VERIFY_VERSION "; SHA-256: case %.*s",
                    findings->command, SHORT_DIGEST, digest);
    for (size_t i = 0; i < model->data_file_count; i++)
        g_string_append_printf(line, ", %s %.*s", model->data_files[i].path, SHORT_DIGEST,
                               model->data_files[i].sha256);
    g_string_append_c(line, ')');
    return g_string_free(line, false);
}
