/* Bounds on an expression, or on a ratio, and how near they are to its infimum. */
#pragma once
#include "search/inequality/search.h"

/* `find_bound` within a search, which then remembers the proof. */
Bound prove_bound(Search *search, const Scope *scope, Expr e, Side side, double tolerance);

/* Its lower bound, on `percent` of the budget that is left; or NULL. */
Expr least_on_share(Search *search, const Scope *scope, Expr e, double tolerance, int percent);

/* The greatest number c that it can prove e - c weight to have the signs for, up to `limit`. */
typedef struct {
    Scope scope;
    Expr e, weight;
    Signs signs;
    Expr limit; /* rational, or NULL */
} Ratio;
Bound prove_ratio(Search *search, const Ratio *ratio, double tolerance);

/* With a weight that may be negative, c cannot be rounded afterwards, and must be a decimal. */
bool is_reportable(const Ratio *ratio, Expr value);

/* Where e / weight is least, among the points at which the weight is positive. */
Minimum ratio_minimum(Search *search, const Ratio *ratio);
