/* Better forms of primitives at special arguments, for the table. Each gives NULL if it has none,
 * and is called only with a valid argument that parity and the value at 0 have not settled. */
#pragma once
#include "expr/expr.h"

Expr simplify_exp(Dag *dag, Expr u);
Expr simplify_log(Dag *dag, Expr u);
Expr simplify_sin(Dag *dag, Expr u);
Expr simplify_cos(Dag *dag, Expr u);
Expr simplify_gamma(Dag *dag, Expr u);
Expr simplify_abs(Dag *dag, Expr u);
Expr simplify_relu(Dag *dag, Expr u);
Expr simplify_softplus(Dag *dag, Expr u);
