/* Integrates envelopes, the last variable first. All is nonnegative, so the order is free.
 *
 * Sizes and exponentials are integrated apart. By Hölder's inequality that is enough: a strict
 * margin leaves room for a slightly higher power of the exponential, and an exponent that involves
 * a heavy tail is refused. */
#include "calculus/convergence.h"
#include "calculus/conditional.h"
#include "calculus/pieces.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { STEPS_LIMIT = 2000 };

typedef struct {
    Calculus *calculus;
    Gauge *gauge;
    Convergence result;
    int work;
} Integration;

static void give_up(Integration *integration, Expr culprit)
{
    Dag *dag = integration->calculus->dag;
    if (!integration->result.obstacle)
        integration->result.obstacle = dag_printf(
            dag, "no integrable bound was found for a term in %s", expr_text(dag, culprit));
}

/* A positive margin stays away from 0 near a point only if it is continuous there. */
static void require_margin(Integration *integration, Expr margin, Expr integrand)
{
    Calculus *calculus = integration->calculus;
    Dag *dag = calculus->dag;
    if (may_jump(margin)) {
        give_up(integration, integrand);
        return;
    }
    if (expr_has(margin, HAS_PARAMETER))
        integration->result.domain =
            domain_join(dag, integration->result.domain, domain_of(dag, margin));
    if (holds_given(calculus, NULL, margin, SIGNS_POSITIVE) &&
        calculus_is_finitely_valued(calculus, margin))
        return;
    if (!calculus_is_finitely_valued(calculus, margin) ||
        !(calculus_signs(calculus, margin) & SIGNS_POSITIVE)) {
        give_up(integration, integrand);
        return;
    }
    const char *reason = dag_printf(dag, "the mean of %s is shown to be finite only if %s > 0",
                                    expr_text(dag, integrand), expr_text(dag, margin));
    integration->result.domain =
        domain_require(dag, integration->result.domain,
                       (Requirement){margin, SIGNS_POSITIVE, FAILURE_UNKNOWN, reason});
}

static void integrate_size(Integration *integration, Expr symbol, Expr power)
{
    Dag *dag = integration->calculus->dag;
    SizeKind kind = size_kind(symbol);
    if (kind == SIZE_LIGHT || kind == SIZE_TAME)
        return;
    const Law *law = size_law(integration->calculus, symbol);
    Expr variable = law->variables.items[0], size = expr_abs(dag, variable);
    if (kind == SIZE_NEAR_ZERO) {
        require_margin(integration, expr_sub(dag, law_shape_at_zero(dag, law), power),
                       expr_pow(dag, size, expr_neg(dag, power)));
    } else if (law->kind == LAW_NAMED) {
        Expr index = law_tail_index(dag, law);
        require_margin(integration, expr_sub(dag, index, power), expr_pow(dag, size, power));
    } else if (fmpq_cmp_ui(power->value, law->moments.count - 1) > 0 &&
               !integration->result.obstacle) {
        LOCAL_FMPQ(order);
        fmpz_cdiv_q(fmpq_numref(order), fmpq_numref(power->value), fmpq_denref(power->value));
        integration->result.obstacle =
            dag_printf(dag, "E %s is not given", expr_text(dag, expr_power(dag, variable, order)));
    }
}

/* The power of this size in `sizes`. */
static Expr power_of_size(Calculus *calculus, Expr sizes, SizeKind kind, const Law *law)
{
    ExprParts factors = expr_factors(calculus->dag, sizes);
    for (size_t i = 0; i < factors.count; i++) {
        if (size_kind(factors.items[i]) == kind && size_law(calculus, factors.items[i]) == law)
            return expr_rational(calculus->dag, factors.weights + i);
    }
    return expr_integer(calculus->dag, 0);
}

/* Takes c log |Z| out of the exponent, and requires |Z|^c to be integrable together with the sizes
 * of Z. The rest of the exponent must not reach Z through a descendant. */
