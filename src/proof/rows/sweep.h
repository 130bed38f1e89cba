/* A ridge on a ball, row by row. There a form a . theta ranges over exactly a . c +- R |a|. */
#pragma once
#include "proof/rows/ridge.h"

/* Known bounds on a derivative of an outer function of one form, for all rows. */
typedef struct {
    Expr outer;
    int order;
    Expr lo, hi; /* rational, or NULL */
} Cap;

typedef struct {
    const Ridges *ridges;
    arb_srcptr center;
    arb_srcptr radius; /* NULL for all of space */
    size_t pieces;     /* into which the range of a single form is cut */
    const Cap *caps;
    size_t cap_count;
    const Deadline *deadline;
} Ball;

/* Each function fills vectors with one ball for each row, and is false if the deadline has passed
 * or there is no finite bound. Derivatives are the formal ones. */

/* lo_i <= f_i <= hi_i on the ball, where f_i is the ridge's function for row i. */
bool sweep_values(arb_ptr lo, arb_ptr hi, const Ball *ball, const Ridge *ridge);

/* With one form: lo_i a a^T <= Hess f_i <= hi_i a a^T.
 * With several: likewise, with the sum over the forms of a a^T / |a|^2. */
bool sweep_curvatures(arb_ptr lo, arb_ptr hi, const Ball *ball, const Ridge *ridge);

/* With one form: grad f_i = (level_i + rate_i a . (theta - c)) a + e_i. With several, level and
 * rate are 0. Either way e_i is a combination of the a / |a| whose coefficients have a norm of at
 * most error_i; and the same holds for grad f_i, with size_i, which may be infinite. */
typedef struct {
    arb_ptr level, rate, error, size;
} Slopes;
bool sweep_slopes(const Slopes *slopes, const Ball *ball, const Ridge *ridge);

/* weights_i / |a_i|^2, or 0 where a_i = 0. |a_i| is the upper bound that the sweeps use. */
void divide_by_squares(arb_ptr quotients, arb_srcptr weights, const Design *design);

/* The order-th derivative of an outer function of one form, multiplied out if that shortens it. */
Expr outer_derivative(const Ridge *ridge, int order);
