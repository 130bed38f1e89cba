/* Short exact numbers near a search's guesses. Each is EXPR_FAILED if an argument is not finite. */
#pragma once
#include "expr/expr.h"

/* Of the numbers from the rational `lo` to the rational `hi` >= lo, the fraction with the least
 * denominator, and the decimal with the fewest digits. Of several, the one nearest to 0. */
Expr simplest_between(Dag *dag, Expr lo, Expr hi);
Expr shortest_between(Dag *dag, Expr lo, Expr hi);

/* The same within `distance` of `x`. */
Expr simplest_near(Dag *dag, double x, double distance);
Expr shortest_near(Dag *dag, double x, double distance);

/* `x` to `digits` significant digits, on the side that `rounding` names. */
Expr decimal_of_arf(Dag *dag, const arf_t x, slong digits, Rounding rounding);
Expr decimal_of_double(Dag *dag, double x, slong digits, Rounding rounding);
