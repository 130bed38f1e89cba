/* An upper bound on a quadratic over the part of a box that lies in the balls.
 *
 * The slack 1 - |x|^2 of a ball is >= 0 there, and so is each 1 - d_i^2. Multiples of them are
 * added until the quadratic is concave, and its squares are completed. Any multipliers give a
 * bound; good ones make it exact near a maximiser. */
#pragma once
#include "proof/table/kernel/models.h"

enum { ROUNDS = 4, ROUNDS_BEFORE_GIVING_UP = 2, CONCAVE_ROUNDS = 2 };
#define CONCAVITY 0.35 /* that is added across the sphere, as a share of all the curvature */

/* constant + the sum of linear[i] d_i + the sum over i <= j of pairs[pair_index(i, j)] d_i d_j. */
typedef struct {
    Real constant, *linear, *pairs;
} Quadratic;

/* constant + the sum of linear[i] d_i + square[i] d_i^2. */
typedef struct {
    Real constant, *linear, *square;
} Separable;

/* A point, with the quadratic and the slack there. */
typedef struct {
    Real *point, value, slack;
} Trial;

typedef struct {
    const Models *models;
    size_t dimension;
    Quadratic target, work;
    Separable slack;   /* >= the slack of the ball in hand */
    Separable penalty; /* the multiples of the slacks that were added; >= 0 in the region */
    Real size;         /* >= the sizes of the coefficients that went into the target */
    Trial outside, inside, latest;
    Real *guess; /* of the maximiser, with the value there */
    Real value;
} Solver;

/* The ball's slack is 1 - the sum of (middle + radius d)^2; only its linear part can round down. */
static void set_slack(Solver *s, int ball)
{
    const Models *m = s->models;
    const Arith *k = m->arith;
    s->slack.constant = ball == NO_BALL ? k->zero : k->one;
    for (size_t i = 0; i < s->dimension; i++) {
        s->slack.linear[i] = s->slack.square[i] = k->zero;
        if (ball == NO_BALL || m->plan->shape.problem->balls[i] != ball)
            continue;
        s->slack.linear[i] = mul(neg(twice(m->middle[i])), m->radius[i]);
        s->slack.square[i] = mul(neg(m->radius[i]), m->radius[i]);
        s->slack.constant = add(mul_add(neg(m->middle[i]), m->middle[i], s->slack.constant),
                                rounding(k, 2, magnitude(s->slack.linear[i])));
    }
}

static Real separable_size(const Solver *s, const Separable *p)
{
    Real size = magnitude(p->constant);
    for (size_t i = 0; i < s->dimension; i++)
        size = add(size, add(magnitude(p->linear[i]), magnitude(p->square[i])));
    return size;
}

static void add_slack(const Solver *s, Quadratic *z, const Quadratic *x, Real multiplier)
{
    z->constant = mul_add(multiplier, s->slack.constant, x->constant);
    for (size_t j = 0; j < s->dimension; j++) {
        z->linear[j] = mul_add(multiplier, s->slack.linear[j], x->linear[j]);
        for (size_t i = 0; i < j; i++)
            z->pairs[pair_index(i, j)] = x->pairs[pair_index(i, j)];
        z->pairs[pair_index(j, j)] =
            mul_add(multiplier, s->slack.square[j], x->pairs[pair_index(j, j)]);
    }
}

/* Bounds `work` on the box, from its last coordinate to its first. If the terms with d are
 * q d^2 + l d, then for any pivot p > 0 they are at most max(q + p, 0) + l^2 / (4 p). That is an
 * equality at the maximiser if p = max(-q, |l| / 2) there. `caution` keeps p from relying on a
 * cancellation in l that holds only at the guess. `trust` is 1/2, or 0 to ignore the box. */
