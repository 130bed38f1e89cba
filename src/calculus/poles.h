/* Where the chain rule meets an infinite slope. `domain_of` is implemented beside these. */
#pragma once
#include "calculus/requirement.h"

/* Where no root that the chain rule differentiates in `e` has an infinite slope. */
Domain domain_of_roots(Dag *dag, Expr e);

/* Likewise for the powers whose exponent is no rational. It may leave out more than it must. */
Domain domain_of_powers(Dag *dag, Laws laws, Expr e);
