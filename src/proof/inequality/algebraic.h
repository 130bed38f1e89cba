/* Exact tests of polynomials and quadratic forms. */
#pragma once
#include "expr/expr.h"

/* Whether `e` is a polynomial in `x` with rational coefficients, and small enough for exact work.
 */
bool polynomial_from_expr(fmpq_poly_t p, Dag *dag, Expr e, Expr x);

/* True only if the symmetric matrix is positive semidefinite; for a large singular one, false. */
bool matrix_is_semidefinite(const fmpq_mat_t matrix);

/* The sum of symmetric[i order + j] vector[i] vector[j]. */
Expr quadratic_form(Dag *dag, const Expr *symmetric, ExprList vector);
