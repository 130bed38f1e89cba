/* Bounds on a ray, from the structure of an expression. */
#include "proof/steps/ray_state.h"

#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { NODE_BUDGET = 2000, MONOTONE_DEPTH = 8 };

static void bound_free(void *bound)
{
    interval_clear(&((RayBound *)bound)->ratio);
    g_free(bound);
}

Ray *ray_new(Dag *dag, Expander *expander, Expr t, const fmpz_t start)
{
    Ray *ray = g_new(Ray, 1);
    *ray = (Ray){.dag = dag,
                 .expander = expander,
                 .t = t,
                 .prec = 96 + 3 * (slong)fmpz_bits(start),
                 .known = g_hash_table_new(NULL, NULL),
                 .owned = g_ptr_array_new_with_free_func(bound_free),
                 .budget = NODE_BUDGET};
    interval_init(&ray->start);
    interval_init(&ray->whole);
    arf_set_fmpz(ray->start.lo, start);
    arf_set_fmpz(ray->start.hi, start);
    arf_set_fmpz(ray->whole.lo, start);
    arf_pos_inf(ray->whole.hi);
    return ray;
}

void ray_free(Ray *ray)
{
    interval_clear(&ray->start);
    interval_clear(&ray->whole);
    g_hash_table_unref(ray->known);
    g_ptr_array_unref(ray->owned);
    g_free(ray);
}

RayBound *ray_bound_new(Ray *ray, Expr exponent, bool smooth)
{
    RayBound *bound = g_new(RayBound, 1);
    *bound = (RayBound){.exponent = exponent, .smooth = smooth};
    interval_init(&bound->ratio);
    interval_set_si(&bound->ratio, 1);
    g_ptr_array_add(ray->owned, bound);
    return bound;
}

static RayBound *bounded_new(Ray *ray, bool smooth)
{
    return ray_bound_new(ray, expr_integer(ray->dag, 0), smooth);
}

static bool enclose_on(Interval *z, const Ray *ray, Expr e, const Interval *box)
{
    g_autoptr(Encloser) encloser =
        encloser_new(ray->dag, (Laws){0}, (ExprList){&ray->t, 1}, (ExprList){&e, 1});
    bool defined = encloser_run(encloser, z, box, ray->prec) >= REGULARITY_DEFINED;
    if (!defined)
        interval_set_entire(z);
    return defined;
}

void ray_value_at_start(Interval *value, const Ray *ray, Expr e)
{
    enclose_on(value, ray, e, &ray->start);
}

Signs ray_signs(Ray *ray, Expr e)
{
    const RayBound *bound = ray_bound(ray, e);
    return bound ? interval_signs(&bound->ratio) : SIGNS_ANY;
}

/* A monotone function lies between its value at the start and its limit. */
static void enclose_monotone(Interval *z, Ray *ray, Expr smooth)
{
    ray->monotone_depth++;
    Signs slope = ray_signs(ray, expr_derivative(ray->dag, smooth, ray->t));
    ray->monotone_depth--;
    if (signs_within(SIGNS_NONZERO, slope))
        return;
    LOCAL_INTERVAL(end);
    interval_set_entire(&end);
    Asymptote asymptote = series_asymptote(ray->expander, smooth);
    if (asymptote.limit == LIMIT_FINITE)
        ray_value_at_start(&end, ray, asymptote.value);
    ray_value_at_start(z, ray, smooth);
    if (slope & SIGNS_NEGATIVE)
        arf_set(z->lo, end.lo);
    else
        arf_set(z->hi, end.hi);
}

/* Multiplies `z` by the range of exp(exponent). */
static void multiply_by_scale(Interval *z, Ray *ray, Expr exponent)
{
    if (expr_is_zero(exponent))
        return;
    LOCAL_INTERVAL(range);
    enclose_on(&range, ray, exponent, &ray->whole);
    if (!arf_is_finite(range.lo) && !arf_is_finite(range.hi) &&
        ray->monotone_depth < MONOTONE_DEPTH)
        enclose_monotone(&range, ray, exponent);
    interval_apply(&range, ELEMENTARY_EXP, &range, ray->prec);
    interval_mul(z, z, &range, ray->prec);
}

void ray_rescale(Interval *z, Ray *ray, const RayBound *bound, Expr exponent)
{
    interval_set(z, &bound->ratio);
    multiply_by_scale(z, ray, expr_sub(ray->dag, bound->exponent, exponent));
}

void ray_range(Interval *range, Ray *ray, Expr e)
{
    const RayBound *bound = ray_bound(ray, e);
    if (bound)
        ray_rescale(range, ray, bound, expr_integer(ray->dag, 0));
    else
        interval_set_entire(range);
}

