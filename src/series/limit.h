/* Limits for each fixed outcome and value of the parameters, with the bounds that let them pass
 * under a mean by dominated convergence. Only the leading term is kept, and it may be 0. */
#pragma once
#include "series/expander.h"

/* tails.c. A function of the random variables has the rational "weight" w >= 0 if it has every
 * moment of order below 1/w, and is bounded if w = 0. By Hölder's inequality, weights add in
 * products. Other variables count as bounded. */
Expr tail_weight(Expander *expander, Expr e);
Expr weight_of_logarithm(Expander *expander, Expr weight); /* of log(1 + |e|), given that of e */
Expr weight_max(Expr a, Expr b);                           /* NULL if either is */
bool weight_is_integrable(Expr weight);                    /* false for NULL */
bool has_few_outcomes(Expander *expander, ExprList items); /* by the laws that they involve */
bool avoids_zero(Expander *expander, Expr e); /* almost surely, whatever the parameters are */

/* limit.c. For large t, |e| / scale is below one function of the outcome that has this weight; and
 * it almost surely tends to `value`, unless that is NULL. The caller knows that `e` is defined. */
typedef struct {
    const Scale *scale;
    Expr value, weight;
} Limit;

const Limit *limit_of(Expander *expander, Expr e);
const Limit *limit_new(Expander *expander, const Scale *scale, Expr value, Expr weight);

/* Whether `e` depends both on t and on the outcome or the parameters. */
static inline bool is_mixed(Expr e)
{
    return expr_has(e, HAS_SYMBOL) && expr_has(e, HAS_RANDOM | HAS_PARAMETER);
}

/* composite.c. outer(inner), where `outer` has no variable but `argument`, which has the signs of
 * `inner` and may be 0. */
typedef struct {
    Expr outer, argument, inner;
} Composite;

/* `e` as a function of a mixed expression that lies as deep in it as possible. */
const Composite *composite_of(Expander *expander, Expr e);

/* A product as `rest` times a function of one expression, which takes up all the factors that it
 * can. NULL if no factor is a select, a quotient or a smooth primitive that is a composite. */
const Composite *composite_factor(Expr *rest, Expander *expander, Expr product);

/* The select with the factors that its branches share in front, as far as they are not mixed. */
Expr select_factored(Dag *dag, Expr select);

/* profile.c. The limit of a composite, from how `outer` behaves at 0 and at infinity. */
const Limit *limit_of_composite(Expander *expander, const Composite *f);
