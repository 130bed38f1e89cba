/* Quotients like sin(u) / u and products like u log u, whose enclosures are useless near u = 0. */
#pragma once
#include "proof/table/problem.h"

/* An expression without the division, which equals `branch` where `test` has the sign `sign`, for
 * some value of a free symbol in it. NULL unless `test` is affine, and `branch` divides by it and
 * has a removable singularity there. */
Expr without_pole(Dag *dag, const Problem *problem, Expr branch, Expr test, Signs sign);

/* An expression that equals `product` where that is defined, for some values of free symbols in it,
 * and has powers in place of a logarithm. NULL unless a factor is a positive power of some u, and
 * another holds log |u|. */
Expr without_logarithm(Dag *dag, Expr product);
