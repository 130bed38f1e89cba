#include "expr/transform.h"

typedef struct {
    Dag *dag;
    GHashTable *replacements;
    uint64_t variables; /* a node with none of these bits is unaffected, unless... */
    bool has_constant;  /* ...something without variables is replaced */
    bool moves_parameters;
    ExprMap *bound; /* for the inside of expectations */
} Substitution;

static Expr substitute_node(ExprMap *map, Expr node, void *context)
{
    const Substitution *substitution = context;
    if (!(node->variables & substitution->variables) && !substitution->has_constant)
        return node;

    Expr replacement = g_hash_table_lookup(substitution->replacements, node);
    bool is_inside = map == substitution->bound;
    if (replacement && !(is_inside && expr_has(node, HAS_RANDOM))) {
        bool is_captured = is_inside && expr_has(replacement, HAS_RANDOM);
        return is_captured ? expr_failed(substitution->dag) : replacement;
    }
    bool is_pending = node->kind == EXPR_DERIVATIVE || node->kind == EXPR_AT ||
                      (node->kind == EXPR_VARIABLE && node->role == ROLE_GRADIENT);
    if (is_pending && substitution->moves_parameters)
        return expr_failed(substitution->dag);
    return node->kind == EXPR_EXPECT ? expr_map_operands(substitution->bound, node) : NULL;
}

ExprList expr_substitute_all(Dag *dag, ExprList roots, ExprList from, ExprList to)
{
    g_autoptr(GHashTable) replacements = g_hash_table_new(NULL, NULL);
    Substitution substitution = {.dag = dag, .replacements = replacements};
    for (size_t i = 0; i < from.count; i++) {
        if (from.items[i] == to.items[i])
            continue;
        g_hash_table_insert(replacements, (gpointer)from.items[i], (gpointer)to.items[i]);
        substitution.variables |= from.items[i]->variables;
        substitution.has_constant |= !from.items[i]->variables;
        substitution.moves_parameters |=
            expr_has(from.items[i], HAS_PARAMETER) || expr_has(to.items[i], HAS_PARAMETER);
    }
    g_autoptr(ExprMap) outside = expr_map_new(dag, substitute_node, &substitution);
    g_autoptr(ExprMap) inside = expr_map_new(dag, substitute_node, &substitution);
    substitution.bound = inside;

    Expr *results = DAG_NEW(dag, Expr, roots.count);
    for (size_t i = 0; i < roots.count; i++)
        results[i] = expr_map_apply(outside, roots.items[i]);
    return (ExprList){results, roots.count};
}

Expr expr_substitute(Dag *dag, Expr e, ExprList from, ExprList to)
{
    return expr_substitute_all(dag, (ExprList){&e, 1}, from, to).items[0];
}

Expr expr_replace(Dag *dag, Expr e, Expr from, Expr to)
{
    return expr_substitute(dag, e, (ExprList){&from, 1}, (ExprList){&to, 1});
}
