/* Ranges of powers and of the elementary functions, written once for both back ends. Include
 * points_arb.h or points_lanes.h first. Conventions are those of interval/span.h. */
#pragma once
#include "interval/exponent.h"

#define SPAN_INCREASING(point_function, x)                                                         \
    ((Span){point_function((x).lo).lo, point_function((x).hi).hi})

SPAN_INLINE Span span_clamp(Span x, double lo, double hi)
{
    return span_intersect(x, span_constant(x.lo, lo, hi));
}

SPAN_INLINE Span span_exp(Span x) { return SPAN_INCREASING(point_exp, x); }

/* Of a function whose domain is x > 0. */
SPAN_INLINE Defects span_positive_defects(Span x)
{
    return defects_where(~end_positive(x.lo), REGULARITY_UNKNOWN) |
           defects_where(~end_positive(x.hi), REGULARITY_NOWHERE);
}

SPAN_INLINE Span span_log(Span x, Defects *defects)
{
    *defects |= span_positive_defects(x);
    x = span_relu(x);
    return SPAN_INCREASING(point_log, x);
}

/* t^count for t >= 0 and count >= 1. */
SPAN_INLINE End end_power(End t, uint32_t count, Direction way)
{
    End power = t;
    for (int bit = 30 - __builtin_clz(count); bit >= 0; bit--) {
        power = end_mul(power, power, way);
        if (count >> bit & 1)
            power = end_mul(power, t, way);
    }
    return power;
}

/* t^a for t > 0 and a > 0. */
SPAN_ROUTINE Span point_power(End t, Span a) { return span_exp(span_scale(a, point_log(t))); }

/* t^|a| for t >= 0, where `size` encloses |a|. */
SPAN_INLINE End end_rational_power(End t, Exponent a, Span size, Direction way)
{
    if (a.count == 0)
        return end_select(end_positive(t), span_end(point_power(t, size), way), t);
    if (a.roots == 0)
        return end_power(t, a.count, way);
    End root = t;
    for (unsigned i = 0; i < a.roots; i++)
        root = end_sqrt(root, way);
    End power = end_power(root, a.count & ((1U << a.roots) - 1), way);
    return a.below_one ? power : end_mul(power, end_power(t, a.count >> a.roots, way), way);
}

SPAN_INLINE End end_odd_power(End t, Exponent a, Span size, Direction way)
{
    End magnitude = end_abs(t);
    return end_select(end_negative(t),
                      end_neg(end_rational_power(magnitude, a, size, opposite(way))),
                      end_rational_power(magnitude, a, size, way));
}

SPAN_INLINE Defects span_power_defects(Span x, Exponent a)
{
    if (a.integer)
        return a.negative ? span_pole_defects(x) : 0;
    if (a.negative)
        return span_positive_defects(x);
    Mask touches = ~end_positive(x.lo);
    return (a.below_one ? defects_where(touches, REGULARITY_CONTINUOUS)
                        : defects_where(touches, REGULARITY_LIPSCHITZ)) |
           defects_where(end_negative(x.lo), REGULARITY_UNKNOWN) |
           defects_where(end_negative(x.hi), REGULARITY_NOWHERE);
}

/* x^a, where `size` encloses |a|; it is read only if a.count is 0. */
SPAN_INLINE Span span_power(Span x, Exponent a, Span size, Defects *defects)
{
    *defects |= span_power_defects(x, a);
    Span power;
    if (a.odd) {
        power = (Span){end_odd_power(x.lo, a, size, DOWN), end_odd_power(x.hi, a, size, UP)};
    } else {
        x = a.integer ? span_abs(x) : span_relu(x);
        power =
            (Span){end_rational_power(x.lo, a, size, DOWN), end_rational_power(x.hi, a, size, UP)};
    }
    return a.negative ? span_invert(power) : power;
}

/* Whether turns - phase may hold an integer. */
SPAN_INLINE Mask span_has_phase(Span turns, double phase)
{
    Span shifted = span_sub(turns, span_constant(turns.lo, phase, phase));
    return end_at_most(shifted.lo, end_floor(shifted.hi));
}

/* Between its peaks and troughs, the sine is monotone. */
SPAN_ROUTINE Span span_sine(Span x, bool cosine)
{
    Span pi = span_pi(x.lo), turns = span_scale(span_invert(span_add(pi, pi)), x);
    Span range = span_clamp(span_hull(point_sine(x.lo, cosine), point_sine(x.hi, cosine)), -1, 1);
    Mask wide = end_less(x.lo, x.hi);
    End one = end_one(x.lo);
    return (Span){
        end_select(wide & span_has_phase(turns, cosine ? 0.5 : 0.75), end_neg(one), range.lo),
        end_select(wide & span_has_phase(turns, cosine ? 0 : 0.25), one, range.hi)};
}

