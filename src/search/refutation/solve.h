/* Closed forms for roots, by undoing operations and by polynomial algebra. They are only guesses:
 * some are undefined, and those of higher degree only balance two terms. */
#pragma once
#include "expr/expr.h"

/* Values of `x` at which `e` may be zero. */
ExprList guess_roots(Dag *dag, Expr e, Expr x);

Expr arcsine(Dag *dag, Expr y); /* in the primitives that there are */
