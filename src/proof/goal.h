/* Statements as inequalities, built-in ones and users' alike. */
#pragma once
#include "proof/ledger.h"

/* lhs - (sum of C_i terms[i]) has a sign in `relation` throughout the region, for some C_i >= 0.
 * A claim has no terms, and lhs is the difference of its sides.
 *
 * `lipschitz` and `l0_l1` bound the Hessian; a proof must also show that the gradient is locally
 * Lipschitz. In `expected_smoothness` the term F - F_lb has the ledger's F_lb if A1 is proved, and
 * is F otherwise, which serves refutations only. F_star is replaced if the ledger has it exactly.
 */
typedef struct {
    const char *obstacle; /* why there is no such form; if set, ignore the rest */
    Expr lhs;
    ExprList terms;
    const char *const *names; /* of the constants */
    Signs relation;
    Region region;
    Domain domain;                         /* of all parts together */
    Domain lhs_domain;                     /* of lhs alone */
    bool off_switches, continuous, smooth; /* as in Quantity, of all parts together */
    Domain switches;                       /* likewise */
} Goal;

/* One goal for each component: only a claim about vectors has several. None for A1 to A5, `convex`,
 * P1 to P4, and `holder`, which have rules of their own. The DAG owns the result. */
const Goal *goals_of(Ledger *ledger, const Statement *statement, size_t *count);
