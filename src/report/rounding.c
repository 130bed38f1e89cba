#include "report/rounding.h"

#include "base/decimal.h"
#include "expr/print.h"
#include "proof/constants.h"

#include <float.h>
#include <math.h>

enum {
    LEAST_DIGITS = 4,
    SPARE_DIGITS = 20,       /* the most that are added to keep an entry converged */
    TINY_EXPONENT = -30,     /* ends this near 0 are converged */
    EXACT_SYMBOLS = 100000,  /* far beyond any curve or point */
    FAR_APART_DIGITS = 4000, /* more than any mantissa has */
};

static slong digits_for(Precision precision)
{
    slong needed = (slong)ceil(-log10(precision.tolerance) - 1e-9) + 1;
    return precision.digits ? precision.digits : MAX(needed, LEAST_DIGITS);
}

/* Sets `z` to x / 10^shift; false if that is too far from 1 to write out. */
static bool get_scaled(fmpq_t z, const Decimal *x, const fmpz_t shift)
{
    const fmpz far_apart = FAR_APART_DIGITS;
    LOCAL_FMPZ(exponent);
    fmpz_sub(exponent, x->exponent, shift);
    if (fmpz_cmpabs(exponent, &far_apart) > 0)
        return false;
    fmpq_set_si(z, 10, 1);
    fmpq_pow_si(z, z, fmpz_get_si(exponent));
    fmpq_mul_fmpz(z, z, x->mantissa);
    return true;
}

static bool is_tiny(const Decimal *x)
{
    const fmpz tiny = TINY_EXPONENT;
    LOCAL_FMPQ(scaled);
    if (!get_scaled(scaled, x, &tiny))
        return fmpz_sgn(x->exponent) < 0;
    return fmpz_cmpabs(fmpq_numref(scaled), fmpq_denref(scaled)) <= 0;
}

/* hi - lo <= tolerance max(|lo|, |hi|), exactly. The double is lowered, as it may exceed the
 * decimal that the user typed. */
static bool is_within(const Decimal *lo, const Decimal *hi, double tolerance)
{
    LOCAL_FMPQ(low);
    LOCAL_FMPQ(high);
    if (!get_scaled(low, lo, hi->exponent) || !get_scaled(high, hi, hi->exponent))
        return false;
    LOCAL_FMPQ(gap);
    LOCAL_FMPQ(allowed);
    LOCAL_ARF(share);
    fmpq_sub(gap, high, low);
    fmpq_neg(low, low);
    arf_set_d(share, tolerance * (1 - DBL_EPSILON));
    arf_get_fmpq(allowed, share);
    fmpq_mul(allowed, allowed, fmpq_cmp(low, high) > 0 ? low : high);
    return fmpq_cmp(gap, allowed) <= 0;
}

static bool round_ends(Decimal *lo, Decimal *hi, const Interval *value, slong digits,
                       double tolerance)
{
    decimal_set_arf(lo, value->lo, digits, ROUND_DOWN);
    decimal_set_arf(hi, value->hi, digits, ROUND_UP);
    if (lo->infinite || hi->infinite)
        return lo->infinite && hi->infinite && fmpz_equal(lo->mantissa, hi->mantissa);
    return (is_tiny(lo) && is_tiny(hi)) || is_within(lo, hi, tolerance);
}

Rounded round_interval(const Interval *value, Precision precision)
{
    LOCAL_DECIMAL(lo);
    LOCAL_DECIMAL(hi);
    double tolerance = precision.tolerance;
    slong digits = digits_for(precision);
    slong most = MAX(digits, digits_for((Precision){0, tolerance}) + SPARE_DIGITS);
    bool narrow = round_ends(&lo, &hi, value, most, tolerance);
    bool converged = round_ends(&lo, &hi, value, digits, tolerance);
    while (narrow && !converged && !precision.digits)
        converged = round_ends(&lo, &hi, value, ++digits, tolerance);
    return (Rounded){decimal_text(&lo), decimal_text(&hi), converged, narrow};
}

void rounded_clear(Rounded *rounded)
{
    g_free(rounded->lo);
    g_free(rounded->hi);
}

Precision precision_to_separate(const Interval *a, const Interval *b, Precision precision)
{
    const Interval *lower = arf_cmp(a->hi, b->lo) < 0 ? a : b, *upper = lower == a ? b : a;
    if (precision.digits || arf_cmp(lower->hi, upper->lo) >= 0 || !arf_is_normal(lower->hi) ||
        !arf_is_normal(upper->lo))
        return precision;
    LOCAL_ARF(gap);
    arf_sub(gap, upper->lo, lower->hi, MAG_BITS, ARF_RND_DOWN);
    arf_div(gap, gap, upper->lo, MAG_BITS, ARF_RND_DOWN);
    /* Each end moves by less than 10^(1 - digits) of itself, and 3 bits are less than a digit. */
    slong shared_bits = CLAMP(-arf_abs_bound_lt_2exp_si(gap), 0, FAR_APART_DIGITS);
    precision.digits = MAX(digits_for(precision), shared_bits / 3 + 3);
    return precision;
}

char *round_constant(const Statement *statement, const Constant *constant, Precision precision)
{
    if (!expr_is_rational(constant->value) || !constant_may_worsen(statement, constant))
        return exact_text(constant->value);
    Rounding side = constant_is_lower_bound(statement, constant) ? ROUND_DOWN : ROUND_UP;
    return decimal_text_of_fmpq(constant->value->value, digits_for(precision), side);
}

char *exact_text(Expr e)
{
    if (expr_is_rational(e))
        return decimal_text_or_fraction(e->value);
    GString *text = g_string_new(NULL);
    expr_list_write(text, (ExprList){&e, 1}, &notation_text, EXACT_SYMBOLS);
    return g_string_free(text, false);
}
