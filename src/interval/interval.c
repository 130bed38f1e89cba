#include "interval/interval.h"
#include "interval/points_arb.h"

#include "interval/span_functions.h"

#include <float.h>

void interval_init(Interval *x)
{
    arf_init(x->lo);
    arf_init(x->hi);
}

void interval_clear(Interval *x)
{
    arf_clear(x->lo);
    arf_clear(x->hi);
}

Interval *interval_vec_new(size_t count)
{
    Interval *x = g_new(Interval, count);
    for (size_t i = 0; i < count; i++)
        interval_init(&x[i]);
    return x;
}

void interval_vec_free(Interval *x, size_t count)
{
    for (size_t i = 0; x && i < count; i++)
        interval_clear(&x[i]);
    g_free(x);
}

void interval_set(Interval *z, const Interval *x)
{
    arf_set(z->lo, x->lo);
    arf_set(z->hi, x->hi);
}

void interval_set_entire(Interval *z)
{
    arf_neg_inf(z->lo);
    arf_pos_inf(z->hi);
}

void interval_set_si(Interval *z, slong x)
{
    arf_set_si(z->lo, x);
    arf_set_si(z->hi, x);
}

void interval_set_doubles(Interval *z, double lo, double hi)
{
    arf_set_d(z->lo, isnan(lo) ? -INFINITY : lo);
    arf_set_d(z->hi, isnan(hi) ? INFINITY : hi);
}

void interval_set_fraction(Interval *z, const fmpz_t top, const fmpz_t bottom, slong prec)
{
    arf_fmpz_div_fmpz(z->lo, top, bottom, MAX(prec, 2), ARF_RND_FLOOR);
    arf_fmpz_div_fmpz(z->hi, top, bottom, MAX(prec, 2), ARF_RND_CEIL);
}

void interval_set_fmpq(Interval *z, const fmpq_t x, slong prec)
{
    interval_set_fraction(z, fmpq_numref(x), fmpq_denref(x), prec);
}

void interval_set_arb(Interval *z, const arb_t x, slong prec)
{
    if (!arb_is_finite(x)) {
        interval_set_entire(z);
        return;
    }
    arb_get_lbound_arf(z->lo, x, MAX(prec, 2));
    arb_get_ubound_arf(z->hi, x, MAX(prec, 2));
}

void interval_get_arb(arb_t z, const Interval *x, slong prec)
{
    if (interval_is_finite(x))
        arb_set_interval_arf(z, x->lo, x->hi, prec);
    else
        arb_zero_pm_inf(z);
}

/* Arb rounds to 53 bits first, and may then round a subnormal number the wrong way. */
static double double_above(const arf_t x)
{
    double value = arf_get_d(x, ARF_RND_CEIL);
    LOCAL_ARF(back);
    arf_set_d(back, value);
    return arf_cmp(back, x) < 0 ? nextafter(value, INFINITY) : MAX(value, -DBL_MAX);
}

void interval_get_doubles(double *lo, double *hi, const Interval *x)
{
    LOCAL_ARF(negated);
    arf_neg(negated, x->lo);
    *lo = -double_above(negated);
    *hi = double_above(x->hi);
}

Signs interval_signs(const Interval *x)
{
    int lo = arf_sgn(x->lo), hi = arf_sgn(x->hi);
    return signs_of(lo) | signs_of(hi) | (lo < 0 && hi > 0 ? SIGNS_ZERO : SIGNS_NONE);
}

bool interval_is_finite(const Interval *x) { return arf_is_finite(x->lo) && arf_is_finite(x->hi); }

bool interval_contains(const Interval *outer, const Interval *inner)
{
    return arf_cmp(outer->lo, inner->lo) <= 0 && arf_cmp(inner->hi, outer->hi) <= 0;
}

void interval_hull(Interval *z, const Interval *x, const Interval *y)
{
    arf_min(z->lo, x->lo, y->lo);
    arf_max(z->hi, x->hi, y->hi);
}

bool interval_intersect(Interval *z, const Interval *x, const Interval *y)
{
    if (arf_cmp(x->lo, y->hi) > 0 || arf_cmp(y->lo, x->hi) > 0)
        return false;
    arf_max(z->lo, x->lo, y->lo);
    arf_min(z->hi, x->hi, y->hi);
    return true;
}

void interval_neg(Interval *z, const Interval *x)
{
    arf_neg(z->lo, x->lo);
    arf_neg(z->hi, x->hi);
    arf_swap(z->lo, z->hi);
}

void interval_max(Interval *z, const Interval *x, const Interval *y)
{
    arf_max(z->lo, x->lo, y->lo);
    arf_max(z->hi, x->hi, y->hi);
}

/* A value that is proved infinite may give inf - inf, which bounds nothing. */
static void set_result(Interval *z, Span x)
{
    interval_set_span(z, x);
    if (arf_is_nan(z->lo))
        arf_neg_inf(z->lo);
    if (arf_is_nan(z->hi))
        arf_pos_inf(z->hi);
}

static void combine(Interval *z, Span (*operation)(Span, Span), const Interval *x,
                    const Interval *y, slong prec)
{
    LOCAL_WORKSPACE(workspace, prec);
    set_result(z, operation(span_of_interval(&workspace, x), span_of_interval(&workspace, y)));
}

void interval_add(Interval *z, const Interval *x, const Interval *y, slong prec)
{
    combine(z, span_add, x, y, prec);
}

void interval_sub(Interval *z, const Interval *x, const Interval *y, slong prec)
{
    combine(z, span_sub, x, y, prec);
}

void interval_mul(Interval *z, const Interval *x, const Interval *y, slong prec)
{
    combine(z, span_mul, x, y, prec);
}

Regularity interval_div(Interval *z, const Interval *x, const Interval *y, slong prec)
{
    LOCAL_WORKSPACE(workspace, prec);
    Defects defects = 0;
    set_result(
        z, span_div(span_of_interval(&workspace, x), span_of_interval(&workspace, y), &defects));
    return defects_regularity(defects, 0);
}

Regularity interval_pow(Interval *z, const Interval *x, const fmpq_t exponent, slong prec)
{
    if (fmpq_is_zero(exponent)) {
        interval_set_si(z, 1);
        return REGULARITY_SMOOTH;
    }
    LOCAL_WORKSPACE(workspace, prec);
    LOCAL_INTERVAL(value);
    interval_set_fmpq(&value, exponent, workspace.prec);
    Span size = span_abs(span_of_interval(&workspace, &value));
    Defects defects = 0;
    set_result(z,
               span_power(span_of_interval(&workspace, x), exponent_of(exponent), size, &defects));
    return defects_regularity(defects, 0);
}

int elementary_exponential(Elementary function)
{
    if (function == ELEMENTARY_TANH)
        return 2;
    return function == ELEMENTARY_SINH || function == ELEMENTARY_COSH ||
           function >= ELEMENTARY_SOFTPLUS;
}

Regularity interval_apply(Interval *z, Elementary function, const Interval *x, slong prec)
{
    LOCAL_WORKSPACE(workspace, prec);
    Span argument = span_of_interval(&workspace, x), exponential = argument;
    int multiple = elementary_exponential(function);
    if (multiple)
        exponential = span_exp(multiple == 2 ? span_add(argument, argument) : argument);
    Defects defects = 0;
    set_result(z, span_apply(function, argument, exponential, &defects));
    return defects_regularity(defects, 0);
}
