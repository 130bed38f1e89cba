/* Problems that are sums of nonnegative multiples of the inequalities of known.h. */
#pragma once
#include "proof/domination/problem.h"

#define PROOF_KNOWN "known" /* hints: the constants */

/* Constants with the least sum for which the problem is such a combination, or NULL. The
 * inequalities that it takes are added to `account`, unless that is NULL. */
const Expr *combine_known(Ledger *ledger, const Problem *problem, Conclusion *account);

/* As `check_problem`, for a proof of the form PROOF_KNOWN. */
const Expr *check_known(Ledger *ledger, const Problem *problem, const Proof *proof,
                        Conclusion *account);
