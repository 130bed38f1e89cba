#include "interval/lanes.h"

#include <stdlib.h>
#include <string.h>

KERNEL_DECLARE(bool, lanes_self_test, (void));

const char *const isa_names[ISA_COUNT] = {"portable", "AVX2", "AVX-512"};

Lanes *lanes_new(size_t count)
{
    size_t bytes = MAX(count, 1) * sizeof(Lanes);
    Lanes *lanes = aligned_alloc(_Alignof(Lanes), bytes);
    if (!lanes)
        g_error("out of memory");
    return memset(lanes, 0, bytes);
}

void lanes_fill(Lanes *z, double lo, double hi)
{
    for (size_t lane = 0; lane < LANES; lane++) {
        z->lo[lane] = lo;
        z->hi[lane] = hi;
    }
}

void lanes_fill_interval(Lanes *z, const Interval *x)
{
    double lo, hi;
    interval_get_doubles(&lo, &hi, x);
    lanes_fill(z, lo, hi);
}

bool isa_rounds_outward(Isa isa)
{
    FloatMode saved = rounding_upward();
    bool passed = KERNEL_FOR(lanes_self_test, isa)();
    rounding_restore(saved);
    return passed;
}

#ifdef __x86_64__
#include <xmmintrin.h>

Isa isa_best(void)
{
    if (!__builtin_cpu_supports("avx2"))
        return ISA_PORTABLE;
    bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq");
    return wide ? ISA_AVX512 : ISA_AVX2;
}

enum { UPWARD = _MM_ROUND_UP | _MM_MASK_MASK };

/* Writing the register is slow, and nested calls need not. */
static bool is_upward(FloatMode mode)
{
    return (mode.control & ~(uint64_t)_MM_EXCEPT_MASK) == UPWARD;
}

FloatMode rounding_upward(void)
{
    FloatMode saved = {_mm_getcsr()};
    if (!is_upward(saved))
        _mm_setcsr(UPWARD);
    return saved;
}

void rounding_restore(FloatMode saved)
{
    if (!is_upward(saved))
        _mm_setcsr((unsigned)saved.control);
}

#else
#include <fenv.h>

Isa isa_best(void) { return ISA_PORTABLE; }

FloatMode rounding_upward(void)
{
    FloatMode saved = {(uint64_t)fegetround()};
    fesetround(FE_UPWARD);
    return saved;
}

void rounding_restore(FloatMode saved) { fesetround((int)saved.control); }
#endif
