/* Nodes that bind variables: expectations, pending derivatives and `at`. */
#include "expr/node.h"

Expr expr_expect(Dag *dag, Expr body)
{
    if (!expr_has(body, HAS_RANDOM))
        return body;
    return dag_intern(dag, &(struct ExprNode){.kind = EXPR_EXPECT, .operands = &body, .count = 1});
}

Expr expr_pending_derivative(Dag *dag, Expr body, Expr parameter)
{
    if (!expr_is_valid(body))
        return body;
    if (!expr_has(body, HAS_PARAMETER | HAS_EXPECT))
        return expr_integer(dag, 0);
    Expr operands[] = {body, parameter};
    return dag_intern(
        dag, &(struct ExprNode){.kind = EXPR_DERIVATIVE, .operands = operands, .count = 2});
}

Expr expr_pending_at(Dag *dag, Expr body, ExprList point)
{
    g_autofree Expr *operands = g_new(Expr, point.count + 1);
    operands[0] = body;
    for (size_t i = 0; i < point.count; i++)
        operands[i + 1] = point.items[i];
    Expr invalid = first_invalid(operands, point.count + 1);
    if (invalid || !expr_has(body, HAS_PARAMETER))
        return invalid ? invalid : body;
    struct ExprNode node = {.kind = EXPR_AT, .operands = operands, .count = point.count + 1};
    return dag_intern(dag, &node);
}
