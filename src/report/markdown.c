/* The report in GitHub's Markdown. Formulas are code, in the case language. */
#include "report/document.h"

static void write_text(GString *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (strchr("\\`*_[]<>|#&~$", *c))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    }
}

static void write_heading(Page *page, int level, const char *markup)
{
    g_string_append_printf(page->out, "%s %s\n", level == 1 ? "#" : "\n##", markup);
}

static void write_paragraph(Page *page, G_GNUC_UNUSED Tone tone, const char *markup)
{
    g_string_append_printf(page->out, "\n%s\n", markup);
}

static void write_item(Page *page, size_t index, G_GNUC_UNUSED size_t count, const char *markup)
{
    g_string_append_printf(page->out, "%s%zu. %s\n", index ? "" : "\n", index + 1, markup);
}

static void write_rule(Page *page, const Grid *grid)
{
    for (size_t column = 0; column < grid->columns; column++)
        g_string_append(page->out, grid->kind == GRID_MATRIX && column ? "| :-: " : "| --- ");
    g_string_append(page->out, "|\n");
}

static void write_grid(Page *page, const Grid *grid)
{
    g_string_append_c(page->out, '\n');
    if (grid->kind == GRID_VERDICTS) {
        g_string_append(page->out, "| statement | verdict | evidence |\n");
        write_rule(page, grid);
    }
    for (size_t row = 0; row < grid_rows(grid); row++) {
        for (size_t column = 0; column < grid->columns; column++)
            g_string_append_printf(page->out, "| %s ", grid_cell(grid, row, column)->markup);
        g_string_append(page->out, "|\n");
        if (row == 0 && grid->kind != GRID_VERDICTS)
            write_rule(page, grid);
    }
}

static const Layout layout = {
    .notation = &notation_text,
    .math = {"`", "", "`"},
    .numeral = {"", "", ""},
    .text = write_text,
    .formula_limit = 150,
    .line_width = 120,
    .all_formulas = true,
    .heading = write_heading,
    .paragraph = write_paragraph,
    .item = write_item,
    .grid = write_grid,
};

const Format format_markdown = {"markdown", NULL, document_add, document_end, &layout};
