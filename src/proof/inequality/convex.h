/* Helpers of the rules for convexity, which search shares. */
#pragma once
#include "expr/expr.h"

/* The least eigenvalue of a symmetric matrix. */
Expr least_eigenvalue(Dag *dag, const Expr *symmetric, size_t order);
