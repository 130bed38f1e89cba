/* Maximisation problems on balls and boxes, and the checks of their two bounds. */
#pragma once
#include "interval/interval.h"
#include "law/law.h"
#include "proof/proof.h"

/* The supremum of `objective` over those points of a region at which it is defined. Whether it is
 * defined everywhere is a separate question, which nothing here answers.
 *
 * The region is variables[i] = center[i] + radii[i] x_i, with every |x_i| <= 1. The first
 * `ball_count` runs of `ball_size` coordinates x_i each lie in a unit ball, so a ball has one run,
 * a pair of points in a ball has two, and a box has none.
 *
 * Any other free variable ranges over all it can be. A spectral norm or top eigenvalue is bounded
 * to third order if it is the objective, or a term of it with a positive weight; elsewhere, only to
 * first order. */
typedef struct {
    Laws laws;
    Expr objective;
    ExprList variables, center, radii; /* the last two are rational, and the radii >= 0 */
    size_t ball_count, ball_size;

    bool defined; /* known to be, throughout the region; then more symmetries can be proved */

    /* The objective is a formula that is right only where `switches` holds, for a quantity whose
     * supremum no null set changes. */
    bool almost_everywhere;
    Domain switches;

    /* An orthogonal map about the centre that leaves this unchanged up to sign must leave the
     * objective unchanged: F, for the norm of its Hessian. NULL stands for the objective. */
    Expr invariant;
} Maximand;

Maximand maximand_on_ball(Dag *dag, Laws laws, Expr objective, ExprList variables, ExprList center,
                          Expr radius);

/* lo[i] <= variables[i] <= hi[i], with rational ends. */
Maximand maximand_on_box(Dag *dag, Laws laws, Expr objective, ExprList variables, ExprList lo,
                         ExprList hi);

/* Whether `point` is rational and in the region. Exact. */
bool maximand_contains(const Maximand *maximand, ExprList point);

/* Sets `lo` <= the objective at `point`, to about `bits` bits if a higher precision gives them. It
 * is -inf if the point is outside the region or the objective is not shown to exist there. */
void maximand_lower_bound(arf_t lo, Dag *dag, const Maximand *maximand, ExprList point, slong bits,
                          const Deadline *deadline);

/* Whether `proof`, which `find_maximum` makes, shows on Arb alone that the supremum is <= `hi`. */
bool check_maximum(Dag *dag, const Maximand *maximand, const arf_t hi, const Proof *proof,
                   const Deadline *deadline);

/* Whether the objective is >= `lo` at `point`: true for what `maximand_lower_bound` gives. */
bool check_attained(Dag *dag, const Maximand *maximand, const arf_t lo, ExprList point);
