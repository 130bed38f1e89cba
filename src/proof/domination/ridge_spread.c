/* Slopes that grow as a power, on directions that are spread out.
 *
 * Let u = a . theta, q be the power, and h = 2^-max(q - 1, 0). Let |phi'| <= K0 + K1 |r|^q, and for
 * each sign s let s phi' >= c_s |r|^q - D where s r >= 0. Since h |u|^q <= |r|^q + |o|^q, and u and
 * r differ in sign only where both are at most |o| in size,
 *
 *     s phi' >= c_s h |u|^q - N,  with N = max(D, K0) + (c_s + K1) |o|^q,  where s u > 0.
 *
 * Multiply by |u|, average with the weight w as every E here does, and sum over the terms. If the
 * sum of E[c_(sign u) |u|^(q + 1)] is at least kappa |theta|^(q + 1), then h kappa |theta|^q <=
 * |grad F| + the sum of E[|a| N]. */
#include "proof/domination/ridge_sum.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"

/* The constants of one term. */
typedef struct {
    Expr k0, k1;
    Expr rises[2]; /* c_1 and c_-1 */
    Expr slack;    /* N */
} Slopes;

/* At least square^(power/2). In several continuous variables that is a polynomial, by Young's
 * inequality, as its means are then exact. */
static Expr size_to_power(const RidgeSum *sum, Expr square, Expr power)
{
    Dag *dag = sum->dag;
    Expr half = expr_mul(dag, power, expr_fraction(dag, 1, 2));
    if (calculus_is_finitely_valued(derived_calculus(sum->derived), square) ||
        expr_free_variables(dag, (ExprList){&square, 1}).count == 1)
        return expr_pow(dag, square, half);
    LOCAL_FMPQ(whole);
    fmpz_cdiv_q(fmpq_numref(whole), fmpq_numref(half->value), fmpq_denref(half->value));
    Expr share = expr_div(dag, half, expr_rational(dag, whole));
    return expr_add(dag, expr_mul(dag, share, expr_power(dag, square, whole)),
                    expr_sub(dag, expr_integer(dag, 1), share));
}

static Expr offset_to_power(const RidgeSum *sum, const RidgeTerm *term, Expr power)
{
    return size_to_power(sum, expr_power_si(sum->dag, term->offset, 2), power);
}

/* Sets c_s and returns D, or NULL. */
static Expr bound_from_below(Expr *rise, RidgeSum *sum, const RidgeTerm *term, Expr power, slong s)
{
    Dag *dag = sum->dag;
    Expr sign = expr_integer(dag, s), distance = expr_mul(dag, sign, sum->r);
    Expr outward = expr_mul(dag, sign, term->slope);
    const Expr *found =
        ridge_sum_solve(sum, distance, expr_pow(dag, expr_abs(dag, sum->r), power), outward);
    if (found) {
        *rise = expr_power_si(dag, found[1], -1);
        return expr_mul(dag, *rise, found[0]);
    }
    found = ridge_sum_solve(sum, distance, expr_neg(dag, outward), NULL);
    return found ? found[0] : NULL;
}

static bool bound_slope(Slopes *slopes, RidgeSum *sum, const RidgeTerm *term, Expr power)
{
    Dag *dag = sum->dag;
    Expr zero = expr_integer(dag, 0);
    *slopes = (Slopes){zero, zero, {zero, zero}, term->base};
    if (term->base)
        return true;
    const Expr *above = ridge_sum_solve(sum, NULL, expr_abs(dag, term->slope),
                                        expr_pow(dag, expr_abs(dag, sum->r), power));
    if (!above)
        return false;
    slopes->k0 = above[0];
    slopes->k1 = above[1];
    Expr deficit = slopes->k0;
    for (size_t side = 0; side < 2; side++) {
        Expr d = bound_from_below(&slopes->rises[side], sum, term, power, side == 0 ? 1 : -1);
        if (!d)
            return false;
        deficit = constant_max(deficit, d);
    }
    Expr steepest = expr_add(dag, slopes->k1, constant_max(slopes->rises[0], slopes->rises[1]));
    slopes->slack =
        expr_add(dag, deficit, expr_mul(dag, steepest, offset_to_power(sum, term, power)));
    return expr_is_valid(slopes->slack);
}