static Real complete_squares(const Solver *s, Real size, Real caution, Real trust)
{
    const Arith *k = s->models->arith;
    const Quadratic *w = &s->work;
    Real bound = w->constant, quarter = mul(k->half, k->half);
    for (size_t j = s->dimension; j-- > 0;) {
        const Real *column = &w->pairs[pair_index(0, j)];
        Real slope = w->linear[j], expected = slope, spread = k->zero;
        for (size_t i = 0; i < j; i++) {
            spread = add(spread, magnitude(column[i]));
            expected = mul_add(column[i], s->guess[i], expected);
        }
        Real reach = add(magnitude(slope), spread);
        Real pivot = mul(trust, larger(magnitude(expected), mul(caution, spread)));
        pivot = larger(larger(neg(column[j]), pivot), rounding(k, 1 << 20, reach));
        Real factor = quotient(quarter, pivot);
        bound = add(bound, larger(k->zero, add(column[j], pivot)));
        bound = mul_add(mul(factor, slope), slope, bound);
        size = mul_add(mul(factor, reach), reach, size);
        for (size_t b = 0; b < j; b++) {
            Real scaled = mul(factor, column[b]), doubled = twice(scaled);
            Real *target = &w->pairs[pair_index(0, b)];
            w->linear[b] = mul_add(doubled, slope, w->linear[b]);
            for (size_t a = 0; a < b; a++)
                target[a] = mul_add(doubled, column[a], target[a]);
            target[b] = mul_add(scaled, column[b], target[b]);
        }
    }
    return add(bound, rounding(k, s->dimension + 8, size));
}

/* Where q d^2 + l d is largest on [-1, 1]. */
INLINE Real best_step(const Arith *k, Real q, Real l)
{
    return quotient(l, larger(neg(twice(q)), add(magnitude(l), k->tiny)));
}

static void measure(const Solver *s, Trial *trial)
{
    trial->value = s->target.constant;
    trial->slack = s->slack.constant;
    for (size_t j = 0; j < s->dimension; j++) {
        Real d = trial->point[j], slope = s->target.linear[j];
        for (size_t i = 0; i <= j; i++)
            slope = mul_add(s->target.pairs[pair_index(i, j)], trial->point[i], slope);
        trial->value = mul_add(slope, d, trial->value);
        trial->slack = mul_add(mul_add(s->slack.square[j], d, s->slack.linear[j]), d, trial->slack);
    }
}

/* The maximiser that the completed squares suggest. */
static void substitute_back(Solver *s)
{
    for (size_t j = 0; j < s->dimension; j++) {
        const Real *column = &s->work.pairs[pair_index(0, j)];
        Real slope = s->work.linear[j];
        for (size_t i = 0; i < j; i++)
            slope = mul_add(column[i], s->latest.point[i], slope);
        s->latest.point[j] = best_step(s->models->arith, column[j], slope);
    }
    measure(s, &s->latest);
}

static void keep_trial(const Solver *s, Trial *kept, Truth lanes)
{
    for (size_t i = 0; i < s->dimension; i++)
        kept->point[i] = pick(lanes, s->latest.point[i], kept->point[i]);
    kept->value = pick(lanes, s->latest.value, kept->value);
    kept->slack = pick(lanes, s->latest.slack, kept->slack);
}

/* The first two trials: the peak if the ball and the mixed terms are ignored, and the point that is
 * deepest in the ball. */
static void start_trials(Solver *s)
{
    const Arith *k = s->models->arith;
    for (size_t i = 0; i < s->dimension; i++) {
        Real free = best_step(k, s->target.pairs[pair_index(i, i)], s->target.linear[i]);
        Real deepest = best_step(k, s->slack.square[i], s->slack.linear[i]);
        s->outside.point[i] = free;
        s->inside.point[i] = pick(less(s->slack.square[i], k->zero), deepest, free);
    }
    measure(s, &s->outside);
    measure(s, &s->inside);
}

/* Each trial gives a line, value + multiplier * slack, under the convex dual function. The next
 * multiplier is where the two lines cross, and the guess is their mixture that has no slack. */
