/* Points at which F is proved to be irregular. */
#pragma once
#include "calculus/derived.h"

typedef enum {
    KINK_NONE,       /* nothing is shown */
    KINK_NOT_HOLDER, /* in no ball about the point does F have an alpha-Hölder gradient */
    KINK_STEEP,      /* not even between that point and the others */
    KINK_CORNER,     /* F has no gradient at the point */
    KINK_JUMP,       /* F is not continuous there */
} Kink;

/* The strongest of these that one-sided limits of F along `direction` prove at `point`. Both are
 * constants, one for each parameter, and may be damaged; `alpha` is a rational in (0, 1]. */
Kink check_kink(Derived *derived, ExprList point, ExprList direction, Expr alpha);

/* point + step direction */
ExprList point_along(Dag *dag, ExprList point, ExprList direction, Expr step);
