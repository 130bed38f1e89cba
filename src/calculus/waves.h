/* Sines and cosines as the real parts of exponentials. */
#pragma once
#include "calculus/nodes.h"

/* weight cos(angle) */
typedef struct {
    Expr weight, angle;
} Wave;

/* Appends waves whose sum is `product`; false unless that is one of a few sines and cosines. */
bool as_waves(GArray *waves, Dag *dag, Expr product);

/* The real part of exp(i phase) e at t = real + i imaginary. EXPR_FAILED unless `e` is built from
 * the symbol `t` by sums, integer powers and exp. */
Expr real_part_at(Dag *dag, Expr e, Expr t, Expr real, Expr imaginary, Expr phase);
