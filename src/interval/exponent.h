/* A rational exponent, in the form in which powers are taken. */
#pragma once
#include "base/flint.h"

/* Its size is count / 2^roots. If it has no such form with small numbers, `count` is 0. */
typedef struct {
    uint32_t count;
    uint8_t roots;
    bool negative : 1, integer : 1, odd : 1, below_one : 1;
} Exponent;

/* `value` is not zero. */
static inline Exponent exponent_of(const fmpq_t value)
{
    enum { ROOTS_LIMIT = 3, COUNT_BITS_LIMIT = 24 };
    const fmpz *top = fmpq_numref(value), *bottom = fmpq_denref(value);
    Exponent exponent = {.negative = fmpz_sgn(top) < 0,
                         .integer = fmpz_is_one(bottom),
                         .odd = fmpz_is_one(bottom) && fmpz_is_odd(top),
                         .below_one = fmpz_cmpabs(top, bottom) < 0};
    ulong roots = fmpz_val2(bottom);
    if (fmpz_bits(bottom) == roots + 1 && roots <= ROOTS_LIMIT &&
        fmpz_bits(top) <= COUNT_BITS_LIMIT) {
        exponent.count = (uint32_t)FLINT_ABS(fmpz_get_si(top));
        exponent.roots = (uint8_t)roots;
    }
    return exponent;
}
