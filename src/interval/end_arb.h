/* The endpoint type of interval/span.h as one floating-point number of any size.
 *
 * An End is passed by value. It is a shallow copy of a number that is owned elsewhere: by an
 * Interval, which must not change while the End is in use, or by the End's workspace. */
#pragma once
#include "interval/interval.h"

#include <math.h>

enum { WIDTH = 1, PARTS = 1 };

/* Owns the results of operations until it is released. */
typedef struct {
    slong prec;
    size_t count, capacity;
    arf_struct *owned;
} Workspace;

typedef struct {
    arf_struct value;
    Workspace *workspace;
} End;

typedef int Mask; /* 0 or -1 */

#define SPAN_INLINE static inline __attribute__((unused))

typedef enum { DOWN, UP } Direction;

/* The error bounds of interval/span_functions.h need some precision. */
SPAN_INLINE Workspace workspace_at(slong prec) { return (Workspace){.prec = MAX(prec, 16)}; }

SPAN_INLINE void workspace_release(Workspace *workspace)
{
    while (workspace->count > 0)
        arf_clear(&workspace->owned[--workspace->count]);
}

SPAN_INLINE void workspace_clear(Workspace *workspace)
{
    workspace_release(workspace);
    g_free(workspace->owned);
}

#define LOCAL_WORKSPACE(name, prec)                                                                \
    __attribute__((cleanup(workspace_clear))) Workspace name = workspace_at(prec)

SPAN_INLINE bool arf_has_memory(const arf_t x)
{
    return ARF_HAS_PTR(x) || COEFF_IS_MPZ(ARF_EXP(x));
}

/* Takes over `value`, which the caller must not clear. */
SPAN_INLINE End end_adopt(Workspace *workspace, const arf_t value)
{
    if (arf_has_memory(value)) {
        if (workspace->count == workspace->capacity) {
            workspace->capacity = 2 * workspace->capacity + 16;
            workspace->owned = g_renew(arf_struct, workspace->owned, workspace->capacity);
        }
        workspace->owned[workspace->count++] = *value;
    }
    return (End){*value, workspace};
}

/* A double fits into the struct itself, so nothing needs an owner. */
SPAN_INLINE End end_constant(End like, double value)
{
    arf_init(&like.value);
    if (value == 1)
        arf_one(&like.value);
    else if (value != 0)
        arf_set_d(&like.value, value);
    return like;
}

SPAN_INLINE int end_compare(End a, End b)
{
    return arf_is_zero(&b.value)   ? arf_sgn(&a.value)
           : arf_is_zero(&a.value) ? -arf_sgn(&b.value)
                                   : arf_cmp(&a.value, &b.value);
}

SPAN_INLINE Mask end_less(End a, End b) { return -(end_compare(a, b) < 0); }
SPAN_INLINE Mask end_at_most(End a, End b) { return ~end_less(b, a); }
SPAN_INLINE End end_select(Mask mask, End then, End otherwise) { return mask ? then : otherwise; }
SPAN_INLINE End end_max(End a, End b) { return end_less(b, a) ? a : b; }
SPAN_INLINE End end_min(End a, End b) { return end_less(a, b) ? a : b; }
SPAN_INLINE unsigned mask_bits(Mask mask) { return mask != 0; }
SPAN_INLINE Mask mask_of_bits(unsigned bits) { return -(int)(bits & 1); }

SPAN_INLINE End end_neg(End a)
{
    if (arf_is_special(&a.value))
        arf_neg(&a.value, &a.value);
    else
        ARF_NEG(&a.value);
    return a;
}

SPAN_INLINE End end_abs(End a) { return arf_sgn(&a.value) < 0 ? end_neg(a) : a; }

SPAN_INLINE arf_rnd_t end_rounding(Direction way)
{
    return way == UP ? ARF_RND_CEIL : ARF_RND_FLOOR;
}

/* The caller avoids inf - inf, 0 inf, 0/0 and inf/inf. */
SPAN_INLINE End end_add(End a, End b, Direction way)
{
    arf_t sum;
    arf_init(sum);
    arf_add(sum, &a.value, &b.value, a.workspace->prec, end_rounding(way));
    return end_adopt(a.workspace, sum);
}

SPAN_INLINE End end_sub(End a, End b, Direction way) { return end_add(a, end_neg(b), way); }

SPAN_INLINE End end_mul(End a, End b, Direction way)
{
    arf_t product;
    arf_init(product);
    arf_mul(product, &a.value, &b.value, a.workspace->prec, end_rounding(way));
    return end_adopt(a.workspace, product);
}

/* As `end_mul`, with 0 inf = 0. */
SPAN_INLINE End end_mul_any(End a, End b, Direction way)
{
    return arf_is_zero(&a.value) ? a : arf_is_zero(&b.value) ? b : end_mul(a, b, way);
}

SPAN_INLINE End end_div(End a, End b, Direction way)
{
    if (arf_is_zero(&b.value))
        return end_mul(a, end_constant(a, INFINITY), way);
    arf_t quotient;
    arf_init(quotient);
    arf_div(quotient, &a.value, &b.value, a.workspace->prec, end_rounding(way));
    return end_adopt(a.workspace, quotient);
}

SPAN_INLINE End end_sqrt(End a, Direction way)
{
    arf_t root;
    arf_init(root);
    arf_sqrt(root, &a.value, a.workspace->prec, end_rounding(way));
    return end_adopt(a.workspace, root);
}

SPAN_INLINE End end_floor(End a)
{
    arf_t whole;
    arf_init(whole);
    arf_floor(whole, &a.value);
    return end_adopt(a.workspace, whole);
}

/* At least the error of `count` roundings of numbers of at most `size`. */
SPAN_INLINE End end_rounding_error(End size, double count)
{
    End unit = end_constant(size, count);
    arf_mul_2exp_si(&unit.value, &unit.value, 1 - size.workspace->prec);
    return end_mul(size, unit, UP);
}

/* For heuristics: the value, roughly, in units of `unit`. */
SPAN_INLINE double end_approx_ratio(End a, End unit, size_t lane)
{
    (void)lane;
    End ratio = end_div(a, unit, UP);
    return arf_get_d(&ratio.value, ARF_RND_NEAR);
}

SPAN_INLINE End end_from_doubles(End like, const double *values)
{
    return end_constant(like, values[0]);
}
