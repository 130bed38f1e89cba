/* The endpoint type of interval/span.h as a vector of WIDTH doubles. Rounding must be upward.
 * No operation is fused, so results are the same for every instruction set. */
#pragma once
#include "interval/directed.h"
#include "interval/lanes.h"

#include <math.h>

#if defined(__AVX512DQ__) && defined(KERNEL_WIDE)
#include <immintrin.h>
enum { WIDTH = 8 };
#define X86(name) _mm512_##name##_pd
#elif defined(__AVX2__) && defined(KERNEL_WIDE)
#include <immintrin.h>
enum { WIDTH = 4 };
#define X86(name) _mm256_##name##_pd
#else
enum { WIDTH = 2 };
#endif

enum { PARTS = LANES / WIDTH };

/* The operators of C apply to both, lane by lane; those on an End round upward. */
typedef double End __attribute__((vector_size(8 * WIDTH), may_alias));
typedef int64_t Mask __attribute__((vector_size(8 * WIDTH))); /* 0 or -1 */

/* Without optimisation, forced inlining makes stack frames of megabytes. */
#ifdef __OPTIMIZE__
#define SPAN_INLINE static inline __attribute__((always_inline, unused))
#else
#define SPAN_INLINE static inline __attribute__((unused))
#endif

SPAN_INLINE End end_splat(double value) { return ((End){0} + 1) * value; }

SPAN_INLINE End end_constant(End like, double value)
{
    (void)like;
    return end_splat(value);
}

SPAN_INLINE Mask end_less(End a, End b) { return (Mask)(a < b); }
SPAN_INLINE Mask end_at_most(End a, End b) { return (Mask)(a <= b); }

SPAN_INLINE End end_select(Mask mask, End then, End otherwise)
{
    return (End)((mask & (Mask)then) | (~mask & (Mask)otherwise));
}

#ifdef X86
SPAN_INLINE End end_max(End a, End b) { return X86(max)(a, b); }
SPAN_INLINE End end_min(End a, End b) { return X86(min)(a, b); }
SPAN_INLINE End end_sqrt_up(End a) { return X86(sqrt)(a); }
SPAN_INLINE End end_floor(End a) { return X86(floor)(a); }
#else
SPAN_INLINE End end_max(End a, End b) { return end_select(end_less(b, a), a, b); }
SPAN_INLINE End end_min(End a, End b) { return end_select(end_less(a, b), a, b); }
SPAN_INLINE End end_sqrt_up(End a) { return (End){sqrt(a[0]), sqrt(a[1])}; }
SPAN_INLINE End end_floor(End a) { return (End){floor(a[0]), floor(a[1])}; }
#endif

/* One bit for each lane. */
SPAN_INLINE unsigned mask_bits(Mask mask)
{
#if defined(X86) && defined(__AVX512DQ__)
    return _mm512_movepi64_mask((__m512i)mask);
#elif defined(X86)
    return (unsigned)_mm256_movemask_pd((__m256d)mask);
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2));
#endif
}

SPAN_INLINE Mask mask_of_bits(unsigned bits)
{
    Mask mask = {0};
    for (int lane = 0; lane < WIDTH; lane++)
        mask[lane] = -(int64_t)(bits >> lane & 1);
    return mask;
}

SPAN_INLINE End end_neg(End a) { return -a; }
SPAN_INLINE End end_abs(End a) { return (End)((Mask)a & INT64_MAX); }

/* Rounding x down is rounding -x up. The caller avoids inf - inf, 0 inf, 0/0 and inf/inf. */
SPAN_INLINE End end_add(End a, End b, Direction way) { return way == UP ? a + b : -(-a - b); }
SPAN_INLINE End end_sub(End a, End b, Direction way) { return way == UP ? a - b : -(b - a); }
SPAN_INLINE End end_mul(End a, End b, Direction way) { return way == UP ? a * b : -(-a * b); }
SPAN_INLINE End end_div(End a, End b, Direction way) { return way == UP ? a / b : -(-a / b); }

/* As `end_mul`, with 0 inf = 0. */
SPAN_INLINE End end_mul_any(End a, End b, Direction way)
{
    End product = way == UP ? a * b : -a * b;
    product = (End)((Mask)product & end_at_most(product, product));
    return way == UP ? product : -product;
}

/* Unless the upper root is exact, the double before it is a lower one. */
SPAN_INLINE End end_sqrt(End a, Direction way)
{
    End root = end_sqrt_up(a);
    return way == UP ? root : (End)((Mask)root + end_less(a, root * root));
}

/* At least the error of `count` roundings of numbers of at most `size`, underflow included. */
SPAN_INLINE End end_rounding_error(End size, double count)
{
    return size * (count * 0x1p-52) + 0x1p-1022;
}

/* For heuristics: the value in one lane, roughly, in units of that of `unit`. */
SPAN_INLINE double end_approx_ratio(End a, End unit, size_t lane) { return a[lane] / unit[lane]; }

SPAN_INLINE End end_from_doubles(End like, const double *values)
{
    for (int lane = 0; lane < WIDTH; lane++)
        like[lane] = values[lane];
    return like;
}