size_t ray_dominant(Ray *ray, const RayBound *const *parts, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        Expr excess = expr_sub(ray->dag, parts[i]->exponent, parts[best]->exponent);
        if (interval_signs(&parts[best]->ratio) == SIGNS_ZERO ||
            (interval_signs(&parts[i]->ratio) != SIGNS_ZERO && !expr_is_zero(excess) &&
             series_asymptote(ray->expander, excess).limit == LIMIT_PLUS_INF))
            best = i;
    }
    return best;
}

/* The sum of the parts; or, for a switch between them, their hull. NULL if a part is. */
static const RayBound *combine(Ray *ray, const RayBound *const *parts, size_t count, bool is_sum)
{
    for (size_t i = 0; i < count; i++)
        if (!parts[i])
            return NULL;
    if (count == 0)
        return NULL;
    RayBound *result = ray_bound_new(ray, parts[ray_dominant(ray, parts, count)]->exponent, is_sum);
    LOCAL_INTERVAL(share);
    for (size_t i = 0; i < count; i++) {
        ray_rescale(&share, ray, parts[i], result->exponent);
        result->smooth &= parts[i]->smooth;
        if (i == 0)
            interval_set(&result->ratio, &share);
        else if (is_sum)
            interval_add(&result->ratio, &result->ratio, &share, ray->prec);
        else
            interval_hull(&result->ratio, &result->ratio, &share);
    }
    return result;
}

static const RayBound *scaled(Ray *ray, const RayBound *bound, const fmpq_t factor)
{
    if (!bound)
        return NULL;
    RayBound *result = ray_bound_new(ray, bound->exponent, bound->smooth);
    interval_set_fmpq(&result->ratio, factor, ray->prec);
    interval_mul(&result->ratio, &result->ratio, &bound->ratio, ray->prec);
    return result;
}

/* The content comes out first: rounded apart, the terms of 0.1 + 0.1 cos t would reach below 0. */
static const RayBound *of_sum(Ray *ray, Expr e)
{
    LOCAL_FMPQ(content);
    e = expr_primitive_part(ray->dag, content, e, true);
    if (e->kind != EXPR_SUM)
        return scaled(ray, ray_bound(ray, e), content);
    g_autofree const RayBound **parts = g_new(const RayBound *, e->count + 1);
    for (size_t i = 0; i < e->count; i++)
        parts[i] = scaled(ray, ray_bound(ray, e->operands[i]), e->weights + i);
    parts[e->count] = scaled(ray, bounded_new(ray, true), e->value);
    return scaled(ray, combine(ray, parts, e->count + 1, true), content);
}

static const RayBound *of_product(Ray *ray, const Expr *bases, const fmpq *exponents, size_t count)
{
    RayBound *result = bounded_new(ray, true);
    LOCAL_INTERVAL(power);
    for (size_t i = 0; i < count; i++) {
        const RayBound *base = ray_bound(ray, bases[i]);
        Regularity regularity = base ? interval_pow(&power, &base->ratio, exponents + i, ray->prec)
                                     : REGULARITY_UNKNOWN;
        if (regularity < REGULARITY_DEFINED)
            return NULL;
        interval_mul(&result->ratio, &result->ratio, &power, ray->prec);
        result->smooth &= base->smooth && regularity == REGULARITY_SMOOTH;
        result->exponent = expr_add(ray->dag, result->exponent,
                                    expr_scale(ray->dag, exponents + i, base->exponent));
    }
    return result;
}

static const RayBound *of_norm(Ray *ray, Expr e)
{
    LOCAL_FMPQ(half);
    fmpq_set_si(half, 1, 2);
    Expr square = expr_dot(ray->dag, e->operands, e->operands, e->count);
    return of_product(ray, &square, half, 1);
}

static const RayBound *of_select(Ray *ray, Expr e)
{
    const RayBound *test = ray_bound(ray, e->operands[0]), *branches[3];
    size_t count = 0;
    for (int sign = -1; test && sign <= 1; sign++)
        if (interval_signs(&test->ratio) & signs_of(sign))
            branches[count++] = ray_bound(ray, e->operands[sign + 2]);
    return count == 1 && test->smooth ? branches[0] : combine(ray, branches, count, false);
}

