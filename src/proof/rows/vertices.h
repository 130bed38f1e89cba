/* The gradient of a cross-entropy, which lies in a simplex. */
#pragma once
#include "proof/rows/ridge.h"

/* If the ridge's function is w log(sum of exp(e_k)) + t, with positive multiples in the sum and
 * with t and each e_k affine in the forms, its gradient is a mean of those of the w e_k + t.
 * Returns these, one after another: they depend on the row alone. Otherwise returns none. */
ExprList gradient_vertices(const Ridge *ridge);
