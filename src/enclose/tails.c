/* Towards an infinite end, z = origin +- (s - 1) and |h| <= r s^a exp(b s + c s^2) for s >= S. */
#include "enclose/tails.h"
#include "expr/primitive.h"
#include "expr/transform.h"

#include <math.h>

typedef struct {
    Dag *dag;
    Unknowns *unknowns;
    const Dimension *dimension;
    Expr sign;       /* of the end */
    Expr start;      /* S */
    Expr factor;     /* with its sign: r is its size */
    Expr r, a, b, c; /* each with unknowns of its own */
} Ray;

static Expr plus(Dag *dag, Expr e, slong n) { return expr_add(dag, e, expr_integer(dag, n)); }
static Expr one_minus(Dag *dag, Expr e) { return plus(dag, expr_neg(dag, e), 1); }

/* +inf unless `margin` is positive. */
static Expr over_margin(Dag *dag, Expr e, Expr margin)
{
    return expr_div(dag, e, expr_relu(dag, margin));
}

static double end_of(const Dimension *dimension, Side side)
{
    return side == SIDE_HIGH ? dimension->hi : dimension->lo;
}

static Expr origin_of(Dag *dag, const Dimension *dimension)
{
    return expr_from_double(dag, isfinite(dimension->lo) ? dimension->lo : 0);
}

static Ray ray_towards(Unknowns *unknowns, const Dimension *dimension, Side side)
{
    Dag *dag = unknowns->frame->values->dag;
    return (Ray){dag, unknowns, dimension, expr_integer(dag, side == SIDE_HIGH ? 1 : -1),
                 .start = expr_integer(dag, 1)};
}

static Expr beyond_start(const Ray *ray)
{
    Frame *frame = ray->unknowns->frame;
    Value range =
        value_add(frame->values, lower(frame, ray->start), value_half_line(frame->values));
    return unknown_new(ray->unknowns, range, SIGNS_POSITIVE);
}

static void set_growth(Ray *ray, Expr e, Expr s, GrowthKind kind)
{
    GrowthForm form = growth_form_of(ray->unknowns, e, s, kind);
    ray->factor = form.factor;
    ray->r = expr_abs(ray->dag, form.factor);
    ray->a = form.power;
    ray->b = unknowns_renew(ray->unknowns, form.rate);
    ray->c = unknowns_renew(ray->unknowns, form.curvature);
}

static void set_growth_outward(Ray *ray, Expr h, GrowthKind kind)
{
    Dag *dag = ray->dag;
    Expr s = beyond_start(ray);
    Expr z =
        expr_add(dag, origin_of(dag, ray->dimension), expr_mul(dag, ray->sign, plus(dag, s, -1)));
    const Dimension *dimension = ray->dimension;
    bool has_power_tail = dimension->distribution->tail == TAIL_POWER;
    if (has_power_tail)
        kind.degree = 0;
    h = expr_replace(dag, h, dimension->variable, z);
    set_growth(ray, h, s, kind);
    if (!has_power_tail || kind.far)
        return;
    Expr margin =
        expr_sub(dag, dimension->distribution->tail_index(dag, dimension->arguments), ray->a);
    kind.needs_decay = signs_within(margin->signs, SIGNS_NONPOSITIVE);
    if (kind.needs_decay)
        set_growth(ray, h, s, kind);
}

static Expr density_at(const Ray *ray, Expr z)
{
    return ray->dimension->distribution->density(ray->dag, ray->dimension->arguments, z);
}

/* The integral of r s^(a - n - 1) from S on. */
static Expr power_integral(const Ray *ray, Expr r, Expr n)
{
    Dag *dag = ray->dag;
    Expr margin = expr_sub(dag, n, ray->a);
    return over_margin(dag, expr_mul(dag, r, expr_pow(dag, ray->start, expr_neg(dag, margin))),
                       margin);
}

/* With index n, Pareto's density is p(origin) s^(-1 - n). Student's is at most (1 + n)^((1 + n)/2)
 * times that, as (1 + |z|)^2 <= (1 + n)(1 + z^2/n). */
static Expr power_tail(const Ray *ray)
{
    Dag *dag = ray->dag;
    const Dimension *dimension = ray->dimension;
    Expr n = dimension->distribution->tail_index(dag, dimension->arguments);
    Expr constant = density_at(ray, origin_of(dag, dimension));
    if (dimension->distribution == DISTRIBUTION(STUDENT)) {
        Expr half = expr_mul(dag, expr_fraction(dag, 1, 2), plus(dag, n, 1));
        constant = expr_mul(dag, constant, expr_pow(dag, plus(dag, n, 1), half));
    }
    return expr_mul(dag, constant, power_integral(ray, ray->r, n));
}

