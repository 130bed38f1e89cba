/* Arb's floating-point arithmetic with directed rounding. The results are Arb's, bit for bit, but
 * come sooner where the precision and the operands fit one word. Aliasing is allowed. */
#pragma once
#include "base/flint.h"

typedef enum { DOWN, UP } Direction;

static inline arf_rnd_t rounding_towards(Direction way)
{
    return way == UP ? ARF_RND_CEIL : ARF_RND_FLOOR;
}

/* Whether `x` has to be cleared. */
static inline bool arf_has_memory(const arf_t x)
{
    return ARF_HAS_PTR(x) || COEFF_IS_MPZ(ARF_EXP(x));
}

/* Neither has memory. Word by word: a wider load would wait for the stores that made `x`. */
static inline void arf_move_words(arf_t z, const arf_t x)
{
    const volatile arf_struct *source = x;
    ARF_EXP(z) = ARF_EXP(source);
    ARF_XSIZE(z) = ARF_XSIZE(source);
    ARF_NOPTR_D(z)[0] = ARF_NOPTR_D(source)[0];
    ARF_NOPTR_D(z)[1] = ARF_NOPTR_D(source)[1];
}

typedef void DirectedOperation(arf_t z, const arf_t a, const arf_t b, slong prec, Direction way);
DirectedOperation directed_add, directed_sub, directed_mul, directed_div; /* prec >= 2 */

bool directed_less(const arf_t a, const arf_t b); /* false for NaN */
