/* Exact points worth trying. All are guesses. */
#pragma once
#include "calculus/calculus.h"

/* Appends to `places`, an array of ExprList, `centre` and a few points about it at this scale. */
void add_sample_places(GArray *places, Dag *dag, ExprList centre, Expr scale);

/* Appends zeros of `e` that differ from `base` in few of `variables`, and the nearest one if `e`
 * is affine. */
void add_zeros(GArray *places, Dag *dag, Expr e, ExprList variables, ExprList base);

Signs signs_at(Calculus *calculus, Expr e, ExprList variables, ExprList place);

/* Sets `ends` to close places where `e` is negative and positive, if it is so at two of `places`.
 */
bool bracket_zero(ExprList ends[2], Calculus *calculus, Expr e, ExprList variables,
                  const GArray *places);

/* The i-th axis, times `sign`. */
ExprList unit_vector(Dag *dag, size_t count, size_t i, slong sign);
