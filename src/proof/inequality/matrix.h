/* Symmetric matrices, stored row by row. */
#pragma once
#include "expr/expr.h"

/* The formal Hessian. */
ExprList second_derivatives(Dag *dag, Expr e, ExprList variables);

Expr least_eigenvalue(Dag *dag, const Expr *symmetric, size_t order);

/* The outermost top eigenvalue or spectral norm in `e`, or NULL. */
Expr eigenvalue_in(Expr e);

/* The sum of symmetric[i order + j] vector[i] vector[j]. Reads the upper triangle. */
Expr quadratic_form(Dag *dag, const Expr *symmetric, ExprList vector);

/* True only if the matrix is positive semidefinite; for a large singular one, false. */
bool matrix_is_semidefinite(const fmpq_mat_t matrix);
