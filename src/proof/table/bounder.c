/* The back end on Arb. */
#include "proof/table/bounder.h"

#include "proof/table/real_arb.h"

#include "proof/table/kernel/storage.h"

#include <math.h>

/* Far below any number that matters, and still a one-word exponent. */
static const slong TINY_EXPONENT = -(WORD(1) << (FLINT_BITS - 8));

struct Bounder {
    Pool pool;
    size_t kept; /* the part of the pool that holds constants */
    Arith arith;
    Kernel kernel;
};

BoxBound *box_bounds_new(size_t count)
{
    BoxBound *bounds = g_new0(BoxBound, count);
    for (size_t i = 0; i < count; i++) {
        arf_init(bounds[i].hi);
        arf_init(bounds[i].lo);
        arf_init(bounds[i].estimate);
    }
    return bounds;
}

void box_bounds_free(BoxBound *bounds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        arf_clear(bounds[i].hi);
        arf_clear(bounds[i].lo);
        arf_clear(bounds[i].estimate);
    }
    g_free(bounds);
}

/* Deciding a switch triples the work until halving tells the parts apart, so it waits until the box
 * is small or few switches cross it. */
Split box_next_split(const BoxShape *shape, Box box, const BoxBound *bound)
{
    double width = box.hi[bound->coordinate] - box.lo[bound->coordinate];
    size_t open = bound->open_switch_count;
    Split split = (Split)(SPLIT_COORDINATE + bound->coordinate);
    bool can_halve = box_part_count(shape, box, split) > 0;
    if (open > 0 && (!can_halve || width < 0x1p-16 || (width < 0x1p-3 && open <= shape->dimension)))
        return (Split)(SPLIT_SWITCH + bound->open_switch);
    return can_halve ? split : SPLIT_NONE;
}

static Real power_of_two(const Arith *k, slong exponent)
{
    LOCAL_ARF(power);
    arf_set_si_2exp_si(power, 1, exponent);
    return real_of_arf(k, power);
}

static Bounder *create(Dag *dag, const Plan *plan, const Accuracy *accuracy)
{
    slong precision = accuracy->precision;
    Bounder *bounder = g_new0(Bounder, 1);
    bounder->pool = (Pool){g_ptr_array_new_with_free_func(chunk_free), 0, precision};
    Arith *k = &bounder->arith;
    k->pool = &bounder->pool;
    k->accuracy = *accuracy;
    k->zero = real_of(k, 0);
    k->half = power_of_two(k, -1);
    k->one = power_of_two(k, 0);
    k->infinity = real_of(k, INFINITY);
    k->epsilon = power_of_two(k, 1 - precision);
    k->tiny = power_of_two(k, TINY_EXPONENT);
    kernel_init(&bounder->kernel, k, dag, plan, precision);
    kernel_center_constants(&bounder->kernel);
    bounder->kept = bounder->pool.used;
    return bounder;
}

static void destroy(Bounder *bounder)
{
    kernel_clear(&bounder->kernel);
    g_ptr_array_unref(bounder->pool.chunks);
    g_free(bounder);
}

static void run(Bounder *bounder, BoxBound *bounds, const Box *boxes, size_t count,
                const arf_t threshold)
{
    bounder->pool.used = bounder->kept;
    kernel_run(&bounder->kernel, boxes, count, real_of_arf(&bounder->arith, threshold));
    kernel_report(&bounder->kernel, bounds, 0);
}

const BackEnd back_end_arb = {LANE_COUNT, create, destroy, run};
