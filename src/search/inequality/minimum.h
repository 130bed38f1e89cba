/* Numerical guesses at an infimum, and short numbers near them. */
#pragma once
#include "proof/inequality/scope.h"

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
