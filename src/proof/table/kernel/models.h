/* Taylor models: their storage, and what every step does to finish one.
 *
 * The files of this folder are parts of one translation unit, which a back end starts by defining:
 *   Real, a number in each lane, and Truth, a truth value in each lane, with their functions;
 *   Arith, with the constants zero, half, one, infinity, epsilon and tiny;
 *   Evaluator, which encloses expressions on ranges.
 * Every operation rounds upward, with an error of at most epsilon |result| + a number far below
 * tiny^2. A comparison with NaN is false, and `larger` and `smaller` then give their second
 * operand. */
#pragma once

#define INLINE static inline __attribute__((always_inline))

/* At each point of the region in the box where the step is defined, its value is in `range` and
 * within `error` of the polynomial. Coefficients are always finite. */
typedef struct {
    Range range;
    Real error;
    Real linear_size, quadratic_size; /* >= the sums of the sizes of those coefficients */
    Real *coefficients;

    /* Beside each linear term: a guess at the error that is due to its coordinate, and twice its
     * share of `quadratic_size`. */
    Real *blame, *bend;
} Model;

/* One step's inputs that do not change from box to box. */
typedef struct {
    Real middle, radius;
    Range range;
} Constant;

typedef struct {
    const Plan *plan;
    Arith *arith;
    Model *models;
    Real *coefficients, *scaled;
    Constant *constants;
    Range *clamps;
    Evaluator **at_points, **on_ranges; /* for each function */
    Evaluator *on_box, *at_center;      /* for the opaque steps, with their results */
    Range *jets, *center_jets;
    bool are_points;     /* whether all the current boxes are */
    Evaluator *at_point; /* for those: the opaque steps' values alone */
    Range *point_values;

    Range *box;
    Real *middle, *radius; /* the box lies within middle +- radius */
    const Box *boxes[LANE_COUNT];
    Truth empty;
    Truth *open_switches;
} Models;

INLINE bool wants_guesses(const Models *m) { return !m->arith->accuracy.hi_only; }

INLINE Real add_down(Real a, Real b) { return neg(sub(neg(a), b)); }
INLINE Real sub_down(Real a, Real b) { return neg(sub(b, a)); }
INLINE Real mul_down(Real a, Real b) { return neg(mul(neg(a), b)); }
INLINE Real twice(Real a) { return add(a, a); }
INLINE Real range_size(Range x) { return larger(neg(x.lo), x.hi); }

INLINE Real range_middle(const Arith *k, Range x)
{
    return add(mul(k->half, x.lo), mul(k->half, x.hi));
}

INLINE Real range_radius(Range x, Real middle)
{
    return larger(sub(x.hi, middle), sub(middle, x.lo));
}

/* >= the error of `operations` roundings of numbers that are at most `size`, even if that is 0. */
INLINE Real rounding(const Arith *k, size_t operations, Real size)
{
    return mul_add(mul(real_of(k, (double)operations), k->epsilon), size, k->tiny);
}

/* The largest product of two ends. 0 * inf counts as 0, which matters only if all four are such. */
INLINE Real product_hi(const Arith *k, Range a, Range b)
{
    Real none = neg(k->infinity);
    Real hi = larger(mul(a.lo, b.lo), larger(mul(a.lo, b.hi), none));
    hi = larger(mul(a.hi, b.lo), larger(mul(a.hi, b.hi), hi));
    return pick(less(none, hi), hi, k->zero);
}

INLINE Range range_neg(Range x) { return (Range){neg(x.hi), neg(x.lo)}; }

INLINE Range range_mul(const Arith *k, Range a, Range b)
{
    return (Range){neg(product_hi(k, range_neg(a), b)), product_hi(k, a, b)};
}

/* For a weight that is positive, though an end of its range may be 0 or infinite. */
INLINE Real scaled_hi(const Arith *k, Range weight, Real x)
{
    return larger(mul(weight.lo, x), larger(mul(weight.hi, x), neg(k->infinity)));
}

INLINE Range range_square(const Arith *k, Range x)
{
    Real least = larger(larger(x.lo, neg(x.hi)), k->zero), most = range_size(x);
    return (Range){mul_down(least, least), mul(most, most)};
}

/* Ends of `other` that are NaN are ignored. Ranges that do not meet describe no point, so then any
 * result is right. */
INLINE Range range_meet(Range x, Range other)
{
    Real lo = larger(other.lo, x.lo), hi = smaller(other.hi, x.hi);
    return (Range){smaller(lo, hi), larger(lo, hi)};
}

INLINE Real model_spread(const Model *x) { return add(x->linear_size, x->quadratic_size); }
INLINE Real model_size(const Model *x)
{
    return add(magnitude(x->coefficients[0]), model_spread(x));
}

static void model_clear(const Arith *k, Model *z, const Step *step)
{
    for (size_t t = 0; t < step->term_count; t++)
        z->coefficients[t] = k->zero;
    for (size_t t = 1; t <= step->linear_count; t++)
        z->blame[t] = k->zero;
}

