/* The minimum of a smooth convex function, in any number of variables. */
#pragma once
#include "search/inequality/search.h"

/* A lower bound on `e` within `tolerance` of its value at `point`, which this sets; or none. */
Bound bound_by_newton(Search *search, const Scope *scope, Expr e, double tolerance,
                      ExprList *point);

/* The same for the likelihood of a location m and a scale s, which is often convex in m/s and 1/s.
 */
Bound bound_by_rescaling(Search *search, const Scope *scope, Expr e, double tolerance);
