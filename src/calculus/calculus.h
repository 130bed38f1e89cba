/* What the rules of this folder share: the case's variables, and facts remembered about nodes. */
#pragma once
#include "calculus/nodes.h"
#include "law/law.h"

typedef struct {
    Dag *dag;
    Laws laws;
    ExprList parameters;
    GHashTable *law_sets, *signs; /* private */
} Calculus;

Calculus *calculus_new(Dag *dag, Laws laws, ExprList parameters); /* lives as long as the DAG */

/* Whether a variable of `law` is free in `e`. */
bool calculus_uses(Calculus *calculus, Expr e, const Law *law);

/* Whether `law` is an ancestor of another law that `e` uses. */
bool calculus_uses_descendant(Calculus *calculus, Expr e, const Law *law);

/* Whether `e` uses `law` and no descendant, so that it may be integrated with all else fixed. */
bool calculus_is_innermost(Calculus *calculus, Expr e, const Law *law);

/* Whether `e` uses `law` or one of its descendants. */
bool calculus_involves(Calculus *calculus, Expr e, const Law *law);

/* The law that the items involve, if there is just one; else NULL. */
const Law *calculus_sole_law(Calculus *calculus, ExprList items);

/* Whether `e` takes finitely many values at each theta, by the laws that it involves. */
bool calculus_is_finitely_valued(Calculus *calculus, Expr e);

/* The signs that `e` may take where it is defined, by its structure and its range. */
Signs calculus_signs(Calculus *calculus, Expr e);

/* A symbol of this folder's own. No result holds one. */
Expr calculus_symbol(Calculus *calculus, const char *name, size_t index, Signs signs);

/* Whether `items` are `count` defined constants. */
bool are_constants(Calculus *calculus, ExprList items, size_t count);
