/* Quotients like sin(u) / u, whose enclosures are useless near u = 0. */
#pragma once
#include "proof/table/problem.h"

/* An expression without the division, which equals `branch` where `test` has the sign `sign`, for
 * some value of a free symbol in it. NULL unless `test` is affine, and `branch` divides by it and
 * has a removable singularity there. */
Expr without_pole(Dag *dag, const Problem *problem, Expr branch, Expr test, Signs sign);
