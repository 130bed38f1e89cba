/* The questions that the engine answers, each with a budget of its own. */
#include "series/limit.h"

static void begin_question(Expander *expander)
{
    expander->work_limit = expander->work + expander->question_work;
}

static void set_limit(Asymptote *asymptote, Expander *expander, const Estimate *estimate)
{
    Signs growth = scales_compare(expander, estimate->scale, NULL);
    Signs signs = coefficient_signs(expander, estimate->coefficient);
    if (growth == SIGNS_POSITIVE) {
        asymptote->limit = signs == SIGNS_POSITIVE   ? LIMIT_PLUS_INF
                           : signs == SIGNS_NEGATIVE ? LIMIT_MINUS_INF
                                                     : LIMIT_UNKNOWN;
    } else if (growth == SIGNS_NEGATIVE) {
        asymptote->limit = LIMIT_FINITE;
        asymptote->value = expander->zero;
    } else if (growth == SIGNS_ZERO && !expr_has(estimate->coefficient, HAS_SYMBOL)) {
        asymptote->limit = LIMIT_FINITE;
        asymptote->value = estimate->coefficient;
    }
}

Asymptote series_asymptote(Expander *expander, Expr e)
{
    begin_question(expander);
    if (!form_of(expander, e))
        return (Asymptote){.signs = SIGNS_ANY};
    Asymptote asymptote = {.defined = true, .signs = eventual_signs(expander, e)};
    const Estimate *estimate = estimate_of(expander, e);
    if (!estimate)
        return asymptote;

    asymptote.bounded = estimate_is_bounded(expander, estimate);
    set_limit(&asymptote, expander, estimate);
    Expr scale = with_true_logarithms(expander, scale_expr(expander, estimate->scale));
    Expr leading = expr_mul(expander->dag, estimate->coefficient, scale);
    if (!expr_is_valid(leading))
        return asymptote;
    asymptote.envelope = scale;
    asymptote.sharp = estimate_is_sharp(expander, estimate);
    if (asymptote.sharp && !expr_has(estimate->coefficient, HAS_SYMBOL)) {
        asymptote.leading = leading;
        asymptote.coefficient = estimate->coefficient;
        asymptote.scale = scale;
    }
    return asymptote;
}

Signs series_signs(Expander *expander, Expr e)
{
    begin_question(expander);
    return eventual_signs(expander, e);
}

static bool is_negligible(Expander *expander, Expr small, Expr large)
{
    const Estimate *denominator = estimate_of(expander, large);
    const Estimate *numerator = denominator ? estimate_of(expander, small) : NULL;
    if (!numerator)
        return false;
    Signs order = numerator->zero ? SIGNS_NEGATIVE
                                  : scales_compare(expander, numerator->scale, denominator->scale);
    if (order != SIGNS_NEGATIVE && !(order == SIGNS_ZERO && expr_is_zero(numerator->coefficient)))
        return false;
    return estimate_is_sharp(expander, denominator);
}

bool series_is_negligible(Expander *expander, Expr small, Expr large)
{
    begin_question(expander);
    if (is_negligible(expander, small, large))
        return true;
    if (!expr_has(small, HAS_EXPECT) || expr_has(large, HAS_EXPECT))
        return false;

    /* An enclosure of a mean cannot show that it tends to 0, though it can suggest so. */
    const Estimate *estimate = estimate_of(expander, small);
    return estimate && estimate_is_bounded(expander, estimate) &&
           !estimate_is_sharp(expander, estimate) &&
           is_negligible(expander, with_rows_written_out(expander, small), large);
}

static bool has_signs(Expander *expander, Expr e, Signs signs)
{
    return form_of(expander, e) && signs_within(eventual_signs(expander, e), signs);
}

bool series_domain_holds(Expander *expander, Domain domain)
{
    for (size_t i = 0; i < domain.count; i++) {
        const Requirement *each = &domain.items[i];
        begin_question(expander);
        if (!has_signs(expander, each->value, each->signs) &&
            !has_signs(expander, with_rows_written_out(expander, each->value), each->signs))
            return false;
    }
    return true;
}

Expr series_pointwise_limits(Expr *limits, Expander *expander, ExprList items)
{
    begin_question(expander);
    const Limit *first = NULL;
    for (size_t i = 0; i < items.count; i++) {
        const Limit *limit =
            expr_has(items.items[i], HAS_RANDOM) ? NULL : limit_of(expander, items.items[i]);
        if (!limit)
            return NULL;
        first = first ? first : limit;
        Signs order = scales_compare(expander, limit->scale, first->scale);
        limits[i] = order == SIGNS_NEGATIVE || expr_is_zero(items.items[i]) ? expander->zero
                    : order == SIGNS_ZERO                                   ? limit->value
                                                                            : NULL;
        if (!limits[i])
            return NULL;
    }
    Expr scale = first ? with_true_logarithms(expander, scale_expr(expander, first->scale)) : NULL;
    return scale && expr_is_valid(scale) ? scale : NULL;
}
