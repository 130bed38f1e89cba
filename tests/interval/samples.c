#include "interval/samples.h"

#include <math.h>

double sample_number(GRand *rng)
{
    double unit = g_rand_double_range(rng, -1, 1);
    switch (g_rand_int_range(rng, 0, 8)) {
    case 0:
        return g_rand_int_range(rng, -2, 3);
    case 1:
        return ldexp(unit, g_rand_int_range(rng, -1074, 1024));
    case 2:
        return ldexp(unit, g_rand_int_range(rng, -40, 40));
    case 3:
        return 760 * unit;
    case 4:
        return 40 * unit;
    default:
        return 4 * unit;
    }
}

void sample_interval(Interval *x, GRand *rng)
{
    double a = sample_number(rng), b = a;
    int shape = g_rand_int_range(rng, 0, 10);
    if (shape == 0)
        b = g_rand_boolean(rng) ? INFINITY : -INFINITY;
    else if (shape < 3)
        b = sample_number(rng);
    else if (shape < 7)
        b = a + ldexp(g_rand_double(rng), g_rand_int_range(rng, -12, 3));
    interval_set_doubles(x, fmin(a, b), fmax(a, b));
}

double sample_member(GRand *rng, const Interval *x)
{
    double lo, hi, share = g_rand_double(rng), other = sample_number(rng);
    interval_get_doubles(&lo, &hi, x);
    double point = g_rand_boolean(rng) && isfinite(hi - lo) ? lo + share * (hi - lo) : other;
    return fmin(fmax(point, lo), hi);
}

bool interval_meets_arb(const Interval *x, const arb_t ball)
{
    LOCAL_INTERVAL(other);
    interval_set_arb(&other, ball, 4000);
    return interval_intersect(&other, &other, x);
}

double interval_width(const Interval *x)
{
    LOCAL_ARF(width);
    arf_sub(width, x->hi, x->lo, 53, ARF_RND_CEIL);
    return arf_get_d(width, ARF_RND_CEIL);
}