static Expr mean_of(const RidgeSum *sum, size_t index, Expr e)
{
    return expr_expect(sum->dag, expr_mul(sum->dag, sum->terms[index].weight, e));
}

static Expr below_means(const RidgeSum *sum, Expr e)
{
    return expr_neg(sum->dag, constant_above_means(sum->derived, expr_neg(sum->dag, e)));
}

/* With one parameter there are just two directions. */
static Expr spread_on_line(const RidgeSum *sum, const Slopes *slopes, Expr degree)
{
    Dag *dag = sum->dag;
    Expr totals[] = {expr_integer(dag, 0), expr_integer(dag, 0)};
    for (size_t j = 0; j < sum->count; j++) {
        Expr a = sum->terms[j].direction.items[0];
        Expr parts[] = {mean_of(sum, j, expr_pow(dag, expr_relu(dag, a), degree)),
                        mean_of(sum, j, expr_pow(dag, expr_relu(dag, expr_neg(dag, a)), degree))};
        const Expr *rises = slopes[j].rises;
        totals[0] = expr_add(dag, totals[0], expr_dot(dag, rises, parts, 2));
        totals[1] = expr_add(dag, totals[1], expr_dot(dag, (Expr[]){rises[1], rises[0]}, parts, 2));
    }
    return constant_min(below_means(sum, totals[0]), below_means(sum, totals[1]));
}

static Expr mass_of(const RidgeSum *sum, const Expr *weights)
{
    Expr total = expr_integer(sum->dag, 0);
    for (size_t j = 0; j < sum->count; j++)
        total = expr_add(sum->dag, total, mean_of(sum, j, weights[j]));
    return constant_above_means(sum->derived, total);
}

/* A bound from below on m(degree), where m(d) is the sum of E[weights[j] |a_j . v|^d] for a unit
 * vector v. By Hölder's inequality log m is convex, so it lies above its chords from d = 0 and from
 * d = 4, continued beyond d = 2. */
static Expr least_moment(const RidgeSum *sum, const Expr *weights, Expr degree)
{
    Dag *dag = sum->dag;
    g_autofree Expr *factors = g_new(Expr, sum->count);
    for (size_t j = 0; j < sum->count; j++)
        factors[j] = expr_neg(dag, weights[j]);
    Expr second = expr_neg(dag, ridge_sum_eigenvalue(sum, factors));
    if (second->signs != SIGNS_POSITIVE)
        return expr_failed(dag);

    Expr one = expr_integer(dag, 1), other = mass_of(sum, weights);
    Expr beyond = expr_sub(dag, expr_mul(dag, degree, expr_fraction(dag, 1, 2)), one);
    if (beyond->signs == SIGNS_NEGATIVE) {
        for (size_t j = 0; j < sum->count; j++)
            factors[j] = expr_mul(dag, weights[j], sum->terms[j].square);
        other = ridge_sum_eigenvalue(sum, factors); /* (a . v)^4 <= |a|^2 (a . v)^2 */
        beyond = expr_neg(dag, beyond);
    }
    return expr_mul(dag, constant_power(dag, second, expr_add(dag, one, beyond), ROUND_DOWN),
                    constant_power(dag, other, expr_neg(dag, beyond), ROUND_DOWN));
}

/* From the terms that rise on both sides. */
static Expr spread_of_sizes(const RidgeSum *sum, const Slopes *slopes, Expr degree)
{
    g_autofree Expr *weights = g_new(Expr, sum->count);
    for (size_t j = 0; j < sum->count; j++)
        weights[j] = constant_min(slopes[j].rises[0], slopes[j].rises[1]);
    return least_moment(sum, weights, degree);
}

/* c_s, lowered by the tilt of the direction s a. */
static Expr tilted(Dag *dag, Expr rise, ExprList a, slong s, ExprList tilt)
{
    if (tilt.count != a.count)
        return rise;
    Expr level = expr_mul(dag, expr_integer(dag, s), expr_dot(dag, tilt.items, a.items, a.count));
    return expr_mul(dag, rise, expr_apply(dag, PRIMITIVE(SIGMOID), level));
}

/* relu(u) = (|u| + u)/2 serves where the mean direction is short, as a tilt can make it. Jensen's
 * inequality then gives the power. */
