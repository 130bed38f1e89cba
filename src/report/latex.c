/* The report as a LaTeX document, with a proposition for each verdict. */
#include "proof/gloss.h"
#include "report/document.h"
#include "report/phrases.h"

static const char preamble[] = "\\documentclass{article}\n"
                               "\\usepackage[T1]{fontenc}\n"
                               "\\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}\n"
                               "\\usepackage[utf8]{inputenc}\n"
                               "\\usepackage[margin=2cm]{geometry}\n"
                               "\\usepackage{amsmath,amssymb,amsthm,array,booktabs,longtable}\n"
                               "\\theoremstyle{definition}\n"
                               "\\newtheorem{proposition}{Proposition}\n"
                               "\\setcounter{LTchunksize}{1000}\n"
                               "\\setlength{\\parskip}{0.4em}\n"
                               "\\begin{document}\n"
                               "\\raggedright\n\n";

static void write_heading(Page *page, int level, const char *markup)
{
    g_string_append_printf(page->out, "\\%s*{%s}\n\n", level == 1 ? "section" : "subsection",
                           markup);
}

static void write_paragraph(Page *page, Tone tone, const char *markup)
{
    g_string_append_printf(page->out,
                           tone == TONE_FAINT ? "{\\footnotesize %s\\par}\n\n" : "%s\n\n", markup);
}

static void write_item(Page *page, size_t index, size_t count, const char *markup)
{
    g_string_append_printf(page->out, "%s\\item %s\n%s", index == 0 ? "\\begin{enumerate}\n" : "",
                           markup, index + 1 == count ? "\\end{enumerate}\n\n" : "");
}

static void write_columns(Page *page, const Grid *grid)
{
    for (size_t column = 0; column < grid->columns; column++) {
        if (column == grid->flexible && grid->kind != GRID_BOUNDS)
            g_string_append_printf(page->out, ">{\\raggedright\\arraybackslash}p{0.%d\\linewidth}",
                                   grid->kind == GRID_MATRIX ? 25 : 65);
        else
            g_string_append(page->out, grid->kind == GRID_MATRIX ? "c" : "l");
    }
}

/* A tabular can be pasted into any float, but only a longtable breaks across pages. */
static void write_grid(Page *page, const Grid *grid)
{
    enum { ROWS_ON_A_PAGE = 30 };
    bool is_long =
        grid_rows(grid) > (grid->kind == GRID_LIST ? ROWS_ON_A_PAGE / 3 : ROWS_ON_A_PAGE);
    const char *environment = is_long ? "longtable" : "tabular";
    g_string_append_printf(page->out, "\\begin{center}\\small%s\n\\begin{%s}{",
                           grid->kind == GRID_MATRIX ? "\\setlength{\\tabcolsep}{3pt}" : "",
                           environment);
    write_columns(page, grid);
    g_string_append(page->out, "}\n\\toprule\n");
    for (size_t row = 0; row < grid_rows(grid); row++) {
        if (grid->kind == GRID_BOUNDS && row > 1 && row % 2 == 1)
            g_string_append(page->out, "\\addlinespace\n");
        for (size_t column = 0; column < grid->columns; column++) {
            const char *markup = grid_cell(grid, row, column)->markup;
            /* A star would be read as part of the line break before it. */
            g_string_append_printf(page->out, "%s%s",
                                   column           ? " & "
                                   : *markup == '*' ? "{}"
                                                    : "",
                                   markup);
        }
        g_string_append(page->out, " \\\\\n");
        if (row == 0)
            g_string_append(page->out, "\\midrule\n");
    }
    g_string_append_printf(page->out, "\\bottomrule\n\\end{%s}\n\\end{center}\n\n", environment);
}

static const char *phrase_statement(Page *page, const Statement *statement)
{
    if (statement->kind < STATEMENT_CONDITION)
        return statement_glosses[statement->kind].latex;
    return page_keep(page, g_strdup_printf("\\texttt{%s}", page_text(page, "%s", statement->text)));
}

static const char *phrase_proof(Page *page, const Findings *findings, const Statement *statement)
{
    const char *constants = phrase_constants(page, findings, statement);
    const char *best = phrase_best(page, findings, statement);
    const char *sentence =
        *constants ? page_phrase(page, "With %s: %s.", constants, phrase_statement(page, statement))
                   : page_phrase(page, "It holds that %s.", phrase_statement(page, statement));
    if (statement->kind == STATEMENT_A5)
        return page_phrase(page, "%s Reason: %s.", sentence,
                           phrase_reason(page, findings, statement));
    return *best ? page_phrase(page, "%s Moreover, %s.", sentence, best) : sentence;
}

static const char *phrase_refutation(Page *page, const Findings *findings,
                                     const Statement *statement)
{
    const Conclusion *conclusion = ledger_conclusion(findings->result->ledger, statement);
    const Witness *witness = &conclusion->witness;
    const char *leading = phrase_leading_terms(page, witness);
    const char *denial = page_phrase(page,
                                     *leading && statement->kind < STATEMENT_CONDITION
                                         ? "For no constants is it true that %s."
                                         : "It is false that %s.",
                                     phrase_statement(page, statement));
    if (!*leading)
        return page_phrase(page, "%s Reason: %s.", denial,
                           phrase_reason(page, findings, statement));
    return page_phrase(page, "%s Reason: %s; %s, as %s, the leading terms are %s.", denial,
                       phrase_bare_reason(page, conclusion),
                       phrase_witness(page, statement, witness), "$t \\to \\infty$", leading);
}

static void write_propositions(Page *page, const Findings *findings, const GPtrArray *statements)
{
    for (size_t i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        Verdict verdict = ledger_conclusion(findings->result->ledger, statement)->verdict;
        const char *name = page_text(page, "%s", statement->name);
        if (verdict == VERDICT_UNKNOWN) {
            g_string_append_printf(
                page->out, "\\textbf{Open question} (%s, unknown). Whether %s: %s.\n\n", name,
                phrase_statement(page, statement), phrase_reason(page, findings, statement));
            continue;
        }
        g_string_append_printf(page->out,
                               "\\begin{proposition}[%s, %s]\n%s\n\\end{proposition}\n\n", name,
                               verdict_names[verdict],
                               (verdict == VERDICT_PROVED ? phrase_proof : phrase_refutation)(
                                   page, findings, statement));
    }
}

static const char *entry_heading(EntryKey key) { return entry_glosses[key].latex; }

static void begin(Report *report) { g_string_append(report->out, preamble); }

static void end(Report *report)
{
    document_end(report);
    g_string_append(report->out, "\\end{document}\n");
}

static const Layout layout = {
    .notation = &notation_latex,
    .math = {"$", "", "$"},
    .numeral = {"$", "", "$"},
    .raised = {"\\textsuperscript{", "", "}"},
    .lowered = {"\\textsubscript{", "", "}"},
    .formula_limit = 200,
    .line_width = 86,
    .all_formulas = true,
    .heading = write_heading,
    .paragraph = write_paragraph,
    .item = write_item,
    .grid = write_grid,
    .propositions = write_propositions,
    .entry_heading = entry_heading,
};

const Format format_latex = {"latex", begin, document_add, end, &layout};
