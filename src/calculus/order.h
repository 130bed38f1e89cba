/* When the size of one expression bounds that of another. */
#pragma once
#include "calculus/calculus.h"

/* A rational k > 0 for which |u| <= C |base|^k; or NULL. C is finitely valued and locally bounded.
 */
Expr order_within(Calculus *calculus, Expr u, Expr base);
