/* The maximum of a quadratic objective on the whole ball. By the S-lemma one multiplier is exact:
 * the least for which the quadratic is concave with its peak in the ball. */
#pragma once
#include "proof/table/kernel/quadratic.h"

enum { BISECTION_LIMIT = 160 };

/* A little slope gives a peak even if the true one has none along the top eigenvector. The constant
 * makes up for it on the box. */
static void tilt(Solver *s)
{
    const Arith *k = s->models->arith;
    for (size_t i = 0; i < s->dimension; i++) {
        Real slope = rounding(k, 16 + i * i % 37, s->size);
        s->target.linear[i] = add(s->target.linear[i], slope);
        s->target.constant = add(s->target.constant, twice(slope));
    }
}

/* Sets `latest` to the peak of `work`, in the lanes in which that is concave. */
static Truth find_free_peak(Solver *s)
{
    const Arith *k = s->models->arith;
    Truth concave = opposite(never());
    for (size_t j = 0; j < s->dimension; j++) {
        const Real *column = &s->work.pairs[pair_index(0, j)];
        Real slope = s->work.linear[j];
        for (size_t i = 0; i < j; i++)
            slope = mul_add(column[i], s->latest.point[i], slope);
        s->latest.point[j] = quotient(slope, neg(twice(column[j])));
        concave = both(concave, less(column[j], k->zero));
    }
    measure(s, &s->latest);
    return concave;
}

/* >= the polynomial with these terms in the region. `peak` need not be in the box. */
static Real solve_trust_region(Solver *s, Real *peak, Real *estimate, const Real *terms)
{
    const Arith *k = s->models->arith;
    set_target(s, terms);
    tilt(s);
    set_slack(s, 0);
    start_trials(s);
    Real lo = k->zero, hi = k->zero, bound = k->infinity, multiplier = k->zero;
    for (size_t i = 0; i < s->dimension; i++) {
        hi = larger(quotient(twice(s->size), neg(s->slack.square[i])), hi);
        s->outside.point[i] = s->inside.point[i];
    }
    measure(s, &s->outside);
    Truth has_outside = never();
    for (int round = 0; round < BISECTION_LIMIT; round++) {
        add_slack(s, &s->work, &s->target, multiplier);
        Real size = mul_add(multiplier, separable_size(s, &s->slack), twice(s->size));
        bound = smaller(complete_squares(s, size, k->zero, k->zero), bound);
        Truth concave = find_free_peak(s), leaves = less(s->latest.slack, k->zero);
        Truth suffices = both(concave, opposite(leaves));
        has_outside = either(has_outside, both(concave, leaves));
        keep_trial(s, &s->inside, suffices);
        keep_trial(s, &s->outside,
                   either(both(concave, leaves), both(suffices, opposite(has_outside))));
        hi = pick(suffices, multiplier, hi);
        lo = pick(suffices, lo, multiplier);
        multiplier = mul(k->half, add(lo, hi));
        if (!any(both(less(lo, multiplier), less(multiplier, hi))))
            break;
    }
    next_multiplier(s);
    for (size_t i = 0; i < s->dimension; i++)
        peak[i] = s->guess[i];
    *estimate = s->value;
    return pick(less(s->size, k->infinity), bound, k->infinity);
}
