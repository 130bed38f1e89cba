/* Better forms of a maximand, and symmetries that shrink its region. Each comes as a proof, and is
 * checked before use. They must come in this order. */
#pragma once
#include "proof/table/problem.h"

/* Without hints: the objective is rewritten as in unroll.h, shares.h and mills.h. */
#define RULE_ROWS "rows"
#define RULE_SHARES "shares"
#define RULE_MILLS "mills"

/* The hints are orthogonal rational vectors, one after another. They become the axes. */
#define RULE_BASIS "basis"

/* The hints are i1, j1, i2, j2, ... Turning all these planes at once changes nothing, so coordinate
 * j1 may be taken to be 0. */
#define RULE_ROTATION "rotation"

/* The hints are +-(1 + j) for each coordinate i. Putting +-x_j for x_i changes nothing, so only the
 * lexicographically largest point of each orbit matters. */
#define RULE_PERMUTATION "permutation"

typedef struct {
    Dag *dag;
    Problem problem;      /* with all coordinates */
    Expr invariant;       /* what symmetries are checked on */
    bool up_to_sign;      /* it may turn into its negative */
    bool defined;         /* it is, throughout the region */
    bool has_moved;       /* a symmetry or a basis has been used */
    bool *dropped;        /* coordinates that may be taken to be 0 */
    GArray *permutations; /* for each, an int for each coordinate: its hint */
    GPtrArray *proofs;    /* those accepted */
} Reduction;

Reduction *reduction_new(Dag *dag, const Maximand *maximand);
void reduction_free(Reduction *reduction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reduction, reduction_free)

/* Returns false, and changes nothing, unless the proof holds. */
bool reduction_apply(Reduction *reduction, const Proof *proof);

/* Sets reached[2 j] and reached[2 j + 1] to whether the permutations that fix the coordinates
 * before `base` can put x_j and -x_j in its place. */
void reduction_orbit(const Reduction *reduction, bool *reached, size_t base);

/* The problem that is left, which has the maximand's supremum. The DAG owns it. */
const Problem *reduction_result(const Reduction *reduction);
