/* One case of a proof by cases. */
#pragma once
#include "calculus/derived.h"
#include "proof/inequality/range.h"

/* The points of a scope at which some given expressions, its parts, are all defined. */
typedef struct Cell Cell;

Cell *cell_new(const Scope *scope, Derived *derived, ExprList parts);
void cell_free(Cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cell, cell_free)

const Scope *cell_scope(const Cell *cell);
Derived *cell_derived(const Cell *cell);
ExprList cell_parts(const Cell *cell); /* simplified */
bool cell_is_empty(Cell *cell);        /* true only if it has no point */

/* Whether its points are values of the non-random variables alone, so that what holds for every
 * outcome may be averaged. */
bool cell_may_average(const Cell *cell);

/* True only if `e` is defined at every point of the cell. */
bool cell_defines(Cell *cell, Expr e);

/* These cover the values at those points of the cell where `e` is defined. */
const Interval *cell_range(Cell *cell, Expr e);
Signs cell_signs(Cell *cell, Expr e);
static inline bool cell_has_signs(Cell *cell, Expr e, Signs signs)
{
    return signs_within(cell_signs(cell, e), signs);
}

/* The table whose row `e` is a function of, if no other law enters it; else NULL. */
const Table *cell_table_of(const Cell *cell, Expr e);

/* Equal to `e` on the cell, where that is defined: with the switches resolved that the cell
 * decides, hyperbolic functions through exp, and means over a table split by term. */
Expr cell_simplify(Cell *cell, Expr e);
Expr cell_abs(Cell *cell, Expr e); /* |e|, without the switch if the cell decides it */
