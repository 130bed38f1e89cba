/* Numerical search for a positive semidefinite matrix in an affine family. */
#pragma once
#include "base/budget.h"

#include <glib.h>

/* `value` at (row, column) and at its mirror image. */
typedef struct {
    size_t row, column;
    double value;
} SparseEntry;

/* Chooses y to make the least eigenvalue of base + sum of y[k] directions[k] positive, or else as
 * large as it can be, and returns that eigenvalue. `base` has entries of size 1 at most, and each
 * direction is an array of SparseEntry. */
double raise_least_eigenvalue(double *y, const double *base, size_t order,
                              const GPtrArray *directions, Budget *budget);
