/* Envelopes of products, in which one factor may make up for another. */
#include "calculus/gauge.h"
#include "calculus/order.h"
#include "expr/primitive.h"

enum { MIXTURE_NODES_LIMIT = 200 };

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

/* Lets the positive powers that a divisor bounds cancel against it, as far as they go. */
static void cancel_against(Calculus *calculus, Expr product, Expr *exponents, size_t divisor)
{
    Dag *dag = calculus->dag;
    for (size_t i = 0; i < product->count && exponents[divisor]->signs == SIGNS_NEGATIVE; i++) {
        Expr order = exponents[i]->signs == SIGNS_POSITIVE
                         ? order_within(calculus, product->operands[i], product->operands[divisor])
                         : NULL;
        if (!order)
            continue;
        Expr used =
            rational_min(expr_neg(dag, exponents[divisor]), expr_mul(dag, exponents[i], order));
        exponents[divisor] = expr_add(dag, exponents[divisor], used);
        exponents[i] = expr_sub(dag, exponents[i], expr_div(dag, used, order));
    }
}

/* Drops the powers that a factor damps. This comes last: a factor that has cancelled a divisor is
 * used up. */
static void drop_damped(Calculus *calculus, Expr product, Expr *exponents, size_t damper)
{
    for (size_t i = 0; i < product->count && exponents[damper]->signs == SIGNS_POSITIVE; i++) {
        if (i != damper && exponents[i]->signs == SIGNS_POSITIVE &&
            damps(calculus, product->operands[damper], product->operands[i]))
            exponents[i] = expr_integer(calculus->dag, 0);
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

/* The c for which c `part` cancels a random term of `whole`; 0 if there is none. */
static Expr share_of(Calculus *calculus, Expr whole, Expr part)
{
    Dag *dag = calculus->dag;
    ExprParts wholes = expr_terms(dag, whole), parts = expr_terms(dag, part);
    for (size_t i = 0; i < parts.count * wholes.count; i++) {
        size_t p = i / wholes.count, w = i % wholes.count;
        if (parts.items[p] == wholes.items[w] &&
            !calculus_is_finitely_valued(calculus, parts.items[p]))
            return expr_div(dag, expr_rational(dag, wholes.weights + w),
                            expr_rational(dag, parts.weights + p));
    }
    return expr_integer(dag, 0);
}

/* The exponential among the factors of `term`, if the others stay away from 0; else NULL. */
static Expr exponential_in(Calculus *calculus, Expr term)
{
    ExprParts factors = expr_factors(calculus->dag, term);
    Expr found = NULL;
    for (size_t i = 0; i < factors.count; i++) {
        if (expr_is_application(factors.items[i], PRIMITIVE(EXP)))
            found = factors.items[i];
        else if (!is_harmless_factor(calculus, factors.items[i]))
            return NULL;
    }
    return found;
}

/* The weights of a mixture are at most 1: exp(c A) <= C sum^c for each term exp(A) of a sum of one
 * sign. Takes such factors out of `argument`, as far as the power of the sum goes. */
static void cancel_weights(Calculus *calculus, Expr *argument, Expr sum, Expr *exponent)
{
    Dag *dag = calculus->dag;
    for (size_t i = 0; i < sum->count && (*exponent)->signs == SIGNS_NEGATIVE; i++) {
        Expr weight = exponential_in(calculus, sum->operands[i]);
        Expr share = weight ? share_of(calculus, *argument, weight->operands[0]) : NULL;
        if (!share || share->signs != SIGNS_POSITIVE)
            continue;
        share = rational_min(share, expr_neg(dag, *exponent));
        *argument = expr_sub(dag, *argument, expr_mul(dag, share, weight->operands[0]));
        *exponent = expr_add(dag, *exponent, share);
    }
}

/* What is left of the argument of an exponential once the mixtures among the factors are paid. */
static Expr beyond_weights(Calculus *calculus, Expr argument, Expr product, Expr *exponents)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (base->kind == EXPR_SUM && signs_keep_a_side(base->signs))
            cancel_weights(calculus, &argument, base, exponents + i);
    }
    return argument;
}

static Envelope of_factors(Gauge *gauge, Expr product)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    g_autofree Expr *exponents = g_new(Expr, product->count);
    for (size_t i = 0; i < product->count; i++)
        exponents[i] = expr_rational(dag, product->weights + i);
    for (size_t i = 0; i < product->count; i++)
        cancel_against(calculus, product, exponents, i);
    Envelope result = envelope_one(dag);
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (!expr_is_application(base, PRIMITIVE(EXP)) || !expr_is_one(exponents[i]))
            continue;
        Expr rest = beyond_weights(calculus, base->operands[0], product, exponents);
        if (rest != base->operands[0]) {
            result = envelope_multiply(dag, result, envelope_of(gauge, expr_exp(dag, rest)));
            exponents[i] = expr_integer(dag, 0);
        }
    }
    for (size_t i = 0; i < product->count; i++)
        drop_damped(calculus, product, exponents, i);
    for (size_t i = 0; i < product->count; i++)
        result = envelope_multiply(dag, result,
                                   envelope_of_power(gauge, product->operands[i], exponents[i]));
    return result;
}

static bool is_exponential(Expr node) { return expr_is_application(node, PRIMITIVE(EXP)); }

/* The place of a random sum of exponentials whose exponent has this sign; else the count. */
static size_t place_of_mixture(Calculus *calculus, Expr product, int sign)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (base->kind == EXPR_SUM && fmpq_sgn(product->weights + i) == sign &&
            (sign > 0 ? is_whole_power(product, i) : signs_keep_a_side(base->signs)) &&
            !calculus_is_finitely_valued(calculus, base) &&
            has_node_where((ExprList){&base, 1}, is_exponential))
            return i;
    }
    return product->count;
}

/* Over a mixture, each term of a sum meets its own weight: |sum of u|^n <= C sum of |u|^n. */
static Envelope of_each_term(Gauge *gauge, Expr product)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    size_t place = place_of_mixture(calculus, product, 1);
    if (place == product->count || place_of_mixture(calculus, product, -1) == product->count ||
        !is_small(product, MIXTURE_NODES_LIMIT))
        return (Envelope){.culprit = product};
    g_autofree Expr *bases = g_memdup2(product->operands, product->count * sizeof(Expr));
    ExprList terms = expr_summands(dag, product->operands[place]);
    Envelope sum = {0};
    for (size_t i = 0; i < terms.count && !sum.culprit; i++) {
        bases[place] = terms.items[i];
        Expr term = expr_product(dag, bases, product->weights, product->count);
        sum = expr_is_valid(term) ? envelope_add(dag, sum, envelope_of(gauge, term))
                                  : (Envelope){.culprit = product};
    }
    return sum;
}

Envelope envelope_of_product(Gauge *gauge, Expr product)
{
    Envelope result = of_hazard(gauge, product);
    result = result.culprit ? of_factors(gauge, product) : result;
    if (has_every_moment(gauge->calculus->dag, result))
        return result;
    Envelope by_terms = of_each_term(gauge, product);
    return by_terms.culprit ? result : by_terms;
}