static Real next_multiplier(Solver *s)
{
    const Arith *k = s->models->arith;
    const Trial *in = &s->inside, *out = &s->outside;
    Truth binds = both(less(out->slack, k->zero), less(out->slack, in->slack));
    Real inverse = quotient(k->one, sub(in->slack, out->slack));
    Real weight = pick(binds, larger(mul(in->slack, inverse), k->zero), k->one);
    for (size_t i = 0; i < s->dimension; i++)
        s->guess[i] = mul_add(weight, sub(out->point[i], in->point[i]), in->point[i]);
    s->value = mul_add(weight, sub(out->value, in->value), in->value);
    return pick(binds, larger(mul(sub(out->value, in->value), inverse), k->zero), k->zero);
}

/* Returns the best bound, and its multiplier for the ball in hand. */
static Real search_multiplier(Solver *s, Real *best, Real threshold)
{
    const Arith *k = s->models->arith;
    Real bound = k->infinity, caution = k->half, slack_size = separable_size(s, &s->slack);
    *best = k->zero;
    start_trials(s);
    Real multiplier = next_multiplier(s);
    for (int round = 1; round <= ROUNDS; round++) {
        add_slack(s, &s->work, &s->target, multiplier);
        Real found =
            complete_squares(s, mul_add(multiplier, slack_size, s->size), caution, k->half);
        *best = pick(less(found, bound), multiplier, *best);
        bound = smaller(found, bound);

        substitute_back(s);
        Truth leaves = less(s->latest.slack, k->zero);
        keep_trial(s, &s->outside, either(leaves, at_most(multiplier, k->zero)));
        keep_trial(s, &s->inside, opposite(leaves));
        multiplier = next_multiplier(s);
        caution = mul(k->half, caution);

        Truth done = either(at_most(bound, threshold), s->models->empty);
        if (round >= ROUNDS_BEFORE_GIVING_UP && s->models->plan->shape.problem->ball_count <= 1)
            done = either(done, less(threshold, s->value));
        if (!any(opposite(done)))
            break;
    }
    return bound;
}

/* Write the slack as l - d, with l affine and 0 <= d <= D. In the region
 * l^2 <= slack (l + D) + D^2, so weight (D^2 - l^2) may be added to `work`, if the multiplier is at
 * least weight (l + D). Returns the sum of the sizes of what it adds. */
static Real add_concavity(Solver *s, Real weight, Real depth)
{
    const Separable *slack = &s->slack;
    Real size = add(magnitude(slack->constant), depth);
    s->work.constant =
        mul_add(weight, mul_add(neg(slack->constant), slack->constant, mul(depth, depth)),
                s->work.constant);
    for (size_t j = 0; j < s->dimension; j++) {
        Real scaled = mul(neg(weight), slack->linear[j]), doubled = twice(scaled);
        Real *column = &s->work.pairs[pair_index(0, j)];
        s->work.linear[j] = mul_add(doubled, slack->constant, s->work.linear[j]);
        for (size_t i = 0; i < j; i++)
            column[i] = mul_add(doubled, slack->linear[i], column[i]);
        column[j] = mul_add(scaled, slack->linear[j], column[j]);
        size = add(size, magnitude(slack->linear[j]));
    }
    return mul(weight, mul_add(size, size, s->models->arith->tiny));
}

/* A quadratic that is convex across the sphere has a gap to its dual, of second order. The method
 * of multipliers closes it. */
