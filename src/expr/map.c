/* Rebuilding expressions from mapped operands. */
#include "expr/primitive.h"
#include "expr/transform.h"

struct ExprMap {
    Dag *dag;
    ExprRule rule;
    void *context;
    GHashTable *results;
};

Expr expr_rebuild(Dag *dag, Expr node, const Expr *operands)
{
    switch (node->kind) {
    case EXPR_SUM: {
        Expr linear = expr_sum(dag, operands, node->weights, node->count);
        return fmpq_is_zero(node->value) ? linear
                                         : expr_add(dag, linear, expr_rational(dag, node->value));
    }
    case EXPR_PRODUCT:
        return expr_product(dag, operands, node->weights, node->count);
    case EXPR_APPLY:
        return expr_apply(dag, node->primitive, operands[0]);
    case EXPR_SELECT:
        return expr_select(dag, operands[0], operands[1], operands[2], operands[3]);
    case EXPR_MAX:
        return expr_max(dag, operands[0], operands[1]);
    case EXPR_NORM:
        return expr_norm(dag, operands, node->count);
    case EXPR_LAMBDA_MAX:
        return expr_lambda_max(dag, operands, node->index);
    case EXPR_SPECTRAL:
        return expr_spectral(dag, operands, node->index);
    case EXPR_EXPECT:
        return expr_expect(dag, operands[0]);
    case EXPR_DERIVATIVE:
        return expr_pending_derivative(dag, operands[0], operands[1]);
    case EXPR_AT:
        return expr_pending_at(dag, operands[0], (ExprList){operands + 1, node->count - 1});
    default:
        return node;
    }
}

ExprMap *expr_map_new(Dag *dag, ExprRule rule, void *context)
{
    ExprMap *map = g_new(ExprMap, 1);
    *map = (ExprMap){dag, rule, context, g_hash_table_new(NULL, NULL)};
    return map;
}

void expr_map_free(ExprMap *map)
{
    if (map)
        g_hash_table_destroy(map->results);
    g_free(map);
}

Expr expr_map_operands(ExprMap *map, Expr node)
{
    g_autofree Expr *operands = g_new(Expr, node->count);
    bool changed = false;
    for (size_t i = 0; i < node->count; i++) {
        operands[i] = expr_map_apply(map, node->operands[i]);
        changed = changed || operands[i] != node->operands[i];
    }
    return changed ? expr_rebuild(map->dag, node, operands) : node;
}

Expr expr_map_apply(ExprMap *map, Expr e)
{
    Expr result = g_hash_table_lookup(map->results, e);
    if (result)
        return result;
    result = map->rule(map, e, map->context);
    if (!result)
        result = expr_map_operands(map, e);
    g_hash_table_insert(map->results, (gpointer)e, (gpointer)result);
    return result;
}
