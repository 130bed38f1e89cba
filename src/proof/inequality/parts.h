/* What the structure of an expression shows, without any algebra. */
#pragma once
#include "expr/expr.h"

ExprList variables_of(Dag *dag, Expr e); /* the free ones */

/* If a = slope * b + offset for a rational slope that is not 0 and a constant offset, sets `slope`
 * and returns the offset; else NULL. */
Expr affine_offset(fmpq_t slope, Dag *dag, Expr a, Expr b);

/* The variable of which `e` is an affine function with a rational slope, or NULL. */
Expr affine_variable(Expr e);

/* `e` with the exponent of its factor `index` (see expr_factors) lowered by 1. Division would not
 * cancel a factor 1 + exp(u), whose inverse is a sigmoid. */
Expr without_factor(Dag *dag, Expr e, size_t index);
