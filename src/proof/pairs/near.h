/* The Hölder quotient on short pairs, where the gradient need not be Lipschitz. */
#pragma once
#include "calculus/derived.h"

/* An expression in the parameters whose value at each point a of the ball is at least
 * |grad F(a) - grad F(b)| / |a - b|^alpha, for every other b of the ball within `reach` of a.
 * EXPR_FAILED if no rule applies. The gradient must equal its values on the ball. */
Expr near_quotient_bound(Derived *derived, Expr radius, Expr reach);
