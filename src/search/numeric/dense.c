#include "search/numeric/dense.h"

#include "search/numeric/vector.h"

#include <glib.h>
#include <math.h>

#define LEAST_PIVOT 1e-200

bool cholesky_factor(double *a, size_t order)
{
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j <= i; j++) {
            double sum = a[i * order + j];
            for (size_t k = 0; k < j; k++)
                sum -= a[i * order + k] * a[j * order + k];
            if (i == j && !(sum > 0))
                return false;
            a[i * order + j] = i == j ? sqrt(sum) : sum / a[j * order + j];
        }
    }
    return true;
}

void cholesky_solve(const double *factor, double *x, size_t order)
{
    for (size_t i = 0; i < order; i++) {
        for (size_t k = 0; k < i; k++)
            x[i] -= factor[i * order + k] * x[k];
        x[i] /= factor[i * order + i];
    }
    for (size_t i = order; i-- > 0;) {
        x[i] /= factor[i * order + i];
        for (size_t k = 0; k < i; k++)
            x[k] -= factor[i * order + k] * x[i];
    }
}

bool solve_underdetermined(double *x, bool *is_pivot, double *a, double *b, size_t rows,
                           size_t columns)
{
    g_autofree size_t *pivots = g_new(size_t, rows);
    for (size_t j = 0; j < columns; j++) {
        x[j] = 0;
        is_pivot[j] = false;
    }
    for (size_t r = 0; r < rows; r++) {
        const double *row = a + r * columns;
        size_t pivot = 0;
        for (size_t j = 1; j < columns; j++)
            pivot = fabs(row[j]) > fabs(row[pivot]) ? j : pivot;
        if (fabs(row[pivot]) < LEAST_PIVOT || is_pivot[pivot])
            return false;
        pivots[r] = pivot;
        is_pivot[pivot] = true;
        for (size_t i = 0; i < rows; i++) {
            double *other = a + i * columns, factor = i == r ? 0 : other[pivot] / row[pivot];
            vector_add_scaled(other, other, -factor, row, columns);
            b[i] -= factor * b[r];
        }
    }
    for (size_t r = 0; r < rows; r++)
        x[pivots[r]] = b[r] / a[r * columns + pivots[r]];
    return true;
}
