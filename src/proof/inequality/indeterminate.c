#include "proof/inequality/indeterminate.h"

#include "calculus/calculus.h"
#include "expr/primitive.h"
#include "proof/inequality/absorb.h"

enum { PREC = RANGE_PRECISION, ENTROPY_ORDER_LIMIT = 8 };

static bool is_entire(const Interval *x) { return arf_is_inf(x->lo) && arf_is_inf(x->hi); }

/* Where terms grow in both directions, a term t that is not 0 may outgrow the others: the sum is t
 * times the sum of the ratios to t. */
void narrow_sum(Extent *z, Ranger *ranger, Expr sum)
{
    Dag *dag = ranger_dag(ranger);
    LOCAL_INTERVAL(total);
    for (size_t i = 0; i < sum->count && is_entire(&z->interval); i++) {
        const Extent *leader = ranger_extent(ranger, sum->operands[i]);
        if (leader->signs & SIGNS_ZERO || interval_is_finite(&leader->interval))
            continue;
        Expr inverse = expr_power_si(dag, sum->operands[i], -1);
        interval_set(&total, ranger_interval(ranger, expr_scale(dag, sum->value, inverse)));
        for (size_t j = 0; j < sum->count; j++) {
            if (!ranger_affords_terms(ranger, 1))
                return;
            Expr ratio =
                expr_scale(dag, sum->weights + j, expr_mul(dag, sum->operands[j], inverse));
            interval_add(&total, &total, ranger_interval(ranger, ratio), PREC);
        }
        interval_mul(&total, &total, &leader->interval, PREC);
        extent_narrow(z, &total);
    }
}

/* Multiplies out one unbounded sum among the factors, so that its terms are absorbed one by one. */
static void narrow_by_distributing(Extent *z, Ranger *ranger, Expr product)
{
    Dag *dag = ranger_dag(ranger);
    for (size_t i = 0; i < product->count; i++) {
        Expr sum = product->operands[i];
        if (sum->kind != EXPR_SUM || fmpq_sgn(product->weights + i) < 0 ||
            !rational_is_integer(product->weights + i) ||
            interval_is_finite(ranger_interval(ranger, sum)))
            continue;
        if (!ranger_affords_terms(ranger, sum->count))
            return;
        Expr rest = without_factor(dag, product, i);
        g_autofree Expr *terms = g_new(Expr, sum->count);
        for (size_t j = 0; j < sum->count; j++)
            terms[j] = expr_mul(dag, rest, sum->operands[j]);
        Expr expanded = expr_add(dag, expr_sum(dag, terms, sum->weights, sum->count),
                                 expr_scale(dag, sum->value, rest));
        if (expanded != product)
            extent_narrow(z, ranger_interval(ranger, expanded));
        return;
    }
}

/* The range of p log(p)^k for 0 < p <= top: up to p = 1 its size is at most (k/e)^k, and from there
 * it rises. */
static void bound_entropy(Interval *z, const arf_t top, const fmpq_t k)
{
    LOCAL_INTERVAL(p);
    LOCAL_INTERVAL(part);
    interval_set_si(&p, -1);
    interval_apply(&p, ELEMENTARY_EXP, &p, PREC);
    interval_set_fmpq(&part, k, PREC);
    interval_mul(&part, &part, &p, PREC);
    arf_zero(part.lo);
    interval_neg(&part, &part);
    interval_pow(z, &part, k, PREC);
    interval_set_si(&p, 1);
    arf_max(p.hi, p.hi, top);
    interval_apply(&part, ELEMENTARY_LOG, &p, PREC);
    interval_pow(&part, &part, k, PREC);
    interval_mul(&part, &part, &p, PREC);
    interval_hull(z, z, &part);
}

/* The weight of the first logarithm among the terms of `e`, or NULL. */
static Expr logarithm_weight(Dag *dag, Expr e)
{
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++) {
        if (expr_is_application(terms.items[i], PRIMITIVE(LOG)) &&
            expr_has(terms.items[i], HAS_VARIABLE))
            return expr_rational(dag, terms.weights + i);
    }
    return NULL;
}

/* A factor v^k with v = c log p, for a bounded p, is absorbed by a factor p of the others. */
static void narrow_by_entropy(Extent *z, Ranger *ranger, Expr product, size_t index)
{
    Dag *dag = ranger_dag(ranger);
    Expr v = product->operands[index];
    const fmpq *k = product->weights + index;
    ulong order;
    Expr weight = is_natural(&order, k, ENTROPY_ORDER_LIMIT) ? logarithm_weight(dag, v) : NULL;
    for (int side = 0; weight && side < 2 && ranger_affords_terms(ranger, 1); side++) {
        Expr c = side ? weight : expr_neg(dag, weight), p = expr_exp(dag, expr_div(dag, v, c));
        const Interval *range = ranger_interval(ranger, p);
        if (!arf_is_finite(range->hi))
            continue;
        g_autofree Expr *bases = g_memdup2(product->operands, product->count * sizeof(Expr));
        bases[index] = c;
        Expr rest = expr_div(dag, expr_product(dag, bases, product->weights, product->count), p);
        LOCAL_INTERVAL(bound);
        bound_entropy(&bound, range->hi, k);
        interval_mul(&bound, &bound, ranger_interval(ranger, rest), PREC);
        extent_narrow(z, &bound);
    }
}

/* A maximum of two that are not positive, as in min(1, c/|x|), is at most either in size. */
static void narrow_by_minimum(Extent *z, Ranger *ranger, Expr product, size_t index)
{
    Expr node = product->operands[index];
    if (node->kind != EXPR_MAX || fmpq_sgn(product->weights + index) < 0 ||
        !rational_is_integer(product->weights + index) ||
        ranger_extent(ranger, node)->signs & SIGNS_POSITIVE)
        return;
    g_autofree Expr *bases = g_memdup2(product->operands, product->count * sizeof(Expr));
    LOCAL_INTERVAL(size);
    for (size_t i = 0; i < 2 && ranger_affords_terms(ranger, 1); i++) {
        bases[index] = node->operands[i];
        Expr larger = expr_product(ranger_dag(ranger), bases, product->weights, product->count);
        interval_apply(&size, ELEMENTARY_ABS, ranger_interval(ranger, larger), PREC);
        arf_neg(size.lo, size.hi);
        extent_narrow(z, &size);
    }
}

void narrow_product(Extent *z, Ranger *ranger, Expr product)
{
    for (size_t i = 0; i < product->count && !interval_is_finite(&z->interval); i++)
        narrow_by_minimum(z, ranger, product, i);
    if (!has_absorbing_factor(product))
        return;
    LOCAL_INTERVAL(size);
    if (absorbed_size(&size, ranger, product)) {
        LOCAL_INTERVAL(reflected);
        interval_neg(&reflected, &size);
        if (z->signs & SIGNS_NEGATIVE)
            interval_hull(&size, &reflected, z->signs & SIGNS_POSITIVE ? &size : &reflected);
        extent_narrow(z, &size);
    }
    for (size_t i = 0; i < product->count && !interval_is_finite(&z->interval); i++)
        narrow_by_entropy(z, ranger, product, i);
    if (!interval_is_finite(&z->interval))
        narrow_by_distributing(z, ranger, product);
}
