/* The number type of proof/table/kernel/ as LANES doubles. Rounding must be upward. */
#pragma once
#include "enclose/fast.h"
#include "interval/end_lanes.h"
#include "proof/table/bounder.h"

#include <stdlib.h>

enum { LANE_COUNT = LANES };

typedef struct {
    End part[PARTS];
} Real;

typedef struct {
    Mask part[PARTS];
} Truth;

typedef struct {
    Real lo, hi;
} Range;

typedef struct {
    Real zero, half, one, infinity, epsilon, tiny;
    Isa isa;
    Accuracy accuracy;
} Arith;

/* Defines a function whose result has `formula` for its part i. */
#define BY_PARTS(Result, name, parameters, formula)                                                \
    SPAN_INLINE Result name parameters                                                             \
    {                                                                                              \
        Result z;                                                                                  \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < PARTS; i++) z.part[i] = (formula);          \
        return z;                                                                                  \
    }

/* clang-format off */
BY_PARTS(Real, splat, (double x), end_splat(x))
BY_PARTS(Real, add, (Real a, Real b), a.part[i] + b.part[i])
BY_PARTS(Real, sub, (Real a, Real b), a.part[i] - b.part[i])
BY_PARTS(Real, mul, (Real a, Real b), a.part[i] * b.part[i])
BY_PARTS(Real, quotient, (Real a, Real b), a.part[i] / b.part[i])
BY_PARTS(Real, mul_add, (Real a, Real b, Real c), a.part[i] * b.part[i] + c.part[i])
BY_PARTS(Real, root, (Real a), end_sqrt_up(a.part[i]))
BY_PARTS(Real, neg, (Real a), end_neg(a.part[i]))
BY_PARTS(Real, magnitude, (Real a), end_abs(a.part[i]))
BY_PARTS(Real, larger, (Real a, Real b), end_max(a.part[i], b.part[i]))
BY_PARTS(Real, smaller, (Real a, Real b), end_min(a.part[i], b.part[i]))
BY_PARTS(Real, pick, (Truth t, Real a, Real b), end_select(t.part[i], a.part[i], b.part[i]))
BY_PARTS(Real, real_of_lanes, (const Arith *k, const double *x), end_from_doubles(k->zero.part[i], x + i * WIDTH))
BY_PARTS(Truth, less, (Real a, Real b), end_less(a.part[i], b.part[i]))
BY_PARTS(Truth, at_most, (Real a, Real b), end_at_most(a.part[i], b.part[i]))
BY_PARTS(Truth, never, (void), (Mask){0})
BY_PARTS(Truth, both, (Truth a, Truth b), a.part[i] & b.part[i])
BY_PARTS(Truth, either, (Truth a, Truth b), a.part[i] | b.part[i])
BY_PARTS(Truth, opposite, (Truth a), ~a.part[i])
/* clang-format on */

SPAN_INLINE Real real_of(const Arith *k, double x)
{
    (void)k;
    return splat(x);
}

SPAN_INLINE bool any(Truth a)
{
    Mask some = {0};
    for (size_t i = 0; i < PARTS; i++)
        some |= a.part[i];
    return mask_bits(some) != 0;
}

SPAN_INLINE Truth truth_of(const bool *lanes)
{
    Truth z;
    for (size_t lane = 0; lane < LANES; lane++)
        z.part[lane / WIDTH][lane % WIDTH] = -(int64_t)lanes[lane];
    return z;
}

SPAN_INLINE bool holds_in(Truth a, size_t lane) { return a.part[lane / WIDTH][lane % WIDTH] != 0; }

SPAN_INLINE double real_get_double(Real x, size_t lane)
{
    return x.part[lane / WIDTH][lane % WIDTH];
}

static void real_get_arf(arf_t z, Real x, size_t lane) { arf_set_d(z, real_get_double(x, lane)); }

SPAN_INLINE Range range_of_lanes(const Lanes *x)
{
    Range z;
    for (size_t i = 0; i < PARTS; i++) {
        z.lo.part[i] = ((const End *)x->lo)[i];
        z.hi.part[i] = ((const End *)x->hi)[i];
    }
    return z;
}

static Range range_of_interval(const Arith *k, const Interval *x)
{
    (void)k;
    Lanes lanes;
    lanes_fill_interval(&lanes, x);
    return range_of_lanes(&lanes);
}

typedef struct {
    FastTape *tape;
    FastEncloser *encloser;
    Lanes *inputs, *outputs;
    size_t input_count, output_count;
} Evaluator;

static Evaluator *evaluator_new(const Arith *k, Dag *dag, Laws laws, ExprList inputs,
                                ExprList outputs)
{
    Evaluator *evaluator = g_new(Evaluator, 1);
    FastTape *tape = fast_tape_new(dag, laws, inputs, outputs);
    *evaluator = (Evaluator){tape,
                             fast_encloser_new(tape, k->isa),
                             lanes_new(inputs.count),
                             lanes_new(outputs.count),
                             inputs.count,
                             outputs.count};
    fast_encloser_set_deadline(evaluator->encloser, k->accuracy.deadline);
    fast_encloser_set_accuracy(evaluator->encloser, k->accuracy.quadrature_bits);
    return evaluator;
}

static void evaluator_free(void *pointer)
{
    Evaluator *evaluator = pointer;
    fast_encloser_free(evaluator->encloser);
    fast_tape_free(evaluator->tape);
    free(evaluator->inputs);
    free(evaluator->outputs);
    g_free(evaluator);
}

static void evaluate(Evaluator *evaluator, Range *outputs, const Range *inputs)
{
    for (size_t j = 0; j < evaluator->input_count; j++) {
        for (size_t i = 0; i < PARTS; i++) {
            ((End *)evaluator->inputs[j].lo)[i] = inputs[j].lo.part[i];
            ((End *)evaluator->inputs[j].hi)[i] = inputs[j].hi.part[i];
        }
    }
    fast_encloser_run(evaluator->encloser, evaluator->outputs, evaluator->inputs);
    for (size_t j = 0; j < evaluator->output_count; j++)
        outputs[j] = range_of_lanes(&evaluator->outputs[j]);
}

static Truth evaluator_reaches(const Evaluator *evaluator, Regularity level, size_t first,
                               size_t count)
{
    Regularity regularity[LANES];
    bool reaches[LANES];
    fast_encloser_regularity(evaluator->encloser, regularity, first, count);
    for (size_t lane = 0; lane < LANES; lane++)
        reaches[lane] = regularity[lane] >= level;
    return truth_of(reaches);
}
