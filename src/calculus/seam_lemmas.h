/* What the files that implement calculus/smoothness.h share. */
#pragma once
#include "calculus/smoothness.h"

/* Of a branch that is taken only where `test` has `sign`. */
Smoothness smoothness_in_branch(Analyst *analyst, Expr branch, Expr test, Signs sign);

/* Each improves `result`, which is of `e` and has the seam, if it can; true if the seam is gone. */
bool close_by_pieces(Smoothness *result, Analyst *analyst, Expr e, Expr seam);
bool close_by_limits(Smoothness *result, Analyst *analyst, Expr e, Expr seam);

/* Whether `e` is shown to be a function of `seam` alone, with an infinite one-sided slope at 0. */
bool has_infinite_slope(Calculus *calculus, Expr e, Expr seam);

/* Of the mean of `integrand`, whose smoothness is `inner`. */
Smoothness smoothness_of_mean(Analyst *analyst, Expr integrand, Smoothness inner);
