/* The report as one HTML file, with no script and nothing fetched. */
#include "report/document.h"
#include "report/figures.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark; --ink: #1c2330; --paper: #fff; --faint: #5d6778;\n"
    "  --rule: #d9dde4; --good: #17753c; --bad: #b3261e; --doubt: #8a5a00;\n"
    "  --first: #1f63b5; --second: #c4560c; }\n"
    "@media (prefers-color-scheme: dark) { :root { --ink: #e4e8ef; --paper: #15181e;\n"
    "  --faint: #9aa4b5; --rule: #353b47; --good: #6fd394; --bad: #ff938a; --doubt: #eec15d;\n"
    "  --first: #7ab4f5; --second: #f5a263; } }\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper);\n"
    "  max-width: 62rem; margin: 0 auto; padding: 0 1rem 3rem; overflow-wrap: break-word; }\n"
    "h1 { font-size: 1.6rem; margin: 2.2rem 0 .5rem; }\n"
    "h2 { font-size: 1.1rem; margin: 1.6rem 0 .4rem; }\n"
    "p { margin: .4rem 0; }\n"
    "p, .scroll, .verdicts td:last-child { overflow: auto hidden; }\n"
    "math { font-size: 1.08em; padding: .15em 0; }\n"
    "table { border-collapse: collapse; margin: .4rem 0; font-variant-numeric: tabular-nums; }\n"
    "td, th { padding: .25rem .9rem .25rem 0; text-align: left; vertical-align: baseline; }\n"
    "tr { border-top: 1px solid var(--rule); }\n"
    ".bounds tr:nth-child(odd), .list tr:nth-child(odd) { border-top: 0; }\n"
    ".bounds td { white-space: nowrap; padding-block: .1rem; }\n"
    ".verdicts { width: 100%; table-layout: fixed; }\n"
    ".verdicts td:first-child { width: 11.5rem; } .verdicts td:nth-child(2) { width: 4.5rem; }\n"
    ".matrix td + td, .matrix th + th { text-align: center; padding-inline: .4rem; }\n"
    ".faint { color: var(--faint); } p.faint { font-size: .87rem; }\n"
    ".good { color: var(--good); } .bad { color: var(--bad); } .doubt { color: var(--doubt); }\n"
    ".figures { display: grid; gap: 1.2rem 1.6rem;\n"
    "  grid-template-columns: repeat(auto-fill, minmax(min(100%, 18rem), 1fr)); }\n"
    "figure { margin: 0; min-width: 0; } figcaption { font-size: .87rem; color: var(--faint); }\n"
    "svg { width: 100%; height: auto; font-size: 12px; } svg text { fill: var(--faint); }\n"
    ".first { color: var(--first); } .second { color: var(--second); } .rules { color: "
    "var(--rule); }\n"
    "path { stroke: currentColor; fill: currentColor; stroke-width: 20; stroke-linecap: round; }\n"
    ".line { fill: none; } .rules, .band { stroke-width: 8; } .band { fill-opacity: .18; }\n"
    ".mark { stroke-width: 70; } .shade { stroke: none; shape-rendering: crispEdges; }\n"
    "@media (max-width: 40rem) { .verdicts tr { display: flex; flex-wrap: wrap; }\n"
    "  .verdicts td:last-child { flex-basis: 100%; padding-top: 0; } }\n"
    "</style>\n";

static const char *const tone_classes[] = {
    [TONE_PLAIN] = "",
    [TONE_FAINT] = " class=\"faint\"",
    [TONE_STRONG] = "",
    [TONE_GOOD] = " class=\"good\"",
    [TONE_BAD] = " class=\"bad\"",
    [TONE_DOUBT] = " class=\"doubt\"",
};

static const char *const grid_classes[] = {
    [GRID_VERDICTS] = "verdicts",
    [GRID_BOUNDS] = "bounds",
    [GRID_LIST] = "list",
    [GRID_MATRIX] = "matrix",
};

static void write_heading(Page *page, int level, const char *markup)
{
    g_string_append_printf(page->out, "<h%d>%s</h%d>\n", level, markup, level);
}

static void write_paragraph(Page *page, Tone tone, const char *markup)
{
    g_string_append_printf(page->out, "<p%s>%s</p>\n", tone_classes[tone], markup);
}

static void write_item(Page *page, size_t index, size_t count, const char *markup)
{
    g_string_append_printf(page->out, "%s<li>%s</li>\n%s", index == 0 ? "<ol>\n" : "", markup,
                           index + 1 == count ? "</ol>\n" : "");
}

static void write_grid(Page *page, const Grid *grid)
{
    g_string_append_printf(page->out, "<div class=\"scroll\"><table class=\"%s\">\n",
                           grid_classes[grid->kind]);
    for (size_t row = 0; row < grid_rows(grid); row++) {
        g_string_append(page->out, "<tr>");
        for (size_t column = 0; column < grid->columns; column++) {
            const Cell *cell = grid_cell(grid, row, column);
            const char *tag = cell->tone == TONE_STRONG ? "th" : "td";
            g_string_append_printf(page->out, "<%s%s>%s</%s>", tag, tone_classes[cell->tone],
                                   cell->markup, tag);
        }
        g_string_append(page->out, "</tr>\n");
    }
    g_string_append(page->out, "</table></div>\n");
}

static void add(Report *report, const Findings *findings)
{
    if (report->count == 0) {
        g_auto(Page) page = page_open(report->format->layout, report->out, false);
        g_string_append_printf(report->out, "%s<title>%s%s</title>\n</head>\n<body>\n", head,
                               page_text(&page, "%s", findings_title(findings)),
                               report->several ? " and other cases" : "");
    }
    document_add(report, findings);
}

static void end(Report *report)
{
    document_end(report);
    g_string_append(report->out, "</body>\n</html>\n");
}

static const Layout layout = {
    .notation = &notation_mathml,
    .math = {"<math>", "", "</math>"},
    .numeral = {"<math>", "", "</math>"},
    .raised = {"<sup>", "", "</sup>"},
    .lowered = {"<sub>", "", "</sub>"},
    .formula_limit = 150,
    .line_width = 110,
    .all_formulas = true,
    .heading = write_heading,
    .paragraph = write_paragraph,
    .item = write_item,
    .grid = write_grid,
    .figures = write_figures,
};

const Format format_html = {"html", NULL, add, end, &layout};
