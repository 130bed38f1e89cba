/* Helpers of the rules for convexity, which search shares. */
#pragma once
#include "expr/expr.h"

/* Whether its structure shows that `e` is affine in the variables. */
bool is_affine_in(Expr e, ExprList variables);

/* The least eigenvalue of a symmetric matrix. */
Expr least_eigenvalue(Dag *dag, const Expr *symmetric, size_t order);
