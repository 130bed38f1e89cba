/* The length of a clipped or normalised vector, such as v / max(1, |v|). */
#pragma once
#include "expr/expr.h"

/* Sets `hi` >= |vector|^2 wherever that is defined, if it is a function of one norm in it alone,
 * and a bounded one; else to +inf. */
void bound_clipped_square(arf_t hi, Dag *dag, ExprList vector);
