/* When the size of one expression bounds that of another. */
#pragma once
#include "calculus/calculus.h"

/* A rational k > 0 for which |u| <= C |base|^k; or NULL. C is finitely valued and locally bounded.
 */
Expr order_within(Calculus *calculus, Expr u, Expr base);

/* Whether it is finitely valued, and continuous and never 0: so it changes only such a C. */
bool is_harmless_factor(Calculus *calculus, Expr factor);
