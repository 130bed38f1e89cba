/* `bounded_variance` where the noise only shifts the arguments of a uniformly continuous g. */
#pragma once
#include "proof/domination/modulus.h"

/* A rational that is at least Var at every theta, or EXPR_FAILED. */
Expr bound_by_shifts(Moduli *moduli);

/* Hints: the exponent of the moduli, and 1 if they are mixed or else 0. Premises: the answers for
 * `bound_by_shifts`. */
extern const Rule rule_shift;
