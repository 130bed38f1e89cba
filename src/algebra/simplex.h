/* Exact linear programming. */
#pragma once
#include "base/budget.h"
#include "base/flint.h"

/* Minimises c . x over the x >= 0 with A x = b, for costs c >= 0.
 *
 * `tableau` has the rows [A b] and then the row [c 0], and is overwritten. `solution` has one
 * entry for each column of A. False if there is no such x, or if the budget runs out; a unit of
 * work is about a microsecond. */
bool simplex_minimise(fmpq *solution, fmpq_mat_t tableau, Budget *budget);
