/* F and its gradient, for the steps that compare the gap F - inf F with the gradient. */
#pragma once
#include "proof/inequality/scope.h"

typedef struct {
    Expr value, squared_slope; /* F, and the square of the gradient's norm */
    bool is_smooth;
} Landscape;

/* False unless the scope has a ledger, and the formulas of both are right everywhere. */
bool landscape_of(Landscape *landscape, const Scope *scope);
