/* The growth calculus: majorants of expressions on a cell, in terms of a gauge W.
 *
 * It starts from the functions that W bounds, learns further bounds from relations, and carries
 * them upward through the DAG. All of it is exact. */
#pragma once
#include "proof/domination/comparison.h"

typedef struct Growth Growth;

/* `general` belongs to `cell`, and may be shared between gauges. Once the budget is spent, what is
 * not yet known has no bound. */
Growth *growth_new(Cell *cell, Comparisons *general, Budget *budget);
void growth_free(Growth *growth);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Growth, growth_free)

/* Declares that |e| <= bound throughout the cell. */
void growth_assume(Growth *growth, Expr e, Majorant bound);

/* Bounds on e, and on |e|, at the points of the cell where it is defined. */
Majorant growth_upper(Growth *growth, Expr e);
Majorant growth_size(Growth *growth, Expr e);

typedef struct {
    Expr term; /* >= 0; NULL if nothing was learnt */
    Majorant bound;
} Lesson;

/* Given that the sum of `terms` is >= 0 throughout the cell, bounds its terms that are <= 0 by the
 * others. Returns the last of those that then grow more slowly than was known. */
Lesson growth_learn(Growth *growth, ExprList terms);
