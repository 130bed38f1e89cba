/* Taylor models of expectations, from enclosures of their derivatives. */
#pragma once
#include "proof/table/kernel/models.h"

/* At points no derivative is needed. Sets only each opaque step's value among the jets. */
static void enclose_values(Models *m)
{
    evaluate(m->at_point, m->point_values, m->box);
    const Range *value = m->point_values;
    for (size_t i = 0; i < m->plan->step_count; i++) {
        if (m->plan->steps[i].kind == STEP_OPAQUE)
            m->jets[m->plan->steps[i].index] = *value++;
    }
}

static void enclose_jets(Models *m, Range *center)
{
    if (m->plan->jets.count == 0)
        return;
    m->are_points = true;
    for (size_t i = 0; i < m->plan->shape.dimension; i++) {
        center[i] = (Range){m->middle[i], m->middle[i]};
        m->are_points &= !any(less(m->box[i].lo, m->box[i].hi));
    }
    if (m->are_points) {
        enclose_values(m);
        return;
    }
    evaluate(m->on_box, m->jets, m->box);
    if (m->plan->center_jets.count > 0)
        evaluate(m->at_center, m->center_jets, center);
}

/* Sets `coefficient` to about scale * x, and returns a bound on the difference. */
static Real take_term(const Arith *k, Real *coefficient, Range x, Real scale)
{
    Real middle = range_middle(k, x);
    *coefficient = mul(middle, scale);
    return mul_add(range_radius(x, middle), scale, rounding(k, 8, mul(range_size(x), scale)));
}

/* The mean value theorem, with the gradient over the box. Sets the linear terms and their blame. */
static Real first_order(const Models *m, Real *terms, Real *blame, const Step *step,
                        const Range *gradient)
{
    Real error = m->arith->zero;
    for (size_t t = 1; t <= step->linear_count; t++) {
        blame[t] = take_term(m->arith, &terms[t], gradient[t], m->radius[step->terms[t] - 1]);
        error = add(error, blame[t]);
    }
    return error;
}

/* Taylor's formula, with the gradient at the centre and the Hessian over the box. */
static Real second_order(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    Real error =
        first_order(m, z->coefficients, z->blame, step, &m->center_jets[step->center_index]);
    size_t t = step->linear_count + 1;
    for (size_t j = 1; j <= step->linear_count; j++) {
        for (size_t i = 1; i <= j; i++, t++) {
            Real scale = mul(m->radius[step->terms[i] - 1], m->radius[step->terms[j] - 1]);
            scale = i == j ? mul(k->half, scale) : scale;
            Range entry = m->jets[step->index + t];
            Real part = take_term(k, &z->coefficients[t], entry, scale);
            part = mul_add(range_size(entry), k->tiny, part); /* the scale may have underflowed */
            error = add(error, part);
            z->blame[i] = mul_add(k->half, part, z->blame[i]);
            z->blame[j] = mul_add(k->half, part, z->blame[j]);
            if (i == j) {
                z->coefficients[t] = mul(k->half, z->coefficients[t]);
                z->coefficients[0] = add(z->coefficients[0], z->coefficients[t]);
                error = add(error, rounding(k, 2, magnitude(z->coefficients[0])));
            }
        }
    }
    return error;
}

/* Each formula holds if the integrand is regular enough and the derivatives' means are finite. The
 * one with the smaller error is kept. */
static void run_opaque(const Models *m, Model *z, const Step *step)
{
    const Arith *k = m->arith;
    z->range = m->jets[step->index];
    z->error = k->infinity;
    if (step->degree == 0 || m->are_points) {
        for (size_t t = 1; t <= step->linear_count; t++)
            z->blame[t] = m->radius[step->terms[t] - 1];
        return;
    }
    Real *terms = m->scaled, *blame = terms + 1 + step->linear_count;
    Real center_error = take_term(k, &terms[0], m->center_jets[step->center_index], k->one);
    Real error = first_order(m, terms, blame, step, &m->jets[step->index]);
    Truth first =
        both(evaluator_reaches(m->on_box, REGULARITY_LIPSCHITZ, step->index, 1),
             evaluator_reaches(m->on_box, REGULARITY_DEFINED, step->index + 1, step->linear_count));
    first = both(first, less(error, k->infinity));
    Truth second = never();
    if (step->degree == 2) {
        z->coefficients[0] = terms[0];
        z->error = second_order(m, z, step);
        second = evaluator_reaches(m->on_box, REGULARITY_SMOOTH, step->index, step->term_count);
        second = both(both(first, second), less(z->error, error));
    }
    for (size_t t = 0; t < step->term_count; t++) {
        Real term = t <= step->linear_count ? pick(first, terms[t], k->zero) : k->zero;
        z->coefficients[t] = pick(second, z->coefficients[t], term);
    }
    for (size_t t = 1; t <= step->linear_count; t++)
        z->blame[t] =
            pick(second, z->blame[t], pick(first, blame[t], m->radius[step->terms[t] - 1]));
    z->error = add(pick(second, z->error, pick(first, error, k->infinity)), center_error);
}
