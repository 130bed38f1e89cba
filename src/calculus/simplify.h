/* Equal expressions with fewer switches, and with factors that enclose better. */
#pragma once
#include "calculus/calculus.h"

/* The same values wherever they are defined. Formal derivatives may change on switches. */
ExprList simplified(Calculus *calculus, ExprList values);

/* Has the absolute value of `e`: sign(u) is dropped from a product that vanishes with u anyway. */
Expr up_to_sign(Dag *dag, Expr e);
