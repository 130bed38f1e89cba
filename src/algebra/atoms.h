/* The first half of `fractions_new`: expressions as rational functions of placeholders. */
#pragma once
#include "algebra/normal.h"

/* The results are built from rationals, sums, integer powers and variables, and variable j stands
 * for atoms->items[j]. With ATOMS_PLAIN no power is negative. */
ExprList atoms_abstract(Dag *dag, ExprList *atoms, ExprList roots, AtomChoice choice);
