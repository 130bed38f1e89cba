/* Envelopes of 1/e: how close to 0 an expression can come. */
#include "calculus/gauge.h"
#include "calculus/terms.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "law/distribution.h"

enum { RANGE_PRECISION = 64, RANGE_NODES_LIMIT = 200 };

static Envelope reciprocal_of_variable(Gauge *gauge, Expr variable)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    const Law *law = laws_find(calculus->laws, variable, NULL);
    if (!law || law->kind != LAW_NAMED || law->distribution->discrete)
        return (Envelope){.culprit = variable};
    Expr lo = law_support(dag, law).lo;
    if (lo && holds_given(calculus, NULL, lo, SIGNS_POSITIVE))
        return envelope_of_reciprocal(gauge, lo);
    StandardForm form = law_standard(dag, law);
    if (!expr_is_zero(form.location) || law->distribution == DISTRIBUTION(PARETO))
        return (Envelope){.culprit = variable};
    return envelope_multiply(dag, envelope_of_reciprocal(gauge, form.scale),
                             envelope_of_size(calculus, SIZE_NEAR_ZERO, law));
}

/* For a function of v that is about v near 0, and elsewhere stays away from 0. */
static Envelope reciprocal_like(Gauge *gauge, Expr v)
{
    Dag *dag = gauge->calculus->dag;
    return envelope_add(dag, envelope_one(dag), envelope_of_reciprocal(gauge, v));
}

static Envelope reciprocal_of_application(Gauge *gauge, Expr e)
{
    Dag *dag = gauge->calculus->dag;
    Expr u = e->operands[0];
    switch (e->primitive->function) {
    case ELEMENTARY_EXP:
        return envelope_of_exp(gauge, expr_neg(dag, u));
    case ELEMENTARY_COSH:
        return envelope_one(dag);
    case ELEMENTARY_ABS:
        return envelope_of_reciprocal(gauge, u);
    case ELEMENTARY_TANH:
    case ELEMENTARY_SINH:
    case ELEMENTARY_ATAN:
    case ELEMENTARY_ERF:
        return reciprocal_like(gauge, u);
    case ELEMENTARY_SIGMOID:
    case ELEMENTARY_SOFTPLUS:
        return envelope_add(dag, envelope_one(dag), envelope_of_exp(gauge, expr_neg(dag, u)));
    case ELEMENTARY_SIGMOID_1:
        return envelope_of_cosh(gauge, u);
    default:
        return (Envelope){.culprit = e};
    }
}

/* For a sum of terms of one sign, a norm or a maximum: by an operand that is never zero. */
static Envelope reciprocal_by_operand(Gauge *gauge, Expr e)
{
    Calculus *calculus = gauge->calculus;
    Envelope best = {.culprit = e};
    if (e->kind == EXPR_SUM && !signs_keep_a_side(e->signs) &&
        (e->count > 1 || !fmpq_is_zero(e->value)))
        return best;
    if (e->kind == EXPR_SUM && !fmpq_is_zero(e->value))
        return envelope_one(calculus->dag);
    for (size_t i = 0; i < e->count && !envelope_is_bounded(best); i++) {
        Expr operand = e->operands[i];
        if (e->kind == EXPR_MAX && !signs_within(operand->signs, SIGNS_NONNEGATIVE))
            continue;
        if (!calculus_is_finitely_valued(calculus, operand) ||
            holds_given(calculus, gauge->known, operand, SIGNS_NONZERO))
            best = envelope_better(best, envelope_of_reciprocal(gauge, operand));
    }
    return best.culprit ? (Envelope){.culprit = e} : best;
}

/* For a product that is not zero, each finitely valued factor is not. */
static Envelope reciprocal_of_product(Gauge *gauge, Expr product)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    Envelope result = envelope_one(dag);
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (fmpq_sgn(product->weights + i) > 0 && calculus_is_finitely_valued(calculus, base) &&
            !holds_given(calculus, gauge->known, base, SIGNS_NONZERO))
            return (Envelope){.culprit = product};
        result = envelope_multiply(
            dag, result,
            envelope_of_power(gauge, base,
                              expr_neg(dag, expr_rational(dag, product->weights + i))));
    }
    return result;
}

/* Whether `e` is affine in a variable whose support has a lower end, and has one strict sign at
 * both ends; or at that one, with a slope that never turns it back. */
static bool keeps_sign_between_ends(Gauge *gauge, Expr e)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        Expr c[2];
        if (!law_has_density(law) || !calculus_uses(calculus, e, law) ||
            !law_support(dag, law).lo || !terms_polynomial(c, dag, e, law->variables.items[0], 1))
            continue;
        Support support = law_support(dag, law);
        Expr first = expr_add(dag, c[0], expr_mul(dag, c[1], support.lo));
        Expr last = support.hi ? expr_add(dag, c[0], expr_mul(dag, c[1], support.hi)) : c[1];
        if (!calculus_is_finitely_valued(calculus, first) ||
            !calculus_is_finitely_valued(calculus, last))
            continue;
        Signs signs =
            signs_given(calculus, gauge->known, first) |
            (signs_given(calculus, gauge->known, last) & (support.hi ? SIGNS_ANY : SIGNS_NONZERO));
        return signs == SIGNS_POSITIVE || signs == SIGNS_NEGATIVE;
    }
    return false;
}

static bool range_avoids_zero(Calculus *calculus, Expr e)
{
    LOCAL_INTERVAL(range);
    return is_small(e, RANGE_NODES_LIMIT) && !expr_has(e, HAS_EXPECT) &&
           enclose_range(&range, calculus->dag, calculus->laws, e, RANGE_PRECISION) >=
               REGULARITY_DEFINED &&
           !(interval_signs(&range) & SIGNS_ZERO);
}

/* Mills' ratio: 1/(1 - erf(u)) <= C (1 + |u|) exp(u^2). */
static Envelope reciprocal_of_normal_tail(Gauge *gauge, Expr u)
{
    Dag *dag = gauge->calculus->dag;
    return envelope_multiply(dag, envelope_of_one_plus(gauge, u),
                             envelope_of_exp(gauge, expr_mul(dag, u, u)));
}

static Envelope reciprocal_of_structure(Gauge *gauge, Expr e)
{
    Envelope result = {.culprit = e};
    Expr like = of_like_sign(gauge->calculus->dag, e);
    if (like)
        result = reciprocal_like(gauge, like);
    else if (e->kind == EXPR_VARIABLE)
        result = reciprocal_of_variable(gauge, e);
    else if (e->kind == EXPR_PRODUCT)
        result = reciprocal_of_product(gauge, e);
    else if (e->kind == EXPR_APPLY)
        result = reciprocal_of_application(gauge, e);
    else if (e->kind == EXPR_SUM || e->kind == EXPR_NORM || e->kind == EXPR_MAX)
        result = reciprocal_by_operand(gauge, e);
    if ((result.culprit || envelope_has_pole(result)) &&
        (gauge_confines(gauge, e, true) || keeps_sign_between_ends(gauge, e) ||
         range_avoids_zero(gauge->calculus, e)))
        return envelope_one(gauge->calculus->dag);
    Expr u = result.culprit ? normal_tail_argument(e) : NULL;
    return u ? reciprocal_of_normal_tail(gauge, u) : result;
}

Envelope envelope_of_reciprocal(Gauge *gauge, Expr e)
{
    return gauge_recall(gauge, gauge->reciprocals, e, reciprocal_of_structure);
}
