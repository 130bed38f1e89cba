/* Visiting and mapping the nodes of expressions. */
#include "expr/primitive.h"
#include "expr/transform.h"

struct ExprMap {
    Dag *dag;
    ExprRule rule;
    void *context;
    GHashTable *results;
};

static void visit(GPtrArray *order, GHashTable *seen, Expr e, bool (*is_leaf)(Expr))
{
    if (!g_hash_table_add(seen, (gpointer)e))
        return;
    size_t count = is_leaf && is_leaf(e) ? 0 : e->count;
    for (size_t i = 0; i < count; i++)
        visit(order, seen, e->operands[i], is_leaf);
    g_ptr_array_add(order, (gpointer)e);
}

GPtrArray *expr_nodes(ExprList roots, bool (*is_leaf)(Expr))
{
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < roots.count; i++)
        visit(order, seen, roots.items[i], is_leaf);
    return order;
}

static bool occurs(GHashTable *seen, Expr e, Expr variable)
{
    if (e == variable || !(e->variables & variable->variables))
        return e == variable;
    if (e->kind == EXPR_VARIABLE) /* g depends on every parameter and random variable */
        return e->role == ROLE_GRADIENT && variable->role != ROLE_SYMBOL;
    if (!(e->traits & variable->traits) || !g_hash_table_add(seen, (gpointer)e))
        return false;
    for (size_t i = 0; i < e->count; i++) {
        if (occurs(seen, e->operands[i], variable))
            return true;
    }
    return false;
}

bool expr_depends_on(Expr e, Expr variable)
{
    if (!(e->variables & variable->variables))
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return occurs(seen, e, variable);
}

bool expr_depends_on_any(Expr e, ExprList variables)
{
    for (size_t i = 0; i < variables.count; i++) {
        if (expr_depends_on(e, variables.items[i]))
            return true;
    }
    return false;
}

static bool has_only_random(Expr e) { return !expr_has(e, HAS_PARAMETER | HAS_SYMBOL); }

static int compare_pointed(gconstpointer a, gconstpointer b)
{
    return expr_compare(*(const Expr *)a, *(const Expr *)b);
}

ExprList expr_free_variables(Dag *dag, ExprList roots)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (int random = 0; random < 2; random++) {
        g_autoptr(GPtrArray) nodes =
            expr_nodes(roots, random ? expr_is_not_random : has_only_random);
        for (guint i = 0; i < nodes->len; i++) {
            Expr node = nodes->pdata[i];
            if (node->kind == EXPR_VARIABLE && (node->role == ROLE_RANDOM) == random)
                g_ptr_array_add(variables, (gpointer)node);
        }
    }
    g_ptr_array_sort(variables, compare_pointed);
    return expr_list_of(dag, variables);
}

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

bool expr_is_affine_in(Expr e, ExprList variables)
{
    if (!expr_is_valid(e))
        return false;
    if (e->kind == EXPR_VARIABLE || !expr_depends_on_any(e, variables))
        return true;
    if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
        return false;
    size_t varying = 0;
    for (size_t i = 0; i < e->count; i++) {
        if (!expr_depends_on_any(e->operands[i], variables))
            continue;
        if (e->kind == EXPR_PRODUCT && (varying++ || !fmpq_is_one(e->weights + i)))
            return false;
        if (!expr_is_affine_in(e->operands[i], variables))
            return false;
    }
    return true;
}