/* log(ratio exp(x)) = x + log(ratio). An iterated logarithm of t is its own scale. */
static const RayBound *of_logarithm(Ray *ray, Expr e, const RayBound *argument)
{
    RayBound *rest = bounded_new(ray, argument->smooth);
    if (interval_signs(&argument->ratio) != SIGNS_POSITIVE)
        return NULL;
    if (argument->exponent == e) {
        enclose_on(&rest->ratio, ray, e, &ray->whole);
        bool positive = interval_signs(&rest->ratio) == SIGNS_POSITIVE;
        return positive ? ray_bound_new(ray, expr_log(ray->dag, e), true) : NULL;
    }
    interval_apply(&rest->ratio, ELEMENTARY_LOG, &argument->ratio, ray->prec);
    return combine(ray, (const RayBound *[]){ray_bound(ray, argument->exponent), rest}, 2, true);
}

static const RayBound *of_function(Ray *ray, Expr e)
{
    const RayBound *argument = ray_bound(ray, e->operands[0]);
    if (!argument)
        return NULL;
    if (e->primitive == PRIMITIVE(LOG))
        return of_logarithm(ray, e, argument);
    RayBound *result = bounded_new(ray, argument->smooth);
    ray_range(&result->ratio, ray, e->operands[0]);
    Expr exponentials = expr_as_exponentials(ray->dag, e);
    if (exponentials != e && !interval_is_finite(&result->ratio))
        return ray_bound(ray, exponentials);
    if (e->primitive == PRIMITIVE(EXP) && !interval_is_finite(&result->ratio) && argument->smooth)
        return ray_bound_new(ray, e->operands[0], true);
    if (e->primitive == PRIMITIVE(SIGMOID) && arf_is_neg_inf(result->ratio.lo) &&
        argument->smooth) {
        /* sigmoid(u) = exp(u) sigmoid(-u) */
        result->exponent = e->operands[0];
        interval_neg(&result->ratio, &result->ratio);
    }
    Regularity regularity =
        interval_apply(&result->ratio, e->primitive->function, &result->ratio, ray->prec);
    result->smooth &= regularity == REGULARITY_SMOOTH;
    return regularity >= REGULARITY_DEFINED ? result : NULL;
}

static const RayBound *by_structure(Ray *ray, Expr e)
{
    if (!expr_has(e, HAS_VARIABLE)) {
        RayBound *constant = bounded_new(ray, true);
        return enclose_on(&constant->ratio, ray, e, &ray->start) ? constant : NULL;
    }
    Expr select = expr_as_select(ray->dag, e);
    if (select != e)
        return ray_bound(ray, select);
    switch (e->kind) {
    case EXPR_VARIABLE:
        return e == ray->t ? ray_bound_new(ray, expr_log(ray->dag, e), true) : NULL;
    case EXPR_SUM:
        return of_sum(ray, e);
    case EXPR_PRODUCT:
        return of_product(ray, e->operands, e->weights, e->count);
    case EXPR_APPLY:
        return of_function(ray, e);
    case EXPR_SELECT:
        return of_select(ray, e);
    case EXPR_NORM:
        return of_norm(ray, e);
    default:
        return NULL;
    }
}

Expr scale_exponent(Dag *dag, Expr scale)
{
    ExprParts factors = expr_factors(dag, scale);
    g_autofree Expr *logarithms = g_new(Expr, factors.count + 1);
    for (size_t i = 0; i < factors.count; i++) {
        Expr factor = factors.items[i];
        if (expr_is_application(factor, PRIMITIVE(ABS))) /* of a logarithm, positive for large t */
            factor = factor->operands[0];
        logarithms[i] = expr_log(dag, factor);
    }
    return expr_sum(dag, logarithms, factors.weights, factors.count);
}

const RayBound *ray_bound(Ray *ray, Expr e)
{
    void *found = NULL;
    if (g_hash_table_lookup_extended(ray->known, e, NULL, &found) || --ray->budget < 0 ||
        !expr_is_valid(e))
        return found;
    g_hash_table_insert(ray->known, (void *)e, NULL);
    const RayBound *bound = by_structure(ray, e);
    g_hash_table_insert(ray->known, (void *)e, (void *)bound); /* for the refinement to use */
    bound = ray_refine(ray, e, bound);
    g_hash_table_insert(ray->known, (void *)e, (void *)bound);
    return bound;
}

static Expr settle_rule(ExprMap *map, Expr node, void *context)
{
    Ray *ray = context;
    if (!expr_has(node, HAS_SWITCH))
        return node;
    Expr select = expr_as_select(ray->dag, node);
    Signs signs = select->kind == EXPR_SELECT ? ray_signs(ray, select->operands[0]) : SIGNS_ANY;
    for (int sign = -1; sign <= 1; sign++)
        if (signs == signs_of(sign))
            return expr_map_apply(map, select->operands[sign + 2]);
    return NULL;
}

Expr ray_settle(Ray *ray, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(ray->dag, settle_rule, ray);
    return expr_map_apply(map, e);
}
