/* Assumption 5 by a majorant of the local Hölder constant that depends on the point. */
#pragma once
#include "proof/domination/solver.h"

/* Where the bound on the change of the gradient over a ball comes from. */
typedef enum {
    VARIATION_PROVED,  /* the ledger's `lipschitz` or `holder` */
    VARIATION_MODULUS, /* a global modulus with a Hölder and a Lipschitz part */
    VARIATION_DECAY,   /* a Hessian that falls as |theta|^-s, for a rational 0 < s <= 1 */
    VARIATION_HESSIAN, /* the largest Hessian over a cube about the point */
    VARIATION_COUNT,
} Variation;

/* Sets C1, C2 and C3 of A5, for A1's F_lb, and adds the argument to `account` unless that is NULL.
 * `decay` is s, and counts only for VARIATION_DECAY. */
bool bound_by_local_constant(Expr constants[3], Ledger *ledger, Variation variation, Expr decay,
                             Solver solver, Conclusion *account);

/* Hints: the variation and s. Premises: the answers for `bound_by_local_constant`. */
extern const Rule rule_local_constant;