/* A number m for which the integral or sum of the majorant times the density, from z on, is at most
 * its first value over m, if m > 0. The majorant's logarithm has at most `slope`, but for c s^2. */
static Expr decay_margin(const Ray *ray, Expr z, Expr slope)
{
    Dag *dag = ray->dag;
    const Distribution *distribution = ray->dimension->distribution;
    Expr argument = ray->dimension->arguments[0];
    if (distribution->discrete) { /* `ratio` is at least that of neighbouring masses from z on */
        Expr ratio = distribution == DISTRIBUTION(POISSON) ? expr_div(dag, argument, ray->start)
                                                           : one_minus(dag, argument);
        return one_minus(dag, expr_mul(dag, ratio, expr_exp(dag, slope)));
    }
    if (distribution->tail == TAIL_GAUSSIAN) { /* the hazard s - 1 - 2 c s rises if c < 1/2 */
        Expr rise = expr_mul(dag, one_minus(dag, expr_add(dag, ray->c, ray->c)), ray->start);
        return expr_min(dag, rise, expr_sub(dag, plus(dag, rise, -1), slope));
    }
    if (distribution == DISTRIBUTION(GAMMA))
        slope = expr_add(dag, slope, expr_div(dag, expr_relu(dag, plus(dag, argument, -1)), z));
    return one_minus(dag, slope);
}

static Expr light_tail(const Ray *ray, Expr z)
{
    Dag *dag = ray->dag;
    Expr s = ray->start;
    Expr exponent = expr_mul(dag, s, expr_add(dag, ray->b, expr_mul(dag, ray->c, s)));
    Expr factors[] = {ray->r, expr_pow(dag, s, ray->a), expr_exp(dag, exponent),
                      density_at(ray, z)};
    Expr slope = expr_add(dag, ray->b, expr_div(dag, expr_relu(dag, ray->a), s));
    return over_margin(dag, expr_product(dag, factors, NULL, G_N_ELEMENTS(factors)),
                       decay_margin(ray, z, slope));
}

/* s^a <= 2^n (1 + z^n) for an integer n >= a, 0 that is even or has z >= 0. */
static Expr light_whole_by_moment(const Ray *ray)
{
    Dag *dag = ray->dag;
    const Dimension *dimension = ray->dimension;
    if (fmpq_cmp_si(ray->a->value, DISTRIBUTION_ORDER_LIMIT) > 0)
        return expr_failed(dag);
    ulong n = 0;
    while (fmpq_cmp_ui(ray->a->value, n) > 0)
        n += dimension->lo == 0 ? 1 : 2;
    Expr moment = distribution_moment(dag, dimension->distribution, dimension->arguments, n);
    Expr factor = expr_mul(dag, ray->r, expr_power_si(dag, expr_integer(dag, 2), (slong)n));
    return expr_mul(dag, factor, plus(dag, moment, 1));
}

/* s^a <= (a/d)^a exp(d s) for a >= 1 and d > 0. With t = b + d inside the range of the generating
 * function M, the mean is then at most r (a/d)^a exp(t) M(+-t). If there is no such d, it is 0. */
static Expr light_whole_by_tilt(const Ray *ray)
{
    Dag *dag = ray->dag;
    const Dimension *dimension = ray->dimension;
    const Distribution *distribution = dimension->distribution;
    Expr d = expr_integer(dag, 1), a = expr_max(dag, ray->a, d), b = expr_relu(dag, ray->b);
    Expr t = plus(dag, b, 1);
    if (distribution->tail == TAIL_EXPONENTIAL) {
        Expr index = distribution->tail_index(dag, dimension->arguments);
        Expr half = expr_fraction(dag, 1, 2);
        d = expr_min(dag, d, expr_mul(dag, half, expr_sub(dag, index, b)));
        t = expr_min(dag, t, expr_mul(dag, half, expr_add(dag, index, b)));
    }
    Expr generating =
        distribution->generating(dag, dimension->arguments, expr_mul(dag, ray->sign, t));
    Expr factors[] = {ray->r, expr_pow(dag, over_margin(dag, a, d), a), expr_exp(dag, t),
                      plus(dag, expr_abs(dag, generating), 1)};
    return expr_product(dag, factors, NULL, G_N_ELEMENTS(factors));
}

static Expr anywhere_within(Unknowns *unknowns, const Dimension *dimension)
{
    Values *values = unknowns->frame->values;
    Dag *dag = values->dag;
    Value lo = value_number(values, expr_from_double(dag, dimension->lo));
    Value hi = value_number(values, expr_from_double(dag, dimension->last ? 1 : dimension->hi));
    Expr z = unknown_new(unknowns, value_of(values, OP_HULL, lo, hi), dimension->variable->signs);
    return dimension->last ? expr_mul(dag, z, dimension->last) : z;
}

