/* A conclusion in words. Each phrase is empty if there is nothing to say. */
#pragma once
#include "report/page.h"

/* "[0.25, 0.2500001]", or one number if the ends are the same. */
const char *phrase_interval(Page *page, const Interval *value, Precision precision);

/* "C0 = 1, C2 = 2" */
const char *phrase_constants(Page *page, const Findings *findings, const Statement *statement);

/* "the least L is in [...]" */
const char *phrase_best(Page *page, const Findings *findings, const Statement *statement);

/* "along θ = t", "at θ = 1 and φ = 2" */
const char *phrase_witness(Page *page, const Statement *statement, const Witness *witness);

/* "t^6/8 against 3*t^2/2", unless they are too long to give whole. */
const char *phrase_leading_terms(Page *page, const Witness *witness);

/* The reason without a full stop: alone, and with its witness and leading terms. */
const char *phrase_bare_reason(Page *page, const Conclusion *conclusion);
const char *phrase_conclusion(Page *page, const Statement *statement, const Conclusion *conclusion);
const char *phrase_reason(Page *page, const Findings *findings, const Statement *statement);

/* The same as plain text. Free with g_free. */
char *plain_reason(const Findings *findings, const Statement *statement);

extern const Tone verdict_tones[];
