#include "calculus/norm_power.h"
#include "calculus/simplify.h"

#include <string.h>

static bool has_factor(Dag *dag, Expr e, Expr base, const fmpq_t exponent)
{
    ExprParts factors = expr_factors(dag, e);
    for (size_t i = 0; i < factors.count; i++) {
        if (factors.items[i] == base)
            return fmpq_equal(factors.weights + i, exponent);
    }
    return expr_is_zero(e);
}

static Expr common_factor(Dag *dag, ExprList items)
{
    size_t first = 0;
    while (first + 1 < items.count && expr_is_zero(items.items[first]))
        first++;
    ExprParts factors = expr_factors(dag, items.items[first]);
    Expr common = expr_integer(dag, 1);
    for (size_t i = 0; i < factors.count; i++) {
        bool is_shared = true;
        for (size_t j = first + 1; is_shared && j < items.count; j++)
            is_shared = has_factor(dag, items.items[j], factors.items[i], factors.weights + i);
        if (is_shared)
            common = expr_mul(dag, common, expr_power(dag, factors.items[i], factors.weights + i));
    }
    return common;
}

/* Sets `rest` to the items over their common factor, and returns it: 1 if a division would stay. */
static Expr divide_out(Expr *rest, Dag *dag, ExprList items)
{
    Expr common = items.count > 1 ? common_factor(dag, items) : expr_integer(dag, 1);
    for (size_t i = 0; i < items.count; i++) {
        rest[i] = expr_div(dag, items.items[i], common);
        if (rest[i]->traits & ~items.items[i]->traits) {
            memcpy(rest, items.items, items.count * sizeof(Expr));
            return expr_integer(dag, 1);
        }
    }
    return common;
}

/* x a - x b as x (a - b). */
static Expr with_factor_out(Dag *dag, Expr e)
{
    if (e->kind != EXPR_SUM || e->count < 2 || !fmpq_is_zero(e->value))
        return e;
    g_autofree Expr *rest = g_new(Expr, e->count);
    Expr common = divide_out(rest, dag, (ExprList){e->operands, e->count});
    return expr_mul(dag, common, expr_rebuild(dag, e, rest));
}

/* The items with their factors out, if that shows one which all share. */
static ExprList showing_common_factor(Dag *dag, ExprList items)
{
    Expr *factored = DAG_NEW(dag, Expr, items.count);
    for (size_t i = 0; i < items.count; i++)
        factored[i] = with_factor_out(dag, items.items[i]);
    ExprList result = {factored, items.count};
    return common_factor(dag, result) != common_factor(dag, items) ? result : items;
}

Expr norm_power(Dag *dag, ExprList items, Expr power)
{
    items = items.count > 1 ? showing_common_factor(dag, items) : items;
    g_autofree Expr *rest = g_new(Expr, items.count + 1);
    Expr common = divide_out(rest, dag, items);
    for (size_t i = 0; i < items.count; i++)
        rest[i] = up_to_sign(dag, rest[i]);
    if (power == expr_integer(dag, 2))
        return expr_mul(dag, expr_power_si(dag, common, 2), expr_dot(dag, rest, rest, items.count));
    return expr_mul(dag, expr_power(dag, expr_abs(dag, up_to_sign(dag, common)), power->value),
                    expr_power(dag, expr_norm(dag, rest, items.count), power->value));
}