Expr bound_on_whole(Unknowns *unknowns, const Dimension *dimension, Expr h)
{
    Dag *dag = unknowns->frame->values->dag;
    if (dimension->last || isfinite(dimension->hi))
        return expr_replace(dag, h, dimension->variable, anywhere_within(unknowns, dimension));
    Expr bound = expr_integer(dag, 0);
    for (Side side = isfinite(dimension->lo) ? SIDE_HIGH : SIDE_LOW; side <= SIDE_HIGH; side++) {
        Ray ray = ray_towards(unknowns, dimension, side);
        set_growth_outward(&ray, h, (GrowthKind){.degree = 1});
        Expr part = dimension->distribution->tail == TAIL_POWER ? power_tail(&ray)
                    : expr_is_zero(ray.b)                       ? light_whole_by_moment(&ray)
                                                                : light_whole_by_tilt(&ray);
        bound = expr_add(dag, bound, part);
    }
    return bound;
}

bool is_singular_end(Dag *dag, const Dimension *dimension, Side side, Expr h)
{
    if (dimension->discrete)
        return false;
    Expr end = expr_from_double(dag, end_of(dimension, side));
    return expr_replace(dag, expr_add(dag, h, dimension->density), dimension->variable, end)
               ->kind == EXPR_UNDEFINED;
}

/* Sets the growth of h p for z = end -+ 1/s, from S = 1/|cut - end| on. Then |dz| = ds/s^2. */
static void set_growth_inward(Ray *ray, Side side, Value cut, Expr h, bool is_last)
{
    Values *values = ray->unknowns->frame->values;
    Dag *dag = ray->dag;
    const Dimension *dimension = ray->dimension;
    Expr end = expr_from_double(dag, end_of(dimension, side));
    Value distance = side == SIDE_HIGH ? value_sub(values, value_number(values, end), cut)
                                       : value_sub(values, cut, value_number(values, end));
    ray->start = expr_power_si(dag, unknown_new(ray->unknowns, distance, SIGNS_POSITIVE), -1);
    Expr s = beyond_start(ray), z = expr_sub(dag, end, expr_div(dag, ray->sign, s));
    Expr integrand =
        expr_replace(dag, expr_mul(dag, h, dimension->density), dimension->variable, z);
    set_growth(ray, integrand, s, (GrowthKind){.far = is_last});
}

/* Starts the ray at `cut`, and returns that as an expression. */
static Expr start_outward(Ray *ray, Side side, Value cut)
{
    Dag *dag = ray->dag;
    Expr z = unknown_new(ray->unknowns, cut, side == SIDE_HIGH ? SIGNS_POSITIVE : SIGNS_NEGATIVE);
    ray->start = plus(dag, expr_abs(dag, expr_sub(dag, z, origin_of(dag, ray->dimension))), 1);
    return z;
}

Expr bound_on_end(Unknowns *unknowns, const Dimension *dimension, Side side, Value cut, Expr h,
                  bool is_last)
{
    Ray ray = ray_towards(unknowns, dimension, side);
    Dag *dag = ray.dag;
    if (isfinite(end_of(dimension, side))) {
        set_growth_inward(&ray, side, cut, h, is_last);
        return power_integral(&ray, ray.r, expr_integer(dag, 1));
    }
    Expr z = start_outward(&ray, side, cut);
    if (dimension->last) {
        Expr unbounded = unknown_new(unknowns, value_entire(unknowns->frame->values), SIGNS_ANY);
        return expr_if(dag, expr_sub(dag, z, dimension->last), SIGNS_POSITIVE, expr_integer(dag, 0),
                       unbounded);
    }
    Tail tail = dimension->distribution->tail;
    set_growth_outward(&ray, h, (GrowthKind){tail == TAIL_GAUSSIAN ? 2 : 1, .far = is_last});
    return tail == TAIL_POWER ? power_tail(&ray) : light_tail(&ray, z);
}

/* The integral is the mean of the factor under a positive weight, times the weight's integral. */
Expr value_on_end(Unknowns *unknowns, const Dimension *dimension, Side side, Value cut, Expr h)
{
    Ray ray = ray_towards(unknowns, dimension, side);
    Dag *dag = ray.dag;
    bool is_singular = isfinite(end_of(dimension, side));
    if (is_singular) {
        set_growth_inward(&ray, side, cut, h, true);
    } else if (dimension->distribution->tail == TAIL_POWER) {
        start_outward(&ray, side, cut);
        set_growth_outward(&ray, expr_mul(dag, h, dimension->density), (GrowthKind){.far = true});
    } else {
        return NULL;
    }
    slong n = is_singular ? 1 : -1;
    return fmpq_cmp_si(ray.a->value, n) < 0 ? power_integral(&ray, ray.factor, expr_integer(dag, n))
                                            : NULL;
}