/* Adds weight times an operand's polynomial, and `influence` times its blame. */
INLINE void model_accumulate(const Models *m, Model *z, const Operand *operand, Real weight,
                             Real influence)
{
    const Step *step = &m->plan->steps[operand->step];
    const Model *x = &m->models[operand->step];
    for (size_t t = 0; t < step->term_count; t++) {
        Real *sum = &z->coefficients[operand->places[t]];
        *sum = mul_add(weight, x->coefficients[t], *sum);
    }
    for (size_t t = 1; wants_guesses(m) && t <= step->linear_count; t++) {
        Real *sum = &z->blame[operand->places[t]];
        *sum = mul_add(influence, x->blame[t], *sum);
    }
}

/* How much the coordinate of linear term t makes a model vary. */
INLINE Real model_variation(const Arith *k, const Model *x, size_t t)
{
    return mul_add(k->half, x->bend[t], add(magnitude(x->coefficients[t]), x->blame[t]));
}

/* Shares out `error` among the coordinates of an operand, as they make it vary. */
INLINE void model_blame(const Models *m, Model *z, const Operand *operand, Real error)
{
    if (!wants_guesses(m))
        return;
    const Step *step = &m->plan->steps[operand->step];
    const Model *x = &m->models[operand->step];
    Real share = quotient(error, add(add(model_spread(x), x->error), m->arith->tiny));
    for (size_t t = 1; t <= step->linear_count; t++) {
        Real *sum = &z->blame[operand->places[t]];
        *sum = mul_add(share, model_variation(m->arith, x, t), *sum);
    }
}

static Truth box_allows(const Models *m, size_t switch_index, Signs signs)
{
    bool allowed[LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        allowed[lane] = m->boxes[lane]->signs[switch_index] & signs;
    return truth_of(allowed);
}

/* A test has only the signs that the box allows. A range with none of them stays as it is. */
static Range within_signs(const Models *m, size_t switch_index, Range x)
{
    Real zero = m->arith->zero;
    Truth has_zero = both(at_most(x.lo, zero), at_most(zero, x.hi));
    Truth keeps_lo = either(box_allows(m, switch_index, SIGNS_NEGATIVE), opposite(has_zero));
    Truth keeps_hi = either(box_allows(m, switch_index, SIGNS_POSITIVE), opposite(has_zero));
    return (Range){pick(keeps_lo, x.lo, zero), pick(keeps_hi, x.hi, zero)};
}

/* In the lanes of `poor`, the model gives way to its range. */
static void model_flatten(const Arith *k, Model *z, const Step *step, Truth poor, Real middle,
                          Real radius)
{
    Real total = k->tiny;
    for (size_t t = 1; t <= step->linear_count; t++)
        total = add(total, model_variation(k, z, t));
    Real share = quotient(radius, total);
    for (size_t t = 1; t <= step->linear_count; t++) {
        Real blame = mul(share, model_variation(k, z, t));
        z->bend[t] = pick(poor, k->zero, z->bend[t]);
        z->blame[t] = pick(poor, larger(blame, k->zero), z->blame[t]);
    }
    for (size_t t = 1; t < step->term_count; t++)
        z->coefficients[t] = pick(poor, k->zero, z->coefficients[t]);
    Truth finite = less(radius, k->infinity);
    z->coefficients[0] = pick(poor, pick(finite, middle, k->zero), z->coefficients[0]);
    z->error = pick(poor, pick(finite, radius, k->infinity), z->error);
    z->linear_size = pick(poor, k->zero, z->linear_size);
    z->quadratic_size = pick(poor, k->zero, z->quadratic_size);
}

/* Finishes a model that has its range, and its polynomial and error, which may be infinite or NaN:
 * each of the two descriptions improves the other. */
static void model_settle(const Models *m, size_t index)
{
    const Arith *k = m->arith;
    const Step *step = &m->plan->steps[index];
    Model *z = &m->models[index];
    Real linear = k->zero, quadratic = k->zero;
    for (size_t t = 1; t <= step->linear_count; t++) {
        linear = add(linear, magnitude(z->coefficients[t]));
        z->bend[t] = k->zero;
    }
    for (size_t t = step->linear_count + 1; t < step->term_count; t++) {
        Real size = magnitude(z->coefficients[t]);
        quadratic = add(quadratic, size);
        if (!wants_guesses(m))
            continue;
        z->bend[step->factors[t][0]] = add(z->bend[step->factors[t][0]], size);
        z->bend[step->factors[t][1]] = add(z->bend[step->factors[t][1]], size);
    }
    z->linear_size = linear;
    z->quadratic_size = quadratic;

    Real center = z->coefficients[0], reach = add(add(linear, quadratic), z->error);
    Truth finite = less(add(reach, magnitude(center)), k->infinity);
    reach = pick(finite, reach, k->infinity);
    z->range = range_meet(z->range, (Range){sub_down(center, reach), add(center, reach)});
    if (step->clamp)
        z->range = range_meet(z->range, m->clamps[index]);

    Real middle = range_middle(k, z->range), radius = range_radius(z->range, middle);
    Truth poor = either(opposite(finite), less(radius, z->error));
    if (any(poor))
        model_flatten(k, z, step, poor, middle, radius);
    if (step->tested)
        z->range = within_signs(m, step->tested - 1, z->range);
}
