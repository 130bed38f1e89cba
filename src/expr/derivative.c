/* Formal differentiation. */
#include "expr/node.h"
#include "expr/transform.h"

Expr expr_as_select(Dag *dag, Expr node)
{
    if (node->kind == EXPR_APPLY && node->primitive->pieces)
        return node->primitive->pieces(dag, node->operands[0]);
    if (node->kind != EXPR_MAX)
        return node;
    Expr a = node->operands[0], b = node->operands[1];
    Expr mean = expr_sum(dag, node->operands, (fmpq[]){{1, 2}, {1, 2}}, 2);
    return expr_select(dag, expr_sub(dag, a, b), b, mean, a);
}

/* outer * inner. Where the outer slope may be infinite and the inner one is a select with a zero
 * branch, as in sqrt(relu(x)) for x < 0, the product is taken branch by branch: 0, not 0 * inf. */
static Expr chain(Dag *dag, Expr outer, Expr inner)
{
    if (!expr_has(outer, HAS_SINGULARITY) || !expr_has(inner, HAS_SWITCH))
        return expr_mul(dag, outer, inner);
    ExprParts factors = expr_factors(dag, inner);
    for (size_t i = 0; i < factors.count; i++) {
        Expr select = factors.items[i];
        if (select->kind != EXPR_SELECT || !fmpq_is_one(factors.weights + i) ||
            !expr_is_zero(select->operands[2]))
            continue;
        Expr rest = expr_mul(dag, outer, expr_div(dag, inner, select));
        return expr_select(dag, select->operands[0], expr_mul(dag, rest, select->operands[1]),
                           select->operands[2], expr_mul(dag, rest, select->operands[3]));
    }
    return expr_mul(dag, outer, inner);
}

static Expr product_rule(Dag *dag, Expr product, const Expr *slopes)
{
    g_autofree Expr *terms = g_new(Expr, product->count);
    g_autofree fmpq *exponents = g_memdup2(product->weights, product->count * sizeof(fmpq));
    LOCAL_FMPQ(lowered);
    for (size_t i = 0; i < product->count; i++) {
        terms[i] = slopes[i];
        if (expr_is_zero(slopes[i]))
            continue;
        fmpq_sub_si(lowered, product->weights + i, 1);
        exponents[i] = *lowered;
        Expr cofactor = expr_product(dag, product->operands, exponents, product->count);
        exponents[i] = product->weights[i];
        terms[i] = fmpq_sgn(lowered) < 0 ? chain(dag, cofactor, slopes[i])
                                         : expr_mul(dag, cofactor, slopes[i]);
    }
    return expr_sum(dag, terms, product->weights, product->count);
}

static Expr combine(Dag *dag, Expr e, const Expr *slopes)
{
    switch (e->kind) {
    case EXPR_SUM:
        return expr_sum(dag, slopes, e->weights, e->count);
    case EXPR_PRODUCT:
        return product_rule(dag, e, slopes);
    case EXPR_APPLY:
        if (!e->primitive->derivative)
            return expr_failed(dag);
        if (e->primitive->pieces && expr_has(slopes[0], HAS_SINGULARITY))
            return chain(dag, slopes[0], e->primitive->derivative(dag, e->operands[0]));
        return expr_mul(dag, e->primitive->derivative(dag, e->operands[0]), slopes[0]);
    case EXPR_SELECT:
        return expr_select(dag, e->operands[0], slopes[1], slopes[2], slopes[3]);
    case EXPR_NORM: {
        Expr slope = expr_div(dag, expr_dot(dag, e->operands, slopes, e->count), e);
        return expr_if(dag, e, SIGNS_POSITIVE, slope, expr_integer(dag, 0));
    }
    case EXPR_EXPECT:
        return expr_expect(dag, slopes[0]);
    default:
        return expr_failed(dag);
    }
}

static Expr differentiate(Dag *dag, Expr e, Expr variable)
{
    if (e->kind == EXPR_MAX)
        return expr_derivative(dag, expr_as_select(dag, e), variable);
    g_autofree Expr *slopes = g_new(Expr, e->count);
    Expr zero = expr_integer(dag, 0);
    bool varies = false;
    for (size_t i = 0; i < e->count; i++) {
        bool is_test = e->kind == EXPR_SELECT && i == 0;
        slopes[i] = is_test ? zero : expr_derivative(dag, e->operands[i], variable);
        varies = varies || slopes[i] != zero;
    }
    return varies ? combine(dag, e, slopes) : zero;
}

Expr expr_derivative(Dag *dag, Expr e, Expr variable)
{
    if (!expr_is_valid(e))
        return e;
    if (expr_has(e, HAS_PENDING))
        return expr_failed(dag);
    if (e->kind == EXPR_VARIABLE || !(e->variables & variable->variables) ||
        !(e->traits & variable->traits))
        return expr_integer(dag, e == variable);
    Expr *slot = dag_derivative_slot(dag, e, variable);
    if (!*slot)
        *slot = differentiate(dag, e, variable);
    return *slot;
}

ExprList expr_gradient(Dag *dag, Expr e, ExprList variables)
{
    Expr *slopes = DAG_NEW(dag, Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        slopes[i] = expr_derivative(dag, e, variables.items[i]);
    return (ExprList){slopes, variables.count};
}
