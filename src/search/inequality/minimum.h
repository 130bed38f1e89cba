/* Numerical guesses at an infimum, and exact points near them. */
#pragma once
#include "proof/inequality/scope.h"

#include <math.h>

typedef struct {
    double value;        /* INFINITY if no point was found */
    double typical;      /* a typical distance of other values from it */
    bool is_unbounded;   /* it seems to be -inf */
    ExprList variables;  /* the free ones of the expression */
    const double *point; /* the DAG owns it */
} Minimum;

Minimum guess_minimum(const Scope *scope, Expr e, Budget *budget);

/* The point, with each coordinate the simplest within `closeness` times its size, or 1. */
ExprList minimum_point(Dag *dag, const Minimum *minimum, double closeness);

/* Whether the value is 0, as far as doubles tell. */
static inline bool minimum_is_zero(const Minimum *minimum)
{
    return fabs(minimum->value) <= 1e-12 * minimum->typical;
}

/* The point, if each coordinate seems to be a short fraction, or the logarithm or the root of a
 * simple one; else empty. */
ExprList minimum_exact_point(Dag *dag, const Minimum *minimum);
