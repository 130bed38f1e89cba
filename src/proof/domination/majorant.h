/* Upper bounds in terms of a gauge, a function W >= 0 that the caller has in mind. */
#pragma once
#include "expr/expr.h"

/* (constant + slope W^degree) Z^noise, with rationals >= 0. Z is the largest of 1 and the sizes of
 * the random variables that have a bit in `noise_variables`. The slope is 0 exactly if the degree
 * is. {0} stands for "no bound", and is also what every operation gives when a number fails. */
typedef struct {
    Expr constant, slope, degree, noise;
    uint64_t noise_variables;
} Majorant;

static inline bool majorant_exists(Majorant m) { return m.constant; }
static inline bool majorant_is_constant(Majorant m)
{
    return m.constant && expr_is_zero(m.degree) && expr_is_zero(m.noise);
}

Majorant majorant_constant(Dag *dag, Expr value); /* 0 for a negative value */
Majorant majorant_linear(Dag *dag, Expr constant, Expr slope);
Majorant majorant_of_random(Dag *dag, Expr variable);

/* Each result is at least the sum, maximum, product or power of the functions, for all W. */
Majorant majorant_add(Dag *dag, Majorant a, Majorant b);
Majorant majorant_max(Dag *dag, Majorant a, Majorant b);
Majorant majorant_mul(Dag *dag, Majorant a, Majorant b);
Majorant majorant_scale(Dag *dag, Expr factor, Majorant a);
Majorant majorant_power(Dag *dag, Majorant a, Expr exponent); /* exponent > 0 */

/* As constant + slope W, touching at W = 1; none if the degree is above 1 or there is noise. */
Majorant majorant_linearise(Dag *dag, Majorant a);

/* Whether `a` grows more slowly than `b`. */
bool majorant_is_slower(Majorant a, Majorant b);

/* The one that grows more slowly, or else is smaller at W = 1; `a` in a tie. */
Majorant majorant_best(Dag *dag, Majorant a, Majorant b);

const char *majorant_text(Dag *dag, Majorant m); /* "2 + 3 W^(1/2)", rounded up */
