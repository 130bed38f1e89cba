#include "report/report.h"

#include "expr/print.h"

const Format *const formats[] = {
    &format_text, &format_json, &format_csv, &format_markdown, &format_latex, &format_html, NULL,
};

const Format *format_named(const char *name)
{
    for (const Format *const *format = formats; *format; format++)
        if (g_str_equal((*format)->name, name))
            return *format;
    return NULL;
}

static void summary_clear(void *item)
{
    Summary *summary = item;
    g_free(summary->title);
    g_free(summary->stem);
    g_free(summary->alpha);
}

Report *report_new(const Format *format, bool several, bool terminal)
{
    Report *report = g_new(Report, 1);
    *report = (Report){
        .format = format,
        .out = g_string_new(NULL),
        .several = several,
        .terminal = terminal,
        .summaries = g_array_new(false, false, sizeof(Summary)),
        .held = g_string_new(NULL),
    };
    g_array_set_clear_func(report->summaries, summary_clear);
    return report;
}

void report_free(Report *report)
{
    if (!report)
        return;
    g_string_free(report->out, true);
    g_string_free(report->held, true);
    g_array_unref(report->summaries);
    g_free(report);
}

static void summarise(Report *report, const Findings *findings)
{
    const Result *result = findings->result;
    Summary summary = {0};
    bool any = false;
    for (size_t i = 0; i < result->statement_count; i++) {
        const Statement *statement = result->statements[i];
        if (statement->kind >= STATEMENT_CONDITION)
            continue;
        any = true;
        summary.shown[statement->kind] = true;
        summary.verdicts[statement->kind] = ledger_conclusion(result->ledger, statement)->verdict;
    }
    if (!any)
        return;
    summary.title = g_utf8_make_valid(findings_title(findings), -1);
    summary.stem = g_path_get_basename(result->model->file);
    if (g_str_has_suffix(summary.stem, ".case"))
        *strrchr(summary.stem, '.') = '\0';
    summary.alpha = g_strdup(expr_text(result->model->dag, result->model->alpha));
    g_array_append_val(report->summaries, summary);
}

const char *report_add(Report *report, const Findings *findings)
{
    g_string_truncate(report->out, 0);
    if (report->count == 0 && report->format->begin)
        report->format->begin(report);
    report->format->add(report, findings);
    report->count++;
    if (findings->result)
        summarise(report, findings);
    return report->out->str;
}

const char *report_end(Report *report)
{
    g_string_truncate(report->out, 0);
    if (report->count > 0)
        report->format->end(report);
    return report->out->str;
}
