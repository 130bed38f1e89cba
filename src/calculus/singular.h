/* The part of an expression that may be irregular at one point. */
#pragma once
#include "calculus/calculus.h"

/* What is left of `e` without terms, rows and outcomes that have a Lipschitz gradient near `point`,
 * which is one constant for each parameter. The expectations in `e` converge near the point. */
Expr singular_part(Calculus *calculus, Expr e, ExprList point);

/* The tests, norms and singular arguments in `e` that vary: `e` is smooth where none is zero. */
ExprList singular_arguments(Dag *dag, Expr e);
