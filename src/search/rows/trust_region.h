/* The search's oracle: eigenvalues and trust-region problems in doubles, through LAPACK. */
#pragma once
#include "proof/rows/quadratic.h"

typedef struct {
    Oracle oracle; /* first, so that a pointer to it is one to the whole */
    Dag *dag;
    GPtrArray *multipliers; /* the guesses so far, as hints */
    GPtrArray *maximisers; /* for each guess, doubles: an eigenvector or a point of the unit ball */
} Solver;

Solver solver_new(Dag *dag);
void solver_clear(Solver *solver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Solver, solver_clear)
ExprList solver_hints(const Solver *solver);

/* The largest x^T a x / x^T b x over the leading block of this order, roughly; not finite unless b
 * is positive definite there. */
double largest_ratio(const arb_mat_t a, const arb_mat_t b, size_t order);
