/* The functions that interval/span_functions.h needs at single points, on Arb. An infinite point
 * gives the limit there; only the end of the result that points the same way may then be used. */
#pragma once
#include "interval/end_arb.h"

#include "interval/span.h"

enum { GUARD_BITS = 4 };

SPAN_INLINE Span span_of_interval(Workspace *workspace, const Interval *x)
{
    return (Span){{x->lo, workspace}, {x->hi, workspace}};
}

SPAN_ROUTINE void interval_set_long_span(Interval *z, Span x)
{
    LOCAL_ARF(hi);
    arf_set(hi, x.hi.value);
    arf_set(z->lo, x.lo.value);
    arf_swap(z->hi, hi);
}

/* `x` may point into `z`. */
SPAN_INLINE void interval_set_span(Interval *z, Span x)
{
    if (arf_has_memory(z->lo) || arf_has_memory(z->hi) || arf_has_memory(x.lo.value) ||
        arf_has_memory(x.hi.value)) {
        interval_set_long_span(z, x);
        return;
    }
    arf_t hi;
    arf_move_words(hi, x.hi.value);
    arf_move_words(z->lo, x.lo.value);
    arf_move_words(z->hi, hi);
}

SPAN_INLINE Span span_of_ball(End like, const arb_t ball)
{
    if (!arb_is_finite(ball))
        return span_entire(like);
    LOCAL_ARF(radius);
    arf_set_mag(radius, arb_radref(ball));
    return span_around((End){arb_midref(ball), like.workspace}, (End){radius, like.workspace});
}

SPAN_INLINE Span point_by_ball(void (*function)(arb_t, const arb_t, slong), End x)
{
    LOCAL_ARB(ball);
    arb_set_arf(ball, x.value);
    function(ball, ball, x.workspace->prec + GUARD_BITS);
    return span_of_ball(x, ball);
}

/* 2^(2 prec), or at least 2^126: reducing a larger argument costs more than it is worth. */
SPAN_INLINE End end_huge(End like)
{
    return end_power_of_two(like, MAX(2 * like.workspace->prec - 2, 126));
}

SPAN_INLINE Span point_exp(End x)
{
    End huge = end_huge(x);
    if (end_less(huge, x))
        return (Span){point_by_ball(arb_exp, huge).lo, end_constant(x, INFINITY)};
    if (end_less(x, end_neg(huge)))
        return (Span){end_zero(x), point_by_ball(arb_exp, end_neg(huge)).hi};
    return span_relu(point_by_ball(arb_exp, x));
}

/* These three are for x >= 0. */
SPAN_INLINE Span point_log(End x) { return point_by_ball(arb_log, x); }
SPAN_INLINE Span point_log1p(End x) { return point_by_ball(arb_log1p, x); }
SPAN_INLINE Span point_log_gamma(End x) { return point_by_ball(arb_lgamma, x); }

/* sin(x), or cos(x). */
SPAN_INLINE Span point_sine(End x, bool cosine)
{
    if (end_less(end_huge(x), end_abs(x)))
        return span_constant(x, -1, 1);
    return point_by_ball(cosine ? arb_cos : arb_sin, x);
}

SPAN_INLINE Span point_atan(End x) { return point_by_ball(arb_atan, x); }

/* From 2^20 on, erf is closer to 1 than any precision in use can tell. */
SPAN_INLINE Span point_erf(End x)
{
    End far = end_constant(x, 0x1p20);
    Span value = point_by_ball(arb_hypgeom_erf, end_min(end_abs(x), far));
    value.hi = end_select(end_less(far, end_abs(x)), end_one(x), value.hi);
    return span_select(end_negative(x), span_neg(value), value);
}

SPAN_INLINE Span span_pi(End like)
{
    LOCAL_ARB(ball);
    arb_const_pi(ball, like.workspace->prec);
    return span_of_ball(like, ball);
}
