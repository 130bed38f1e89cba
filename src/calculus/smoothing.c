/* What taking the mean does to the regularity of an integrand.
 *
 * If at each point the integrand is almost surely on no seam, its mean is continuous, by dominated
 * convergence. If it is Hölder with an integrable constant, so is the mean. A jump across a test
 * that sweeps over a bounded density changes the mean by O(distance) too. */
#include "calculus/convergence.h"
#include "calculus/pieces.h"
#include "calculus/seam_lemmas.h"
#include "calculus/terms.h"
#include "calculus/zeros.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"

static Envelope slopes_envelope(Dag *dag, Gauge *gauge, Expr e)
{
    ExprList slopes = expr_gradient(dag, e, moving_variables(dag, e));
    Envelope sum = envelope_one(dag);
    for (size_t i = 0; i < slopes.count && !sum.culprit; i++)
        sum = envelope_add(dag, sum,
                           expr_is_valid(slopes.items[i]) ? envelope_of(gauge, slopes.items[i])
                                                          : (Envelope){.culprit = e});
    return sum;
}

/* Whether, given its ancestors, the variable has a density with a bound that they do not change. */
static bool has_bounded_density(Calculus *calculus, const Law *law)
{
    if (!law_has_density(law))
        return false;
    Dag *dag = calculus->dag;
    StandardForm form = law_standard(dag, law);
    if (!calculus_is_finitely_valued(calculus, form.scale))
        return false;
    for (size_t i = 0; i < law->arguments.count; i++) {
        if (!calculus_is_finitely_valued(calculus, form.arguments[i]))
            return false;
    }
    return law->distribution != DISTRIBUTION(GAMMA) ||
           holds_given(calculus, NULL, expr_sub(dag, law->arguments.items[0], expr_integer(dag, 1)),
                       SIGNS_NONNEGATIVE);
}

static bool stays_away_from_zero(Analyst *analyst, Gauge *gauge, Expr e)
{
    return holds_given(analyst->calculus, analyst->known, e, SIGNS_NONZERO) &&
           !expr_has(e, HAS_SWITCH) && envelope_is_bounded(envelope_of_reciprocal(gauge, e));
}

/* For test = c + sum of a_i Z_i: P(|test| < e) = O(e), locally uniformly, if some a_i stays away
 * from 0; or if c does and the Z_i are not shifted, as then some |a_i Z_i| is large, and |z| times
 * the density is bounded. Multiplies `weight` by the |Z_i| which that costs. */
static bool sweeps_density(Envelope *weight, Analyst *analyst, Gauge *gauge, Expr test,
                           Expr integrand)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    Envelope sizes = envelope_one(dag);
    Expr constant = test;
    for (size_t i = calculus->laws.count; i-- > 0;) {
        const Law *law = calculus->laws.items + i;
        Expr z = law->variables.items[0], c[2];
        if (!calculus_is_innermost(calculus, test, law) || !has_bounded_density(calculus, law) ||
            !terms_polynomial(c, dag, test, z, 1))
            continue;
        if (calculus_uses_descendant(calculus, integrand, law) && !has_every_moment(dag, *weight))
            continue;
        if (stays_away_from_zero(analyst, gauge, c[1]))
            return true;
        Expr location = law_standard(dag, law).location;
        if (calculus_is_finitely_valued(calculus, location) &&
            terms_polynomial(c, dag, constant, z, 1)) {
            constant = c[0];
            sizes = envelope_add(dag, sizes, envelope_of(gauge, z));
        }
    }
    *weight = envelope_multiply(dag, *weight, sizes);
    return constant != test && stays_away_from_zero(analyst, gauge, constant);
}

/* Whether `weight` may have a pole in a variable of `test`: its mean then bounds no supremum. */
static bool has_pole_in(Calculus *calculus, Envelope weight, Expr test)
{
    for (size_t i = 0; i < weight.count; i++) {
        ExprParts sizes = expr_factors(calculus->dag, weight.items[i].sizes);
        for (size_t j = 0; j < sizes.count; j++) {
            if (size_kind(sizes.items[j]) == SIZE_NEAR_ZERO &&
                calculus_uses(calculus, test, size_law(calculus, sizes.items[j])))
                return true;
        }
    }
    return false;
}

