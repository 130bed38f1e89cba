/* The Taylor model of each kind of step, from those of its operands. */
#pragma once
#include "proof/table/kernel/sides.h"

static const Model *operand_model(const Models *m, const Step *step, size_t i)
{
    return &m->models[step->operands[i].step];
}

static void run_constant(const Models *m, Model *z, const Step *step)
{
    const Constant *constant = &m->constants[step->index];
    z->range = constant->range;
    z->coefficients[0] = constant->middle;
    z->error = constant->radius;
}

static void run_variable(const Models *m, Model *z, const Step *step)
{
    z->range = m->box[step->index];
    z->coefficients[0] = m->middle[step->index];
    z->coefficients[1] = m->radius[step->index];
    z->error = m->arith->zero;
}

static void run_sum(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    const Constant *constant = &m->constants[step->index];
    const Expr *weights = &m->plan->constants.items[step->index + 1];
    Range range = constant->range;
    Real error = constant->radius, size = magnitude(constant->middle);
    z->coefficients[0] = constant->middle;
    for (size_t i = 0; i < step->operand_count; i++) {
        const Constant *weight = &constant[1 + i];
        const Model *x = operand_model(m, step, i);
        bool is_negative = weights[i]->signs == SIGNS_NEGATIVE;
        Range factor = is_negative ? range_neg(weight->range) : weight->range;
        Range term = is_negative ? range_neg(x->range) : x->range;
        range.lo = sub_down(range.lo, scaled_hi(k, factor, neg(term.lo)));
        range.hi = add(range.hi, scaled_hi(k, factor, term.hi));
        Real influence = factor.hi, x_size = model_size(x);
        error = mul_add(influence, x->error, mul_add(weight->radius, x_size, error));
        size = mul_add(influence, x_size, size);
        model_accumulate(m, z, &step->operands[i], weight->middle, influence);
    }
    z->range = range;
    z->error = add(error, rounding(k, step->operand_count + 2, size));
}

/* Adds the products of linear terms; d^2 = 1/2 + (2 d^2 - 1) / 2. For a square, each pair of two
 * coordinates stands for both of its orders. */
INLINE void add_pairs(const Arith *k, Model *z, const Step *step, const Real *left,
                      const Real *right, bool square)
{
    Real center = z->coefficients[0];
    for (size_t p = 0; p < step->pair_count; p++) {
        const Pair *pair = &step->pairs[p];
        Real product = mul(left[pair->left], right[pair->right]);
        if (pair->same) {
            product = mul(k->half, product);
            center = add(center, product);
        } else if (square) {
            product = twice(product);
        }
        z->coefficients[pair->place] = add(z->coefficients[pair->place], product);
    }
    z->coefficients[0] = center;
}

/* Each dropped term of a product is blamed on the coordinates in it, and the other factor's error
 * is magnified by however much this one varies. */
INLINE void blame_factor(const Models *m, Model *z, const Operand *operand, const Model *other)
{
    const Step *step = &m->plan->steps[operand->step];
    const Model *x = &m->models[operand->step];
    Real third = real_of(m->arith, 1. / 3);
    Real for_slope = mul_add(third, other->quadratic_size, other->error);
    Real for_bend = mul(third, add(model_spread(other), other->error));
    for (size_t t = 1; t <= step->linear_count; t++) {
        Real *sum = &z->blame[operand->places[t]];
        *sum =
            mul_add(for_slope, magnitude(x->coefficients[t]), mul_add(for_bend, x->bend[t], *sum));
    }
}

/* With a = A + e and b = B + f, a b = A B + a f + e B. Terms past degree 2 join the error. */
static void run_product(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    const Model *a = operand_model(m, step, 0), *b = operand_model(m, step, 1);
    Real a_size = range_size(a->range);
    Real b_size = smaller(add(range_size(b->range), b->error), model_size(b));
    model_accumulate(m, z, &step->operands[0], b->coefficients[0], b_size);
    Real center = z->coefficients[0];
    model_accumulate(m, z, &step->operands[1], a->coefficients[0], a_size);
    z->coefficients[0] = center;
    add_pairs(k, z, step, a->coefficients, b->coefficients, a == b);

    Real dropped =
        mul_add(model_spread(a), b->quadratic_size, mul(a->quadratic_size, b->linear_size));
    z->error = mul_add(a_size, b->error, mul_add(b_size, a->error, dropped));
    z->error =
        add(z->error, rounding(k, step->linear_count + 6, mul(model_size(a), model_size(b))));
    z->range = a == b ? range_square(k, a->range) : range_mul(k, a->range, b->range);

    if (wants_guesses(m)) {
        blame_factor(m, z, &step->operands[0], b);
        blame_factor(m, z, &step->operands[1], a);
    }
}

