/* Leading terms: the first coefficient that is not zero, level by level. */
#include "algebra/normal.h"
#include "series/expander.h"

enum { FIRST_ORDER = 2, ZERO_TEST_ORDER = 4, LAST_ORDER = 32, ZERO_TEST_WORK = 200 };

static const Estimate *estimate_new(Expander *expander, const Scale *scale, Expr coefficient)
{
    if (!expr_is_valid(coefficient))
        return NULL;
    Estimate *estimate = EXPANDER_NEW(expander, Estimate, 1);
    *estimate = (Estimate){.scale = scale, .coefficient = coefficient};
    return estimate;
}

static const Estimate *estimate_zero(Expander *expander)
{
    Estimate *estimate = EXPANDER_NEW(expander, Estimate, 1);
    *estimate = (Estimate){.zero = true, .coefficient = expander->zero};
    return estimate;
}

static const Estimate *times_power(const Ring *ring, const Estimate *slow, Expr exponent)
{
    Expander *expander = ring->expander;
    Signs sign = exponents_compare(expander, exponent, expander->zero);
    if (!slow || sign == SIGNS_ANY ||
        (slow->scale && slow->scale->level->rank >= ring->level->rank))
        return NULL;
    if (sign == SIGNS_ZERO)
        return slow;
    Scale *scale = EXPANDER_NEW(expander, Scale, 1);
    *scale = (Scale){ring->level, exponent, slow->scale};
    return estimate_new(expander, scale, slow->coefficient);
}

static const Estimate *estimate_by_expansion(Expander *expander, const Form *form)
{
    Dag *dag = expander->dag;
    const Estimate *bound = NULL;
    for (size_t order = FIRST_ORDER; order <= LAST_ORDER; order *= 2) {
        Ring ring = {expander, form->level, order};
        const Expansion *expansion = expansion_of(&ring, form->expr);
        if (!expansion)
            continue;
        for (size_t i = 0; i < expansion->count; i++) {
            const Estimate *slow = estimate_of(expander, expansion->terms[i].coefficient);
            if (!slow || !slow->zero)
                return times_power(&ring, slow, expansion->terms[i].exponent);
        }
        if (!expansion->remainder)
            return estimate_zero(expander);
        if (order == ZERO_TEST_ORDER && expander_spend(expander, ZERO_TEST_WORK) &&
            algebra_is_zero(dag, form->expr))
            return estimate_zero(expander);

        /* A slow function is o(base^(1/2)). */
        bound = times_power(&ring, estimate_new(expander, NULL, expander->zero),
                            expr_add(dag, expansion->remainder, expr_fraction(dag, 1, 2)));
    }
    return bound;
}

static const void *compute_estimate(Expander *expander, Expr e)
{
    const Form *form = form_of(expander, e);
    if (!form)
        return NULL;
    if (form->expr != e)
        return estimate_of(expander, form->expr);
    if (form->level)
        return estimate_by_expansion(expander, form);
    if (!expr_has(e, HAS_SYMBOL) && coefficient_signs(expander, e) == SIGNS_ZERO)
        return estimate_zero(expander);
    return estimate_new(expander, NULL, coefficient_without_vanishing(expander, e));
}

const Estimate *estimate_of(Expander *expander, Expr e)
{
    return expander_recall(expander, MEMO_ESTIMATE, e, compute_estimate);
}

bool estimate_is_sharp(Expander *expander, const Estimate *estimate)
{
    Signs signs = estimate ? coefficient_signs(expander, estimate->coefficient) : SIGNS_ANY;
    return signs == SIGNS_POSITIVE || signs == SIGNS_NEGATIVE;
}

bool estimate_is_bounded(Expander *expander, const Estimate *estimate)
{
    return estimate &&
           signs_within(scales_compare(expander, estimate->scale, NULL), SIGNS_NONPOSITIVE);
}

Expr estimate_expr(Expander *expander, const Scale *scale, Expr coefficient)
{
    Expr vanishing = atom_between(expander, 0, 0);
    return expr_mul(expander->dag, scale_expr(expander, scale),
                    expr_add(expander->dag, coefficient, vanishing));
}

Signs eventual_signs(Expander *expander, Expr e)
{
    const Form *form = form_of(expander, e);
    if (!form)
        return SIGNS_ANY;
    Signs known = e->signs & form->expr->signs;
    if (known == SIGNS_POSITIVE || known == SIGNS_NEGATIVE)
        return known;
    const Estimate *estimate = estimate_of(expander, e);
    if (estimate && estimate->zero)
        return SIGNS_ZERO;
    if (estimate_is_sharp(expander, estimate))
        return coefficient_signs(expander, estimate->coefficient);
    return known ? known : SIGNS_ANY;
}

bool common_scale(const Scale **top, Expr *coefficients, Expander *expander, const Expr *items,
                  size_t count)
{
    bool found = false;
    *top = NULL;
    for (size_t i = 0; i < count; i++) {
        const Estimate *estimate = estimate_of(expander, items[i]);
        if (!estimate)
            return false;
        if (!estimate->zero &&
            (!found || scales_compare(expander, estimate->scale, *top) == SIGNS_POSITIVE)) {
            *top = estimate->scale;
            found = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const Estimate *estimate = estimate_of(expander, items[i]);
        Signs order =
            estimate->zero ? SIGNS_NEGATIVE : scales_compare(expander, estimate->scale, *top);
        if (order != SIGNS_NEGATIVE && order != SIGNS_ZERO)
            return false;
        coefficients[i] = order == SIGNS_ZERO ? estimate->coefficient : expander->zero;
    }
    return true;
}