static void integrate_power(Integration *integration, Monomial *monomial, const Law *law)
{
    Calculus *calculus = integration->calculus;
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], logarithm = expr_log(dag, expr_abs(dag, z));
    Expr symbol = calculus_symbol(calculus, "logarithm", 0, SIGNS_ANY), c[2];
    if (!terms_polynomial(c, dag, expr_replace(dag, monomial->exponent, logarithm, symbol), symbol,
                          1) ||
        expr_is_zero(c[1]) || !calculus_is_finitely_valued(calculus, c[1]) ||
        !expr_is_zero(law_standard(dag, law).location))
        return;
    for (size_t i = 0; i < law->arguments.count; i++) {
        if (!calculus_is_finitely_valued(calculus, law->arguments.items[i]))
            return;
    }
    monomial->exponent = c[0];
    Expr integrand = expr_pow(dag, expr_abs(dag, z), c[1]);
    if (law->distribution != DISTRIBUTION(PARETO)) {
        Expr pole = power_of_size(calculus, monomial->sizes, SIZE_NEAR_ZERO, law);
        require_margin(integration,
                       expr_add(dag, expr_sub(dag, law_shape_at_zero(dag, law), pole), c[1]),
                       integrand);
    }
    if (law->distribution->tail == TAIL_POWER) {
        Expr order = expr_add(dag, power_of_size(calculus, monomial->sizes, SIZE_HEAVY, law), c[1]);
        require_margin(integration, expr_sub(dag, law_tail_index(dag, law), order), integrand);
    }
}

static void integrate(Integration *integration, Envelope envelope);

static void integrate_exp(Integration *integration, Expr exponent)
{
    if (expr_is_valid(exponent))
        integrate(integration, envelope_of_exp(integration->gauge, exponent));
    else
        give_up(integration, exponent);
}

/* Whether each law that `e` involves has a tail at least as light as `tail`. */
static bool has_tails_within(Calculus *calculus, Expr e, Tail tail)
{
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        bool is_heavier =
            law->kind == LAW_MOMENTS || (law->kind == LAW_NAMED && law->distribution->tail > tail);
        if (is_heavier && calculus_involves(calculus, e, law))
            return false;
    }
    return true;
}

static void integrate_exponential_tail(Integration *integration, const Law *law, const Expr c[3])
{
    Dag *dag = integration->calculus->dag;
    const Distribution *distribution = law->distribution;
    Expr integrand = expr_exp(dag, expr_mul(dag, c[1], law->variables.items[0]));
    ExprList margins =
        distribution_exponential_margins(dag, distribution, law->arguments.items, c[1]);
    for (size_t i = 0; i < margins.count; i++)
        require_margin(integration, margins.items[i], integrand);
    Expr exponent = c[0];
    if (distribution == DISTRIBUTION(LAPLACE)) {
        exponent = expr_add(dag, exponent, expr_mul(dag, c[1], law->arguments.items[0]));
    } else if (distribution == DISTRIBUTION(GAMMA)) {
        Expr ratio = expr_div(dag, law->arguments.items[1], margins.items[0]);
        exponent =
            expr_add(dag, exponent, expr_mul(dag, law->arguments.items[0], expr_log(dag, ratio)));
    }
    integrate_exp(integration, exponent);
}

/* Of exp(c[0] + c[1] z + c[2] z^2). */
static bool integrate_quadratic(Integration *integration, const Law *law, const Expr c[3])
{
    Calculus *calculus = integration->calculus;
    Dag *dag = calculus->dag;
    const Expr *arguments = law->arguments.items;
    Tail tail = law->distribution->tail;
    if (tail == TAIL_GAUSSIAN) {
        NormalTilt tilt = normal_tilt(dag, arguments, c[1], c[2]);
        Expr square = expr_power_si(dag, law->variables.items[0], 2);
        require_margin(integration, tilt.margin, expr_exp(dag, expr_mul(dag, c[2], square)));
        /* Bounded apart: were they to cancel, no higher power need be integrable. */
        integrate(integration,
                  envelope_multiply(dag, envelope_of_exp(integration->gauge, c[0]),
                                    envelope_of_exp(integration->gauge, tilt.exponent)));
        return expr_is_valid(tilt.exponent) && has_tails_within(calculus, c[1], TAIL_GAUSSIAN);
    }
    if (!expr_is_zero(c[2]))
        return false;
    if (tail == TAIL_BOUNDED) {
        Support support = law_support(dag, law);
        integrate_exp(integration, expr_add(dag, c[0], expr_mul(dag, c[1], support.lo)));
        integrate_exp(integration, expr_add(dag, c[0], expr_mul(dag, c[1], support.hi)));
    } else if (tail == TAIL_FACTORIAL) {
        integrate_exp(integration,
                      expr_add(dag, c[0],
                               expr_log(dag, law->distribution->generating(dag, arguments, c[1]))));
    } else {
        /* Else the rate might cancel it in the margin, and the tilted law have no bound. */
        if (!calculus_is_finitely_valued(calculus, c[1]))
            return false;
        integrate_exponential_tail(integration, law, c);
    }
    return true;
}

