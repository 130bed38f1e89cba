/* Global moduli of continuity of the gradient, carried through the DAG. */
#pragma once
#include "proof/domination/solver.h"

/* |e(x) - e(y)| <= holder d^alpha + lipschitz d for all x, y at distance d. The two are constants
 * >= 0, or both NULL if nothing is known. */
typedef struct {
    Expr holder, lipschitz;
} Modulus;

/* Of the gradient of F, with rationals. Unless `mixed`, the Lipschitz part is 0. */
Modulus gradient_modulus(Ledger *ledger, bool mixed, Solver solver);

/* `holder` below alpha = 1. Premises: the answers for `gradient_modulus`. The hints may be two
 * points, one after the other, at which the best constant is approached. */
extern const Rule rule_holder;

/* |grad F(x) - grad F(y)| / |x - y|^alpha, with y = `others`; the gradient must be global. */
Expr holder_quotient(Ledger *ledger, ExprList others);
