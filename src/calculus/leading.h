/* The leading power of an expression in one variable, with the others held fixed. */
#pragma once
#include "calculus/assumption.h"

/* e / |z|^degree tends to `coefficient`, which may be 0; if that is NULL it is only bounded. */
typedef struct {
    Expr degree; /* rational; NULL if nothing is known */
    Expr coefficient;
} Leading;

/* As z tends to the infinity on `side`, which is -1 or 1. */
Leading leading_power(Calculus *calculus, const Assumption *known, Expr e, Expr z, int side);
