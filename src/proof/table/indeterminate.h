/* Products like u log u, which interval arithmetic takes for 0 times infinity near u = 0. */
#pragma once
#include "expr/expr.h"

/* An expression that equals `product` where that is defined, for some values of free symbols in it,
 * and has powers alone at a singular point. NULL unless a positive power of some u meets log |u|,
 * or a factor is like exp(-1 / u^2), or a denominator divides each term of a factor. */
Expr without_zero_times_infinity(Dag *dag, Expr product);
