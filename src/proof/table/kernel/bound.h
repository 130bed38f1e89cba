/* The bound on a box: runs the steps, then bounds the scalar or the eigenvalue. */
#pragma once
#include "proof/table/kernel/eigenvalue.h"
#include "proof/table/kernel/opaque.h"
#include "proof/table/kernel/steps.h"
#include "proof/table/kernel/trust_region.h"

#define BLAME_FOR_WIDTH 0.02

typedef struct {
    Models models;
    Solver solver;
    Spectrum spectrum;
    Finding found, side;
    Range *center;
    GPtrArray *blocks, *evaluators; /* all that it owns */
} Kernel;

static void run_steps(Models *m)
{
    for (size_t index = 0; index < m->plan->step_count; index++) {
        const Step *step = &m->plan->steps[index];
        Model *z = &m->models[index];
        model_clear(m->arith, z, step);
        switch (step->kind) {
        case STEP_CONSTANT:
            run_constant(m, z, step);
            break;
        case STEP_VARIABLE:
            run_variable(m, z, step);
            break;
        case STEP_SUM:
            run_sum(m, z, step);
            break;
        case STEP_PRODUCT:
            run_product(m, z, step);
            break;
        case STEP_FUNCTION:
            run_function(m, z, step);
            break;
        case STEP_MAX:
            run_max(m, z, step);
            break;
        case STEP_SELECT:
            run_select(m, z, step);
            break;
        case STEP_EITHER:
            run_either(m, z, step);
            break;
        case STEP_OPAQUE:
            run_opaque(m, z, step);
            break;
        }
        model_settle(m, index);
    }
}

/* Spare lanes repeat the first box. */
static void load_boxes(Models *m, const Box *boxes, size_t count)
{
    const Arith *k = m->arith;
    const BoxShape *shape = &m->plan->shape;
    double lo[LANE_COUNT], hi[LANE_COUNT];
    for (size_t lane = 0; lane < LANE_COUNT; lane++)
        m->boxes[lane] = &boxes[lane < count ? lane : 0];
    for (size_t i = 0; i < shape->dimension; i++) {
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            lo[lane] = m->boxes[lane]->lo[i];
            hi[lane] = m->boxes[lane]->hi[i];
        }
        m->box[i] = (Range){real_of_lanes(k, lo), real_of_lanes(k, hi)};
        m->middle[i] = smaller(range_middle(k, m->box[i]), m->box[i].hi);
        m->radius[i] = range_radius(m->box[i], m->middle[i]);
    }
    m->empty = never();
    for (int ball = 0; ball < (int)shape->problem->ball_count; ball++) {
        Real least = k->zero;
        for (size_t i = 0; i < shape->dimension; i++) {
            if (shape->problem->balls[i] == ball)
                least = add_down(least, range_square(k, m->box[i]).lo);
        }
        m->empty = either(m->empty, less(k->one, least));
    }
    for (size_t i = 0; i < shape->switch_count; i++)
        m->open_switches[i] = never();
}

/* `terms` are the scalar's, and are used up. */
static Real bound_within_switches(Kernel *kernel, Real *terms, Real threshold)
{
    const Models *m = &kernel->models;
    Real error = scalar_model(m)->error, estimate;
    if (!lean_on_switches(m, terms, &error))
        return m->arith->infinity;
    Real aim = larger(sub_down(threshold, error), neg(m->arith->infinity));
    return add(maximise(&kernel->solver, kernel->spectrum.spare_peak, &estimate, terms, aim),
               error);
}

/* The scalar's model; the later bounds are left out once a checker has enough. */
static void bound_model(Kernel *kernel, Real threshold)
{
    const Models *m = &kernel->models;
    const Arith *k = m->arith;
    const Model *z = scalar_model(m);
    Finding *found = &kernel->found;
    Real *terms = kernel->spectrum.terms;
    found->hi = z->range.hi;
    found->lo = found->estimate = z->range.lo;
    for (size_t i = 0; i < m->plan->shape.dimension; i++)
        found->peak[i] = found->blame[i] = k->zero;
    if (!wants_guesses(m) && !any(less(threshold, found->hi)))
        return;

    Real aim = larger(sub_down(threshold, z->error), neg(k->infinity));
    aim = pick(at_most(z->range.hi, threshold), k->infinity, aim);
    spread_terms(m, terms, m->plan->scalar);
    Real hi = maximise(&kernel->solver, found->peak, &found->estimate, terms, aim);
    if (m->plan->is_quadratic && any(both(less(aim, hi), less(real_of(k, 0.25), m->radius[0]))))
        hi = smaller(solve_trust_region(&kernel->solver, found->peak, &found->estimate, terms), hi);
    found->hi = smaller(add(hi, z->error), found->hi);
    found->estimate = sub(found->estimate, z->error);
    if (!wants_guesses(m) && !any(less(threshold, found->hi)))
        return;

    add_blame(m, found->blame, m->plan->scalar, k->one);
    blame_curvature(&kernel->solver, found->blame, terms);
    found->hi = smaller(bound_within_switches(kernel, terms, threshold), found->hi);
}

