/* Bounds on a product in which a denominator or a decaying function absorbs growing factors. */
#pragma once
#include "proof/inequality/range.h"

bool has_absorbing_factor(Expr product);

/* Sets `size` to contain |product| wherever that is defined. False if nothing was absorbed. */
bool absorbed_size(Interval *size, Ranger *ranger, Expr product);
