/* The ranges of variables that are neither inputs nor summed over, as values of a tape. */
#pragma once
#include "enclose/lower.h"

/* Holds every cell of the column. */
Value range_of_column(Values *values, const Table *table, size_t column);

/* Holds the support of a random variable, and all that the signs of any other allow. */
Value lower_free_variable(Frame *frame, Expr variable);
