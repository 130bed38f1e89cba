/* Bounds on an expression, or on a ratio, and how near they are to its infimum. */
#pragma once
#include "search/inequality/search.h"

/* `find_bound` within a search, which then remembers the proof. */
Bound prove_bound(Search *search, const Scope *scope, Expr e, Side side, double tolerance);

/* Its lower bound, on `percent` of the budget that is left; or NULL. */
Expr least_on_share(Search *search, const Scope *scope, Expr e, double tolerance, int percent);

/* Wanted: the greatest number c, up to `limit`, for which e - c weight has the signs. */
typedef struct {
    Scope scope;
    Expr e, weight;
    Signs signs;
    Expr limit; /* rational, or NULL */
} Ratio;

Task ratio_task(const Ratio *ratio, Expr value); /* with that for c */
Bound prove_ratio(Search *search, const Ratio *ratio, double tolerance);

/* For the weight 1: the best that boxes show, up to `target`. */
Bound bound_by_boxes(Search *search, const Ratio *ratio, Expr target);

/* With a weight that may be negative, c cannot be rounded afterwards, and must be a decimal. */
bool is_reportable(const Ratio *ratio, Expr value);
