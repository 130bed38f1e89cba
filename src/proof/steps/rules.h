/* The rules for Properties 1 to 4 of the step sizes. docs/rules/steps.md states them. */
#pragma once
#include "proof/ledger.h"

/* Proves P1. No hints. */
extern const Rule rule_positive_steps;

/* Refutes P1, P2 or P3 by one step. The hint is its index. */
extern const Rule rule_step_index;

/* Decides a property by the size of the steps for large k, in residue classes of k. The hints are
 * the modulus, and then either nothing, to take every class, or the one residue that settles it. */
extern const Rule rule_step_asymptotics;

enum {
    STEP_CLASS_LIMIT = 64,       /* of a modulus whose classes are all taken */
    STEP_PERIOD_LIMIT = 1 << 30, /* of any modulus */
};

/* Gives the verdict with its reason, which is also the last step of the argument. Returns true. */
bool step_conclude(Conclusion *conclusion, Dag *dag, Verdict verdict, const char *reason);
