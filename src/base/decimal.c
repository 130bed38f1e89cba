#include "base/decimal.h"

#include <string.h>

enum {
    EXACT_EXPONENT_LIMIT = 1 << 14, /* binary exponents up to this are converted as fractions */
    LEAST_FIXED_EXPONENT = -4,      /* 0.0001 and 1000000 are written without an exponent */
    MOST_FIXED_EXPONENT = 6,
};

void decimal_init(Decimal *z)
{
    fmpz_init(z->mantissa);
    fmpz_init(z->exponent);
    z->infinite = false;
}

void decimal_clear(Decimal *z)
{
    fmpz_clear(z->mantissa);
    fmpz_clear(z->exponent);
}

static void set_special(Decimal *z, int sign)
{
    fmpz_set_si(z->mantissa, sign);
    fmpz_zero(z->exponent);
    z->infinite = sign != 0;
}

static void power_of_ten(fmpz_t z, ulong exponent)
{
    fmpz_set_ui(z, 10);
    fmpz_pow_ui(z, z, exponent);
}

static void drop_trailing_zeros(Decimal *z)
{
    const fmpz ten = 10;
    z->infinite = false;
    if (fmpz_is_zero(z->mantissa))
        fmpz_zero(z->exponent);
    else
        fmpz_add_si(z->exponent, z->exponent, fmpz_remove(z->mantissa, z->mantissa, &ten));
}

static void divide(fmpz_t z, const fmpz_t x, const fmpz_t y, Rounding rounding)
{
    (rounding == ROUND_DOWN ? fmpz_fdiv_q : fmpz_cdiv_q)(z, x, y);
}

/* Rounding twice in one direction, to nested grids, is the same as rounding once. */
static void shorten(Decimal *z, slong digits, Rounding rounding)
{
    const fmpz ten = 10;
    LOCAL_FMPZ(limit);
    power_of_ten(limit, (ulong)digits);
    while (fmpz_cmpabs(z->mantissa, limit) > 0) {
        divide(z->mantissa, z->mantissa, &ten, rounding);
        fmpz_add_ui(z->exponent, z->exponent, 1);
    }
    drop_trailing_zeros(z);
}

void decimal_set_fmpq(Decimal *z, const fmpq_t x, slong digits, Rounding rounding)
{
    /* Each size is at most one too large, so the quotient has at least `digits` digits. */
    slong exponent = (slong)fmpz_sizeinbase(fmpq_numref(x), 10) -
                     (slong)fmpz_sizeinbase(fmpq_denref(x), 10) - digits - 2;
    LOCAL_FMPZ(scaled);
    power_of_ten(scaled, (ulong)FLINT_ABS(exponent));
    fmpz_mul(scaled, scaled, exponent < 0 ? fmpq_numref(x) : fmpq_denref(x));
    divide(z->mantissa, exponent < 0 ? scaled : fmpq_numref(x),
           exponent < 0 ? fmpq_denref(x) : scaled, rounding);
    fmpz_set_si(z->exponent, exponent);
    shorten(z, digits, rounding);
}

/* |x| / 10^exponent = exp(log |x| - exponent log 10), in ball arithmetic. */
static void set_by_logarithm(Decimal *z, const arf_t x, slong digits, Rounding rounding)
{
    slong prec = (slong)fmpz_bits(ARF_EXPREF(x)) + 4 * digits + 64;
    LOCAL_ARB(scaled);
    LOCAL_ARB(log_ten);
    LOCAL_ARF(end);
    arf_abs(end, x);
    arb_log_arf(scaled, end, prec);
    arb_const_log10(log_ten, prec);
    arf_div(end, arb_midref(scaled), arb_midref(log_ten), prec, ARF_RND_DOWN);
    arf_get_fmpz(z->exponent, end, ARF_RND_FLOOR);
    fmpz_sub_si(z->exponent, z->exponent, digits + 1);
    arb_submul_fmpz(scaled, log_ten, z->exponent, prec);
    arb_exp(scaled, scaled, prec);
    arb_mul_si(scaled, scaled, arf_sgn(x), prec);
    (rounding == ROUND_DOWN ? arb_get_lbound_arf : arb_get_ubound_arf)(end, scaled, prec);
    arf_get_fmpz(z->mantissa, end, rounding == ROUND_DOWN ? ARF_RND_FLOOR : ARF_RND_CEIL);
    shorten(z, digits, rounding);
}

