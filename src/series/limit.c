#include "series/limit.h"

#include "expr/primitive.h"
#include "expr/transform.h"

const Limit *limit_new(Expander *expander, const Scale *scale, Expr value, Expr weight)
{
    if (!weight || !expr_is_rational(weight))
        return NULL;
    Limit *limit = EXPANDER_NEW(expander, Limit, 1);
    *limit = (Limit){scale, value && expr_is_valid(value) ? value : NULL, weight};
    return limit;
}

/* For a function of t alone. */
static const Limit *limit_by_series(Expander *expander, Expr e)
{
    const Estimate *estimate = estimate_of(expander, e);
    if (!estimate)
        return NULL;
    Expr value = expr_has(estimate->coefficient, HAS_SYMBOL) ? NULL : estimate->coefficient;
    return limit_new(expander, estimate->scale, value, expander->zero);
}

/* The largest scale and weight of the items, and the limit of each against that scale. The value of
 * the result is NULL if one of those is. */
static const Limit *limits_together(Expr *values, Expander *expander, const Expr *items,
                                    size_t count)
{
    const Limit *top = NULL;
    Expr weight = expander->zero;
    for (size_t i = 0; i < count; i++) {
        const Limit *limit = limit_of(expander, items[i]);
        if (!limit)
            return NULL;
        weight = weight_max(weight, limit->weight);
        if (!expr_is_zero(items[i]) &&
            (!top || scales_compare(expander, limit->scale, top->scale) == SIGNS_POSITIVE))
            top = limit;
    }
    bool known = true;
    for (size_t i = 0; top && i < count; i++) {
        const Limit *limit = limit_of(expander, items[i]);
        Signs order = expr_is_zero(items[i]) ? SIGNS_NEGATIVE
                                             : scales_compare(expander, limit->scale, top->scale);
        if (order != SIGNS_NEGATIVE && order != SIGNS_ZERO)
            return NULL;
        values[i] = order == SIGNS_ZERO ? limit->value : expander->zero;
        known = known && values[i];
    }
    return top ? limit_new(expander, top->scale, known ? expander->one : NULL, weight) : NULL;
}

static const Limit *limit_of_terms(Expander *expander, Expr e)
{
    Dag *dag = expander->dag;
    g_autofree Expr *terms = g_new(Expr, e->count + 1);
    g_autofree Expr *values = g_new(Expr, e->count + 1);
    for (size_t i = 0; i < e->count; i++)
        terms[i] = e->operands[i];
    terms[e->count] = expr_rational(dag, e->value);
    const Limit *top = limits_together(values, expander, terms, e->count + 1);
    if (!top || !top->value)
        return top;
    Expr sum = expr_add(dag, expr_sum(dag, values, e->weights, e->count), values[e->count]);
    return limit_new(expander, top->scale, sum, top->weight);
}

/* r f(u) as r f(0) + r (f(u) - f(0)), if u tends to 0; any other term as it is. */
static Expr with_center_apart(Expander *expander, Expr term)
{
    Dag *dag = expander->dag;
    Expr rest;
    const Composite *f = term->kind == EXPR_PRODUCT && is_mixed(term)
                             ? composite_factor(&rest, expander, term)
                             : NULL;
    const Limit *u = f ? limit_of(expander, f->inner) : NULL;
    if (!u || scales_compare(expander, u->scale, NULL) != SIGNS_NEGATIVE)
        return term;
    Expr center = expr_replace(dag, f->outer, f->argument, expander->zero);
    Expr change = expr_replace(dag, expr_sub(dag, f->outer, center), f->argument, f->inner);
    return expr_add(dag, expr_mul(dag, rest, center), expr_mul(dag, rest, change));
}

/* Where leading terms cancel, as in t sigmoid(x/t) - t/2, the next ones may not. */
static const Limit *limit_of_sum(Expander *expander, Expr e)
{
    Dag *dag = expander->dag;
    const Limit *limit = limit_of_terms(expander, e);
    if (!limit || limit->value != expander->zero)
        return limit;
    g_autofree Expr *terms = g_new(Expr, e->count);
    for (size_t i = 0; i < e->count; i++)
        terms[i] = with_center_apart(expander, e->operands[i]);
    Expr sum =
        expr_add(dag, expr_sum(dag, terms, e->weights, e->count), expr_rational(dag, e->value));
    const Limit *next = sum == e ? NULL : limit_of(expander, sum);
    return next && scales_compare(expander, next->scale, limit->scale) == SIGNS_NEGATIVE ? next
                                                                                         : limit;
}

/* For a continuous function with f(s x) = s f(x) whenever s > 0. */
static const Limit *limit_of_homogeneous(Expander *expander, Expr e)
{
    g_autofree Expr *values = g_new(Expr, e->count);
    const Limit *top = limits_together(values, expander, e->operands, e->count);
    if (!top || !top->value)
        return top;
    return limit_new(expander, top->scale, expr_rebuild(expander->dag, e, values), top->weight);
}

