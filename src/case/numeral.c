#include "case/numeral.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* Passes a sign, which may be the minus of print; returns whether it was negative. */
static bool read_sign(const char **at, const char *end)
{
    static const char minus[] = "−";
    if ((size_t)(end - *at) >= strlen(minus) && memcmp(*at, minus, strlen(minus)) == 0) {
        *at += strlen(minus);
        return true;
    }
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

/* A size past the limit is cut to one that is still past it. */
static bool read_exponent(slong *exponent, const char *at, const char *end, slong limit)
{
    *exponent = 0;
    if (at == end)
        return true;
    if (*at != 'e' && *at != 'E')
        return false;
    at++;
    bool negative = read_sign(&at, end);
    if (at == end)
        return false;
    for (; at < end && is_digit(*at); at++)
        *exponent = MIN(10 * *exponent + (*at - '0'), 3 * limit);
    *exponent = negative ? -*exponent : *exponent;
    return at == end;
}

/* The digits from `at` to `end`, without the mark among them and without their last zeros, which go
 * to the exponent. */
static void read_long_digits(fmpz_t value, slong *exponent, const char *at, const char *end)
{
    g_autofree char *digits = g_malloc0((size_t)(end - at) + 2);
    size_t count = 0;
    for (; at < end; at++)
        if (is_digit(*at))
            digits[count++] = *at;
    for (; count > 1 && digits[count - 1] == '0'; ++*exponent)
        digits[--count] = '\0';
    fmpz_set_str(value, digits, 10);
}

NumeralStatus numeral_read(fmpz_t mantissa, slong *exponent, const char *text, size_t length,
                           char mark, slong limit)
{
    const char *at = text, *end = text + length;
    bool negative = read_sign(&at, end);
    const char *first = at, *point = NULL;
    ulong word = 0;
    bool fits = true;
    for (; at < end; at++) {
        if (is_digit(*at)) {
            fits &= word < UWORD_MAX / 10;
            word = 10 * word + (ulong)(*at - '0');
        } else if (*at == mark && !point) {
            point = at;
        } else {
            break;
        }
    }
    slong digits = at - first - (point ? 1 : 0);
    if (digits == 0 || !read_exponent(exponent, at, end, limit))
        return NUMERAL_MALFORMED;
    if (digits > limit || FLINT_ABS(*exponent) > limit)
        return NUMERAL_TOO_LARGE;

    *exponent -= point ? at - point - 1 : 0;
    if (!fits) {
        read_long_digits(mantissa, exponent, first, at);
    } else {
        for (; word > 0 && word % 10 == 0; word /= 10)
            ++*exponent;
        *exponent = word > 0 ? *exponent : 0;
        fmpz_set_ui(mantissa, word);
    }
    if (negative)
        fmpz_neg(mantissa, mantissa);
    return NUMERAL_READ;
}

void numeral_to_fmpq(fmpq_t value, const fmpz_t mantissa, slong exponent)
{
    fmpq_set_si(value, 10, 1);
    fmpq_pow_si(value, value, exponent);
    fmpq_mul_fmpz(value, value, mantissa);
}
