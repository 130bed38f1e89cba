/* Bounds on the mean of |h| over one dimension, or over its part near one end.
 *
 * A bound is an expression in the earlier variables and in unknowns. It holds at its largest over
 * the unknowns, where a quotient by 0 counts as +inf; so the upper end of its enclosure holds. */
#pragma once
#include "enclose/growth_form.h"
#include "enclose/integral.h"

typedef enum { SIDE_LOW, SIDE_HIGH } Side;

Expr bound_on_whole(Unknowns *unknowns, const Dimension *dimension, Expr h);

/* Whether `h` or the density is undefined at that end, which is finite. */
bool is_singular_end(Dag *dag, const Dimension *dimension, Side side, Expr h);

/* From `cut` on, which is included. At an infinite end, |cut| >= 2; at a finite one, it is within 1
 * of that. `is_last` says that `h` holds no unbounded unknowns. */
Expr bound_on_end(Unknowns *unknowns, const Dimension *dimension, Side side, Value cut, Expr h,
                  bool is_last);

/* For the last dimension: that part of the mean of h itself, for some values of the unknowns. It is
 * far sharper where the integrand falls like a power; elsewhere it is NULL. */
Expr value_on_end(Unknowns *unknowns, const Dimension *dimension, Side side, Value cut, Expr h);
