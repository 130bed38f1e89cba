/* Local search for a place at which a problem's target is large. */
#pragma once
#include "proof/rows/problem.h"

/* The best of the centre, the origin and the `starts`, which are arrays of doubles: points of the
 * unit ball, and directions to try. With `ascend`, of the local maxima above these and some random
 * points. The place is exactly in the ball of this radius about the model's centre. */
Place climb_ridges(const RidgeProblem *problem, Expr radius, const GPtrArray *starts, bool ascend,
                   const Deadline *deadline);
