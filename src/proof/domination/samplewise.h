/* Expected smoothness from an inequality for each draw. By Jensen's inequality the mean of a batch
 * has no larger second moment than one draw. */
#pragma once
#include "proof/domination/solver.h"

/* Premises: the answers for `bound_samplewise`. */
extern const Rule rule_samplewise;

/* Sets C0 and C1 for E |g|^2 <= C0 + C1 F, given that F is finite. C0 may be negative. Returns how
 * it argues, or NULL if it fails. */
const char *bound_samplewise(Expr constants[2], Ledger *ledger, Solver solver);
