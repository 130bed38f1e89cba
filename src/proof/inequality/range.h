/* Interval arithmetic over a scope, which may be unbounded: it uses the scope's facts, keeps exact
 * signs, and knows that x^2 / (1 + x^2) and x exp(-x^2) are bounded. */
#pragma once
#include "proof/inequality/integration.h"

/* The values of an expression at the points of the scope where it is defined. */
typedef struct {
    Interval interval;
    bool open[2]; /* by Side: that end is not attained */
    Signs signs;  /* SIGNS_NONE if there is no such point */
} Extent;

/* Uses that the values lie in `x` too. */
void extent_narrow(Extent *z, const Interval *x);

typedef struct Ranger Ranger;
Ranger *ranger_new(const Scope *scope);
void ranger_free(Ranger *ranger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranger, ranger_free)

/* Confines the variables to a box as well, in place of any earlier one. Frees earlier extents. */
void ranger_set_box(Ranger *ranger, ExprList variables, const Interval *box);

const Extent *ranger_extent(Ranger *ranger, Expr e);
Signs ranger_signs(Ranger *ranger, Expr e); /* for a constant, at rising precision */
bool ranger_is_empty(Ranger *ranger);       /* true only if the scope has no point */

static inline const Interval *ranger_interval(Ranger *ranger, Expr e)
{
    return &ranger_extent(ranger, e)->interval;
}

/* For bounds that build other forms of an expression: on one box, these may have only so many
 * terms in all. */
Dag *ranger_dag(const Ranger *ranger);
bool ranger_affords_terms(Ranger *ranger, size_t count);

/* `ranger_signs` by a Ranger of its own. */
Signs scope_signs(const Scope *scope, Expr e);

static inline arf_srcptr interval_end(const Interval *x, Side side)
{
    return side == SIDE_LOWER ? x->lo : x->hi;
}
