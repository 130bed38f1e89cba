/* The inner end of a best constant: a value that is taken at a point, or approached on a curve. */
#pragma once
#include "interval/interval.h"
#include "proof/inequality/scope.h"

/* `point` has a coordinate for each of `variables`: a constant, or a function of the model's t.
 * If it is shown to lie in the scope, throughout which `e` must be defined, this encloses the value
 * or its limit as t grows, and returns it as an expression with no variable but F_star. Otherwise
 * it returns NULL. */
Expr attained_value(Interval *value, const Scope *scope, Expr e, ExprList variables,
                    ExprList point);
