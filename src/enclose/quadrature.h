/* Gauss's rule on one cell, with as many nodes along each continuous axis as the goals need. */
#pragma once
#include "enclose/cell.h"

/* Sets the sums of `Loop.add_node` by the smallest rule, as an estimate of the cell's part. */
void quadrature_estimate(CellRule *rule, const Cell *cell);

/* Right after that, narrows the enclosures in registers values, values + 1, ... of a cell whose
 * width is WIDTH_OF_RANGE. The box causes about as much of their new width as the sums then have.
 *
 * `goals` has, for each total and lane, the binary logarithm of the width that the error may add,
 * or +inf. They only steer. If one is out of reach, few nodes are spent on the others. Returns
 * the axis that most needs splitting. */
size_t quadrature_sharpen(CellRule *rule, const Cell *cell, Register values, const double *goals);
