/* Bounds on the Hessian and the values of a sum of ridges on a ball. Those that use curvature need
 * a gradient that is locally Lipschitz, so that the formal Hessian is the true one almost
 * everywhere. */
#pragma once
#include "proof/rows/quadratic.h"
#include "proof/rows/sweep.h"

/* Each sets `hi`, to +inf if it finds no bound. */
void bound_hessian_norm(arf_t hi, const Ball *ball, Oracle *oracle);

/* Of `sign` (1 or -1) times the function: by the ranges of the rows, and by Taylor's theorem about
 * a point of the ball, at which it has this value and gradient. */
void bound_value_by_ranges(arf_t hi, const Ball *ball, int sign);
void bound_value_by_expansion(arf_t hi, const Ball *ball, int sign, arb_srcptr point,
                              const arb_t value, arb_srcptr gradient, Oracle *oracle);

/* Adds the mean over the rows of weights_i a a^T; or, for `unit_length`, of weights_i a a^T / |a|^2
 * summed over the forms. */
void ridge_add_gram(arb_mat_t total, const Ridge *ridge, arb_srcptr weights, bool unit_length);
