/* Equal expressions in forms that print and enclose well. */
#pragma once
#include "calculus/calculus.h"

/* An equal expression that is no larger: sums, exponents, branches and integrands multiplied out
 * or factored where that shortens them and hides no sign. */
Expr tidy(Dag *dag, Expr e);
