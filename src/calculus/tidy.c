#include "calculus/tidy.h"
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { EXPAND_NODES_LIMIT = 400, FACTOR_NODES_LIMIT = 40 };

static Expr shorter(Expr e, Expr candidate)
{
    bool is_better = expr_is_valid(candidate) && signs_within(candidate->signs, e->signs) &&
                     (e->traits | candidate->traits) == e->traits &&
                     (size_of(candidate) < size_of(e) || expr_is_rational(candidate));
    return is_better ? candidate : e;
}

static Expr expanded(Dag *dag, Expr e)
{
    bool may_shrink = e->kind == EXPR_SUM && e->depth > 1 && is_small(e, EXPAND_NODES_LIMIT);
    return may_shrink ? shorter(e, algebra_expand(dag, e)) : e;
}

/* A completed square, such as -(m - 1)^2/2 for -m^2/2 + m - 1/2, shows its sign. */
static Expr tidy_exponent(Dag *dag, Expr u)
{
    if (u->kind != EXPR_SUM || u->count + !fmpq_is_zero(u->value) < 2 || u->depth < 2 ||
        !is_small(u, FACTOR_NODES_LIMIT))
        return u;
    Expr factored = algebra_factor(dag, u);
    bool shows_sign = expr_is_valid(factored) && (factored->traits | u->traits) == u->traits &&
                      signs_keep_a_side(factored->signs);
    return shows_sign ? factored : shorter(expanded(dag, u), factored);
}

static Expr tidy_node(ExprMap *map, Expr node, void *context)
{
    Dag *dag = context;
    if (node->kind == EXPR_SELECT)
        return expr_select(dag, node->operands[0],
                           expanded(dag, expr_map_apply(map, node->operands[1])),
                           expanded(dag, expr_map_apply(map, node->operands[2])),
                           expanded(dag, expr_map_apply(map, node->operands[3])));
    if (node->kind == EXPR_EXPECT)
        return expr_expect(dag, expanded(dag, expr_map_apply(map, node->operands[0])));
    if (expr_is_application(node, PRIMITIVE(EXP)))
        return expr_exp(dag, tidy_exponent(dag, node->operands[0]));
    return node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT ? NULL : node;
}

Expr tidy(Dag *dag, Expr e)
{
    if (!expr_is_valid(e))
        return e;
    g_autoptr(ExprMap) map = expr_map_new(dag, tidy_node, dag);
    return expanded(dag, expr_map_apply(map, e));
}
