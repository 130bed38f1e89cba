/* F and its derivatives, for what curvature says of the gap F - inf F. */
#pragma once
#include "proof/ledger.h"

/* Each formula is right at every point, or else is EXPR_FAILED. */
typedef struct {
    Expr value, squared_slope; /* F, and the square of the gradient's norm */
    bool is_smooth;
} Landscape;

/* Whether there is a ledger, and both formulas are right. With a ledger it sets them either way. */
bool landscape_of(Landscape *landscape, Ledger *ledger);

/* F - level - |grad F|^2 / 2c, for a c > 0.
 *
 * It is >= 0 at x if level <= inf F, and the curvature of F is at most c on the way to
 * y = x - grad F / c: by the descent lemma, F(y) <= F - |grad F|^2 / 2c.
 *
 * It is <= 0 on a convex set on which F is c-strongly convex, if level >= inf F over that set. */
Expr landscape_excess(Dag *dag, const Landscape *landscape, Expr level, Expr c);

/* The least eigenvalue of the Hessian, which is >= c if F is c-strongly convex. EXPR_FAILED unless
 * the Hessian's formula is right at every point. */
Expr landscape_curvature(Ledger *ledger);