/* log gamma is convex, and least at 1.46163214496836234, where it is -0.12148629053584960810. */
SPAN_ROUTINE Span span_log_gamma(Span x, Defects *defects)
{
    *defects |= span_positive_defects(x);
    x = span_relu(x);
    Span left = point_log_gamma(x.lo), right = left;
    if (mask_bits(end_less(x.lo, x.hi)))
        right = point_log_gamma(x.hi);
    Mask falls = end_less(x.hi, end_constant(x.lo, 1.46163214496));
    Mask rises = end_less(end_constant(x.lo, 1.46163214497), x.lo);
    End least = end_constant(x.lo, -0.12148629053584964);
    return (Span){end_max(least, end_select(falls, right.lo, end_select(rises, left.lo, least))),
                  end_max(left.hi, right.hi)};
}

/* Bounds near 0 that keep the relative accuracy which a difference of exponentials loses.
 * tanh t <= t + max(-t, 0)^3/3, and for t <= 1, sinh t <= t + max(t, 0)^3/5. */
SPAN_INLINE End end_plus_cube(End t, End base, double divisor)
{
    End cube = end_power(end_relu(base), 3, UP);
    return end_add(t, end_mul(cube, end_constant(t, divisor), UP), UP);
}

SPAN_INLINE End end_tanh_ceiling(End t)
{
    return end_plus_cube(t, end_neg(t), 0.33333333333333337);
}

SPAN_INLINE End end_sinh_ceiling(End t)
{
    return end_select(end_less(t, end_one(t)), end_plus_cube(t, t, 0.2), end_constant(t, INFINITY));
}

/* In the functions below, `e` encloses exp(x); for tanh, exp(2 x). */

SPAN_INLINE Span span_tanh(Span x, Span e)
{
    Span one = span_constant(x.lo, 1, 1), shifted = span_add(e, one);
    End two = end_constant(x.lo, 2);
    Span range =
        span_sub(one, (Span){end_div(two, shifted.hi, DOWN), end_div(two, shifted.lo, UP)});
    return span_intersect(range,
                          (Span){end_neg(end_tanh_ceiling(end_neg(x.lo))), end_tanh_ceiling(x.hi)});
}

SPAN_INLINE Span span_sinh(Span x, Span e)
{
    Span twice = span_sub(e, span_invert(e));
    return span_intersect((Span){end_half(twice.lo, DOWN), end_half(twice.hi, UP)},
                          (Span){end_neg(end_sinh_ceiling(end_neg(x.lo))), end_sinh_ceiling(x.hi)});
}

SPAN_INLINE End end_cosh(End e, Direction way)
{
    return end_half(end_add(e, end_invert(e, way), way), way);
}

SPAN_INLINE Span span_cosh(Span e)
{
    End one = end_one(e.lo), nearest = end_max(e.lo, end_min(e.hi, one));
    return (Span){end_max(one, end_cosh(nearest, DOWN)),
                  end_max(end_cosh(e.lo, UP), end_cosh(e.hi, UP))};
}

/* max(t, 0) <= softplus t <= t + e^-t, which matters where e^t overflows. */
SPAN_INLINE Span span_softplus(Span x, Span e)
{
    Span range = SPAN_INCREASING(point_log1p, e);
    End ceiling = end_select(end_less(end_constant(x.hi, 700), x.hi),
                             end_add(x.hi, end_constant(x.hi, 0x1p-1000), UP), range.hi);
    return (Span){end_max(range.lo, end_relu(x.lo)), end_min(range.hi, ceiling)};
}

SPAN_INLINE End end_sigmoid(End e, Direction way)
{
    return end_invert(end_add(end_one(e), end_invert(e, opposite(way)), opposite(way)), way);
}

SPAN_INLINE Span span_sigmoid(Span e)
{
    return (Span){end_sigmoid(e.lo, DOWN), end_sigmoid(e.hi, UP)};
}

/* The derivative of the sigmoid of order 1 to 4, at the point whose exponential is exactly e.
 *
 * With p = e/(1 + e)^2 and t = (1 - e)/(1 + e) these are p, p t, p (1 - 6 p) and p t (1 - 12 p).
 * Putting 1/e for e keeps p and negates t. In units u of one rounding, p is off by 8 u p, and t by
 * 6 u. As p <= 1/4 and |t| <= 1, the four are off by 8, 15, 24 and 61 times u p. */
