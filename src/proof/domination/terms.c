#include "proof/domination/terms.h"

#include "algebra/normal.h"

ExprList origin_of(Dag *dag, size_t dimension)
{
    Expr *zeros = DAG_NEW(dag, Expr, dimension);
    for (size_t i = 0; i < dimension; i++)
        zeros[i] = expr_integer(dag, 0);
    return (ExprList){zeros, dimension};
}

/* The number of terms that multiplying out makes, or some number above `limit`. */
static size_t expanded_size(Expr e, size_t limit)
{
    size_t size = e->kind == EXPR_SUM && fmpq_is_zero(e->value) ? 0 : 1;
    for (size_t i = 0; e->kind == EXPR_SUM && i < e->count && size <= limit; i++)
        size += expanded_size(e->operands[i], limit - size);
    for (size_t i = 0; e->kind == EXPR_PRODUCT && i < e->count && size <= limit; i++) {
        const fmpq *exponent = e->weights + i;
        if (!rational_is_integer(exponent) || fmpq_sgn(exponent) < 0)
            continue;
        size_t terms = expanded_size(e->operands[i], limit / size), choices = 1;
        for (size_t k = 1; terms > 1 && choices <= limit && fmpq_cmp_ui(exponent, k) >= 0; k++)
            choices = choices * (terms + k - 1) / k;
        size *= choices;
    }
    return size;
}

Expr expand_within(Dag *dag, Expr e, size_t limit)
{
    if ((e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT) || expanded_size(e, limit) > limit)
        return e;
    Expr expanded = algebra_expand(dag, e);
    return expr_is_valid(expanded) ? expanded : e;
}

Separated separate_factors(Dag *dag, Expr e, ExprTraits traits)
{
    ExprParts factors = expr_factors(dag, e);
    Separated parts = {expr_integer(dag, 1), expr_rational(dag, factors.constant)};
    for (size_t i = 0; i < factors.count; i++) {
        Expr *part = expr_has(factors.items[i], traits) ? &parts.with : &parts.without;
        *part = expr_mul(dag, *part, expr_power(dag, factors.items[i], factors.weights + i));
    }
    return parts;
}
