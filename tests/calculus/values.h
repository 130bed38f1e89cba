/* Comparing expressions by their values at points. */
#pragma once
#include "calculus/derived.h"

/* The value of `e` with parameter i at (i + 1) x / (2 i + 1). Fails the test unless its enclosure
 * is narrow. */
double value_at(const Model *model, Expr e, double x);

/* Fails the test unless the two agree to `tolerance`, relative to 1 + |expected|. */
void assert_close(double found, double expected, double tolerance, const char *what);

/* A case with the one parameter x. */
const Model *model_with(const char *random, const char *loss);
