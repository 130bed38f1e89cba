/* The search for the two ends of a problem on ridges. */
#pragma once
#include "proof/rows/evidence.h"
#include "search/effort.h"
#include "search/table/aim.h"

/* As `problem_on_ridges`, with the products on BLAS. */
bool pose_problem(RidgeProblem *problem, Ledger *ledger, EntryKey key, Expr alpha);

/* Proved bounds on the derivatives of outer functions that interval arithmetic leaves unbounded.
 * Remembered. */
const Proof *find_caps(const RidgeProblem *problem);

typedef struct {
    Interval value;
    Evidence evidence;
    Place attained; /* the place of value.lo; that of the evidence is where value.hi expands */
} Supremum;

/* The DAG owns the results. The first is remembered; its lower end lies in the least ball. */
const Supremum *find_lipschitz_constant(const RidgeProblem *problem, const Effort *effort);
const Supremum *find_supremum(const RidgeProblem *problem, Expr radius, const Effort *effort);

/* Moves an upper bound up a little, since a replay on Arb need not reproduce it. */
void leave_slack(Interval *value, double tolerance);
