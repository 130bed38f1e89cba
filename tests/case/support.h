/* Bad input, for the tests of the reader. */
#pragma once
#include "support/cases.h"
#include "support/suite.h"

/* Fails the test unless the case is refused, with `expected` in the rendered error. */
void assert_refused(const char *text, const Overrides *overrides, const char *expected);

const char *test_printf(const char *format, ...)
    G_GNUC_PRINTF(1, 2); /* lives as long as the test */