static Expr spread_of_one_side(const RidgeSum *sum, const Slopes *slopes, Expr degree,
                               ExprList tilt)
{
    Dag *dag = sum->dag;
    size_t order = sum->terms->direction.count;
    g_autofree Expr *weights = g_new(Expr, sum->count);
    g_autofree Expr *drift = g_new(Expr, order);
    for (size_t i = 0; i < order; i++)
        drift[i] = expr_integer(dag, 0);
    for (size_t j = 0; j < sum->count; j++) {
        ExprList a = sum->terms[j].direction;
        Expr up = tilted(dag, slopes[j].rises[0], a, 1, tilt);
        Expr down = tilted(dag, slopes[j].rises[1], a, -1, tilt);
        weights[j] = expr_add(dag, up, down);
        for (size_t i = 0; i < order; i++)
            drift[i] = expr_add(
                dag, drift[i], mean_of(sum, j, expr_mul(dag, expr_sub(dag, up, down), a.items[i])));
    }
    Expr twice = expr_sub(dag, least_moment(sum, weights, expr_integer(dag, 1)),
                          constant_above_means(sum->derived, expr_norm(dag, drift, order)));
    Expr mass = mass_of(sum, weights), mean = expr_div(dag, twice, expr_add(dag, mass, mass));
    return expr_mul(dag, mass, constant_power(dag, mean, degree, ROUND_DOWN));
}

/* kappa, which is of use only if it is positive. */
static Expr spread_of(const RidgeSum *sum, const Slopes *slopes, Expr degree, ExprList tilt)
{
    if (sum->terms->direction.count == 1)
        return spread_on_line(sum, slopes, degree);
    Expr kappa = spread_of_sizes(sum, slopes, degree);
    return kappa->signs == SIGNS_POSITIVE ? kappa : spread_of_one_side(sum, slopes, degree, tilt);
}

Expr ridge_term_reach(const RidgeSum *sum, const RidgeTerm *term)
{
    Dag *dag = sum->dag;
    Expr one = expr_integer(dag, 1);
    RidgeSum alone = *sum;
    alone.terms = (RidgeTerm[]){*term};
    alone.count = 1;
    if (term->direction.count > 1)
        return spread_of_one_side(&alone, &(Slopes){.rises = {one, expr_integer(dag, 0)}}, one,
                                  (ExprList){0});
    Expr a = term->direction.items[0];
    if (!signs_within(SIGNS_NONZERO, cell_signs(sum->everywhere, a)))
        return below_means(sum, mean_of(&alone, 0, cell_abs(sum->everywhere, a)));
    return spread_on_line(&alone, &(Slopes){.rises = {one, expr_integer(dag, 0)}}, one);
}

bool ridge_sum_bound_by_spread(RidgeSum *sum, Expr power, ExprList tilt)
{
    Dag *dag = sum->dag;
    Expr zero = expr_integer(dag, 0), one = expr_integer(dag, 1), loss = zero;
    g_autofree Slopes *slopes = g_new(Slopes, sum->count);
    for (size_t j = 0; j < sum->count; j++)
        if (!bound_slope(&slopes[j], sum, &sum->terms[j], power))
            return false;
    Expr kappa = spread_of(sum, slopes, expr_add(dag, power, one), tilt);
    if (!constant_is_less(zero, kappa))
        return false;
    for (size_t j = 0; j < sum->count; j++)
        loss = expr_add(dag, loss, ridge_term_size(sum, &sum->terms[j], slopes[j].slack));

    /* |theta|^q <= reach (|grad F| + loss), and h |r|^q <= |o|^q + |a|^q |theta|^q. */
    Expr inverse_h = constant_power(dag, expr_integer(dag, 2),
                                    constant_max(expr_sub(dag, power, one), zero), ROUND_UP);
    Expr reach = constant_trim(dag, expr_div(dag, inverse_h, kappa), ROUND_UP);
    for (size_t j = 0; j < sum->count; j++) {
        RidgeTerm *term = &sum->terms[j];
        if (term->base)
            continue;
        Expr steepness = expr_mul(dag, slopes[j].k1, inverse_h);
        term->rate =
            expr_mul(dag, expr_mul(dag, steepness, reach), size_to_power(sum, term->square, power));
        Expr parts[] = {slopes[j].k0, expr_mul(dag, steepness, offset_to_power(sum, term, power)),
                        expr_mul(dag, term->rate, loss)};
        term->base = expr_sum(dag, parts, NULL, G_N_ELEMENTS(parts));
    }
    return expr_is_valid(loss);
}
