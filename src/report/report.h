/* A report on one or more cases, written piece by piece. */
#pragma once
#include "report/findings.h"

typedef struct Report Report;
typedef struct Layout Layout;

/* A format is one of these and one file. Its functions append to the report's `out`. */
typedef struct {
    const char *name;
    void (*begin)(Report *report); /* may be NULL */
    void (*add)(Report *report, const Findings *findings);
    void (*end)(Report *report);
    const Layout *layout; /* for the formats that are documents */
} Format;

extern const Format format_text, format_json, format_csv, format_markdown, format_latex,
    format_html;
extern const Format *const formats[]; /* ended by NULL */

/* One case's row of the matrix of models against assumptions. */
typedef struct {
    char *title, *stem, *alpha; /* the stem of the file's name */
    bool shown[STATEMENT_CONDITION];
    Verdict verdicts[STATEMENT_CONDITION];
} Summary;

struct Report {
    const Format *format;
    GString *out;
    bool several;      /* it is meant to hold more than one case */
    bool terminal;     /* it may use colour */
    size_t count;      /* of findings added */
    GArray *summaries; /* of those with a built-in verdict */
    GString *held;     /* what a format keeps back until it knows what follows */
};

const Format *format_named(const char *name); /* or NULL */

Report *report_new(const Format *format, bool several, bool terminal);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Both return the next piece, valid until the next call. A report without findings is empty. */
const char *report_add(Report *report, const Findings *findings);
const char *report_end(Report *report);

static inline bool report_has_matrix(const Report *report)
{
    return report->several && report->summaries->len > 0;
}
