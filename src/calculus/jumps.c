/* Leibniz's rule. Let h jump by J where the test t(theta, Z) turns positive, and let Z have the
 * density p, given the other variables. Then
 *
 *     (E h)' = E h' + E (sum of J t' p / |dt/dZ| over the roots of t inside the support).
 */
#include "calculus/jumps.h"
#include "calculus/pieces.h"
#include "calculus/terms.h"
#include "calculus/zeros.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"

/* The sum of weight / |dt/dZ| over roots; NULL stands for "not solved". */
typedef struct {
    Calculus *calculus;
    const Law *law;
    Expr z, weight;
} Sifting;

static Expr over_roots(const Sifting *sifting, Expr test);

static Expr where(Dag *dag, Expr test, Signs signs, Expr value)
{
    return value ? expr_if(dag, test, signs, value, expr_integer(dag, 0)) : NULL;
}

/* Where the factor is 0 the test does not move with Z, so that must be a null set of points. */
static Expr over_factor(const Sifting *sifting, Expr value, Expr factor)
{
    Calculus *calculus = sifting->calculus;
    Dag *dag = calculus->dag;
    return value && calculus_is_finitely_valued(calculus, factor) && is_thin(calculus, factor)
               ? where(dag, factor, SIGNS_NONZERO, expr_div(dag, value, expr_abs(dag, factor)))
               : NULL;
}

static Expr at_root(const Sifting *sifting, Expr root)
{
    Dag *dag = sifting->calculus->dag;
    Support support = law_support(dag, sifting->law);
    Expr value = expr_replace(dag, sifting->weight, sifting->z, root);
    if (support.hi)
        value = where(dag, expr_sub(dag, support.hi, root), SIGNS_POSITIVE, value);
    return support.lo ? where(dag, expr_sub(dag, root, support.lo), SIGNS_POSITIVE, value) : value;
}

/* Over the roots of u - solution, where a function of u has this slope. */
static Expr over_preimage(const Sifting *sifting, Expr u, Expr solution, Expr slope)
{
    Dag *dag = sifting->calculus->dag;
    Expr inner = over_roots(sifting, expr_sub(dag, u, solution));
    return inner ? expr_div(dag, inner, slope) : NULL;
}

/* Over the roots of base^q - level. */
static Expr over_level(const Sifting *sifting, Expr base, Expr q, Expr level)
{
    Dag *dag = sifting->calculus->dag;
    Expr u = base->count ? base->operands[0] : NULL;
    if (expr_is_one(q) && expr_is_application(base, PRIMITIVE(LOG)))
        return over_preimage(sifting, u, expr_exp(dag, level), expr_exp(dag, expr_neg(dag, level)));
    if (expr_is_one(q) && expr_is_application(base, PRIMITIVE(EXP)))
        return where(dag, level, SIGNS_POSITIVE,
                     over_preimage(sifting, u, expr_log(dag, level), level));
    bool is_even = expr_is_integer(q) && fmpz_is_even(fmpq_numref(q->value));
    if (expr_is_one(q) || !signs_within(expr_pow(dag, base, q)->signs, SIGNS_NONNEGATIVE))
        return NULL;
    Expr root = expr_pow(dag, level, expr_power_si(dag, q, -1));
    Expr slope = expr_div(dag, expr_mul(dag, expr_abs(dag, q), level), root);
    Expr above = over_preimage(sifting, base, root, slope);
    Expr below =
        is_even ? over_preimage(sifting, base, expr_neg(dag, root), slope) : expr_integer(dag, 0);
    return above && below ? where(dag, level, SIGNS_POSITIVE, expr_add(dag, above, below)) : NULL;
}

/* The place of the only one of `parts` that depends on `z`; else their count. */
static size_t sole_dependent(ExprParts parts, Expr z)
{
    size_t found = parts.count;
    for (size_t i = 0; i < parts.count; i++) {
        if (!expr_depends_on(parts.items[i], z))
            continue;
        if (found < parts.count)
            return parts.count;
        found = i;
    }
    return found;
}

