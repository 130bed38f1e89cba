/* Seeded random formulas of the case language. */
#pragma once
#include "base/flint.h"

/* A formula of about that depth in the given variables; free it with g_free. `value`, unless NULL,
 * becomes its value at `point`, computed directly on Arb: not finite where it may be undefined. */
char *random_formula(arb_t value, GRand *rng, int depth, const char *const *variables,
                     const double *point);
