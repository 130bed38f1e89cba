/* The levels of growth, and products of their powers. */
#include "expr/transform.h"
#include "series/expander.h"

static const Level *insert_level(Expander *expander, Level **place, Expr logarithm, Expr base)
{
    if (!expr_is_valid(logarithm))
        return NULL;
    Level *level = EXPANDER_NEW(expander, Level, 1);
    *level = (Level){logarithm, base, .faster = *place};
    *place = level;
    size_t rank = 0;
    for (Level *each = expander->slowest; each; each = each->faster)
        each->rank = ++rank;
    return level;
}

/* The level of t, or of the logarithm of an iterated level's base; NULL if `base` is neither. The
 * slowest level is always the last iterated one. */
const Level *level_iterated(Expander *expander, Expr base)
{
    for (const Level *level = expander->slowest; level; level = level->faster)
        if (level->base == base)
            return level;
    if (base != (expander->slowest ? expander->slowest->logarithm : expander->t))
        return NULL;
    size_t depth = expander->slowest ? base->index + 1 : 1;
    Expr logarithm = expr_variable(expander->dag, ROLE_SYMBOL, depth, "log t", SIGNS_POSITIVE);
    return insert_level(expander, &expander->slowest, logarithm, base);
}

Expr with_true_logarithms(Expander *expander, Expr e)
{
    for (const Level *level = expander->slowest; level; level = level->faster)
        if (level->base)
            e = expr_replace(expander->dag, e, level->logarithm,
                             expr_log(expander->dag, level->base));
    return e;
}

/* A positive function of the same order as `u`, which is not bounded. Its leading scale reads best,
 * but only `u` itself makes sure that exp(u) is a power of the new base times something simpler. */
static Expr logarithm_for(Expander *expander, Expr u, const Estimate *estimate)
{
    Dag *dag = expander->dag;
    Expr scale = scale_expr(expander, estimate->scale);
    Expr rest = expr_sub(dag, u, expr_mul(dag, estimate->coefficient, scale));
    if (expr_is_rational(rest) || (u->kind == EXPR_SUM && rest->depth <= u->depth &&
                                   (rest->kind != EXPR_SUM || rest->count < u->count)))
        return scale;
    return coefficient_signs(expander, estimate->coefficient) == SIGNS_POSITIVE ? u
                                                                                : expr_neg(dag, u);
}

const Level *level_of_exponential(Expander *expander, const Form *argument)
{
    const Estimate *u = estimate_of(expander, argument->expr);
    if (!u)
        return NULL;
    if (estimate_is_bounded(expander, u))
        return argument->level;

    bool regular = !expr_has(u->coefficient, HAS_SYMBOL) && estimate_is_sharp(expander, u);
    Level *below = NULL;
    for (Level *level = (Level *)argument->level; level; below = level, level = level->faster) {
        const Estimate *logarithm = estimate_of(expander, level->logarithm);
        Signs order = logarithm ? scales_compare(expander, u->scale, logarithm->scale) : SIGNS_ANY;
        if (order == SIGNS_NEGATIVE && !below)
            return level;
        if (order == SIGNS_ANY || !regular)
            return NULL;
        if (order == SIGNS_ZERO)
            return level;
        if (order == SIGNS_NEGATIVE)
            break;
    }
    if (!below)
        return NULL;
    return insert_level(expander, &below->faster, logarithm_for(expander, argument->expr, u), NULL);
}

Signs exponents_compare(Expander *expander, Expr a, Expr b)
{
    if (expr_is_rational(a) && expr_is_rational(b))
        return signs_of(fmpq_cmp(a->value, b->value));
    Signs signs = coefficient_signs(expander, expr_sub(expander->dag, a, b));
    return signs == SIGNS_NEGATIVE || signs == SIGNS_ZERO || signs == SIGNS_POSITIVE ? signs
                                                                                     : SIGNS_ANY;
}

Signs scales_compare(Expander *expander, const Scale *a, const Scale *b)
{
    while (a || b) {
        size_t rank = MAX(a ? a->level->rank : 0, b ? b->level->rank : 0);
        bool in_a = a && a->level->rank == rank, in_b = b && b->level->rank == rank;
        Signs order = exponents_compare(expander, in_a ? a->exponent : expander->zero,
                                        in_b ? b->exponent : expander->zero);
        if (order != SIGNS_ZERO)
            return order;
        a = in_a ? a->slower : a;
        b = in_b ? b->slower : b;
    }
    return SIGNS_ZERO;
}

Expr scale_expr(Expander *expander, const Scale *scale)
{
    Dag *dag = expander->dag;
    Expr product = expander->one;
    for (; scale; scale = scale->slower) {
        const Level *level = scale->level;
        Expr power = level->base && expr_is_rational(scale->exponent)
                         ? expr_power(dag, level->base, scale->exponent->value)
                         : expr_exp(dag, expr_mul(dag, scale->exponent, level->logarithm));
        product = expr_mul(dag, product, power);
    }
    return product;
}

bool scale_multiply(const Scale **product, Expander *expander, const Scale *a, const Scale *b,
                    Expr power)
{
    *product = a;
    if (!b)
        return true;
    size_t rank = MAX(a ? a->level->rank : 0, b->level->rank);
    bool in_a = a && a->level->rank == rank, in_b = b->level->rank == rank;
    Expr exponent = expr_add(expander->dag, in_a ? a->exponent : expander->zero,
                             in_b ? expr_mul(expander->dag, power, b->exponent) : expander->zero);
    Signs sign = exponents_compare(expander, exponent, expander->zero);
    if (sign == SIGNS_ANY ||
        !scale_multiply(product, expander, in_a ? a->slower : a, in_b ? b->slower : b, power))
        return false;
    if (sign != SIGNS_ZERO) {
        Scale *scale = EXPANDER_NEW(expander, Scale, 1);
        *scale = (Scale){in_a ? a->level : b->level, exponent, *product};
        *product = scale;
    }
    return true;
}
