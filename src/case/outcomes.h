/* What values an expression can take, under the laws of its random variables. */
#pragma once
#include "law/law.h"

/* Holds each sign that `e` takes with positive probability, where it is defined. */
Signs outcome_signs(Dag *dag, Laws laws, Expr e);

/* True only if `e` is surely an integer: built by sums, products and choices from integers, the
 * step index k, and random variables whose laws give integers. */
bool outcome_is_integer(Laws laws, Expr e);
