/* Approximate eigenvectors of symmetric matrices in doubles: hints, which prove nothing. */
#pragma once
#include <stddef.h>

/* Rotates `matrix` (row by row, finite) until its diagonal holds the eigenvalues. The rows of
 * `basis`, unless that is NULL, become the eigenvectors. */
void jacobi_diagonalise(double *matrix, double *basis, size_t order);
