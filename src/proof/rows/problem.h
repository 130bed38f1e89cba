/* An entry of the table, or a global supremum, posed on ridges. */
#pragma once
#include "proof/entry.h"
#include "proof/rows/quadratic.h"
#include "proof/rows/sweep.h"

/* The arithmetic that this ledger's rules use for design matrices; Arb unless a search sets one. */
void rows_set_arithmetic(Ledger *ledger, const DesignArithmetic *arithmetic);

/* What is maximised. */
typedef enum {
    TARGET_VALUE, /* `sign` times the ridges */
    TARGET_HOLDER,
    TARGET_GRADIENT,
    TARGET_MOMENT, /* E |g|^power */
    TARGET_VARIANCE,
} Target;

typedef struct {
    Ledger *ledger;
    const Ridges *ridges;
    Target target;
    int sign;
    Expr alpha;       /* the Hölder exponent, and power - 1 */
    bool has_hessian; /* the ridges have a locally Lipschitz gradient */
} RidgeProblem;

/* False unless the entry is the supremum of such a problem (for F_min, its negative), and exists at
 * every point. The ridges are remembered. */
bool problem_on_ridges(RidgeProblem *problem, Ledger *ledger, EntryKey key, Expr alpha);

/* Where the lower bound is taken: rational points. */
typedef struct {
    ExprList at;
    ExprList other; /* for TARGET_HOLDER: a direction if alpha is 1, else the second point */
} Place;

/* Sets `lo` <= the target at the place; to -inf if that is malformed or nothing is shown. */
void ridges_lower_bound(arf_t lo, const RidgeProblem *problem, Place place);

/* Sets `hi` >= the supremum on the ball. `at` is empty or a point of the ball, to expand about.
 * Only the Lipschitz constant may be asked for all of space. */
void ridges_upper_bound(arf_t hi, const RidgeProblem *problem, const Ball *ball, ExprList at,
                        Oracle *oracle);
