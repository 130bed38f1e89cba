/* The endpoint type of interval/span.h as one floating-point number of any size.
 *
 * An End is passed by value. It points to a number that is owned elsewhere: by an Interval, which
 * must not change while the End is in use, or by the End's workspace. */
#pragma once
#include "interval/directed.h"
#include "interval/interval.h"
#include "interval/workspace.h"

#include <math.h>

enum { WIDTH = 1, PARTS = 1 };

typedef struct {
    const arf_struct *value;
    Workspace *workspace;
} End;

typedef int Mask; /* 0 or -1 */

#define SPAN_INLINE static inline __attribute__((unused))

/* Points `result` to a new number, which the caller sets: see `workspace_take`. */
SPAN_INLINE arf_struct *end_new(End *result, End like)
{
    arf_struct *value = workspace_take(like.workspace);
    *result = (End){value, like.workspace};
    return value;
}

SPAN_INLINE End end_constant(End like, double value)
{
    static const arf_struct zero = {.exp = ARF_EXP_ZERO}, infinity = {.exp = ARF_EXP_POS_INF};
    static const arf_struct one = {1, ARF_MAKE_XSIZE(1, 0), {.noptr = {{LIMB_TOP}}}};
    if (value == 0 || value == 1 || value == INFINITY)
        like.value = value == 0 ? &zero : value == 1 ? &one : &infinity;
    else
        arf_set_d(end_new(&like, like), value);
    return like;
}

SPAN_INLINE Mask end_less(End a, End b)
{
    if (arf_is_zero(b.value))
        return -(ARF_SGNBIT(a.value) || arf_is_neg_inf(a.value));
    if (arf_is_zero(a.value))
        return -(arf_is_special(b.value) ? arf_is_pos_inf(b.value) : !ARF_SGNBIT(b.value));
    return -(Mask)directed_less(a.value, b.value);
}

SPAN_INLINE Mask end_at_most(End a, End b) { return ~end_less(b, a); }
SPAN_INLINE End end_select(Mask mask, End then, End otherwise) { return mask ? then : otherwise; }
SPAN_INLINE End end_max(End a, End b) { return end_less(b, a) ? a : b; }
SPAN_INLINE End end_min(End a, End b) { return end_less(a, b) ? a : b; }
SPAN_INLINE unsigned mask_bits(Mask mask) { return mask != 0; }
SPAN_INLINE Mask mask_of_bits(unsigned bits) { return -(int)(bits & 1); }

SPAN_INLINE End end_neg(End a)
{
    End result;
    arf_struct *value = end_new(&result, a);
    if (arf_is_special(a.value) || arf_has_memory(a.value)) {
        arf_neg(value, a.value);
        workspace_note(a.workspace, value);
    } else {
        arf_move_words(value, a.value);
        ARF_NEG(value);
    }
    return result;
}

SPAN_INLINE End end_abs(End a) { return end_less(a, end_constant(a, 0)) ? end_neg(a) : a; }

SPAN_INLINE End end_rounded(DirectedOperation *operation, End a, End b, Direction way)
{
    End result;
    operation(end_new(&result, a), a.value, b.value, a.workspace->prec, way);
    workspace_note(a.workspace, result.value);
    return result;
}

/* The caller avoids inf - inf, 0 inf, 0/0 and inf/inf. */
SPAN_INLINE End end_add(End a, End b, Direction way)
{
    return end_rounded(directed_add, a, b, way);
}
SPAN_INLINE End end_sub(End a, End b, Direction way)
{
    return end_rounded(directed_sub, a, b, way);
}
SPAN_INLINE End end_mul(End a, End b, Direction way)
{
    return end_rounded(directed_mul, a, b, way);
}

/* As `end_mul`, with 0 inf = 0. */
SPAN_INLINE End end_mul_any(End a, End b, Direction way)
{
    return arf_is_zero(a.value) ? a : arf_is_zero(b.value) ? b : end_mul(a, b, way);
}

SPAN_INLINE End end_div(End a, End b, Direction way)
{
    return arf_is_zero(b.value) ? end_mul(a, end_constant(a, INFINITY), way)
                                : end_rounded(directed_div, a, b, way);
}

SPAN_INLINE End end_sqrt(End a, Direction way)
{
    End root;
    arf_sqrt(end_new(&root, a), a.value, a.workspace->prec, rounding_towards(way));
    workspace_note(a.workspace, root.value);
    return root;
}

SPAN_INLINE End end_floor(End a)
{
    End whole;
    arf_floor(end_new(&whole, a), a.value);
    workspace_note(a.workspace, whole.value);
    return whole;
}

SPAN_INLINE End end_power_of_two(End like, slong exponent)
{
    arf_set_si_2exp_si(end_new(&like, like), 1, exponent);
    return like;
}

/* At least the error of `count` roundings of numbers of at most `size`. */
SPAN_INLINE End end_rounding_error(End size, double count)
{
    End unit = end_power_of_two(size, 1 - size.workspace->prec);
    return end_mul(size, end_mul(unit, end_constant(size, count), UP), UP);
}

/* For heuristics: the value, roughly, in units of `unit`. */
SPAN_INLINE double end_approx_ratio(End a, End unit, size_t lane)
{
    (void)lane;
    return arf_get_d(end_div(a, unit, UP).value, ARF_RND_NEAR);
}

SPAN_INLINE End end_from_doubles(End like, const double *values)
{
    return end_constant(like, values[0]);
}
