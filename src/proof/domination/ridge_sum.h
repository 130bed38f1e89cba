/* A loss that is a sum of functions of one affine form each: f = sum of w_j phi_j(r_j), where
 * r_j = a_j . theta + o_j. The weights w_j >= 0, the functions, the directions a_j and the offsets
 * o_j may be random.
 *
 * The gradient of F is then the sum of E[w_j phi_j' a_j]. If each slope phi_j' has about the sign
 * of its form, these cannot cancel, and so every slope is bounded in terms of |grad F|. */
#pragma once
#include "proof/domination/cell.h"
#include "proof/domination/solver.h"

typedef struct {
    Expr slope;  /* phi', as a function of the sum's `r`; defined everywhere */
    Expr weight; /* 1 if the term has finitely many outcomes */
    Expr form;
    ExprList direction;
    Expr square, offset; /* |a|^2 and o */

    /* |phi'| <= base + rate |grad F| at every theta, almost surely. The two are free of theta. At
     * first they are set only if the slope is bounded, and the rate is then 0. */
    Expr base, rate;
} RidgeTerm;

typedef struct {
    Derived *derived;
    Dag *dag;
    Scope scope; /* all of space */
    Cell *everywhere;
    Expr r;
    RidgeTerm *terms;
    size_t count;
    Solver solver;
    GArray *answers; /* private */
} RidgeSum;

/* NULL unless the loss has that form, and the gradient of F exists everywhere and is that sum. The
 * DAG owns the result. */
RidgeSum *ridge_sum_new(Ledger *ledger, Solver solver);

/* Constants with lhs <= C0 + C1 term for every r at which `test`, if given, is >= 0; or NULL.
 * Without a `term` there is only C0. Terms that pose the same problem share its answer. */
const Expr *ridge_sum_solve(RidgeSum *sum, Expr test, Expr lhs, Expr term);

/* phi'', if it is defined everywhere and phi' is its integral; else EXPR_FAILED. */
Expr ridge_term_curvature(const RidgeSum *sum, const RidgeTerm *term);

/* Each of these gives a rational that is at least the number named, or EXPR_FAILED. */

/* The root of E[w^2 |a|^2 factor^2]. */
Expr ridge_term_size(const RidgeSum *sum, const RidgeTerm *term, Expr factor);

/* The top eigenvalue of the sum of E[w_j factors[j] a_j a_j^T]. */
Expr ridge_sum_eigenvalue(const RidgeSum *sum, const Expr *factors);

/* The supremum of sign (grad F(x) - grad F(y)) . (x - y) / |x - y|^2, for a sign of 1 or -1. */
Expr ridge_sum_curvature(const RidgeSum *sum, slong sign);

/* A rational that is at most E[w relu(a . v)] for each unit vector v, other than those at which
 * that is 0; or EXPR_FAILED. */
Expr ridge_term_reach(const RidgeSum *sum, const RidgeTerm *term);

/* For slopes that are bounded or increasing, at any speed. Sets each base and rate so that their
 * inequality holds just in the mean with the weight w |a|^2, or to EXPR_FAILED. */
bool ridge_sum_bound_in_mean(RidgeSum *sum);

/* Each of these sets every base and rate, or fails. The first is for finitely many outcomes. The
 * second is for slopes that grow at most as |r|^power, and as fast in every direction. Its
 * `tilt` is empty, or a rational vector t: a direction a then counts with the weight sigmoid(t .
 * a). */
bool ridge_sum_bound_by_outcomes(RidgeSum *sum);
bool ridge_sum_bound_by_spread(RidgeSum *sum, Expr power, ExprList tilt);
