/* The modulus of continuity of the gradient of F, carried through its formula. */
#pragma once
#include "proof/domination/modulus.h"

/* For the exponent alpha, in rationals. */
Modulus gradient_modulus(Ledger *ledger, bool mixed, Solver solver);

/* `holder` below alpha = 1. Premises: the answers for `gradient_modulus`. The hints may be two
 * points, one after the other, at which the best constant is approached. */
extern const Rule rule_holder;

/* |grad F(x) - grad F(y)| / |x - y|^alpha, with y = `others`; the gradient must be global. */
Expr holder_quotient(Ledger *ledger, ExprList others);
