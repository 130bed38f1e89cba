/* Values of expressions in plain doubles, for searches. They prove nothing. */
#pragma once
#include "enclose/fast.h"

/* The scratch space of one thread. */
typedef struct Approximator Approximator;
Approximator *approximator_new(const FastTape *tape);
void approximator_free(Approximator *approximator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Approximator, approximator_free)

/* `point` has one value for each input. An output may be infinite or NaN: it is where it overflows,
 * is undefined or depends on a variable that is not an input. */
void approximator_run(Approximator *approximator, double *outputs, const double *point);
