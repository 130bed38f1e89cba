/* Second derivatives, which several steps and their search share. */
#pragma once
#include "expr/expr.h"

/* The formal Hessian, row by row. */
ExprList second_derivatives(Dag *dag, Expr e, ExprList variables);
