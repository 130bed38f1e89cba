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

/* The numbers of the laws' choices run from 0 to this. */
enum { CHOICES_LIMIT = 12 };

/* For each law that `e` uses, a value or the number of an outcome, as `rule_nonexistent` reads
 * them.
 */
ExprList choice_of_outcomes(Calculus *calculus, Expr e, size_t number);

/* `e` at that choice. */
Expr at_outcomes(Calculus *calculus, Expr e, size_t number);

/* The i-th axis, times `sign`. */
ExprList axis(Dag *dag, size_t count, size_t i, slong sign);
