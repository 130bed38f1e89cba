/* What occurs in expressions. */
#include "expr/transform.h"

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
