/* Which expressions are integers. */
#pragma once
#include "law/law.h"

/* True only if `e` is surely an integer: a sum of products of integers, the step index k, and
 * random variables whose laws give integers. */
bool is_surely_integer(Laws laws, Expr e);
