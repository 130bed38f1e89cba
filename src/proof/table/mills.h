/* Quotients by 1 + erf(u) and its logarithm, as in a probit loss. Far out, that sum cancels to
 * nothing in doubles, and the quotient's two sides vary by many orders of magnitude. */
#pragma once
#include "proof/table/problem.h"

/* The objective with Laplace's continued fraction in those tails. It equals the objective where
 * that is defined, for some values of new free symbols, which move it by about 1e-11 of a term. */
Expr with_mills_ratios(Dag *dag, const Problem *problem);
