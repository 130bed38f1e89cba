/* What the rules of this folder share: the case's variables, and facts remembered about nodes. */
#pragma once
#include "law/law.h"

/* |log u| <= C (u^e + u^-e) for every e > 0; this is the 1/e used. */
enum { LOG_ROOT = 4096 };

typedef struct {
    Dag *dag;
    Laws laws;
    ExprList parameters;
    GHashTable *law_sets, *signs; /* private */
} Calculus;

Calculus *calculus_new(Dag *dag, Laws laws, ExprList parameters); /* lives as long as the DAG */

/* Whether `e` is a function of something other than the random variables. */
static inline bool varies(Expr e) { return expr_has(e, HAS_PARAMETER | HAS_SYMBOL); }

/* Whether a variable of `law` is free in `e`. */
bool calculus_uses(Calculus *calculus, Expr e, const Law *law);

/* Whether `law` is an ancestor of another law that `e` uses. */
bool calculus_uses_descendant(Calculus *calculus, Expr e, const Law *law);

/* Whether `e` uses `law` or one of its descendants. */
bool calculus_involves(Calculus *calculus, Expr e, const Law *law);

/* The law that the items involve, if there is just one; else NULL. */
const Law *calculus_sole_law(Calculus *calculus, ExprList items);

/* Whether `e` takes finitely many values at each theta, by the laws that it involves. */
bool calculus_is_finitely_valued(Calculus *calculus, Expr e);

/* u, if `e` is a multiple of 1 + erf(u) or 1 - erf(u); else NULL. */
Expr normal_tail_argument(Expr e);

/* The signs that `e` may take where it is defined, by its structure and its range. */
Signs calculus_signs(Calculus *calculus, Expr e);

/* A symbol of this folder's own. No result holds one. */
Expr calculus_symbol(Calculus *calculus, const char *name, size_t index, Signs signs);

/* Whether `e` has at most `limit` nodes; the cost is bounded by the limit. */
bool is_small(Expr e, size_t limit);
size_t size_of(Expr e);

/* Whether `q` is an integer from 0 to `limit`; if so it goes to `n`. */
bool is_natural(ulong *n, const fmpq_t q, ulong limit);

/* Whether `items` are `count` defined constants. */
bool are_constants(Calculus *calculus, ExprList items, size_t count);

/* Rational values for `variables`, of their signs: 0 for number 0, and otherwise in no special
 * position. */
ExprList probe_point(Dag *dag, ExprList variables, size_t number);

/* The lesser and the greater of two rational expressions. */
Expr rational_min(Expr a, Expr b);
Expr rational_max(Expr a, Expr b);

/* A copy that the DAG owns. */
ExprList list_of_array(Dag *dag, const GPtrArray *items);
Expr sum_of_array(Dag *dag, const GPtrArray *terms);
static inline void array_push(GPtrArray *array, Expr e) { g_ptr_array_add(array, (gpointer)e); }
void array_push_new(GPtrArray *array, Expr e); /* unless it is there */
bool list_contains(ExprList list, Expr e);
