/* Decimal numbers of any size, rounded in a chosen direction. */
#pragma once
#include "base/flint.h"

typedef enum { ROUND_DOWN, ROUND_UP } Rounding; /* towards -inf and +inf */

/* mantissa * 10^exponent, the mantissa without trailing zeros; if infinite, it is just a sign. */
typedef struct {
    fmpz_t mantissa, exponent;
    bool infinite;
} Decimal;

enum { DECIMAL_EXPONENT_BITS_LIMIT = 1 << 16 };

void decimal_init(Decimal *z); /* to 0 */
void decimal_clear(Decimal *z);
#define LOCAL_DECIMAL(name)                                                                        \
    __attribute__((cleanup(decimal_clear))) Decimal name;                                          \
    decimal_init(&(name))

/* `x` to `digits` >= 1 significant digits, on the side that `rounding` names. NaN gives the
 * infinity on that side. Past the limit on exponents the result is loose, but still on that side.
 */
void decimal_set_fmpq(Decimal *z, const fmpq_t x, slong digits, Rounding rounding);
void decimal_set_arf(Decimal *z, const arf_t x, slong digits, Rounding rounding);

/* False, leaving `z` alone, if the decimal expansion of `x` does not end. */
bool decimal_set_exact(Decimal *z, const fmpq_t x);

/* "56.34782", "0.00012", "1.3e+210704584", "-inf". Free these with g_free. */
char *decimal_text(const Decimal *x);
char *decimal_text_of_arf(const arf_t x, slong digits, Rounding rounding);
char *decimal_text_of_fmpq(const fmpq_t x, slong digits, Rounding rounding);
char *decimal_text_of_fmpz(const fmpz_t x);     /* every digit */
char *decimal_text_or_fraction(const fmpq_t x); /* exact: "0.375", "1/3" */