/* The jump is at most B and the test moves by at most B times the distance, so on each unit
 * interval of Z the mean changes by at most sup(B^2 density) times the distance. */
static bool is_smoothed(Analyst *analyst, Gauge *gauge, Expr test, Expr integrand)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    Smoothness own = smoothness_of(analyst, test);
    if (own.seam_count > 0 || !expr_is_one(own.holder) || own.value != test)
        return false;
    Envelope weight =
        envelope_multiply(dag, envelope_add(dag, envelope_one(dag), envelope_of(gauge, integrand)),
                          slopes_envelope(dag, gauge, test));
    ExprList inner = pieces_tests(dag, test);
    if (inner.count == 0)
        return sweeps_density(&weight, analyst, gauge, test, integrand) &&
               !has_pole_in(calculus, weight, test) && converges(gauge, weight);
    /* A continuous test is zero only where one of its two sides is. */
    return --analyst->shared->work > 0 &&
           is_smoothed(analyst, gauge, pieces_take(dag, test, inner.items[0], SIGNS_NEGATIVE),
                       integrand) &&
           is_smoothed(analyst, gauge, pieces_take(dag, test, inner.items[0], SIGNS_POSITIVE),
                       integrand);
}

/* Every derivative is then a polynomial in bounded functions and in these nodes and reciprocals. */
static bool nodes_have_every_moment(Dag *dag, Gauge *gauge, Expr integrand)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&integrand, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (!has_every_moment(dag, envelope_of(gauge, node)))
            return false;
        for (size_t j = 0; j < node->count; j++) {
            if (is_singular_operand(node, j) && varies(node->operands[j]) &&
                !has_every_moment(dag, envelope_of_reciprocal(gauge, node->operands[j])))
                return false;
        }
        if (node->kind == EXPR_NORM && varies(node) &&
            !has_every_moment(dag, envelope_of_reciprocal(gauge, node)))
            return false;
    }
    return true;
}

/* A test may keep a branch from its pole at each point, but not uniformly near one. */
static bool is_dominated_across_poles(Analyst *analyst, Expr integrand)
{
    g_autoptr(Gauge) gauge = gauge_new(analyst->calculus, analyst->known, GAUGE_WITHOUT_TESTS);
    return is_integrable(gauge, integrand);
}

Smoothness smoothness_of_mean(Analyst *analyst, Expr integrand, Smoothness inner)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    Smoothness result = inner;
    result.value = expr_expect(dag, inner.value);
    if (calculus_is_finitely_valued(calculus, integrand))
        return result;
    integrand = inner.value;
    g_autoptr(Gauge) gauge = gauge_new(calculus, analyst->known, GAUGE_PLAIN);
    result.smooth = inner.smooth && nodes_have_every_moment(dag, gauge, integrand);
    if (result.smooth)
        return result;
    g_autoptr(Gauge) rooted = gauge_new(calculus, analyst->known, GAUGE_ACROSS_ROOTS);
    /* On a seam, a pole of the slope need not come from a root. */
    Gauge *of_slopes = expr_is_one(inner.holder) || inner.seam_count > 0 ? gauge : rooted;
    if (!converges(of_slopes, slopes_envelope(dag, of_slopes, integrand)))
        result.holder = expr_integer(dag, 0);
    for (size_t i = 0; i < inner.seam_count; i++) {
        Expr seam = inner.seams[i].value;
        if (is_locally_finite(calculus, seam))
            continue;
        result = smoothness_without_seam(dag, result, seam);
        if (!inner.seams[i].unbounded && is_smoothed(analyst, gauge, seam, integrand))
            continue;
        result.holder = expr_integer(dag, 0);
        bool unbounded = inner.seams[i].unbounded && !is_dominated_across_poles(analyst, integrand);
        if (unbounded || !is_almost_surely_nonzero(calculus, analyst->known, seam))
            result = smoothness_unknown(dag, result, unbounded);
    }
    return result;
}