/* The exponent of x has too many digits to print, so |x| is beyond 10^(+-2^(limit - 3)). */
static void set_beyond_limit(Decimal *z, const arf_t x, Rounding rounding)
{
    bool huge = fmpz_sgn(ARF_EXPREF(x)) > 0;
    bool away_from_zero = (arf_sgn(x) > 0) == (rounding == ROUND_UP);
    if (huge == away_from_zero) {
        set_special(z, huge ? arf_sgn(x) : 0);
        return;
    }
    fmpz_set_si(z->mantissa, arf_sgn(x));
    fmpz_set_si(z->exponent, huge ? 1 : -1);
    fmpz_mul_2exp(z->exponent, z->exponent, DECIMAL_EXPONENT_BITS_LIMIT - 3);
    z->infinite = false;
}

void decimal_set_arf(Decimal *z, const arf_t x, slong digits, Rounding rounding)
{
    const fmpz exact_limit = EXACT_EXPONENT_LIMIT;
    if (arf_is_nan(x)) {
        set_special(z, rounding == ROUND_DOWN ? -1 : 1);
    } else if (arf_is_special(x)) {
        set_special(z, arf_sgn(x));
    } else if (fmpz_cmpabs(ARF_EXPREF(x), &exact_limit) <= 0) {
        LOCAL_FMPQ(fraction);
        arf_get_fmpq(fraction, x);
        decimal_set_fmpq(z, fraction, digits, rounding);
    } else if (fmpz_bits(ARF_EXPREF(x)) <= DECIMAL_EXPONENT_BITS_LIMIT) {
        set_by_logarithm(z, x, digits, rounding);
    } else {
        set_beyond_limit(z, x, rounding);
    }
}

bool decimal_set_exact(Decimal *z, const fmpq_t x)
{
    const fmpz five = 5;
    LOCAL_FMPZ(rest);
    ulong twos = fmpz_val2(fmpq_denref(x));
    fmpz_tdiv_q_2exp(rest, fmpq_denref(x), twos);
    ulong fives = (ulong)fmpz_remove(rest, rest, &five);
    if (!fmpz_is_one(rest))
        return false;
    ulong places = MAX(twos, fives);
    power_of_ten(rest, places);
    fmpz_divexact(rest, rest, fmpq_denref(x));
    fmpz_mul(z->mantissa, fmpq_numref(x), rest);
    fmpz_neg_ui(z->exponent, places);
    drop_trailing_zeros(z);
    return true;
}

char *decimal_text_of_fmpz(const fmpz_t x)
{
    char *text = g_malloc(fmpz_sizeinbase(x, 10) + 2);
    fmpz_get_str(text, 10, x);
    return text;
}

/* Moves the point of the integer in `text`, whose digits start at `first`, `places` to the right.
 */
static void shift_point(GString *text, gssize first, slong places)
{
    for (; places > 0; places--)
        g_string_append_c(text, '0');
    if (places == 0)
        return;
    while ((slong)text->len - first <= -places)
        g_string_insert_c(text, first, '0');
    g_string_insert_c(text, (gssize)text->len + places, '.');
}

char *decimal_text(const Decimal *x)
{
    bool negative = fmpz_sgn(x->mantissa) < 0;
    if (x->infinite)
        return g_strdup(negative ? "-inf" : "inf");
    g_autofree char *mantissa = decimal_text_of_fmpz(x->mantissa);
    GString *text = g_string_new(mantissa);
    slong after_first = (slong)strlen(mantissa) - negative - 1;
    LOCAL_FMPZ(magnitude);
    fmpz_add_si(magnitude, x->exponent, after_first);
    if (fmpz_cmp_si(magnitude, LEAST_FIXED_EXPONENT) >= 0 &&
        fmpz_cmp_si(magnitude, MAX(MOST_FIXED_EXPONENT, after_first)) <= 0) {
        shift_point(text, negative, fmpz_get_si(x->exponent));
    } else {
        g_autofree char *exponent = decimal_text_of_fmpz(magnitude);
        shift_point(text, negative, -after_first);
        g_string_append_printf(text, "e%s%s", fmpz_sgn(magnitude) > 0 ? "+" : "", exponent);
    }
    return g_string_free(text, false);
}

char *decimal_text_of_arf(const arf_t x, slong digits, Rounding rounding)
{
    LOCAL_DECIMAL(rounded);
    decimal_set_arf(&rounded, x, digits, rounding);
    return decimal_text(&rounded);
}

char *decimal_text_of_fmpq(const fmpq_t x, slong digits, Rounding rounding)
{
    LOCAL_DECIMAL(rounded);
    decimal_set_fmpq(&rounded, x, digits, rounding);
    return decimal_text(&rounded);
}

char *decimal_text_or_fraction(const fmpq_t x)
{
    LOCAL_DECIMAL(exact);
    if (decimal_set_exact(&exact, x))
        return decimal_text(&exact);
    g_autofree char *numerator = decimal_text_of_fmpz(fmpq_numref(x));
    g_autofree char *denominator = decimal_text_of_fmpz(fmpq_denref(x));
    return g_strconcat(numerator, "/", denominator, NULL);
}