/* On a range of u, |f(u) - (constant + linear t + square t^2)| <= error, for t = (u - middle) /
 * step, and |t| <= 1.2. */
typedef struct {
    Real middle, step, constant, linear, square, error;
    Range range;
} Parabola;

/* Interpolates at t = -1, 0, 1, which are nearly Chebyshev's nodes. As |t| <= 1 / 0.8661, we have
 * |t^3 - t| <= 0.385, so the remainder is at most 0.0642 step^3 max |f'''|; and errors in the three
 * values are magnified by less than 2. */
static Parabola fit_parabola(const Models *m, size_t function, Range u)
{
    const Arith *k = m->arith;
    Range whole[2], nodes[3], values[3];
    evaluate(m->on_ranges[function], whole, &u);
    Parabola p = {.middle = range_middle(k, u), .range = whole[0]};
    p.step = mul(real_of(k, 0.8661), range_radius(u, p.middle));
    nodes[0] = (Range){sub_down(p.middle, p.step), sub(p.middle, p.step)};
    nodes[1] = (Range){p.middle, p.middle};
    nodes[2] = (Range){add_down(p.middle, p.step), add(p.middle, p.step)};
    Truth fits = evaluator_reaches(m->on_ranges[function], REGULARITY_SMOOTH, 0, 2);
    fits = both(fits, both(at_most(u.lo, nodes[0].lo), at_most(nodes[2].hi, u.hi)));
    fits = both(fits, both(less(k->tiny, p.step), less(p.step, k->infinity)));
    Real remainder =
        mul(mul(mul(mul(real_of(k, 0.0642), p.step), p.step), p.step), range_size(whole[1]));
    fits = both(fits, less(twice(remainder), sub(p.range.hi, p.range.lo)));

    Real width = k->zero, size = k->zero;
    for (size_t i = 0; i < 3; i++) {
        values[i] = (Range){k->zero, k->zero};
        nodes[i] = (Range){pick(fits, nodes[i].lo, k->one), pick(fits, nodes[i].hi, k->one)};
        if (any(fits))
            evaluate(m->at_points[function], &values[i], &nodes[i]);
        width = larger(sub(values[i].hi, values[i].lo), width);
        size = add(size, range_size(values[i]));
    }
    p.constant = values[1].hi;
    p.linear = mul(k->half, sub(values[2].hi, values[0].hi));
    p.square = sub(mul(k->half, add(values[2].hi, values[0].hi)), p.constant);
    p.error = pick(fits, add(add(remainder, twice(width)), rounding(k, 8, size)), k->infinity);
    return p;
}

/* From t to t + e the parabola moves by at most |e| (|linear| + |square| (2 |t| + |e|)). */
static void run_function(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    const Model *u = operand_model(m, step, 0);
    const Step *inner = &m->plan->steps[step->operands[0].step];
    Parabola p = fit_parabola(m, step->index, u->range);
    Real scale = quotient(k->one, p.step), *t = m->scaled, *bent = t + 1 + inner->linear_count;
    Real start = mul(scale, sub(u->coefficients[0], p.middle));
    Real slope = mul_add(twice(p.square), start, p.linear);
    z->coefficients[0] = mul_add(mul_add(p.square, start, p.linear), start, p.constant);
    for (size_t i = 1; i < inner->term_count; i++)
        z->coefficients[step->operands[0].places[i]] = mul(slope, mul(scale, u->coefficients[i]));
    for (size_t i = 1; i <= inner->linear_count; i++) {
        t[i] = mul(scale, u->coefficients[i]);
        bent[i] = mul(p.square, t[i]);
    }
    add_pairs(k, z, step, t, bent, true);

    Real linear = mul(scale, u->linear_size), quadratic = mul(scale, u->quadratic_size);
    Real t_size = add(add(magnitude(start), add(linear, quadratic)), k->one);
    Real t_error = mul_add(scale, u->error, rounding(k, 8, t_size));
    Real curve = magnitude(p.square);
    Real gain = mul_add(curve, add(real_of(k, 2.4), t_error), magnitude(p.linear));
    Real size = mul_add(mul_add(curve, t_size, magnitude(p.linear)), t_size, magnitude(p.constant));
    Real fresh = mul_add(mul(curve, quadratic), add(twice(linear), quadratic), p.error);
    z->error = add(mul_add(gain, t_error, fresh), rounding(k, step->linear_count + 16, size));
    z->range = p.range;

    Truth fits = less(z->error, k->infinity);
    Real influence = pick(fits, mul(gain, scale), k->zero);
    for (size_t i = 1; i <= inner->linear_count; i++) {
        z->coefficients[i] = pick(fits, z->coefficients[i], k->zero);
        z->blame[i] = mul(influence, u->blame[i]);
    }
    model_blame(m, z, &step->operands[0], pick(fits, fresh, k->one));
}

