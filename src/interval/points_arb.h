/* The functions that interval/span_functions.h needs at single points, on Arb. An infinite point
 * gives the limit there; only the end of the result that points the same way may then be used. */
#pragma once
#include "interval/end_arb.h"

#include "interval/span.h"

SPAN_INLINE Span span_of_interval(Workspace *workspace, const Interval *x)
{
    return (Span){{*x->lo, workspace}, {*x->hi, workspace}};
}

/* `x` may be a shallow copy of `z`. */
SPAN_INLINE void interval_set_span(Interval *z, Span x)
{
    if (!arf_has_memory(z->lo) && !arf_has_memory(z->hi)) {
        arf_set(z->lo, &x.lo.value);
        arf_set(z->hi, &x.hi.value);
        return;
    }
    LOCAL_ARF(hi);
    arf_set(hi, &x.hi.value);
    LOCAL_ARF(lo);
    arf_set(lo, &x.lo.value);
    arf_swap(z->lo, lo);
    arf_swap(z->hi, hi);
}

SPAN_INLINE Span span_of_ball(Workspace *workspace, const arb_t ball)
{
    Interval x;
    interval_init(&x);
    interval_set_arb(&x, ball, workspace->prec);
    return (Span){end_adopt(workspace, x.lo), end_adopt(workspace, x.hi)};
}

SPAN_INLINE Span point_by_ball(void (*function)(arb_t, const arb_t, slong), End x)
{
    LOCAL_ARB(ball);
    arb_set_arf(ball, &x.value);
    function(ball, ball, x.workspace->prec + 4);
    return span_of_ball(x.workspace, ball);
}

/* 2^(2 prec), or at least 2^126: reducing a larger argument costs more than it is worth. */
SPAN_INLINE End end_huge(End like)
{
    End huge = end_one(like);
    arf_mul_2exp_si(&huge.value, &huge.value, MAX(2 * like.workspace->prec - 2, 126));
    return huge;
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
    return span_of_ball(like.workspace, ball);
}
