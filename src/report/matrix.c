/* The matrix of models against assumptions that ends a document on several cases. */
#include "proof/gloss.h"
#include "report/document.h"
#include "report/phrases.h"

static const char *const marks[] = {
    [VERDICT_UNKNOWN] = "?",
    [VERDICT_PROVED] = "✓",
    [VERDICT_REFUTED] = "✗",
};

static bool has_column(const GArray *summaries, StatementKind kind)
{
    for (size_t i = 0; i < summaries->len; i++) {
        const Summary *summary = &g_array_index(summaries, Summary, i);
        bool repeats = kind == STATEMENT_HOLDER && g_str_equal(summary->alpha, "1") &&
                       summary->shown[STATEMENT_LIPSCHITZ];
        if (summary->shown[kind] && !repeats)
            return true;
    }
    return false;
}

static const char *phrase_model(Page *page, const Summary *summary, bool by_file)
{
    const char *name = by_file ? summary->stem : summary->title;
    return g_str_equal(summary->alpha, "1") ? page_text(page, "%s", name)
                                            : page_text(page, "%s (α = %s)", name, summary->alpha);
}

static bool titles_fit(Page *page, const GArray *summaries, size_t taken)
{
    for (size_t i = 0; i < summaries->len; i++) {
        const char *title = phrase_model(page, &g_array_index(summaries, Summary, i), false);
        if (taken + (size_t)g_utf8_strlen(title, -1) > page->layout->line_width)
            return false;
    }
    return true;
}

static void add_row(Grid *grid, Page *page, const Summary *summary, const StatementKind *kinds,
                    bool by_file)
{
    grid_add(grid, phrase_model(page, summary, by_file), TONE_PLAIN);
    for (size_t i = 0; i + 1 < grid->columns; i++) {
        Verdict verdict = summary->verdicts[kinds[i]];
        grid_add(grid, summary->shown[kinds[i]] ? page_text(page, "%s", marks[verdict]) : "",
                 verdict_tones[verdict]);
    }
}

void write_matrix(Page *page, const GArray *summaries)
{
    StatementKind kinds[STATEMENT_CONDITION];
    size_t count = 0;
    for (StatementKind kind = 0; kind < STATEMENT_CONDITION; kind++)
        if (has_column(summaries, kind))
            kinds[count++] = kind;

    g_auto(Grid) grid = grid_new(GRID_MATRIX, count + 1, 0);
    const char *legend = "";
    size_t taken = 2; /* the indent */
    grid_add(&grid, "model", TONE_STRONG);
    for (size_t i = 0; i < count; i++) {
        const Gloss *gloss = &statement_glosses[kinds[i]];
        grid_add(&grid, gloss->initials, TONE_STRONG);
        taken += strlen(gloss->initials) + 1;
        if (!gloss->label)
            legend = page_join(page, legend, ", ",
                               page_text(page, "%s = %s", gloss->initials, gloss->key));
    }
    bool by_file = page->layout->terse_matrix && !titles_fit(page, summaries, taken);
    for (size_t i = 0; i < summaries->len; i++)
        add_row(&grid, page, &g_array_index(summaries, Summary, i), kinds, by_file);

    page->layout->heading(page, 1, "Models against assumptions");
    page->layout->grid(page, &grid);
    legend = page_join(page, page_text(page, "✓ proved, ✗ refuted, ? unknown"), "; ", legend);
    page->layout->paragraph(page, TONE_FAINT, page_phrase(page, "%s.", legend));
}
