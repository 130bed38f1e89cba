/* The minimum of a smooth convex function, in any number of variables. */
#pragma once
#include "search/inequality/search.h"

/* A lower bound on `e` within `tolerance` of its value at `point`, which this sets; or none. */
Bound bound_by_newton(Search *search, const Scope *scope, Expr e, double tolerance,
                      ExprList *point);
