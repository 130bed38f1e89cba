#include "interval/lanes_arithmetic.h"

KERNEL_DECLARE(bool, lanes_self_test, (void));

/* Whether x is the two neighbouring doubles that start with `lo`, which is not negative. */
static bool is_step_from(Span x, double lo)
{
    Mask start = (Mask)end_splat(lo);
    return mask_bits((Mask)((Mask)x.lo != start) | (Mask)((Mask)x.hi != start + 1)) == 0;
}

bool KERNEL(lanes_self_test)(void)
{
    /* Volatile, so that nothing below is folded. */
    volatile double three = 3, above_one = 1 + 0x1p-52, small = 0x1p-600;
    Span x = span_point(end_splat(three)), y = span_point(end_splat(above_one));
    Span tiny = span_point(end_splat(small));
    return is_step_from(span_add(x, tiny), 3) && is_step_from(span_sub(y, tiny), 1) &&
           is_step_from(span_mul(y, y), 1 + 0x1p-51) &&
           is_step_from(span_scale(y, y), 1 + 0x1p-51) && is_step_from(span_square(tiny), 0) &&
           is_step_from(span_invert(x), 0x1.5555555555555p-2) &&
           is_step_from(span_sqrt(x), 0x1.bb67ae8584caap0);
}
