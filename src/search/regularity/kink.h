/* The search for points at which F is irregular. `check_kink` decides. */
#pragma once
#include "calculus/kink.h"

typedef struct {
    Kink kind;
    ExprList point, direction; /* exact constants, rational where they can be */
} FoundKink;

/* A point with a kink of kind `least` or stronger, or else KINK_NONE. With a rational `radius`,
 * it lies in the closed ball about the centre, and strictly inside if it is weaker than
 * KINK_CORNER. Returns at once if the gradient is known to be Hölder with exponent `alpha`. */
FoundKink find_kink(Derived *derived, Expr radius, Expr alpha, Kink least);
