/* Sets of signs. One type says what a value may be, what it must be, and how two sides compare. */
#pragma once
#include <stdbool.h>

typedef enum {
    SIGNS_NONE = 0,
    SIGNS_NEGATIVE = 1,
    SIGNS_ZERO = 2,
    SIGNS_POSITIVE = 4,
    SIGNS_NONPOSITIVE = SIGNS_NEGATIVE | SIGNS_ZERO,
    SIGNS_NONZERO = SIGNS_NEGATIVE | SIGNS_POSITIVE,
    SIGNS_NONNEGATIVE = SIGNS_ZERO | SIGNS_POSITIVE,
    SIGNS_ANY = 7,
} Signs;

static inline bool signs_within(Signs signs, Signs allowed) { return (signs | allowed) == allowed; }

/* The sign of a comparison's result. */
static inline Signs signs_of(int value)
{
    return value < 0 ? SIGNS_NEGATIVE : value > 0 ? SIGNS_POSITIVE : SIGNS_ZERO;
}

/* The signs that -x, x + y and x y can have. */
Signs signs_negate(Signs x);
Signs signs_add(Signs x, Signs y);
Signs signs_multiply(Signs x, Signs y);