SPAN_INLINE Span point_sigmoid_derivative(End e, int order)
{
    End one = end_one(e), m = end_min(e, end_invert(e, UP));
    End q = end_invert(end_add(one, m, UP), UP), p = end_mul(end_mul(m, q, UP), q, UP), value = p;
    if (order % 2 == 0) {
        End t = end_mul(end_sub(one, m, UP), q, UP);
        value = end_mul(value, end_select(end_less(one, e), end_neg(t), t), UP);
    }
    if (order > 2) {
        End multiple = end_mul(end_constant(e, order == 3 ? 6 : 12), p, UP);
        value = end_mul(value, end_sub(one, multiple, UP), UP);
    }
    return span_around(value, end_rounding_error(p, 8 << order));
}

/* Widens `range` to a local extremum if e may hold its place, which is given to 13 digits. Maxima
 * are positive and minima negative, and `value` is rounded away from 0. */
SPAN_INLINE Span span_with_extremum(Span range, Span e, double place, double value)
{
    Mask inside = span_meets(e, place - 1e-11, place + 1e-11);
    End extremum = end_constant(e.lo, value);
    if (value > 0)
        range.hi = end_select(inside, end_max(range.hi, extremum), range.hi);
    else
        range.lo = end_select(inside, end_min(range.lo, extremum), range.lo);
    return range;
}

/* The extrema lie at the zeros of the next derivative: at t = 0, and where t^2 is 1/3 for order 2,
 * 2/3 for order 3, and (15 +- sqrt 105)/30 for order 4. */
SPAN_INLINE Span span_sigmoid_derivative(Span x, Span e, int order)
{
    Span range =
        span_hull(point_sigmoid_derivative(e.lo, order), point_sigmoid_derivative(e.hi, order));
    if (order == 1)
        return span_clamp(span_with_extremum(range, e, 1, 0.25), 0, 0.25);
    if (order == 3) {
        range = span_with_extremum(range, e, 0.1010205144336, 0.04166666666666668);
        range = span_with_extremum(range, e, 9.8989794855664, 0.04166666666666668);
        return span_clamp(span_with_extremum(range, e, 1, -0.125), -0.125, 1);
    }
    if (order == 2) {
        range = span_with_extremum(range, e, 0.2679491924311, 0.09622504486493765);
        range = span_with_extremum(range, e, 3.7320508075689, -0.09622504486493765);
        return span_intersect(range, span_scale(span_constant(x.lo, 0, 0.125), span_neg(x)));
    }
    range = span_with_extremum(range, e, 0.0430962882033, 0.01906522325038392);
    range = span_with_extremum(range, e, 0.4305753471000, -0.1276839219678019);
    range = span_with_extremum(range, e, 2.3224738869404, 0.1276839219678019);
    return span_with_extremum(range, e, 23.2038544777563, -0.01906522325038392);
}

/* `e` encloses exp(n x) for n = elementary_exponential(function), unless that is 0. */
SPAN_INLINE Span span_apply(Elementary function, Span x, Span e, Defects *defects)
{
    switch (function) {
    case ELEMENTARY_EXP:
        return span_exp(x);
    case ELEMENTARY_LOG:
        return span_log(x, defects);
    case ELEMENTARY_SIN:
    case ELEMENTARY_COS:
        return span_sine(x, function == ELEMENTARY_COS);
    case ELEMENTARY_TANH:
        return span_tanh(x, e);
    case ELEMENTARY_SINH:
        return span_sinh(x, e);
    case ELEMENTARY_COSH:
        return span_cosh(e);
    case ELEMENTARY_ATAN:
        return SPAN_INCREASING(point_atan, x);
    case ELEMENTARY_ERF:
        return span_clamp(SPAN_INCREASING(point_erf, x), -1, 1);
    case ELEMENTARY_GAMMA:
        return span_exp(span_log_gamma(x, defects));
    case ELEMENTARY_ABS:
    case ELEMENTARY_RELU:
        *defects |= defects_where(span_has_zero(x), REGULARITY_LIPSCHITZ);
        return function == ELEMENTARY_ABS ? span_abs(x) : span_relu(x);
    case ELEMENTARY_SOFTPLUS:
        return span_softplus(x, e);
    case ELEMENTARY_SIGMOID:
        return span_sigmoid(e);
    case ELEMENTARY_SIGMOID_1:
        return span_sigmoid_derivative(x, e, 1);
    case ELEMENTARY_SIGMOID_2:
        return span_sigmoid_derivative(x, e, 2);
    case ELEMENTARY_SIGMOID_3:
        return span_sigmoid_derivative(x, e, 3);
    case ELEMENTARY_SIGMOID_4:
        return span_sigmoid_derivative(x, e, 4);
    case ELEMENTARY_COUNT:
        break;
    }
    return span_entire(x.lo);
}
