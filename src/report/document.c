#include "report/document.h"

#include "report/phrases.h"

enum { SHOWN_COMPONENTS = 8 };

static void write_formula(Page *page, const char *name, const Quantity *quantity)
{
    if (!quantity)
        return;
    const char *line;
    if (quantity->obstacle) {
        line =
            page_phrase(page, "%s was not derived: %s", name, page_prose(page, quantity->obstacle));
    } else {
        line = page_phrase(page, "%s = %s", name, page_math(page, quantity->values));
        if (!quantity_is_global(quantity))
            line = page_phrase(page, "%s, where it is %s", line,
                               quantity->off_switches ? "smooth" : "defined");
    }
    page->layout->paragraph(page, TONE_PLAIN, line);
}

/* The start of a long formula says less than its definition. */
static void write_objective(Page *page, const Model *model, const Quantity *objective)
{
    const char *name = page_variable(page, "F");
    if (objective && !objective->obstacle && !page->layout->all_formulas &&
        !page_fits(page, objective->values.items[0]) && page_fits(page, model->loss))
        page->layout->paragraph(
            page, TONE_PLAIN, page_phrase(page, "%s = E(%s)", name, page_expr(page, model->loss)));
    else
        write_formula(page, name, objective);
}

static void write_gradient(Page *page, const Model *model, const Quantity *gradient)
{
    const char *objective = page_variable(page, "F");
    if (!gradient || gradient->obstacle || gradient->values.count == 1) {
        write_formula(page, page_phrase(page, "∇%s", objective), gradient);
        return;
    }
    size_t count = gradient->values.count, shown = count <= SHOWN_COMPONENTS ? count : 1;
    for (size_t i = 0; i < shown; i++) {
        Quantity component = *gradient;
        component.values = (ExprList){&gradient->values.items[i], 1};
        const char *parameter = page_expr(page, model->parameters.items[i]);
        write_formula(page, page_phrase(page, "∂%s/∂%s", objective, parameter), &component);
    }
    if (shown < count)
        page->layout->paragraph(
            page, TONE_FAINT, page_text(page, "%zu more components are left out.", count - shown));
}

/* Says what θ stands for, unless that is its name. */
static const char *phrase_parameters(Page *page, ExprList parameters)
{
    const char *theta = page_variable(page, "θ");
    if (parameters.count > SHOWN_COMPONENTS)
        return page_phrase(page, "%s has %s parameters", theta,
                           page_text(page, "%zu", parameters.count));
    const char *first = parameters.items[0]->name;
    if (parameters.count == 1 && (g_str_equal(first, "theta") || g_str_equal(first, "θ")))
        return page_phrase(page, "One parameter, %s", theta);
    return page_phrase(page, "%s = %s", theta, page_math(page, parameters));
}

static void write_head(Page *page, const Findings *findings)
{
    const Model *model = findings->model;
    const char *line = page_phrase(page, "%s; %s = %s", phrase_parameters(page, model->parameters),
                                   page_variable(page, "α"), page_expr(page, model->alpha));
    if (model->batch > 1)
        line = page_join(page, line, "; ", page_text(page, "batches of %lu", model->batch));
    page->layout->heading(page, 1, page_text(page, "%s", findings_title(findings)));
    page->layout->paragraph(page, TONE_PLAIN, line);
}

static void write_steps(Page *page, const Findings *findings)
{
    const StepResult *steps = &findings->result->steps;
    if (steps->theorem_count == 0 && !steps->advice)
        return;
    page->layout->heading(page, 2, steps->advice ? "Step sizes" : "Theorems");
    if (steps->advice)
        page->layout->paragraph(page, TONE_PLAIN, page_prose(page, steps->advice));
    for (size_t i = 0; i < steps->theorem_count; i++)
        page->layout->paragraph(page, TONE_PLAIN, page_prose(page, steps->theorems[i].sentence));
    if (steps->index)
        page->layout->paragraph(page, TONE_PLAIN,
                                page_phrase(page, "Lemma 6 holds from %s = %s.",
                                            page_variable(page, "K"),
                                            page_expr(page, steps->index)));
    if (steps->stay_bound) {
        g_auto(Rounded) bound = round_interval(steps->stay_bound, findings->precision);
        page->layout->paragraph(page, TONE_PLAIN,
                                page_phrase(page, "By (145) of Theorem 5, P[%s = ∞] ≥ %s%s.",
                                            page_variable(page, "τ_K"), page_number(page, bound.lo),
                                            arf_sgn(steps->stay_bound->lo) > 0
                                                ? ""
                                                : ", which is vacuous at this index"));
    }
}

static void write_explanations(Page *page, const Findings *findings)
{
    const Result *result = findings->result;
    for (size_t i = 0; i < result->statement_count; i++)
        if (g_strv_contains(findings->explain, result->statements[i]->name))
            write_explanation(page, findings, result->statements[i]);
    for (EntryKey key = 0; key < ENTRY_COUNT; key++)
        if (g_strv_contains(findings->explain, entry_names[key]))
            write_entry_explanation(page, findings, key);
}

static void write_result(Page *page, const Findings *findings)
{
    const Result *result = findings->result;
    write_objective(page, result->model, result->objective);
    if (page->layout->all_formulas || findings->explain) {
        write_gradient(page, result->model, result->gradient);
        write_formula(page, page_variable(page, "G"), result->moment);
    }
    write_verdicts(page, findings);
    if (!findings->explain)
        write_steps(page, findings);
    write_table(page, findings);
    if (findings->explain)
        write_explanations(page, findings);
    if (page->layout->figures)
        page->layout->figures(page, findings);
}

void document_add(Report *report, const Findings *findings)
{
    g_auto(Page) page = page_open(report->format->layout, report->out, report->terminal);
    if (report->count > 0)
        g_string_append_c(report->out, '\n');
    if (findings->check) {
        write_check(&page, findings->check);
        return;
    }
    write_head(&page, findings);
    if (findings->box)
        write_box(&page, findings);
    else if (findings->witness)
        write_witness(&page, findings);
    else
        write_result(&page, findings);

    page.layout->heading(&page, 2, "This run");
    if (findings->result && findings->result->stopped)
        page.layout->paragraph(&page, TONE_DOUBT,
                               page_text(&page, "It was stopped early. What is shown is valid; "
                                                "a longer --time may settle more."));
    if (findings->result)
        write_expectations(&page, findings);
    g_autofree char *reproduction = findings_reproduction(findings);
    page.layout->paragraph(&page, TONE_FAINT, page_text(&page, "%s", reproduction));
}

void document_end(Report *report)
{
    if (!report_has_matrix(report))
        return;
    g_auto(Page) page = page_open(report->format->layout, report->out, report->terminal);
    g_string_append_c(report->out, '\n');
    write_matrix(&page, report->summaries);
}
