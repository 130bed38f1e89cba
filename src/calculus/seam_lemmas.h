/* What the files that implement calculus/smoothness.h share. */
#pragma once
#include "calculus/smoothness.h"
#include "series/series.h"

/* Of a branch that is taken only where `test` has `sign`. */
Smoothness smoothness_in_branch(Analyst *analyst, Expr branch, Expr test, Signs sign);

/* Improves `result`, which is of `e` and has the seam, if it can; true if the seam is gone. */
bool close_by_pieces(Smoothness *result, Analyst *analyst, Expr e, Expr seam);

/* Likewise, for the value that `result` has by now. */
void close_by_limits(Smoothness *result, Analyst *analyst, Expr seam);

/* If `e` is a function of the affine `form` alone: its difference quotient in that, as the form
 * tends to 0 from this side, which is -1 or 1. Otherwise nothing is known. */
Asymptote one_sided_slope(Calculus *calculus, Expr e, Expr form, int side);

/* Of the mean of `integrand`, whose smoothness is `inner`. */
Smoothness smoothness_of_mean(Analyst *analyst, Expr integrand, Smoothness inner);
