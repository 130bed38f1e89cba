/* The integrands of moments. */
#pragma once
#include "calculus/nodes.h"

/* |items|^power for a rational power > 0, with the factors that all items share taken out. */
Expr norm_power(Dag *dag, ExprList items, Expr power);
