/* Envelopes of exponentials and logarithms, for which one side of an argument matters. */
#include "calculus/gauge.h"
#include "expr/primitive.h"
#include "law/distribution.h"

enum { SIDE_DEPTH = 5 };

/* Of 1 + log m, for an envelope m. */
static Envelope logarithm_of(Gauge *gauge, Envelope m, Expr argument)
{
    Dag *dag = gauge->calculus->dag;
    if (m.culprit)
        return m;
    Envelope result = envelope_one(dag);
    for (size_t i = 0; i < m.count; i++) {
        Envelope sizes = envelope_monomial(dag, m.items[i].sizes, expr_integer(dag, 0));
        result =
            envelope_add(dag, result, envelope_power(dag, sizes, expr_fraction(dag, 1, LOG_ROOT)));
        result = envelope_add(dag, result, envelope_of(gauge, m.items[i].exponent));
    }
    bool is_cosh = expr_is_application(argument, PRIMITIVE(COSH));
    return is_cosh ? envelope_of_one_plus(gauge, argument->operands[0]) : result;
}

/* The one factor of a product that is not finitely valued, if its exponent is 1 and the others are
 * nonnegative; else NULL. */
static Expr sole_random_factor(Calculus *calculus, Expr product)
{
    Expr found = NULL;
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (signs_within(base->signs, SIGNS_NONNEGATIVE) &&
            calculus_is_finitely_valued(calculus, base))
            continue;
        if (found || !fmpq_is_one(product->weights + i))
            return NULL;
        found = base;
    }
    return found;
}

/* An envelope of max(e, 0) for side 1, and of max(-e, 0) for side -1. */
static Envelope of_side(Gauge *gauge, Expr e, int side, unsigned depth)
{
    Dag *dag = gauge->calculus->dag;
    if (!(e->signs & signs_of(side)))
        return envelope_one(dag);
    if (depth > 0 && !calculus_is_finitely_valued(gauge->calculus, e)) {
        Expr factor = e->kind == EXPR_PRODUCT ? sole_random_factor(gauge->calculus, e) : NULL;
        if (factor)
            return envelope_better(of_side(gauge, factor, side, depth - 1), envelope_of(gauge, e));
        if (expr_is_application(e, PRIMITIVE(LOG))) {
            Expr u = e->operands[0];
            Envelope size = side > 0 ? envelope_of(gauge, u) : envelope_of_reciprocal(gauge, u);
            return envelope_better(logarithm_of(gauge, size, u), envelope_of(gauge, e));
        }
    }
    if (depth == 0 || (e->kind != EXPR_SUM && e->kind != EXPR_MAX))
        return envelope_of(gauge, e);
    Envelope result =
        e->kind == EXPR_SUM || side > 0 ? envelope_one(dag) : (Envelope){.culprit = e};
    for (size_t i = 0; i < e->count; i++) {
        int inner = e->kind == EXPR_SUM ? side * fmpq_sgn(e->weights + i) : side;
        Envelope part = of_side(gauge, e->operands[i], inner, depth - 1);
        result = e->kind == EXPR_SUM || side > 0 ? envelope_add(dag, result, part)
                                                 : envelope_better(result, part);
    }
    return result;
}

Envelope envelope_of_side(Gauge *gauge, Expr e, int side)
{
    return of_side(gauge, e, side, SIDE_DEPTH);
}

/* Whether exp(C light^degree) has every moment for each C, as far as the laws of `e` go. */
static bool tails_absorb(Calculus *calculus, Expr e, const fmpq_t degree)
{
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        if (law->kind != LAW_NAMED || !calculus_involves(calculus, e, law))
            continue;
        Tail tail = law->distribution->tail;
        if ((tail == TAIL_GAUSSIAN && fmpq_cmp_ui(degree, 2) >= 0) ||
            (tail == TAIL_FACTORIAL && fmpq_cmp_ui(degree, 1) > 0) ||
            (tail == TAIL_EXPONENTIAL && fmpq_cmp_ui(degree, 1) >= 0))
            return false;
    }
    return true;
}

static bool is_tame_exponent(Calculus *calculus, Expr exponent, Envelope above)
{
    if (above.culprit || above.count != 1 || !expr_is_zero(above.items->exponent))
        return false;
    ExprParts sizes = expr_factors(calculus->dag, above.items->sizes);
    return sizes.count == 1 && size_kind(sizes.items[0]) == SIZE_LIGHT &&
           tails_absorb(calculus, exponent, sizes.weights);
}

/* Terms that are bounded above are dropped, tame ones lumped, and the others kept exactly. */
Envelope envelope_of_exp(Gauge *gauge, Expr exponent)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    Envelope result = envelope_one(dag);
    ExprParts terms = expr_terms(dag, exponent);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = expr_scale(dag, terms.weights + i, terms.items[i]);
        Envelope above = envelope_of_side(gauge, term, 1);
        if (!envelope_is_bounded(above))
            result = envelope_multiply(dag, result,
                                       is_tame_exponent(calculus, term, above)
                                           ? envelope_of_size(calculus, SIZE_TAME, NULL)
                                           : envelope_monomial(dag, expr_integer(dag, 1), term));
    }
    return result;
}

Envelope envelope_of_cosh(Gauge *gauge, Expr u)
{
    Dag *dag = gauge->calculus->dag;
    return envelope_add(dag, envelope_of_exp(gauge, u), envelope_of_exp(gauge, expr_neg(dag, u)));
}

Envelope envelope_of_log(Gauge *gauge, Expr u)
{
    Envelope extremes =
        envelope_add(gauge->calculus->dag, envelope_of(gauge, u), envelope_of_reciprocal(gauge, u));
    return logarithm_of(gauge, extremes, u);
}