static Expr over_roots(const Sifting *sifting, Expr test)
{
    Dag *dag = sifting->calculus->dag;
    Expr c[2];
    if (terms_polynomial(c, dag, test, sifting->z, 1))
        return over_factor(sifting, at_root(sifting, affine_root(dag, c)), c[1]);
    ExprParts terms = expr_terms(dag, test);
    size_t i = sole_dependent(terms, sifting->z);
    if (i == terms.count)
        return NULL;
    ExprParts factors = expr_factors(dag, terms.items[i]);
    size_t j = sole_dependent(factors, sifting->z);
    if (j == factors.count)
        return NULL;
    Expr term = expr_scale(dag, terms.weights + i, terms.items[i]);
    Expr factor = expr_div(dag, term, expr_power(dag, factors.items[j], factors.weights + j));
    Expr level = expr_div(dag, expr_sub(dag, term, test), factor);
    if (!expr_is_valid(level) || expr_depends_on(level, sifting->z))
        return NULL;
    return over_factor(
        sifting,
        over_level(sifting, factors.items[j], expr_rational(dag, factors.weights + j), level),
        factor);
}

static bool is_switch_or_norm(Expr node)
{
    return expr_has(node, HAS_SWITCH) && node->kind != EXPR_SUM && node->kind != EXPR_PRODUCT;
}

/* Whether `e` is analytic in `z` between the seams of the integrand. */
static bool is_unswitched_in(Expr e, Expr z)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, expr_is_not_random);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (is_switch_or_norm(node) &&
            expr_depends_on(node->kind == EXPR_SELECT ? node->operands[0] : node, z))
            return false;
    }
    return true;
}

/* The jump at a seam, if that is a test on each side of which the integrand is regular; or NULL.
 * Its roots are sought outside any branch, so it must be defined wherever the integrand is. */
static Expr jump_at(Analyst *analyst, Expr integrand, Seam seam)
{
    Dag *dag = analyst->calculus->dag;
    Expr below = pieces_take(dag, integrand, seam.value, SIGNS_NEGATIVE),
         above = pieces_take(dag, integrand, seam.value, SIGNS_POSITIVE);
    bool is_plain = !seam.unbounded &&
                    expr_list_contains(pieces_tests(dag, integrand), seam.value) &&
                    !smoothness_seam(smoothness_of(analyst, below), seam.value) &&
                    !smoothness_seam(smoothness_of(analyst, above), seam.value);
    return is_plain ? expr_sub(dag, above, below) : NULL;
}

/* Sets one share of the gradient for each parameter, by the roots of the test in this law. */
static bool shares_by_law(Expr *shares, Calculus *calculus, Expr jump, Expr test, const Law *law)
{
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], flow = expr_mul(dag, jump, law_density(dag, law, z));
    for (size_t i = 0; i < calculus->parameters.count; i++) {
        Expr speed = expr_derivative(dag, test, calculus->parameters.items[i]);
        shares[i] = over_roots(&(Sifting){calculus, law, z, expr_mul(dag, flow, speed)}, test);
        if (!shares[i] || !expr_is_valid(shares[i]))
            return false;
    }
    return true;
}

static bool shares_of_seam(Expr *shares, Analyst *analyst, Expr integrand, Seam seam)
{
    Calculus *calculus = analyst->calculus;
    Expr jump = jump_at(analyst, integrand, seam);
    for (size_t i = calculus->laws.count; jump && i-- > 0;) {
        const Law *law = calculus->laws.items + i;
        Expr z = law->variables.items[0];
        if (law_has_density(law) && calculus_uses(calculus, seam.value, law) &&
            calculus_is_innermost(calculus, integrand, law) && is_unswitched_in(jump, z) &&
            is_unswitched_in(seam.value, z) &&
            shares_by_law(shares, calculus, jump, seam.value, law))
            return true;
    }
    return false;
}

ExprList gradient_across_jumps(bool *is_explicit, Analyst *analyst, Expr integrand)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    size_t count = calculus->parameters.count;
    Smoothness inner = smoothness_of(analyst, integrand);
    *is_explicit = false;
    if (!expr_is_one(inner.holder) || expr_has(integrand, HAS_EXPECT))
        return (ExprList){0};
    Expr *slopes = DAG_NEW(dag, Expr, count), *shares = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        slopes[i] =
            expr_expect(dag, expr_derivative(dag, integrand, calculus->parameters.items[i]));
    bool needs_integral = false;
    for (size_t j = 0; j < inner.seam_count; j++) {
        if (is_locally_finite(calculus, inner.seams[j].value))
            continue;
        if (!shares_of_seam(shares, analyst, integrand, inner.seams[j]))
            return (ExprList){0};
        for (size_t i = 0; i < count; i++) {
            needs_integral = needs_integral || !calculus_is_finitely_valued(calculus, shares[i]);
            slopes[i] = expr_add(dag, slopes[i], expr_expect(dag, shares[i]));
        }
    }
    *is_explicit = !needs_integral;
    return (ExprList){slopes, count};
}
