#include "expr/simplify.h"

#include "expr/node.h"

enum { MODEST_EXPONENT_BITS = 10, GAMMA_SHIFT_LIMIT = 256 };

static const fmpq one = {1, 1};

/* v, if exp(weight * term) = v^weight is the simpler form; else NULL. */
static Expr exp_of_term(Dag *dag, Expr term, const fmpq_t weight)
{
    if (fmpq_height_bits(weight) > MODEST_EXPONENT_BITS)
        return NULL;
    if (expr_is_application(term, PRIMITIVE(LOG)))
        return term->operands[0];
    if (expr_is_application(term, PRIMITIVE(SOFTPLUS)) && rational_is_integer(weight))
        return expr_add(dag, expr_integer(dag, 1), expr_exp(dag, term->operands[0]));
    return NULL;
}

Expr simplify_exp(Dag *dag, Expr u)
{
    if (u->kind != EXPR_SUM)
        return exp_of_term(dag, u, &one);
    for (size_t i = 0; i < u->count; i++) {
        Expr base = exp_of_term(dag, u->operands[i], u->weights + i);
        if (!base)
            continue;
        Expr rest = expr_sub(dag, u, expr_scale(dag, u->weights + i, u->operands[i]));
        return expr_mul(dag, expr_power(dag, base, u->weights + i), expr_exp(dag, rest));
    }
    return NULL;
}

/* As a combination of logarithms of primes, so that log 4 - 2 log 2 cancels. */
static Expr log_of_number(Dag *dag, Expr number)
{
    if (fmpq_sgn(number->value) <= 0)
        return NULL;
    g_auto(WeightedList) factors = {0};
    weighted_push_factors(dag, &factors, number->value, &one);
    if (factors.count == 1 && factors.items->expr == number)
        return NULL;
    Expr sum = expr_integer(dag, 0);
    for (size_t i = 0; i < factors.count; i++) {
        Expr logarithm = expr_log(dag, factors.items[i].expr);
        sum = expr_add(dag, sum, expr_scale(dag, &factors.items[i].weight, logarithm));
    }
    return sum;
}

/* log(b^e r) = e log b + log r wherever the left side is defined, if b > 0 there: because it is
 * positive, or is under a root, or is the only factor and e is odd. */
static Expr log_of_product(Dag *dag, Expr u)
{
    for (size_t i = 0; i < u->count; i++) {
        const fmpq *exponent = u->weights + i;
        if (!signs_within(u->operands[i]->signs, SIGNS_NONNEGATIVE) &&
            rational_is_integer(exponent) && (u->count > 1 || fmpz_is_even(fmpq_numref(exponent))))
            continue;
        g_auto(WeightedList) others = {0};
        for (size_t j = 0; j < u->count; j++) {
            if (j != i)
                weighted_push(&others, u->operands[j], u->weights + j);
        }
        Expr logarithm = expr_scale(dag, exponent, expr_log(dag, u->operands[i]));
        if (others.count == 0)
            return logarithm;
        Expr rest = others.count == 1 ? expr_power(dag, others.items->expr, &others.items->weight)
                                      : weighted_intern(dag, EXPR_PRODUCT, &others, NULL);
        return expr_add(dag, logarithm, expr_log(dag, rest));
    }
    return NULL;
}

/* For a, b > 0: log(b v) = log b + log v, and log(a + b e^v) = log a + softplus(v + log(b/a)). */
static Expr log_of_sum(Dag *dag, Expr u)
{
    if (u->count > 1 || fmpq_sgn(u->weights) < 0 || fmpq_sgn(u->value) < 0)
        return NULL;
    Expr term = u->operands[0], log_b = expr_log(dag, expr_rational(dag, u->weights));
    if (fmpq_is_zero(u->value))
        return expr_add(dag, log_b, expr_log(dag, term));
    if (!expr_is_application(term, PRIMITIVE(EXP)))
        return NULL;
    Expr log_a = expr_log(dag, expr_rational(dag, u->value));
    Expr shifted = expr_add(dag, term->operands[0], expr_sub(dag, log_b, log_a));
    return expr_add(dag, log_a, expr_apply(dag, PRIMITIVE(SOFTPLUS), shifted));
}