/* A test whose limit is not 0 comes to have its sign. */
static const Limit *limit_of_select(Expander *expander, Expr e)
{
    Expr values[4] = {e->operands[0]};
    const Limit *top = limits_together(values + 1, expander, e->operands + 1, 3);
    if (!top || !top->value)
        return top;
    if (expr_has(values[0], HAS_SYMBOL)) {
        const Limit *test = limit_of(expander, values[0]);
        values[0] = test && test->value && avoids_zero(expander, test->value) ? test->value : NULL;
    }
    return limit_new(expander, top->scale,
                     values[0] ? expr_rebuild(expander->dag, e, values) : NULL, top->weight);
}

/* The limit of `e`, if that is not 0 at any of finitely many outcomes. Then 1/e and log e need no
 * other bound. */
static const Limit *limit_away_from_zero(Expander *expander, Expr e)
{
    const Limit *limit =
        has_few_outcomes(expander, (ExprList){&e, 1}) ? limit_of(expander, e) : NULL;
    return limit && limit->value && !(limit->value->signs & SIGNS_ZERO)
               ? limit_new(expander, limit->scale, limit->value, expander->zero)
               : NULL;
}

static const Limit *limit_of_logarithm(Expander *expander, Expr u)
{
    Dag *dag = expander->dag;
    const Limit *limit = limit_away_from_zero(expander, u);
    if (!limit)
        return NULL;
    return limit->scale ? limit_of(expander, expr_log(dag, scale_expr(expander, limit->scale)))
                        : limit_new(expander, NULL, expr_log(dag, limit->value), expander->zero);
}

/* a b^power, for a rational power. If that is negative, b is away from zero. */
static const Limit *times_power(Expander *expander, const Limit *a, const Limit *b, Expr power)
{
    Dag *dag = expander->dag;
    const Scale *scale;
    if (!a || !b || !scale_multiply(&scale, expander, a->scale, b->scale, power))
        return NULL;
    Expr value = a->value == expander->zero || b->value == expander->zero ? expander->zero
                 : a->value && b->value
                     ? expr_mul(dag, a->value, expr_power(dag, b->value, power->value))
                     : NULL;
    return limit_new(expander, scale, value,
                     expr_add(dag, a->weight, expr_mul(dag, power, b->weight)));
}

static const Limit *limit_of_product(Expander *expander, Expr e)
{
    Dag *dag = expander->dag;
    Expr rest;
    const Composite *composite = composite_factor(&rest, expander, e);
    const Limit *product = composite ? limit_of_composite(expander, composite) : NULL;
    if (product)
        return times_power(expander, product, limit_of(expander, rest), expander->one);

    product = limit_of(expander, expander->one);
    for (size_t i = 0; product && i < e->count; i++) {
        Expr base = e->operands[i], power = expr_rational(dag, &e->weights[i]);
        if (power->signs == SIGNS_POSITIVE)
            product = times_power(expander, product, limit_of(expander, base), power);
        else if (is_mixed(base))
            product = times_power(expander, product, limit_away_from_zero(expander, base), power);
        else
            product =
                times_power(expander, product,
                            limit_of(expander, expr_power(dag, base, power->value)), expander->one);
    }
    return product;
}

static const Limit *limit_of_mean(Expander *expander, Expr integrand)
{
    const Limit *limit = limit_of(expander, integrand);
    if (!limit || !weight_is_integrable(limit->weight))
        return NULL;
    if (!limit->value)
        return limit_new(expander, limit->scale, NULL, expander->zero);
    LOCAL_FMPQ(content); /* multiples of one mean then show as such */
    Expr part = expr_primitive_part(expander->dag, content, limit->value, false);
    Expr mean = expr_scale(expander->dag, content, expr_expect(expander->dag, part));
    if (expander->closer.close && expr_has(mean, HAS_EXPECT))
        mean = expander->closer.close(expander->closer.context, mean);
    return limit_new(expander, limit->scale, mean, expander->zero);
}

static const void *compute_limit(Expander *expander, Expr e)
{
    if (expr_has(e, HAS_PENDING) || !expander_spend(expander, e->count))
        return NULL;
    if (!expr_has(e, HAS_SYMBOL))
        return limit_new(expander, NULL, e, tail_weight(expander, e));
    if (e->kind == EXPR_EXPECT)
        return limit_of_mean(expander, e->operands[0]);
    if (!is_mixed(e) && !expr_has(e, HAS_EXPECT))
        return limit_by_series(expander, e);
    if (e->kind == EXPR_PRODUCT)
        return limit_of_product(expander, e);

    Expr factored = e->kind == EXPR_SELECT ? select_factored(expander->dag, e) : e;
    if (factored != e)
        return limit_of(expander, factored);
    const Composite *composite = composite_of(expander, e);
    const Limit *limit = composite ? limit_of_composite(expander, composite) : NULL;
    if (!limit && expr_is_application(e, PRIMITIVE(LOG)))
        return limit_of_logarithm(expander, e->operands[0]);
    if (limit || (e->kind == EXPR_APPLY && !e->primitive->pieces))
        return limit;
    if (e->kind == EXPR_SUM)
        return limit_of_sum(expander, e);
    return e->kind == EXPR_SELECT ? limit_of_select(expander, e)
                                  : limit_of_homogeneous(expander, e);
}

const Limit *limit_of(Expander *expander, Expr e)
{
    return expander_recall(expander, MEMO_LIMIT, e, compute_limit);
}
