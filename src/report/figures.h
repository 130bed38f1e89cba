/* The figures of an HTML report. They illustrate the results, and prove nothing more. */
#pragma once
#include "report/page.h"

enum { FIGURE_PREC = 128 };
#define FIGURE_LOG_RATIO 100.0 /* values further apart get a logarithmic axis */

void write_figures(Page *page, const Findings *findings);

/* For one or two parameters. A figure that is not done by the deadline is left out. */
void write_landscapes(Page *page, const Result *result, const Deadline *deadline);
