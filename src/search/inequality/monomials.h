/* The monomials that the squares in a polynomial's sum of squares can hold. */
#pragma once
#include "expr/expr.h"

/* For an expanded polynomial in `variables`, of which the first `constrained` lie in a set that
 * quadratics describe. Empty if there would be too many. */
ExprList half_monomials(Dag *dag, Expr polynomial, ExprList variables, size_t constrained);
