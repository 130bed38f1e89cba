/* Tasks on a ball or a box, as maximisation problems.
 *
 * The hints of the step "maximum" are 1 for a ball or 0 for a box, then the variables, their
 * centres and their radii. After the proofs that the scope lies in that region comes one more
 * premise, which is for `check_maximum`. */
#pragma once
#include "proof/inequality/step.h"
#include "proof/table/maximand.h"

/* The task holds on the region if the supremum of `maximand` is at most `ceiling`. False if the
 * hints are malformed. */
bool maximand_of_task(Maximand *maximand, arf_t ceiling, const Task *task, ExprList hints);
