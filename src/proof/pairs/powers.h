/* The Hölder quotient on short pairs, for an F that is a smooth function plus multiples of |u|^q,
 * relu(u)^q and |v|^q, with affine u and v and 1 + alpha <= q < 2. Each of these is taken as a
 * whole, so the bound is sharp at one kink, and where two meet. */
#pragma once
#include "calculus/derived.h"

/* As `near_quotient_bound`, for pairs a, b with b - a a multiple of the unit vector `direction`,
 * which is a list of variables. The bound need not depend on them. */
Expr powers_quotient_bound(Derived *derived, Expr radius, Expr reach, ExprList direction);