static Real close_duality_gap(Solver *s, Real bound, Real multiplier, Real threshold)
{
    const Arith *k = s->models->arith;
    Real depth = k->zero, slope = k->tiny, reach = s->slack.constant, curvature = k->zero;
    for (size_t j = 0; j < s->dimension; j++) {
        depth = sub(depth, s->slack.square[j]);
        slope = mul_add(s->slack.linear[j], s->slack.linear[j], slope);
        reach = add(reach, magnitude(s->slack.linear[j]));
    }
    for (size_t i = 0; i < pair_index(0, s->dimension); i++)
        curvature = add(curvature, magnitude(s->target.pairs[i]));
    Real wanted = quotient(mul(real_of(k, CONCAVITY), curvature), slope);
    Real slack_size = separable_size(s, &s->slack);
    reach = add(larger(reach, k->tiny), depth);
    for (int round = 0; round < CONCAVE_ROUNDS; round++) {
        Truth open = both(less(threshold, bound), less(k->zero, multiplier));
        if (!any(open))
            break;
        Real weight = smaller(wanted, neg(quotient(neg(multiplier), reach)));
        add_slack(s, &s->work, &s->target, multiplier);
        Real size = add(mul_add(multiplier, slack_size, s->size), add_concavity(s, weight, depth));
        bound = smaller(complete_squares(s, size, k->zero, k->half), bound);
        substitute_back(s);
        multiplier = larger(mul_add(neg(twice(weight)), s->latest.slack, multiplier), k->zero);
        for (size_t i = 0; i < s->dimension; i++)
            s->guess[i] = s->latest.point[i];
    }
    return bound;
}

/* From the terms of a Taylor model, all present; 2 d^2 - 1 is written out. */
static void set_target(Solver *s, const Real *terms)
{
    size_t n = s->dimension;
    const Arith *k = s->models->arith;
    s->target.constant = terms[0];
    s->size = k->zero;
    for (size_t t = 0; t < term_total(n); t++)
        s->size = add(s->size, magnitude(terms[t]));
    s->size = mul(real_of(k, 3), s->size);
    for (size_t j = 0; j < n; j++) {
        s->target.linear[j] = terms[1 + j];
        for (size_t i = 0; i < j; i++)
            s->target.pairs[pair_index(i, j)] = terms[term_of_pair(n, i, j)];
        s->target.pairs[pair_index(j, j)] = twice(terms[term_of_pair(n, j, j)]);
        s->target.constant = sub(s->target.constant, terms[term_of_pair(n, j, j)]);
    }
}

/* The penalty's constant takes the rounding of its other coefficients, so that it stays >= 0. */
static void add_penalty(Solver *s, Real multiplier)
{
    const Arith *k = s->models->arith;
    Real size = mul(multiplier, separable_size(s, &s->slack));
    s->size = add(s->size, twice(size));
    add_slack(s, &s->target, &s->target, multiplier);
    for (size_t i = 0; i < s->dimension; i++) {
        s->penalty.linear[i] = mul_add(multiplier, s->slack.linear[i], s->penalty.linear[i]);
        s->penalty.square[i] = mul_add(multiplier, s->slack.square[i], s->penalty.square[i]);
    }
    s->penalty.constant =
        add(mul_add(multiplier, s->slack.constant, s->penalty.constant), rounding(k, 2, size));
}

/* >= the polynomial with these terms in the region, or +inf. Sets `peak` to a guess at its
 * maximiser, and `estimate` to about its value there. Balls are taken in turn. */
static Real maximise(Solver *s, Real *peak, Real *estimate, const Real *terms, Real threshold)
{
    const Arith *k = s->models->arith;
    const Problem *problem = s->models->plan->shape.problem;
    set_target(s, terms);
    s->penalty.constant = k->zero;
    for (size_t i = 0; i < s->dimension; i++)
        s->penalty.linear[i] = s->penalty.square[i] = k->zero;
    Real bound = k->infinity, multiplier;
    for (int ball = problem->ball_count ? 0 : NO_BALL; ball < (int)problem->ball_count; ball++) {
        set_slack(s, ball);
        bound = smaller(search_multiplier(s, &multiplier, threshold), bound);
        for (size_t i = 0; i < s->dimension; i++) {
            if (problem->balls[i] == ball || problem->balls[i] == NO_BALL)
                peak[i] = s->guess[i];
        }
        bound = close_duality_gap(s, bound, multiplier, threshold);
        add_penalty(s, multiplier);
    }
    *estimate = s->value;
    return pick(less(s->size, k->infinity), bound, k->infinity);
}
