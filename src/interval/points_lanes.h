/* The functions that interval/span_functions.h needs at single points, on vectors of doubles. An
 * infinite point gives the limit there; only the end that points the same way may then be used.
 *
 * Every operation rounds upward, with a relative error below u = 2^-52; so does every constant. */
#pragma once
#include "interval/lanes_arithmetic.h"

#define ROUNDER 0x1.8p52 /* adding it leaves an integer in the low bits */

/* The sum of coefficients[stride i] x^i over i < count, by Horner's rule. */
SPAN_INLINE End horner(End x, const double *coefficients, int count, int stride)
{
    const double *coefficient = coefficients + (ptrdiff_t)stride * (count - 1);
    End sum = end_splat(*coefficient);
#pragma GCC unroll 16
    for (int i = 1; i < count; i++) {
        coefficient -= stride;
        sum = sum * x + *coefficient;
    }
    return sum;
}

/* ROUNDER + an integer within 1/2 + 2^-20 of x, for |x| < 2^31. */
SPAN_INLINE End nearest_plus_rounder(End x) { return (x - 0.5) + ROUNDER; }

/* 2^k, given ROUNDER + k for -1022 <= k <= 1023. */
SPAN_INLINE End power_of_two(End k_plus_rounder)
{
    return (End)((((Mask)k_plus_rounder + 1023) & 0x7ff) << 52);
}

/* exp x = 2^k exp r with |r| < 0.347. The first part of log 2 has 32 bits, so its product with k is
 * exact, and r is off by less than 0.8 u. The series up to r^12 is off by 1.1 u. Its term i passes
 * through at most 1.5 i + 4 roundings, which cost (4 + 1.5 |r|) e^(2 |r|) u < 9.1 u. Together that
 * is below 16 u. Scaling in two steps, of which the first is exact, handles underflow and overflow,
 * and so gives the right bounds beyond the clamp too. */
SPAN_INLINE Span point_exp(End x)
{
    static const double series[] = {1,
                                    1,
                                    1. / 2,
                                    1. / 6,
                                    1. / 24,
                                    1. / 120,
                                    1. / 720,
                                    1. / 5040.,
                                    1. / 40320.,
                                    1. / 362880.,
                                    1. / 3628800.,
                                    1. / 39916800.,
                                    1. / 479001600.};
    x = end_min(end_max(x, end_splat(-750)), end_splat(711));
    End k = nearest_plus_rounder(x * 0x1.71547652b82fep0) - ROUNDER;
    End r = (x - k * 0x1.62e42feep-1) - k * 0x1.a39ef35793c76p-33, square = r * r;
    End value = horner(square, series, 7, 2) + r * horner(square, series + 1, 6, 2);

    End half = k * 0.5 + ROUNDER;
    End rest = power_of_two((k - (half - ROUNDER)) + ROUNDER);
    value *= power_of_two(half);
    End lo = -(value * -0x1.fffffffffffe0p-1 * rest), hi = value * 0x1.0000000000010p0 * rest;
    return (Span){end_select(end_at_most(end_zero(x), x), end_max(lo, end_one(x)), lo),
                  end_select(end_at_most(x, end_zero(x)), end_min(hi, end_one(x)), hi)};
}

/* log x, where x - 1 is `excess`, and either of the two may have been rounded.
 *
 * x = 2^k m with 0.707 < m < 1.415, and log m = 2 atanh s for s = (m - 1)/(m + 1), s^2 < 0.0295.
 * Then s is off by 3 u, the series by 1.3 u (what is left out is below 2^-55), and their product by
 * 5.4 u. If k is not 0, then |log m| <= |log x| >= 0.346 and |k log 2| <= 2 |log x|, so the sum is
 * off by 5.4 + 4 + 1 u, and by 3 u more if x was rounded. Together that is below 16 u. */
