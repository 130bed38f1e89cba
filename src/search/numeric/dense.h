/* Small dense linear systems in doubles. Matrices are stored row by row. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

/* Overwrites the lower triangle of a symmetric matrix with its Cholesky factor. False unless the
 * matrix seems positive definite. */
bool cholesky_factor(double *a, size_t order);

/* Replaces x with a^-1 x, given the factor of a. */
void cholesky_solve(const double *factor, double *x, size_t order);

/* Solves a x = b for rows <= columns, by elimination with a pivot in each row. An unknown that is
 * no pivot gets the value 0, and false in `is_pivot`. Destroys a and b. False if the rows seem
 * dependent. */
bool solve_underdetermined(double *x, bool *is_pivot, double *a, double *b, size_t rows,
                           size_t columns);
