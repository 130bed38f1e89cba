/* Ways of taking an expression apart. */
#pragma once
#include "calculus/calculus.h"
#include "proof/inequality/matrix.h"
#include "proof/inequality/step.h"

/* Its nodes outside expectations, operands first. */
GPtrArray *outer_nodes(Expr e);

/* The summands once products are multiplied out over sums, but powers of sums are not. */
ExprList distributed(Dag *dag, Expr e);

/* In all its variables, with constant coefficients that need not be rational. */
bool is_polynomial(Expr e);

/* `e` with `name` for `inner`, also where that is part of a longer sum or product. */
Expr abstracted(Dag *dag, Expr e, Expr inner, Expr name);

/* Parts of `e` that are worth a name, outer ones first. */
ExprList inner_forms(Dag *dag, Expr e);

/* The innermost form through which alone `e` depends on its variables; NULL if there is none but
 * `e` itself. */
Expr sole_argument(const Scope *scope, Expr e);

/* The `scope_ties` that say that something is not negative, or not positive, turned to the first.
 */
ExprList one_sided_ties(const Scope *scope, ExprList variables);

/* Sums of expressions by key, in order of first appearance. */
typedef struct {
    GPtrArray *keys, *members;
    GHashTable *places;
} Groups;

Groups groups_new(void);
void groups_clear(Groups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)
void groups_add(Groups *groups, Expr key, Expr member);
Expr groups_sum(Dag *dag, const Groups *groups, guint index);