SPAN_INLINE Span logarithm(End x, End excess)
{
    static const double series[] = {2,       2. / 3,  2. / 5,  2. / 7,  2. / 9,
                                    2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
    const int64_t start = 0x3fe6a09e00000000, one = 0x3ff0000000000000; /* 0.7071..., 1 */
    Mask subnormal = end_less(x, end_splat(0x1p-1022));
    Mask shifted = (Mask)end_abs(end_select(subnormal, x * 0x1p54, x)) + (one - start);
    End m = (End)((shifted & 0xfffffffffffff) + start);
    End k = (End)((shifted >> 52) + (Mask)end_splat(ROUNDER)) - ROUNDER;
    k -= end_select(subnormal, end_splat(1023 + 54), end_splat(1023));

    End s = end_select((Mask)(k == 0), excess, m - 1) / (m + 1);
    End value = k * 0x1.62e42fefa39efp-1 + s * horner(s * s, series, 10, 1);
    End error = end_rounding_error(end_abs(value), 16);
    error = end_select((Mask)(excess == 0), end_zero(x), error);
    return span_select(end_positive(x) & end_finite(x), span_around(value, error), span_entire(x));
}

/* These three are for x >= 0. */
SPAN_INLINE Span point_log(End x) { return logarithm(x, x - 1); }
SPAN_INLINE Span point_log1p(End x) { return logarithm(x + 1, x); }

/* Stirling's series at y = x + n >= 12 is off by less than its first omitted term, 2^-58. Its
 * terms in 1/y sum to less than 1/144 and are off by less than 2^-55. */
SPAN_ROUTINE Span point_log_gamma(End x)
{
    static const double series[] = {1. / 12,   -1. / 360,      1. / 1260, -1. / 1680,
                                    1. / 1188, -691. / 360360, 1. / 156};
    Mask usable = end_positive(x) & end_less(x, end_splat(0x1p1000));
    Span y = span_point(end_select(usable, x, end_splat(12))), one = span_splat(1, 1), rising = one;
    for (Mask low; mask_bits(low = end_less(y.lo, end_splat(12)));) {
        rising = span_select(low, span_scale(y, rising), rising);
        y = span_select(low, span_add(y, one), y);
    }
    End inverse = 1 / y.lo;
    Span sum = span_around(inverse * horner(inverse * inverse, series, 7, 1), end_splat(0x1p-53));
    Span log_y = {point_log(y.lo).lo, point_log(y.hi).hi};
    sum = span_add(sum, span_sub(span_scale(span_sub(y, span_splat(0.5, 0.5)), log_y), y));
    sum = span_add(sum, span_splat(0x1.d67f1c864beb4p-1, 0x1.d67f1c864beb6p-1)); /* log(2 pi)/2 */
    sum = span_sub(sum, (Span){point_log(rising.lo).lo, point_log(rising.hi).hi});
    return span_select(usable, sum, span_entire(x));
}

/* sin(x), or cos(x). It is (-1)^n sin r for r = x - j pi/2, where j is 2 n, or 2 n - 1.
 *
 * The first two parts of pi/2 have 22 bits and |j| < 2^30, so their products are exact, and r is
 * off by less than u (3 |r| + 2^-20 |j|). For |r| < 1.571 the series up to r^23 is off by 2^-66,
 * and its term i passes through at most 3 i + 3 roundings, which cost less than 6.1 u |r|. */
SPAN_INLINE Span point_sine(End x, bool cosine)
{
    static const double series[] = {1,
                                    -1 / 6.,
                                    1 / 120.,
                                    -1 / 5040.,
                                    1 / 362880.,
                                    -1 / 39916800.,
                                    1 / 6227020800.,
                                    -1 / 1307674368000.,
                                    1 / 355687428096000.,
                                    -1 / 121645100408832000.,
                                    1 / 51090942171709440000.,
                                    -1 / 25852016738884976640000.};
    Mask usable = end_less(end_abs(x), end_splat(0x1p30));
    x = end_select(usable, x, end_zero(x));
    End n = nearest_plus_rounder(x * 0x1.45f306dc9c883p-2 + (cosine ? 0.5 : 0));
    End j = (n - ROUNDER) * 2 - (cosine ? 1 : 0);
    End r = ((x - j * 0x1.921fbp0) - j * 0x1.5110bp-22) - j * 0x1.18469898cc517p-44;
    End value = r * horner(r * r, series, 12, 1);
    value = end_select(-((Mask)n & 1), -value, value);
    End error = (end_abs(r) + end_abs(j) * 0x1p-20) * 0x1p-48;
    return span_select(usable, span_around(value, error), span_splat(-1, 1));
}

/* The sum of t_n, where t_0 = 1 and t_n = t_(n-1) y (slope n + offset)/(2 n + 1), for y >= 0 that
 * is off by at most 4 u. It stops at a term below 2^-56 of the sum; the caller shows that the ratio
 * of terms is at most 1/2 from there on. Term n is off by 7 n u, and each addition adds u. */
SPAN_INLINE Span positive_series(End y, double slope, double offset)
{
    End term = end_one(y), sum = term, count = term;
    Mask going = end_positive(y);
    for (int n = 1; mask_bits(going); n++) {
        term *= y * ((slope * n + offset) / (2 * n + 1));
        sum += end_select(going, term, end_zero(y));
        count += end_select(going, end_splat(8), end_zero(y));
        going &= end_less(sum * 0x1p-56, term);
    }
    return span_around(sum, end_rounding_error(sum, 1) * count);
}

SPAN_INLINE Span span_pi(End like)
{
    return span_constant(like, 0x1.921fb54442d18p1, 0x1.921fb54442d19p1);
}

/* Euler's series: atan t = t/(1 + t^2) times the sum with y = t^2/(1 + t^2) <= 1/2 and the ratios
 * 2 n y/(2 n + 1). For |x| > 1, t is 1/|x| rounded, which moves atan t by at most u t. */
SPAN_ROUTINE Span point_atan(End x)
{
    Mask large = end_less(end_one(x), end_abs(x));
    End t = end_select(large, 1 / end_abs(x), end_abs(x));
    Span factor = span_invert(span_add(span_splat(1, 1), span_square(span_point(t))));
    Span value = span_scale(positive_series(t * t / (1 + t * t), 2, 0), factor);
    value = span_mul_end(t, value);
    Span rest = span_sub(span_scale(span_splat(0.5, 0.5), span_pi(x)), value);
    value = span_select(large, span_add(rest, span_splat(-0x1p-52, 0x1p-52)), value);
    return span_select(end_negative(x), span_neg(value), value);
}

/* erf t = 2/sqrt(pi) t exp(-t^2) times the sum with the ratios 2 t^2/(2 n + 1). For t <= 6 a ratio
 * above 1/2 has n < 2 t^2, where a term is above 2^-36 of the largest. From 6 on, erf t <= 1. */
SPAN_ROUTINE Span point_erf(End x)
{
    End t = end_min(end_abs(x), end_splat(6));
    Span square = span_square(span_point(t));
    Span value = {point_exp(-square.hi).lo, point_exp(-square.lo).hi};
    value = span_scale(positive_series(square.hi, 0, 2), value);
    value = span_scale(span_splat(0x1.20dd750429b6cp0, 0x1.20dd750429b6ep0), value);
    value = span_mul_end(t, value);
    value.hi = end_select(end_less(t, end_splat(6)), value.hi, end_one(x));
    return span_select(end_negative(x), span_neg(value), value);
}
