/* The number type of kernel/ on Arb: one lane, any precision, and no overflow. */
#pragma once
#include "enclose/enclose.h"
#include "interval/directed.h"
#include "proof/table/bounder.h"

enum { LANE_COUNT = 1, CHUNK_LENGTH = 1024 };

/* Results live in a pool, which is emptied before each box. */
typedef struct {
    GPtrArray *chunks;
    size_t used;
    slong precision;
} Pool;

typedef struct {
    const arf_struct *value;
    Pool *pool;
} Real;

typedef bool Truth;

typedef struct {
    Real lo, hi;
} Range;

typedef struct {
    Real zero, half, one, infinity, epsilon, tiny;
    Pool *pool;
    Accuracy accuracy;
} Arith;

static arf_struct *pool_take(Pool *pool)
{
    if (pool->used == pool->chunks->len * (size_t)CHUNK_LENGTH) {
        arf_struct *chunk = g_new(arf_struct, CHUNK_LENGTH);
        for (size_t i = 0; i < CHUNK_LENGTH; i++)
            arf_init(chunk + i);
        g_ptr_array_add(pool->chunks, chunk);
    }
    size_t place = pool->used++;
    return (arf_struct *)pool->chunks->pdata[place / CHUNK_LENGTH] + place % CHUNK_LENGTH;
}

static void chunk_free(void *chunk)
{
    for (size_t i = 0; i < CHUNK_LENGTH; i++)
        arf_clear((arf_struct *)chunk + i);
    g_free(chunk);
}

static Real real_of(const Arith *k, double x)
{
    arf_struct *z = pool_take(k->pool);
    arf_set_d(z, x);
    return (Real){z, k->pool};
}

static Real real_of_arf(const Arith *k, const arf_t x)
{
    arf_struct *z = pool_take(k->pool);
    arf_set(z, x);
    return (Real){z, k->pool};
}

static Real real_of_lanes(const Arith *k, const double *x) { return real_of(k, *x); }

static Range range_of_interval(const Arith *k, const Interval *x)
{
    return (Range){real_of_arf(k, x->lo), real_of_arf(k, x->hi)};
}

static void real_get_arf(arf_t z, Real x, size_t lane)
{
    (void)lane;
    arf_set(z, x.value);
}

static double real_get_double(Real x, size_t lane)
{
    (void)lane;
    return arf_get_d(x.value, ARF_RND_NEAR);
}

static Real upward(DirectedOperation *operation, Real a, Real b)
{
    arf_struct *z = pool_take(a.pool);
    operation(z, a.value, b.value, a.pool->precision, UP);
    return (Real){z, a.pool};
}

/* Many terms of a model are 0. */
static Real add(Real a, Real b)
{
    return arf_is_zero(a.value) ? b : arf_is_zero(b.value) ? a : upward(directed_add, a, b);
}

static Real sub(Real a, Real b) { return arf_is_zero(b.value) ? a : upward(directed_sub, a, b); }

static Real mul(Real a, Real b)
{
    return arf_is_zero(a.value) && arf_is_finite(b.value)   ? a
           : arf_is_zero(b.value) && arf_is_finite(a.value) ? b
                                                            : upward(directed_mul, a, b);
}

static Real mul_add(Real a, Real b, Real c) { return add(mul(a, b), c); }
static Real quotient(Real a, Real b) { return upward(directed_div, a, b); }

static Real root(Real a)
{
    arf_struct *z = pool_take(a.pool);
    arf_sqrt(z, a.value, a.pool->precision, ARF_RND_CEIL);
    return (Real){z, a.pool};
}

static Real neg(Real a)
{
    arf_struct *z = pool_take(a.pool);
    arf_neg(z, a.value);
    return (Real){z, a.pool};
}

static Real magnitude(Real a) { return arf_sgn(a.value) < 0 ? neg(a) : a; }

static Truth less(Real a, Real b) { return directed_less(a.value, b.value); }

static Truth at_most(Real a, Real b)
{
    return !arf_is_nan(a.value) && !arf_is_nan(b.value) && !less(b, a);
}

static Real pick(Truth lanes, Real then, Real otherwise) { return lanes ? then : otherwise; }
static Real larger(Real a, Real b) { return less(b, a) ? a : b; }
static Real smaller(Real a, Real b) { return less(a, b) ? a : b; }

static Truth never(void) { return false; }
static Truth both(Truth a, Truth b) { return a && b; }
static Truth either(Truth a, Truth b) { return a || b; }
static Truth opposite(Truth a) { return !a; }
static bool any(Truth a) { return a; }
static Truth truth_of(const bool *lanes) { return *lanes; }

static bool holds_in(Truth a, size_t lane)
{
    (void)lane;
    return a;
}

typedef struct {
    const Arith *arith;
    Encloser *encloser;
    Interval *inputs, *outputs;
    size_t input_count, output_count;
} Evaluator;

static Evaluator *evaluator_new(const Arith *k, Dag *dag, Laws laws, ExprList inputs,
                                ExprList outputs)
{
    Evaluator *evaluator = g_new(Evaluator, 1);
    *evaluator = (Evaluator){k,
                             encloser_new(dag, laws, inputs, outputs),
                             interval_vec_new(inputs.count),
                             interval_vec_new(outputs.count),
                             inputs.count,
                             outputs.count};
    encloser_set_deadline(evaluator->encloser, k->accuracy.deadline);
    encloser_set_accuracy(evaluator->encloser, k->accuracy.quadrature_bits);
    return evaluator;
}

static void evaluator_free(void *pointer)
{
    Evaluator *evaluator = pointer;
    encloser_free(evaluator->encloser);
    interval_vec_free(evaluator->inputs, evaluator->input_count);
    interval_vec_free(evaluator->outputs, evaluator->output_count);
    g_free(evaluator);
}

static void evaluate(Evaluator *evaluator, Range *outputs, const Range *inputs)
{
    for (size_t i = 0; i < evaluator->input_count; i++) {
        arf_set(evaluator->inputs[i].lo, inputs[i].lo.value);
        arf_set(evaluator->inputs[i].hi, inputs[i].hi.value);
    }
    encloser_run(evaluator->encloser, evaluator->outputs, evaluator->inputs,
                 evaluator->arith->pool->precision);
    for (size_t i = 0; i < evaluator->output_count; i++)
        outputs[i] = range_of_interval(evaluator->arith, &evaluator->outputs[i]);
}

static Truth evaluator_reaches(const Evaluator *evaluator, Regularity level, size_t first,
                               size_t count)
{
    return encloser_regularity(evaluator->encloser, first, count) >= level;
}
