#include "calculus/nodes.h"
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { FACTOR_VARIABLES_LIMIT = 8 };

ExprList moving_variables(Dag *dag, Expr e)
{
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    g_autoptr(GPtrArray) moving = g_ptr_array_new();
    for (size_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->role != ROLE_RANDOM)
            array_push(moving, variables.items[i]);
    }
    return expr_list_of(dag, moving);
}

bool has_node_where(ExprList roots, bool (*holds)(Expr))
{
    g_autoptr(GPtrArray) nodes = expr_nodes(roots, holds);
    for (guint i = 0; i < nodes->len; i++) {
        if (holds(nodes->pdata[i]))
            return true;
    }
    return false;
}

bool is_logarithm(Expr node) { return expr_is_application(node, PRIMITIVE(LOG)); }

static bool fits(GHashTable *seen, Expr e, size_t limit)
{
    if (!g_hash_table_add(seen, (gpointer)e))
        return true;
    for (size_t i = 0; i < e->count; i++) {
        if (!fits(seen, e->operands[i], limit))
            return false;
    }
    return g_hash_table_size(seen) <= limit;
}

bool is_small(Expr e, size_t limit)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return fits(seen, e, limit);
}

static size_t count_operands(GHashTable *seen, Expr e)
{
    size_t count = 0;
    if (g_hash_table_add(seen, (gpointer)e)) {
        for (size_t i = 0; i < e->count; i++)
            count += 1 + count_operands(seen, e->operands[i]);
    }
    return count;
}

size_t size_of(Expr e)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return count_operands(seen, e);
}

bool is_natural(ulong *n, const fmpq_t q, ulong limit)
{
    const fmpz *top = fmpq_numref(q);
    if (!rational_is_integer(q) || fmpz_sgn(top) < 0 || fmpz_cmp_ui(top, limit) > 0)
        return false;
    *n = fmpz_get_ui(top);
    return true;
}

bool is_whole_power(Expr node, size_t index)
{
    return node->kind == EXPR_PRODUCT && rational_is_integer(node->weights + index) &&
           fmpq_sgn(node->weights + index) > 0;
}

bool is_singular_operand(Expr node, size_t index)
{
    return node->kind == EXPR_PRODUCT
               ? !is_whole_power(node, index)
               : node->kind == EXPR_APPLY && node->primitive->domain != SIGNS_ANY;
}

Expr without_abs(Dag *dag, Expr e)
{
    LOCAL_FMPQ(content);
    e = expr_primitive_part(dag, content, e, false);
    return expr_is_application(e, PRIMITIVE(ABS)) ? without_abs(dag, e->operands[0]) : e;
}

Expr of_like_sign(Dag *dag, Expr e)
{
    if (expr_is_application(e, PRIMITIVE(LOG)))
        return expr_sub(dag, e->operands[0], expr_integer(dag, 1));
    if (e->kind != EXPR_SUM || e->count != 1 ||
        !expr_is_application(e->operands[0], PRIMITIVE(EXP)))
        return NULL;
    Expr weight = expr_rational(dag, e->weights);
    return expr_neg(dag, weight) == expr_rational(dag, e->value)
               ? expr_mul(dag, weight, e->operands[0]->operands[0])
               : NULL;
}

Expr normal_tail_argument(Expr e)
{
    if (e->kind != EXPR_SUM || e->count != 1 ||
        !expr_is_application(e->operands[0], PRIMITIVE(ERF)))
        return NULL;
    LOCAL_FMPQ(ratio);
    fmpq_div(ratio, e->value, e->weights);
    return fmpq_is_pm1(ratio) ? e->operands[0]->operands[0] : NULL;
}

Expr factored_if_cheap(Dag *dag, Expr e)
{
    bool is_cheap = expr_free_variables(dag, (ExprList){&e, 1}).count <= FACTOR_VARIABLES_LIMIT;
    return is_cheap ? algebra_factor(dag, e) : e;
}

Expr rational_min(Expr a, Expr b) { return fmpq_cmp(a->value, b->value) <= 0 ? a : b; }
Expr rational_max(Expr a, Expr b) { return fmpq_cmp(a->value, b->value) >= 0 ? a : b; }

Expr sum_of_array(Dag *dag, const GPtrArray *terms)
{
    return expr_sum(dag, (const Expr *)terms->pdata, NULL, terms->len);
}

void array_push_new(GPtrArray *array, Expr e)
{
    if (!g_ptr_array_find(array, e, NULL))
        array_push(array, e);
}
