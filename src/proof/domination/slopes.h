/* The rules for a loss that is a sum of functions of affine forms: see ridge_sum.h. */
#pragma once
#include "proof/domination/ridge_sum.h"

/* Sets the two constants of `affine_variance` or `l0_l1`, and uses up `sum`. The hints are the
 * power and the tilt for `ridge_sum_bound_by_spread`, or 0 for `ridge_sum_bound_by_outcomes`, or
 * none for `ridge_sum_bound_in_mean`. */
bool bound_by_slopes(Expr constants[2], RidgeSum *sum, StatementKind kind, ExprList hints);

/* Hints and premises: the hints and the answers for `bound_by_slopes`. */
extern const Rule rule_slopes;

/* `lipschitz`. No hints. */
extern const Rule rule_curvatures;
