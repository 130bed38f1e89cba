#include "search/table/lanes.h"

#include "search/table/real_lanes.h"

#include "proof/table/kernel/storage.h"

#include <float.h>

#define ISA_OF_portable ISA_PORTABLE
#define ISA_OF_avx2 ISA_AVX2
#define ISA_OF_avx512 ISA_AVX512

struct Bounder {
    Arith arith;
    Kernel kernel;
};

/* What runs under upward rounding is not inlined, lest it move past the change of mode. */
__attribute__((noinline)) static void center_constants(Kernel *kernel)
{
    kernel_center_constants(kernel);
}

__attribute__((noinline)) static void run_upward(Kernel *kernel, const Box *boxes, size_t count,
                                                 double threshold)
{
    kernel_run(kernel, boxes, count, splat(threshold));
}

static Bounder *create(Dag *dag, const Plan *plan, const Accuracy *accuracy)
{
    Bounder *bounder = aligned_alloc(_Alignof(Bounder), sizeof(Bounder));
    if (!bounder)
        g_error("out of memory");
    *bounder = (Bounder){.arith = {splat(0), splat(0.5), splat(1), splat(INFINITY),
                                   splat(DBL_EPSILON), splat(0x1p-480), KERNEL(ISA_OF), *accuracy}};
    kernel_init(&bounder->kernel, &bounder->arith, dag, plan, accuracy->precision);
    FloatMode saved = rounding_upward();
    center_constants(&bounder->kernel);
    rounding_restore(saved);
    return bounder;
}

static void destroy(Bounder *bounder)
{
    kernel_clear(&bounder->kernel);
    free(bounder);
}

static void run(Bounder *bounder, BoxBound *bounds, const Box *boxes, size_t count,
                const arf_t threshold)
{
    double limit = arf_get_d(threshold, ARF_RND_FLOOR);
    FloatMode saved = rounding_upward();
    run_upward(&bounder->kernel, boxes, count, limit);
    rounding_restore(saved);
    for (size_t lane = 0; lane < count; lane++)
        kernel_report(&bounder->kernel, &bounds[lane], lane);
}

BackEnd KERNEL(back_end_lanes)(void) { return (BackEnd){LANE_COUNT, create, destroy, run}; }
