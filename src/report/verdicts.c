/* The verdicts of a document, and their explanations. */
#include "proof/gloss.h"
#include "report/document.h"
#include "report/phrases.h"

enum { CLAIMS_LISTED = 6 }; /* with more, those proved as expected are only named */

static const struct {
    const char *heading;
    StatementKind first, last;
} groups[] = {
    {"Assumptions", STATEMENT_A1, STATEMENT_A5},
    {"Other conditions", STATEMENT_LIPSCHITZ, STATEMENT_CONVEX},
    {"Properties of the steps", STATEMENT_P1, STATEMENT_P4},
    {"Your conditions", STATEMENT_CONDITION, STATEMENT_CONDITION},
    {"Claims", STATEMENT_CLAIM, STATEMENT_CLAIM},
};

/* The constants or the curve where there are some, and otherwise the reason. */
static const char *phrase_evidence(Page *page, const Findings *findings, const Statement *statement)
{
    const Conclusion *conclusion = ledger_conclusion(findings->result->ledger, statement);
    const char *constants = page_join(page, phrase_constants(page, findings, statement), "; ",
                                      phrase_best(page, findings, statement));
    const char *leading = phrase_leading_terms(page, &conclusion->witness);
    if (conclusion->verdict == VERDICT_PROVED &&
        statement->kind == STATEMENT_A5) /* the reason names the majorants */
        return page_join(page, constants, "; ", phrase_reason(page, findings, statement));
    if (conclusion->verdict == VERDICT_PROVED && *constants)
        return constants;
    if (conclusion->verdict == VERDICT_REFUTED && *leading)
        return page_join(page, phrase_witness(page, statement, &conclusion->witness), ": ",
                         leading);
    return phrase_reason(page, findings, statement);
}

static void add_verdict(Grid *grid, Page *page, const Findings *findings,
                        const Statement *statement)
{
    Verdict verdict = ledger_conclusion(findings->result->ledger, statement)->verdict;
    const char *label =
        statement->kind < STATEMENT_CONDITION ? statement_glosses[statement->kind].label : NULL;
    grid_add(grid, page_text(page, "%s%s%s", statement->name, label ? " " : "", label ? label : ""),
             TONE_PLAIN);
    grid_add(grid, verdict_names[verdict], verdict_tones[verdict]);
    grid_add(grid, phrase_evidence(page, findings, statement), TONE_PLAIN);
}

static const char *phrase_names(Page *page, const GPtrArray *statements)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < statements->len; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ((const Statement *)statements->pdata[i])->name);
    return page_text(page, "%s", names->str);
}

static void write_group(Page *page, const Findings *findings, const GPtrArray *statements)
{
    if (page->layout->propositions) {
        page->layout->propositions(page, findings, statements);
        return;
    }
    g_auto(Grid) grid = grid_new(GRID_VERDICTS, 3, 2);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (size_t i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        if (statement->kind == STATEMENT_CLAIM && statements->len > CLAIMS_LISTED &&
            statement->expected == VERDICT_PROVED &&
            statement_outcome(findings->result, statement) == OUTCOME_MET)
            g_ptr_array_add(named, statements->pdata[i]);
        else
            add_verdict(&grid, page, findings, statement);
    }
    if (named->len > 0) {
        grid_add(&grid, page_text(page, "%u claim%s", named->len, named->len > 1 ? "s" : ""),
                 TONE_PLAIN);
        grid_add(&grid, verdict_names[VERDICT_PROVED], TONE_GOOD);
        grid_add(&grid, phrase_names(page, named), TONE_PLAIN);
    }
    page->layout->grid(page, &grid);
}

void write_verdicts(Page *page, const Findings *findings)
{
    const Result *result = findings->result;
    bool any_curve = false;
    for (size_t group = 0; group < G_N_ELEMENTS(groups); group++) {
        g_autoptr(GPtrArray) statements = g_ptr_array_new();
        for (size_t i = 0; i < result->statement_count; i++) {
            const Statement *statement = result->statements[i];
            if (statement->kind < groups[group].first || statement->kind > groups[group].last ||
                !statement_is_shown(result, statement) ||
                (findings->explain && g_strv_contains(findings->explain, statement->name)))
                continue;
            g_ptr_array_add(statements, (void *)statement);
            any_curve |= ledger_conclusion(result->ledger, statement)->witness.is_curve;
        }
        if (statements->len == 0)
            continue;
        page->layout->heading(page, 2, groups[group].heading);
        write_group(page, findings, statements);
    }
    if (any_curve && !page->layout->propositions)
        page->layout->paragraph(page, TONE_FAINT,
                                page_text(page, "Curves run as t → ∞; \"against\" joins the "
                                                "leading terms of the two sides."));
}

void write_expectations(Page *page, const Findings *findings)
{
    const Result *result = findings->result;
    size_t expected = 0, unmet = 0;
    for (size_t i = 0; i < result->statement_count; i++) {
        const Statement *statement = result->statements[i];
        Outcome outcome = statement_outcome(result, statement);
        expected += statement->expected != VERDICT_UNKNOWN;
        if (outcome == OUTCOME_MET)
            continue;
        unmet++;
        Verdict verdict = ledger_conclusion(result->ledger, statement)->verdict;
        page->layout->paragraph(page, outcome == OUTCOME_CONTRADICTED ? TONE_BAD : TONE_DOUBT,
                                page_text(page, "%s was expected %s, but is %s.", statement->name,
                                          verdict_names[statement->expected],
                                          verdict_names[verdict]));
    }
    if (expected > 0)
        page->layout->paragraph(page, unmet ? TONE_PLAIN : TONE_GOOD,
                                page_text(page, "Claims and expectations met: %zu of %zu.",
                                          expected - unmet, expected));
}

void write_explanation(Page *page, const Findings *findings, const Statement *statement)
{
    const Layout *layout = page->layout;
    const Conclusion *conclusion = ledger_conclusion(findings->result->ledger, statement);
    const char *text = statement->kind < STATEMENT_CONDITION
                           ? statement_glosses[statement->kind].text
                           : statement->text;
    layout->heading(
        page, 2, page_text(page, "%s is %s", statement->name, verdict_names[conclusion->verdict]));
    layout->paragraph(page, TONE_PLAIN, page_text(page, "Statement: %s.", text));
    const char *constants = page_join(page, phrase_constants(page, findings, statement), "; ",
                                      phrase_best(page, findings, statement));
    if (*constants)
        layout->paragraph(page, TONE_PLAIN, page_phrase(page, "Constants: %s.", constants));
    layout->paragraph(page, TONE_PLAIN,
                      page_phrase(page, "Reason: %s.", phrase_reason(page, findings, statement)));
    for (size_t i = 0; i < conclusion->step_count; i++)
        layout->item(page, i, conclusion->step_count, page_prose(page, conclusion->steps[i]));
}
