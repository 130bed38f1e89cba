/* Decimal numbers, read exactly. */
#pragma once
#include "base/flint.h"

typedef enum { NUMERAL_READ, NUMERAL_MALFORMED, NUMERAL_TOO_LARGE } NumeralStatus;

/* Reads all of `text`, such as -12.5e-3 with `mark` for the point, as mantissa * 10^exponent. The
 * mantissa has no trailing zero. `limit` caps the digits and the size of the exponent. */
NumeralStatus numeral_read(fmpz_t mantissa, slong *exponent, const char *text, size_t length,
                           char mark, slong limit);

void numeral_to_fmpq(fmpq_t value, const fmpz_t mantissa, slong exponent);
