/* Quotients like sin(u) / u and products like u log u, whose enclosures are useless near u = 0. */
#pragma once
#include "proof/table/problem.h"

/* An expression without the division, which equals `branch` where `test` has the sign `sign`, for
 * some value of a free symbol in it. NULL unless `test` is affine, and `branch` divides by it and
 * has a removable singularity there. */
Expr without_pole(Dag *dag, const Problem *problem, Expr branch, Expr test, Signs sign);

/* An expression that equals `product` where that is defined, for some values of free symbols in it,
 * and has powers alone at a singular point. NULL unless a positive power of some u meets log |u|,
 * or a factor is like exp(-1 / u^2), or a denominator divides each term of a factor. */
Expr without_zero_times_infinity(Dag *dag, Expr product);
