/* Bounds on a mean from the ranges of its integrand, which serve on boxes too wide for quadrature.
 */
#pragma once
#include "proof/inequality/range.h"

enum { STRATA = 14 };

/* The line of a random variable with a density is cut into strata. The mean lies in the sum of
 * their probabilities times the integrand's range on each. The scope has no random fact, and the
 * box no random variable. */
void narrow_by_strata(Extent *z, const Scope *scope, ExprList variables, const Interval *box,
                      Expr mean);
