/* Intervals in outward-rounded doubles, LANES of them at a time, and the choice of instructions.
 *
 * A file in Meson's `kernel_sources` is compiled once for each Isa. It includes
 * "interval/lanes_arithmetic.h" and names its entry points KERNEL(name). Its caller does
 *
 *     KERNEL_DECLARE(void, name, (Lanes *out));
 *     FloatMode saved = rounding_upward();
 *     KERNEL_FOR(name, isa_best())(out);
 *     rounding_restore(saved);
 *
 * Neither Arb nor libm may be relied on while rounding is upward. */
#pragma once
#include "interval/interval.h"

enum { LANES = 8 }; /* on every machine */

/* In each lane lo <= hi, lo < +inf and hi > -inf. Never NaN: overflow gives an infinite end. */
typedef struct {
    _Alignas(64) double lo[LANES];
    double hi[LANES];
} Lanes;

Lanes *lanes_new(size_t count); /* aligned, all [0, 0]; release with `free` */
void lanes_fill(Lanes *z, double lo, double hi);
void lanes_fill_interval(Lanes *z, const Interval *x); /* rounded outward */

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT } Isa;
extern const char *const isa_names[ISA_COUNT];

Isa isa_best(void); /* this CPU has it, and all before it */

/* A self-test of the compiled arithmetic, which an emulator or a compiler that ignores the rounding
 * mode would fail. */
bool isa_rounds_outward(Isa isa);

/* Rounds upward, in this thread; calls nest. On x86 it also keeps subnormal numbers. Elsewhere, a
 * caller that flushes them fails the self-test. */
typedef struct {
    uint64_t control;
} FloatMode;
FloatMode rounding_upward(void);
void rounding_restore(FloatMode saved);

#define KERNEL_PASTE(name, isa) name##_##isa
#define KERNEL_NAME(name, isa) KERNEL_PASTE(name, isa)
#define KERNEL(name) KERNEL_NAME(name, KERNEL_ISA)
#define KERNEL_DECLARE(Result, name, parameters)                                                   \
    Result name##_portable parameters, name##_avx2 parameters, name##_avx512 parameters
#ifdef __x86_64__
#define KERNEL_FOR(name, isa)                                                                      \
    ((isa) == ISA_AVX512 ? name##_avx512 : (isa) == ISA_AVX2 ? name##_avx2 : name##_portable)
#else
#define KERNEL_FOR(name, isa) ((void)(isa), name##_portable)
#endif
