/* How small the set is on which an expression is zero. False means "not shown". */
#pragma once
#include "calculus/assumption.h"

/* Whether `e` is zero only with probability 0, at each point where `known` holds. */
bool is_almost_surely_nonzero(Calculus *calculus, const Assumption *known, Expr e);

/* Whether `e` is zero only on a closed null set, whatever the outcome. */
bool is_thin(Calculus *calculus, Expr e);

/* Whether, near each point, only finitely many outcomes can make `seam` zero. */
bool is_locally_finite(Calculus *calculus, Expr seam);

/* Whether `e` is not zero at one of a few fixed values of `variables`, numbered from `first`.
 * Number 0 is the origin. */
bool is_nonzero_at_a_probe(Calculus *calculus, Expr e, ExprList variables, size_t first);
