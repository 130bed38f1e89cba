/* Adaptive summation and quadrature over the axes of a loop, for the lanes of a machine together.
 */
#pragma once
#include "enclose/machine.h"

/* Adds the integrals for the current outcomes of the loop's enumerations to its totals. Refines
 * until it is accurate, or has done `work_limit` instructions, or the deadline passes. Whenever it
 * stops the cells cover everything, and each is enclosed. Returns the work done. */
int64_t mesh_integrate(Machine *machine, const Loop *loop, int64_t work_limit);
