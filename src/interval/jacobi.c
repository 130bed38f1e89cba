#include "interval/jacobi.h"

#include <math.h>
#include <stdbool.h>

enum { SWEEPS_LIMIT = 12 };

static void rotate(double *x, double *y, size_t count, size_t stride, double cosine, double sine)
{
    for (size_t i = 0; i < count * stride; i += stride) {
        double first = x[i], second = y[i];
        x[i] = cosine * first - sine * second;
        y[i] = sine * first + cosine * second;
    }
}

static void annihilate(double *matrix, double *basis, size_t order, size_t p, size_t q)
{
    double ratio = (matrix[q * order + q] - matrix[p * order + p]) / (2 * matrix[p * order + q]);
    double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
    double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
    rotate(matrix + p * order, matrix + q * order, order, 1, cosine, sine);
    rotate(matrix + p, matrix + q, order, order, cosine, sine);
    matrix[p * order + q] = matrix[q * order + p] = 0;
    if (basis)
        rotate(basis + p * order, basis + q * order, order, 1, cosine, sine);
}

void jacobi_diagonalise(double *matrix, double *basis, size_t order)
{
    double size = 0;
    for (size_t i = 0; i < order * order; i++) {
        size = fmax(size, fabs(matrix[i]));
        if (basis)
            basis[i] = i % (order + 1) == 0;
    }
    bool rotated = true;
    for (int sweep = 0; rotated && sweep < SWEEPS_LIMIT; sweep++) {
        rotated = false;
        for (size_t p = 0; p < order; p++) {
            for (size_t q = p + 1; q < order; q++) {
                if (fabs(matrix[p * order + q]) > 0x1p-54 * size) {
                    annihilate(matrix, basis, order, p, q);
                    rotated = true;
                }
            }
        }
    }
}
