/* Interval arithmetic, written once for both back ends. Include end_arb.h or end_lanes.h first.
 *
 * A Span has lo <= hi, lo < +inf and hi > -inf. A function with a `defects` argument adds its own
 * to it, and encloses the values taken inside its domain: by the whole line if there are none. */
#pragma once
#include "interval/defects.h"

/* For what is too long to be copied into each caller. */
#define SPAN_ROUTINE static __attribute__((noinline, unused))

typedef struct {
    End lo, hi;
} Span;

SPAN_INLINE Direction opposite(Direction way) { return way == UP ? DOWN : UP; }
SPAN_INLINE End end_zero(End like) { return end_constant(like, 0); }
SPAN_INLINE End end_one(End like) { return end_constant(like, 1); }
SPAN_INLINE Mask end_negative(End a) { return end_less(a, end_zero(a)); }
SPAN_INLINE Mask end_positive(End a) { return end_less(end_zero(a), a); }
SPAN_INLINE Mask end_finite(End a) { return end_less(end_abs(a), end_constant(a, INFINITY)); }
SPAN_INLINE End end_relu(End a) { return end_max(a, end_zero(a)); }
SPAN_INLINE End end_half(End a, Direction way) { return end_mul(a, end_constant(a, 0.5), way); }

/* 1/|a|, with 1/0 = inf. */
SPAN_INLINE End end_invert(End a, Direction way) { return end_div(end_one(a), end_abs(a), way); }

SPAN_INLINE Defects defects_where(Mask mask, Regularity regularity)
{
    return defects_at(mask_bits(mask), regularity);
}

SPAN_INLINE Span span_point(End a) { return (Span){a, a}; }
SPAN_INLINE End span_end(Span x, Direction way) { return way == UP ? x.hi : x.lo; }

SPAN_INLINE Span span_constant(End like, double lo, double hi)
{
    return (Span){end_constant(like, lo), end_constant(like, hi)};
}

SPAN_INLINE Span span_entire(End like) { return span_constant(like, -INFINITY, INFINITY); }

SPAN_INLINE Span span_around(End centre, End radius)
{
    return (Span){end_sub(centre, radius, DOWN), end_add(centre, radius, UP)};
}

SPAN_INLINE Span span_select(Mask mask, Span then, Span otherwise)
{
    return (Span){end_select(mask, then.lo, otherwise.lo), end_select(mask, then.hi, otherwise.hi)};
}

SPAN_INLINE Mask span_has_zero(Span x) { return ~(end_positive(x.lo) | end_negative(x.hi)); }
SPAN_INLINE Mask span_is_zero(Span x) { return ~(end_negative(x.lo) | end_positive(x.hi)); }
SPAN_INLINE Mask span_is_finite(Span x) { return end_finite(x.lo) & end_finite(x.hi); }

/* Whether x meets [lo, hi]. */
SPAN_INLINE Mask span_meets(Span x, double lo, double hi)
{
    return end_at_most(x.lo, end_constant(x.lo, hi)) & end_at_most(end_constant(x.lo, lo), x.hi);
}

/* The greatest and the least |x|. */
SPAN_INLINE End span_magnitude(Span x) { return end_max(end_neg(x.lo), x.hi); }
SPAN_INLINE End span_mignitude(Span x) { return end_relu(end_max(x.lo, end_neg(x.hi))); }
SPAN_INLINE End span_width(Span x) { return end_sub(x.hi, x.lo, UP); }

SPAN_INLINE Span span_neg(Span x) { return (Span){end_neg(x.hi), end_neg(x.lo)}; }
SPAN_INLINE Span span_abs(Span x) { return (Span){span_mignitude(x), span_magnitude(x)}; }
SPAN_INLINE Span span_relu(Span x) { return (Span){end_relu(x.lo), end_relu(x.hi)}; }

SPAN_INLINE Span span_max(Span x, Span y)
{
    return (Span){end_max(x.lo, y.lo), end_max(x.hi, y.hi)};
}

SPAN_INLINE Span span_hull(Span x, Span y)
{
    return (Span){end_min(x.lo, y.lo), end_max(x.hi, y.hi)};
}

/* Of two enclosures of one quantity. If it is undefined they may be disjoint, and any Span does. */
SPAN_INLINE Span span_intersect(Span x, Span y)
{
    End lo = end_max(x.lo, y.lo), hi = end_min(x.hi, y.hi);
    return (Span){end_min(lo, hi), hi};
}

SPAN_INLINE Span span_add(Span x, Span y)
{
    return (Span){end_add(x.lo, y.lo, DOWN), end_add(x.hi, y.hi, UP)};
}

SPAN_INLINE Span span_sub(Span x, Span y)
{
    return (Span){end_sub(x.lo, y.hi, DOWN), end_sub(x.hi, y.lo, UP)};
}

/* a y, for an end a, which may be infinite. */
SPAN_INLINE Span span_mul_end(End a, Span y)
{
    Mask flips = end_negative(a);
    return (Span){end_mul_any(a, end_select(flips, y.hi, y.lo), DOWN),
                  end_mul_any(a, end_select(flips, y.lo, y.hi), UP)};
}

/* c x, for c.lo >= 0 and c.hi > 0. An infinite end meets only a factor that is not zero. */
SPAN_INLINE Span span_scale(Span c, Span x)
{
    return (Span){end_mul(x.lo, end_select(end_negative(x.lo), c.hi, c.lo), DOWN),
                  end_mul(x.hi, end_select(end_positive(x.hi), c.hi, c.lo), UP)};
}

/* With a single lane, a branch is cheaper than the products that it saves. */
SPAN_INLINE Span span_mul(Span x, Span y)
{
    if (WIDTH == 1 && mask_bits(end_negative(x.lo) ^ end_positive(x.hi)))
        return mask_bits(end_positive(x.hi)) ? span_scale(x, y)
                                             : span_scale(span_neg(x), span_neg(y));
    return span_hull(span_mul_end(x.lo, y), span_mul_end(x.hi, y));
}

SPAN_INLINE Span span_square(Span x)
{
    Span size = span_abs(x);
    return (Span){end_mul(size.lo, size.lo, DOWN), end_mul(size.hi, size.hi, UP)};
}

/* Of the part of x that is not negative. */
SPAN_INLINE Span span_sqrt(Span x)
{
    return (Span){end_sqrt(end_relu(x.lo), DOWN), end_sqrt(end_relu(x.hi), UP)};
}

/* 1/x, at the points of x other than 0. */
SPAN_INLINE Span span_invert(Span x)
{
    Span size = span_abs(x);
    Span inverse = {end_invert(size.hi, DOWN), end_invert(size.lo, UP)};
    Mask below = end_negative(x.lo), above = end_positive(x.hi);
    return span_select(below ^ above, span_select(above, inverse, span_neg(inverse)),
                       span_entire(x.lo));
}

SPAN_INLINE Defects span_pole_defects(Span x)
{
    return defects_where(span_has_zero(x), REGULARITY_UNKNOWN) |
           defects_where(span_is_zero(x), REGULARITY_NOWHERE);
}

SPAN_INLINE Span span_div(Span x, Span y, Defects *defects)
{
    *defects |= span_pole_defects(y);
    return span_mul(x, span_invert(y));
}
