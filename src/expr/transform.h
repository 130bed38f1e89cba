/* Walks and rewrites of the DAG. Each visits a shared node once. */
#pragma once
#include "expr/expr.h"

/* The distinct nodes under `roots`, operands before their users, in an order that depends on
 * structure alone. Does not go below a node for which `is_leaf` (may be NULL) is true. */
GPtrArray *expr_nodes(ExprList roots, bool (*is_leaf)(Expr));

bool expr_depends_on(Expr e, Expr variable); /* a free occurrence */
bool expr_depends_on_any(Expr e, ExprList variables);
bool expr_is_affine_in(Expr e, ExprList variables); /* by its structure: x (x + 1) - x^2 is not */
ExprList expr_free_variables(Dag *dag, ExprList roots); /* by role, then index */

/* Returns what replaces `node` (which is then not entered), or NULL to rebuild it from its mapped
 * operands. It may call expr_map_apply on any expression. */
typedef struct ExprMap ExprMap;
typedef Expr (*ExprRule)(ExprMap *map, Expr node, void *context);
ExprMap *expr_map_new(Dag *dag, ExprRule rule, void *context);
Expr expr_map_apply(ExprMap *map, Expr e);       /* remembers its results */
Expr expr_map_operands(ExprMap *map, Expr node); /* `node` rebuilt from its mapped operands */
void expr_map_free(ExprMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExprMap, expr_map_free)

/* Replaces each from[i], a variable or any other node, by to[i], all at once. Random variables
 * stay bound inside expectations. Fails on a pending node that would be affected, and if a random
 * expression would be captured by an expectation. */
ExprList expr_substitute_all(Dag *dag, ExprList roots, ExprList from, ExprList to);
Expr expr_substitute(Dag *dag, Expr e, ExprList from, ExprList to);
Expr expr_replace(Dag *dag, Expr e, Expr from, Expr to);

/* The formal derivative: it follows the branch taken, so it is the true one only where `e` is
 * smooth. abs, relu and norm have slope 0 at 0, and max averages at a tie. It passes under an
 * expectation unchecked, and fails on eigenvalues and pending nodes. The DAG remembers results. */
Expr expr_derivative(Dag *dag, Expr e, Expr variable);
ExprList expr_gradient(Dag *dag, Expr e, ExprList variables);

/* abs, relu or max written as a select with the same value and formal derivative; others as is. */
Expr expr_as_select(Dag *dag, Expr node);

/* cosh u or sinh u written as (e^u +- e^-u) / 2; others as is. */
Expr expr_as_exponentials(Dag *dag, Expr node);

/* log cosh u, written as softplus(2 u) - u - log 2. */
Expr expr_log_cosh_as_softplus(Dag *dag, Expr u);
