/* Bounds on a ray where leading terms cancel, from quotients of derivatives. */
#include "proof/steps/ray_state.h"

#include "algebra/normal.h"
#include "expr/transform.h"

enum { REFINEMENT_DEPTH = 8 };

/* For smooth e and m > 0 with m' != 0, Cauchy's mean value theorem puts (e(t) - e(s)) / (m(t) -
 * m(s)) in the range Q of e' / m'. If both tend to 0, let s grow: e / m is in Q. If m increases,
 * take s at the start: e / m is a mean of e(s) / m(s) and a point of Q. */
static const RayBound *by_slopes(Ray *ray, Expr e)
{
    Dag *dag = ray->dag;
    Asymptote asymptote = series_asymptote(ray->expander, e);
    if (!asymptote.leading || !expr_has(asymptote.scale, HAS_VARIABLE))
        return NULL;
    Expr exponent = scale_exponent(dag, asymptote.scale);
    const RayBound *itself = ray_bound(ray, exponent);
    const RayBound *rate = ray_bound(ray, expr_derivative(dag, exponent, ray->t));
    if (!itself || !itself->smooth || !rate)
        return NULL;
    bool vanishes = asymptote.limit == LIMIT_FINITE && expr_is_zero(asymptote.value) &&
                    series_asymptote(ray->expander, exponent).limit == LIMIT_MINUS_INF;
    const RayBound *slope = ray_bound(ray, expr_derivative(dag, e, ray->t));
    if (!slope || interval_signs(&rate->ratio) != (vanishes ? SIGNS_NEGATIVE : SIGNS_POSITIVE))
        return NULL;
    RayBound *result = ray_bound_new(ray, exponent, true);
    ray_rescale(&result->ratio, ray, slope, expr_add(dag, exponent, rate->exponent));
    interval_div(&result->ratio, &result->ratio, &rate->ratio, ray->prec);
    if (!vanishes) {
        LOCAL_INTERVAL(first);
        ray_value_at_start(&first, ray, expr_mul(dag, e, expr_exp(dag, expr_neg(dag, exponent))));
        interval_hull(&result->ratio, &result->ratio, &first);
    }
    return result;
}

/* Whether it gives the sign and the size. */
static bool is_sharp(const RayBound *bound)
{
    Signs signs = bound ? interval_signs(&bound->ratio) : SIGNS_ANY;
    return (signs == SIGNS_ZERO || !(signs & SIGNS_ZERO)) && interval_is_finite(&bound->ratio);
}

/* A sum over its largest term has a constant term, which the derivative removes. */
static const RayBound *by_relative_slopes(Ray *ray, Expr sum)
{
    Dag *dag = ray->dag;
    g_autofree const RayBound **parts = g_new(const RayBound *, sum->count);
    g_autofree Expr *shares = g_new(Expr, sum->count + 1);
    for (size_t i = 0; i < sum->count; i++) {
        parts[i] = ray_bound(ray, sum->operands[i]);
        if (!parts[i])
            return NULL;
    }
    size_t index = ray_dominant(ray, parts, sum->count);
    Expr largest = sum->operands[index];
    if (!is_sharp(parts[index]) || interval_signs(&parts[index]->ratio) == SIGNS_ZERO)
        return NULL;
    for (size_t i = 0; i < sum->count; i++)
        shares[i] = expr_scale(dag, sum->weights + i, expr_div(dag, sum->operands[i], largest));
    shares[sum->count] = expr_div(dag, expr_rational(dag, sum->value), largest);
    const RayBound *relative = by_slopes(ray, expr_sum(dag, shares, NULL, sum->count + 1));
    if (!relative)
        return NULL;
    RayBound *result =
        ray_bound_new(ray, expr_add(dag, relative->exponent, parts[index]->exponent), true);
    interval_mul(&result->ratio, &relative->ratio, &parts[index]->ratio, ray->prec);
    return result;
}

/* For a smooth `e` in which leading terms cancel, or a function that tends to 0 or to infinity. */
static const RayBound *refined(Ray *ray, Expr e, const RayBound *rough)
{
    if (e->kind != EXPR_SUM)
        return by_slopes(ray, e);
    Asymptote asymptote = series_asymptote(ray->expander, e);
    if (!asymptote.leading || scale_exponent(ray->dag, asymptote.scale) == rough->exponent)
        return NULL;
    const RayBound *factored = ray_bound(ray, algebra_factor(ray->dag, e));
    if (is_sharp(factored))
        return factored;
    const RayBound *relative = expr_is_zero(rough->exponent) ? NULL : by_relative_slopes(ray, e);
    return is_sharp(relative) ? relative : by_slopes(ray, e);
}

const RayBound *ray_refine(Ray *ray, Expr e, const RayBound *rough)
{
    if (!rough || !rough->smooth || is_sharp(rough) || ray->refinements >= REFINEMENT_DEPTH ||
        (e->kind != EXPR_SUM && e->kind != EXPR_APPLY))
        return rough;
    ray->refinements++;
    const RayBound *better = refined(ray, e, rough);
    ray->refinements--;
    return is_sharp(better) ? better : rough;
}