static void bound_root(Kernel *kernel, Real threshold)
{
    const Arith *k = kernel->models.arith;
    Finding *found = &kernel->found;
    bound_model(kernel, mul_down(mul_down(threshold, magnitude(threshold)),
                                 sub_down(k->one, rounding(k, 8, k->one))));
    Real square = larger(found->lo, k->zero);
    found->lo = neg(quotient(neg(square), add(root(square), k->tiny)));
    found->lo = larger(found->lo, k->zero);
    found->hi = root(larger(found->hi, k->zero));
    found->estimate = root(larger(found->estimate, k->zero));
}

/* The guesses come from the side with the larger bound. */
static void merge_side(Finding *found, const Finding *side, size_t dimension)
{
    Truth higher = less(found->hi, side->hi), better = less(found->estimate, side->estimate);
    for (size_t i = 0; i < dimension; i++) {
        found->blame[i] = pick(higher, side->blame[i], found->blame[i]);
        found->peak[i] = pick(better, side->peak[i], found->peak[i]);
    }
    found->hi = larger(side->hi, found->hi);
    found->lo = larger(side->lo, found->lo);
    found->estimate = larger(side->estimate, found->estimate);
}

static void bound_matrix(Kernel *kernel, Real threshold)
{
    const Arith *k = kernel->models.arith;
    Spectrum *s = &kernel->spectrum;
    Finding *found = &kernel->found, *side = &kernel->side;
    found->hi = found->lo = found->estimate = neg(k->infinity);
    for (size_t i = 0; i < s->dimension; i++)
        found->peak[i] = found->blame[i] = k->zero;
    bool turned = false;
    for (int negated = 0; negated <= kernel->models.plan->two_sided; negated++) {
        Real coarse = bound_by_ranges(s, negated, threshold);
        Truth open = both(less(threshold, coarse), opposite(kernel->models.empty));
        if (!any(open)) {
            found->hi = larger(coarse, found->hi);
            continue;
        }
        if (!turned) {
            choose_basis(s);
            turn_terms(s);
            turned = true;
        }
        bound_side(s, side, negated, threshold);
        side->hi = smaller(side->hi, coarse);
        merge_side(found, side, s->dimension);
    }
}

/* The index with the most blame. A share for mere width sees to it that no side is forgotten. */
static Real most_blamed(const Models *m, const Real *blame)
{
    const Arith *k = m->arith;
    size_t n = m->plan->shape.dimension;
    Real total = k->zero, widest = k->zero, best = neg(k->one), index = k->zero;
    for (size_t i = 0; i < n; i++) {
        total = add(total, blame[i]);
        widest = larger(m->radius[i], widest);
    }
    Truth informative = both(less(k->zero, total), less(total, k->infinity));
    Real share = quotient(mul(total, real_of(k, BLAME_FOR_WIDTH)), widest);
    for (size_t i = 0; i < n; i++) {
        Real score = pick(informative, mul_add(share, m->radius[i], blame[i]), m->radius[i]);
        index = pick(less(best, score), real_of(k, (double)i), index);
        best = larger(score, best);
    }
    return index;
}

/* Leaves its findings in `found`, with the peak as a point and the coordinate in blame[0]. */
static void kernel_run(Kernel *kernel, const Box *boxes, size_t count, Real threshold)
{
    Models *m = &kernel->models;
    const Arith *k = m->arith;
    Finding *found = &kernel->found;
    load_boxes(m, boxes, count);
    enclose_jets(m, kernel->center);
    run_steps(m);
    (m->plan->order     ? bound_matrix
     : m->plan->is_root ? bound_root
                        : bound_model)(kernel, threshold);

    Real none = neg(k->infinity);
    found->hi = pick(m->empty, none, smaller(found->hi, k->infinity));
    found->lo = pick(m->empty, none, larger(found->lo, none));
    found->estimate = pick(m->empty, none, smaller(larger(found->estimate, found->lo), found->hi));
    for (size_t i = 0; i < m->plan->shape.dimension; i++) {
        Real x = mul_add(m->radius[i], found->peak[i], m->middle[i]);
        Range room = m->plan->is_quadratic ? (Range){neg(k->one), k->one} : m->box[i];
        found->peak[i] = smaller(larger(x, room.lo), room.hi);
    }
    found->blame[0] = most_blamed(m, found->blame);
}

static void kernel_report(const Kernel *kernel, BoxBound *bound, size_t lane)
{
    const Models *m = &kernel->models;
    const Finding *found = &kernel->found;
    real_get_arf(bound->hi, found->hi, lane);
    real_get_arf(bound->lo, found->lo, lane);
    real_get_arf(bound->estimate, found->estimate, lane);
    for (size_t i = 0; i < m->plan->shape.dimension; i++)
        bound->peak[i] = real_get_double(found->peak[i], lane);
    bound->coordinate = (size_t)real_get_double(found->blame[0], lane);
    bound->open_switch_count = 0;
    for (size_t i = m->plan->shape.switch_count; i-- > 0;) {
        if (holds_in(m->open_switches[i], lane) && m->boxes[lane]->signs[i] == SIGNS_ANY) {
            bound->open_switch = i;
            bound->open_switch_count++;
        }
    }
}