/* max(a, b) - (w a + (1 - w) b) = relu(d) - w d, for d = a - b. For w in [0, 1] that is convex and
 * >= 0, so it is largest at an end of the range of d. */
static void run_max(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    const Model *a = operand_model(m, step, 1), *b = operand_model(m, step, 2);
    Range d = operand_model(m, step, 0)->range;
    Truth first = at_most(k->zero, d.lo), second = both(opposite(first), at_most(d.hi, k->zero));
    Real w = smaller(quotient(d.hi, sub(d.hi, d.lo)), k->one);
    w = pick(first, k->one, pick(second, k->zero, w));
    Real rest = sub(k->one, w);
    Real gap = pick(either(first, second), k->zero,
                    mul(k->half, larger(mul(rest, d.hi), mul(w, neg(d.lo)))));
    z->coefficients[0] = gap;
    model_accumulate(m, z, &step->operands[1], w, w);
    model_accumulate(m, z, &step->operands[2], rest, rest);
    model_blame(m, z, &step->operands[0], gap);

    Real from_a = pick(second, k->zero, mul(w, a->error));
    Real from_b = pick(first, k->zero, mul(rest, b->error));
    Real size = add(pick(second, k->zero, model_size(a)), pick(first, k->zero, model_size(b)));
    z->error = add(add(gap, add(from_a, from_b)), rounding(k, 6, add(size, gap)));
    z->range = (Range){larger(a->range.lo, b->range.lo), larger(a->range.hi, b->range.hi)};
}

static void run_either(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    const Model *a = operand_model(m, step, 0), *b = operand_model(m, step, 1);
    Truth first = less(a->error, b->error);
    for (size_t i = 0; i < 2; i++) {
        Real weight = pick(i ? opposite(first) : first, k->one, k->zero);
        model_accumulate(m, z, &step->operands[i], weight, weight);
    }
    z->error = pick(first, a->error, b->error);
    z->range = range_meet(a->range, b->range);
}

/* The lanes in which the select may take the branch for `sign`. */
static Truth may_take(const Models *m, const Step *step, Signs sign)
{
    const Arith *k = m->arith;
    Range test = operand_model(m, step, 0)->range;
    Truth possible = sign == SIGNS_NEGATIVE ? less(test.lo, k->zero)
                     : sign == SIGNS_POSITIVE
                         ? less(k->zero, test.hi)
                         : both(at_most(test.lo, k->zero), at_most(k->zero, test.hi));
    return step->index == SWITCH_LIMIT ? possible
                                       : both(possible, box_allows(m, step->index, sign));
}

/* Where one branch is certain this is its model, and elsewhere just the hull of their ranges. A box
 * in which the test of a switch can have none of the box's signs holds no point. */
static void run_select(Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    Truth taken[3], seen = never(), several = seen, possible = seen;
    Range hull = {k->infinity, neg(k->infinity)};
    const Model *test = operand_model(m, step, 0);
    Truth crosses = at_most(magnitude(test->coefficients[0]), add(model_spread(test), test->error));
    for (size_t i = 0; i < 3; i++) {
        Signs sign = (Signs)(SIGNS_NEGATIVE << i);
        taken[i] = step->signs & sign ? may_take(m, step, sign) : never();
        possible = either(possible, taken[i]);
        taken[i] = step->branches & sign ? taken[i] : never();
        Range range = operand_model(m, step, 1 + i)->range;
        if (any(both(taken[i], crosses))) {
            Range narrow = range_of_branch(m, z, step, i);
            range = (Range){pick(crosses, narrow.lo, range.lo), pick(crosses, narrow.hi, range.hi)};
        }
        hull.lo = pick(taken[i], smaller(range.lo, hull.lo), hull.lo);
        hull.hi = pick(taken[i], larger(range.hi, hull.hi), hull.hi);
        for (size_t j = 0; j < i; j++) {
            if (step->operands[1 + j].step == step->operands[1 + i].step)
                taken[i] = both(taken[i], opposite(taken[j]));
        }
        several = either(several, both(seen, taken[i]));
        seen = either(seen, taken[i]);
    }
    z->range = (Range){pick(seen, hull.lo, neg(k->infinity)), pick(seen, hull.hi, k->infinity)};
    z->error = k->infinity;
    for (size_t i = 0; i < 3; i++) {
        Truth only = both(taken[i], opposite(several));
        Real weight = pick(only, k->one, k->zero);
        if (any(only))
            model_accumulate(m, z, &step->operands[1 + i], weight, weight);
        z->error = pick(only, operand_model(m, step, 1 + i)->error, z->error);
    }
    model_blame(m, z, &step->operands[0], pick(several, k->one, k->zero));
    if (step->index != SWITCH_LIMIT) {
        m->empty = either(m->empty, opposite(possible));
        m->open_switches[step->index] = either(m->open_switches[step->index], several);
    }
}
