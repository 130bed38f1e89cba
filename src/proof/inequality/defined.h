/* Side conditions of steps: that an expression is defined, continuous or smooth. Each function adds
 * as premises what ranges alone do not show, and returns false if no premises would do. */
#pragma once
#include "proof/inequality/step.h"

/* `hint` is defined at each point of the scope where the step's expression is. */
bool require_defined(Step *step, Expr hint);

/* Likewise for `pattern` once `values` stand for its `variables`, with no help from what that
 * substitution would simplify. `scope` holds the ranges of the variables. */
bool require_pattern_defined(Step *step, const Scope *scope, Expr pattern, ExprList variables,
                             ExprList values);

/* If `e` is defined at one point of `scope`, a box in `variables`, then as these vary it stays
 * defined, and is continuous, or smooth. */
bool require_continuous(Step *step, const Scope *scope, Expr e, ExprList variables);
bool require_smooth(Step *step, const Scope *scope, Expr e, ExprList variables);

/* Whether ranges alone show that `e`, which has no variable, is defined. */
bool constant_is_defined(const Scope *scope, Expr e);

/* Whether `e` is a variable that can move through an interval: a random one may have gaps. */
bool is_movable(Expr e);

/* Whether `value` may stand for the variable, on whose signs simplification has relied. */
bool is_admissible(const Scope *scope, Expr variable, Expr value);
