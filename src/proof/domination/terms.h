/* Sums and products taken apart. */
#pragma once
#include "expr/expr.h"

ExprList origin_of(Dag *dag, size_t dimension); /* that many zeros */

/* Whether `e` is a sum of at least two terms, of which one may be constant. */
static inline bool has_several_terms(Expr e)
{
    return e->kind == EXPR_SUM && (e->count > 1 || !fmpq_is_zero(e->value));
}

/* Products of sums multiplied out, unless that gives more than `limit` terms; then `e` itself. */
Expr expand_within(Dag *dag, Expr e, size_t limit);

/* e = with * without, where `with` has the factors that have one of some traits. */
typedef struct {
    Expr with, without;
} Separated;
Separated separate_factors(Dag *dag, Expr e, ExprTraits traits);
