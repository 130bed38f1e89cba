/* Local maxima of a score that has no slope. */
#pragma once
#include "search/refutation/hunt.h"

/* Moves `x` uphill by pattern search, with at most `trials` scores, and returns the last best. The
 * search ends with the hunt, or once the score exceeds `enough`. */
typedef double Score(Hunt *hunt, const double *x);
double hunt_climb(Hunt *hunt, Score *score, double *x, size_t count, double step, int trials,
                  double enough);
