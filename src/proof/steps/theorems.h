/* Which of the paper's theorems apply, given the verdicts. */
#pragma once
#include "proof/entry.h"

typedef struct {
    const char *name; /* "convergence" or "stability" */
    bool applies;
    const Statement *const *blocked_by; /* the hypotheses that are not proved */
    size_t blocked_count;
    const char *sentence;
} Theorem;

typedef struct {
    const Theorem *theorems; /* none without a `step` line */
    size_t theorem_count;
    const char *advice; /* without one: which exponents are admissible */

    /* Where `stability` applies; else NULL. */
    Expr index;                 /* Lemma 6 holds from this K, for the C3 of A5 */
    const Interval *stay_bound; /* the right side of (145) at j = K */
} StepResult;

StepResult check_theorems(Ledger *ledger);
