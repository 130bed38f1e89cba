/* Bounds on one side of a switch. Where sign * test >= 0, adding a multiple of that keeps an upper
 * bound; the multiple that cancels the slope across the switch makes it tight there. */
#pragma once
#include "proof/table/kernel/models.h"

/* Adds such a multiple to the polynomial `terms`, in which the test's terms are at `places`, and
 * returns the error that this brings. `sign` is 1, -1, or 0 to add nothing. */
static Real lean_on_test(const Models *m, Real *terms, const Term *places, size_t test, Real sign)
{
    const Arith *k = m->arith;
    const Step *step = &m->plan->steps[test];
    const Model *x = &m->models[test];
    Real along = k->zero, square = k->tiny, size = k->zero;
    for (size_t t = 1; t <= step->linear_count; t++) {
        along = mul_add(terms[places[t]], x->coefficients[t], along);
        square = mul_add(x->coefficients[t], x->coefficients[t], square);
    }
    Real multiple = larger(quotient(mul(neg(sign), along), square), k->zero);
    Truth helps = less(mul(multiple, add(model_size(x), x->error)), k->infinity);
    multiple = pick(helps, multiple, k->zero);
    for (size_t t = 0; t < step->term_count; t++) {
        size = add(size, magnitude(terms[places[t]]));
        terms[places[t]] = mul_add(mul(sign, multiple), x->coefficients[t], terms[places[t]]);
    }
    return add(pick(helps, mul(multiple, x->error), k->zero),
               rounding(k, 2, mul_add(multiple, model_size(x), size)));
}

/* >= direction * operand i of a select, where its test has the given sign. `z` is scratch. */
static Real bound_on_side(const Models *m, Model *z, const Step *step, size_t i, Real sign,
                          Real direction)
{
    const Arith *k = m->arith;
    model_clear(k, z, step);
    model_accumulate(m, z, &step->operands[i], direction, k->zero);
    Real bound =
        lean_on_test(m, z->coefficients, step->operands[0].places, step->operands[0].step, sign);
    bound = add(add(bound, m->models[step->operands[i].step].error), z->coefficients[0]);
    for (size_t t = 1; t < step->term_count; t++)
        bound = add(bound, magnitude(z->coefficients[t]));
    return bound;
}

/* The range of the branch with this index, from 0 to 2, where the select takes it. */
static Range range_of_branch(const Models *m, Model *z, const Step *step, size_t branch)
{
    const Arith *k = m->arith;
    size_t operand = step->operands[1 + branch].step;
    Range range = m->models[operand].range;
    for (size_t side = 0; side <= 2 && m->plan->steps[operand].linear_count > 0; side += 2) {
        if (branch != side && branch != 1)
            continue;
        Real sign = side ? k->one : neg(k->one);
        range =
            range_meet(range, (Range){neg(bound_on_side(m, z, step, 1 + branch, sign, neg(k->one))),
                                      bound_on_side(m, z, step, 1 + branch, sign, k->one)});
    }
    model_clear(k, z, step);
    return range;
}

/* Leans the objective's terms, all present, on each switch that the box has decided. Returns
 * whether there is one, and adds to `error`. */
static bool lean_on_switches(const Models *m, Real *terms, Real *error)
{
    const Arith *k = m->arith;
    bool leaned = false;
    for (size_t index = 0; m->plan->shape.switch_count > 0 && index < m->plan->step_count;
         index++) {
        const Step *step = &m->plan->steps[index];
        const Model *x = &m->models[index];
        if (!step->tested)
            continue;
        Truth crosses = at_most(magnitude(x->coefficients[0]), model_spread(x));
        for (int side = 0; side < 2; side++) {
            Truth holds = both(
                crosses,
                opposite(box_allows(m, step->tested - 1, side ? SIGNS_NEGATIVE : SIGNS_POSITIVE)));
            if (!any(holds))
                continue;
            Real sign = pick(holds, side ? k->one : neg(k->one), k->zero);
            *error = add(*error, lean_on_test(m, terms, step->terms, index, sign));
            leaned = true;
        }
    }
    return leaned;
}
