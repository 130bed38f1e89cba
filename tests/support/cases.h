/* Cases written out in tests. Each function fails the test on bad input, and what it returns lives
 * until the test ends. */
#pragma once
#include "decide/result.h"

const Model *test_model(const char *text);
Expr test_expr(const Model *model, const char *text);

/* A ledger on which nothing is decided yet. */
Ledger *test_ledger(const Model *model);

/* Decides the comma-separated entries and statements (NULL: all) on one thread, keeping proofs. */
const Result *test_decide(const Model *model, const char *only);

/* The conclusion about one statement of a case. */
const Conclusion *test_conclusion(const char *text, const char *name);

/* The path of a temporary file with these contents. */
const char *test_file(const char *contents);

/* Fails the test unless the case is refused, with `expected` in the rendered error. */
void assert_refused(const char *text, const Overrides *overrides, const char *expected);

const char *test_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