/* exp(e) is at most the sum of its two sides, and softplus(u) is within log 2 of relu(u). */
static bool integrate_by_sides(Integration *integration, Expr exponent)
{
    Dag *dag = integration->calculus->dag;
    ExprParts terms = expr_terms(dag, exponent);
    for (size_t i = 0; i < terms.count; i++) {
        if (expr_is_application(terms.items[i], PRIMITIVE(SOFTPLUS))) {
            Expr ramp = expr_apply(dag, PRIMITIVE(RELU), terms.items[i]->operands[0]);
            Expr change = expr_scale(dag, terms.weights + i, expr_sub(dag, ramp, terms.items[i]));
            integrate_exp(integration, expr_add(dag, exponent, change));
            return true;
        }
    }
    ExprList tests = pieces_tests(dag, exponent);
    if (tests.count == 0 || expr_has(exponent, HAS_SINGULARITY))
        return false;
    for (Signs sign = SIGNS_NEGATIVE; sign <= SIGNS_POSITIVE; sign <<= 1)
        integrate_exp(integration, pieces_take(dag, exponent, tests.items[0], sign));
    return true;
}

static bool integrate_exponent(Integration *integration, Expr exponent)
{
    Calculus *calculus = integration->calculus;
    Dag *dag = calculus->dag;
    if (--integration->work < 0 || !has_tails_within(calculus, exponent, TAIL_EXPONENTIAL))
        return false;
    for (size_t i = calculus->laws.count; i-- > 0;) {
        const Law *law = calculus->laws.items + i;
        Expr z = law->variables.items[0], c[3];
        if (!calculus_uses(calculus, exponent, law) || calculus_is_finitely_valued(calculus, z))
            continue;
        if (law->kind == LAW_NAMED)
            return terms_polynomial(c, dag, exponent, z, 2)
                       ? integrate_quadratic(integration, law, c)
                       : integrate_by_sides(integration, exponent);
        for (size_t j = 0; j < law->probabilities.count; j++)
            integrate_exp(integration,
                          expr_substitute(dag, exponent, law->variables, law_outcome(law, j)));
        return true;
    }
    return true;
}

static void integrate(Integration *integration, Envelope envelope)
{
    Dag *dag = integration->calculus->dag;
    if (envelope.culprit)
        give_up(integration, envelope.culprit);
    for (size_t i = 0; i < envelope.count && !integration->result.obstacle; i++) {
        Monomial monomial = envelope.items[i];
        ExprParts sizes = expr_factors(dag, monomial.sizes);
        for (size_t j = 0; j < sizes.count; j++)
            integrate_size(integration, sizes.items[j], expr_rational(dag, sizes.weights + j));
        if (!expr_is_zero(monomial.exponent) && !integrate_exponent(integration, monomial.exponent))
            give_up(integration, expr_exp(dag, monomial.exponent));
    }
}

Convergence convergence_of(Gauge *gauge, Envelope envelope)
{
    Calculus *calculus = gauge->calculus;
    Integration integration = {calculus, gauge, {0}, STEPS_LIMIT};
    g_autofree Monomial *items = g_memdup2(envelope.items, envelope.count * sizeof(Monomial));
    for (size_t i = 0; i < envelope.count * calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i / envelope.count;
        Monomial *monomial = items + i % envelope.count;
        if (law_has_density(law) && calculus_is_innermost(calculus, monomial->exponent, law) &&
            has_node_where((ExprList){&monomial->exponent, 1}, is_logarithm))
            integrate_power(&integration, monomial, law);
    }
    envelope.items = items;
    integrate(&integration, envelope);
    return integration.result;
}

bool converges(Gauge *gauge, Envelope envelope)
{
    Convergence convergence = convergence_of(gauge, envelope);
    return !convergence.obstacle &&
           domain_follows(gauge->calculus, gauge->known, convergence.domain);
}

bool is_integrable(Gauge *gauge, Expr e) { return converges(gauge, envelope_of(gauge, e)); }
