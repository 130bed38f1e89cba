/* How far a combination of the rows of a matrix can cancel, if its signs are those of a vector in
 * the range of the matrix. */
#pragma once
#include "base/flint.h"

/* Sets `square` to a K^2 with this property: if each z_k is 0 or has the strict sign of the k-th
 * entry of `rows` x, for one x, then every |z_k| <= K |rows^T z|. The bound is the best one for a
 * small matrix, and can be astronomical for a large one. */
void circuit_bound(fmpq_t square, const fmpq_mat_t rows);
