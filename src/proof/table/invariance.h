/* Invariance of an expression under a rotation through every angle. */
#pragma once
#include "expr/expr.h"

/* True only if `e` is constant along each path on which the variables move with the velocities, and
 * along which `e` is defined. The velocities are linear in the variables. */
bool is_constant_along(Dag *dag, Expr e, ExprList variables, ExprList velocities);