Expr simplify_log(Dag *dag, Expr u)
{
    if (expr_is_application(u, PRIMITIVE(EXP)))
        return u->operands[0];
    if (expr_is_application(u, PRIMITIVE(SIGMOID)))
        return expr_neg(dag, expr_apply(dag, PRIMITIVE(SOFTPLUS), expr_neg(dag, u->operands[0])));
    if (expr_is_rational(u))
        return log_of_number(dag, u);
    if (u->kind == EXPR_PRODUCT)
        return log_of_product(dag, u);
    return u->kind == EXPR_SUM ? log_of_sum(dag, u) : NULL;
}

/* sin(u + quarter_turns pi/2), if u has a term that is a multiple of pi/2; else NULL. */
static Expr shifted_sine(Dag *dag, Expr u, ulong quarter_turns)
{
    bool is_sum = u->kind == EXPR_SUM;
    Expr first = is_sum ? u->operands[0] : u; /* pi sorts before every other term */
    if (first->kind != EXPR_PI)
        return NULL;
    const fmpq *weight = is_sum ? u->weights : &one;
    LOCAL_FMPQ(turns);
    fmpq_mul_si(turns, weight, 2);
    if (!rational_is_integer(turns))
        return NULL;
    quarter_turns += fmpz_fdiv_ui(fmpq_numref(turns), 4);
    Expr rest = expr_sub(dag, u, expr_scale(dag, weight, first));
    Expr value = expr_apply(dag, quarter_turns % 2 ? PRIMITIVE(COS) : PRIMITIVE(SIN), rest);
    return quarter_turns % 4 >= 2 ? expr_neg(dag, value) : value;
}

Expr simplify_sin(Dag *dag, Expr u) { return shifted_sine(dag, u, 0); }
Expr simplify_cos(Dag *dag, Expr u) { return shifted_sine(dag, u, 1); }

/* gamma(q) = (q - 1) gamma(q - 1) brings a rational into (0, 1]. */
Expr simplify_gamma(Dag *dag, Expr u)
{
    if (!expr_is_rational(u) || fmpq_sgn(u->value) <= 0 ||
        fmpq_cmp_ui(u->value, GAMMA_SHIFT_LIMIT) > 0)
        return NULL;
    if (expr_is_one(u))
        return u;
    if (u == expr_fraction(dag, 1, 2))
        return expr_sqrt(dag, expr_pi(dag));
    if (fmpq_cmp(u->value, &one) < 0)
        return NULL;
    Expr previous = expr_sub(dag, u, expr_integer(dag, 1));
    return expr_mul(dag, previous, expr_apply(dag, PRIMITIVE(GAMMA), previous));
}

/* f(c v) = c f(v) for c > 0. */
static Expr without_content(Dag *dag, const Primitive *homogeneous, Expr u)
{
    LOCAL_FMPQ(content);
    Expr part = expr_primitive_part(dag, content, u, true);
    return part == u ? NULL : expr_scale(dag, content, expr_apply(dag, homogeneous, part));
}

Expr simplify_abs(Dag *dag, Expr u)
{
    if (keeps_sign_smoothly(u) || u->kind == EXPR_NORM || u->kind == EXPR_SPECTRAL ||
        expr_is_application(u, PRIMITIVE(ABS)))
        return u->signs & SIGNS_NEGATIVE ? expr_neg(dag, u) : u;
    if (u->kind != EXPR_PRODUCT)
        return without_content(dag, PRIMITIVE(ABS), u);
    g_autofree Expr *sizes = g_new(Expr, u->count);
    for (size_t i = 0; i < u->count; i++)
        sizes[i] =
            rational_is_integer(u->weights + i) ? expr_abs(dag, u->operands[i]) : u->operands[i];
    return expr_product(dag, sizes, u->weights, u->count);
}

Expr simplify_relu(Dag *dag, Expr u)
{
    if (!(u->signs & SIGNS_POSITIVE))
        return expr_integer(dag, 0);
    return keeps_sign_smoothly(u) ? u : without_content(dag, PRIMITIVE(RELU), u);
}

Expr simplify_softplus(Dag *dag, Expr u)
{
    return expr_is_zero(u) ? expr_log(dag, expr_integer(dag, 2)) : NULL;
}
