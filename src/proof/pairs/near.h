/* The Hölder quotient on short pairs, where the gradient need not be Lipschitz. */
#pragma once
#include "calculus/derived.h"
#include "interval/interval.h"

/* An expression in the parameters whose value at each point a of the ball is at least
 * |grad F(a) - grad F(b)| / |a - b|^alpha, for every other b of the ball within `reach` of a.
 * EXPR_FAILED if no rule applies. The gradient must equal its values on the ball. */
Expr near_quotient_bound(Derived *derived, Expr radius, Expr reach);

/* A rational bound on |e| in the box about the ball, or EXPR_FAILED; and how regular e is there. */
Expr size_about_ball(Regularity *regularity, const Model *model, Expr radius, Expr e);

/* Let h have this beta-Hölder `seminorm`, for 0 < beta < 1, and |h'(u)| <= slope |u|^(beta - 1).
 * The result bounds |h(u) - h(v)| / |u - v|^beta, if |u - v| <= step and |u| = distance * step. */
Expr root_seminorm_at(Dag *dag, Expr distance, Expr beta, Expr slope, Expr seminorm);
