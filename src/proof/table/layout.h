/* Which terms the steps of a plan have, and where. */
#pragma once
#include "proof/table/plan.h"

/* Fills the operands, terms and pairs of `step`, given its kind and operand count. `operands` index
 * `earlier`. A variable or opaque step depends on the set bits of `coordinates`. */
void layout_step(Step *step, Dag *dag, size_t dimension, const Step *earlier,
                 const size_t *operands, uint64_t coordinates);

/* Fills the matrix terms of a plan that has its steps and entries. */
void layout_matrix(Plan *plan, Dag *dag);
