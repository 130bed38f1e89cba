/* Envelopes of products, in which one factor may make up for another. */
#include "calculus/gauge.h"
#include "calculus/order.h"
#include "expr/primitive.h"

/* Whether `factor` is bounded and falls faster than every power of `u`. */
static bool damps(Calculus *calculus, Expr factor, Expr u)
{
    if (factor->kind != EXPR_APPLY)
        return false;
    Expr argument = factor->operands[0];
    bool falls =
        factor->primitive->logistic > 1 ||
        (factor->primitive == PRIMITIVE(EXP) && signs_within(argument->signs, SIGNS_NONPOSITIVE));
    return falls && order_within(calculus, u, argument);
}

/* Lowers the positive exponents that the factor at `index` makes up for, and raises its own. */
static void cancel_against(Calculus *calculus, Expr product, Expr *exponents, size_t index)
{
    Dag *dag = calculus->dag;
    Expr base = product->operands[index];
    for (size_t i = 0; i < product->count; i++) {
        if (i == index || exponents[i]->signs != SIGNS_POSITIVE)
            continue;
        if (exponents[index]->signs == SIGNS_POSITIVE &&
            damps(calculus, base, product->operands[i]))
            exponents[i] = expr_integer(dag, 0);
        Expr order = exponents[index]->signs == SIGNS_NEGATIVE
                         ? order_within(calculus, product->operands[i], base)
                         : NULL;
        if (!order)
            continue;
        Expr used =
            rational_min(expr_neg(dag, exponents[index]), expr_mul(dag, exponents[i], order));
        exponents[index] = expr_add(dag, exponents[index], used);
        exponents[i] = expr_sub(dag, exponents[i], expr_div(dag, used, order));
    }
}

Envelope envelope_of_power(Gauge *gauge, Expr base, Expr exponent)
{
    Dag *dag = gauge->calculus->dag;
    if (!expr_is_rational(exponent))
        return (Envelope){.culprit = base};
    if (exponent->signs != SIGNS_NEGATIVE)
        return envelope_power(dag, envelope_of(gauge, base), exponent);
    Envelope reciprocal = envelope_of_reciprocal(gauge, base);
    if (reciprocal.culprit && gauge->mode == GAUGE_ACROSS_ROOTS && varies(base) &&
        !holds_given(gauge->calculus, NULL, base, SIGNS_NONZERO))
        return envelope_one(dag);
    return envelope_power(dag, reciprocal, expr_neg(dag, exponent));
}

/* A factor T^-k, for a normal tail T in u, gives way to (1 + |u|)^k exp(k u^2), which a normal
 * density among the other factors then cancels. */
static Envelope of_hazard(Gauge *gauge, Expr product)
{
    Dag *dag = gauge->calculus->dag;
    for (size_t i = 0; i < product->count; i++) {
        Expr u = normal_tail_argument(product->operands[i]);
        if (!u || fmpq_sgn(product->weights + i) > 0 ||
            calculus_is_finitely_valued(gauge->calculus, u))
            continue;
        Expr k = expr_neg(dag, expr_rational(dag, product->weights + i));
        g_autofree Expr *bases = g_memdup2(product->operands, product->count * sizeof(Expr));
        bases[i] = expr_exp(dag, expr_neg(dag, expr_mul(dag, u, u)));
        Expr rest = expr_product(dag, bases, product->weights, product->count);
        Envelope size = envelope_of_one_plus(gauge, u);
        if (expr_is_valid(rest))
            return envelope_multiply(dag, envelope_power(dag, size, k), envelope_of(gauge, rest));
    }
    return (Envelope){.culprit = product};
}

Envelope envelope_of_product(Gauge *gauge, Expr product)
{
    Dag *dag = gauge->calculus->dag;
    Envelope hazard = of_hazard(gauge, product);
    if (!hazard.culprit)
        return hazard;
    g_autofree Expr *exponents = g_new(Expr, product->count);
    for (size_t i = 0; i < product->count; i++)
        exponents[i] = expr_rational(dag, product->weights + i);
    for (size_t i = 0; i < product->count; i++)
        cancel_against(gauge->calculus, product, exponents, i);
    Envelope result = envelope_one(dag);
    for (size_t i = 0; i < product->count; i++)
        result = envelope_multiply(dag, result,
                                   envelope_of_power(gauge, product->operands[i], exponents[i]));
    return result;
}
