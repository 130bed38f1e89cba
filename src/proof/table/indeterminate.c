#include "proof/table/indeterminate.h"

#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum {
    NODE_LIMIT = 200,
    LOGARITHM_POWER_LIMIT = 4, /* a power of u outweighs any lower power of its logarithm */
    FLAT_ORDER = 6,
    FLAT_ORDER_FACTORIAL = 720,
};

/* Any number from -1 to 1; each index gives another. */
static Expr unknown_factor(Dag *dag, size_t index)
{
    return expr_apply(dag, PRIMITIVE(COS),
                      expr_variable(dag, ROLE_SYMBOL, index, "(factor)", SIGNS_ANY));
}

static Expr inside_abs(Expr e)
{
    return expr_is_application(e, PRIMITIVE(ABS)) ? e->operands[0] : e;
}

/* `logarithm` is log(c |u|^r). With m = |u| > 0 and any d > 0, u is +-m, and log m lies between
 * -m^-d / d and m^d / d. */
static Expr absorb_logarithm(Dag *dag, Expr product, Expr u, Expr logarithm, Expr d)
{
    Expr m = expr_variable(dag, ROLE_SYMBOL, 0, "(size)", SIGNS_POSITIVE), size = expr_abs(dag, u);
    Expr above = expr_mul(dag, expr_power_si(dag, unknown_factor(dag, 0), 2), expr_pow(dag, m, d));
    Expr below = expr_div(dag, expr_power_si(dag, unknown_factor(dag, 1), 2), expr_pow(dag, m, d));
    ExprParts power = expr_factors(dag, logarithm->operands[0]);
    Expr value =
        expr_add(dag, expr_log(dag, expr_abs(dag, expr_rational(dag, power.constant))),
                 expr_scale(dag, power.weights, expr_div(dag, expr_sub(dag, above, below), d)));
    bool is_positive = logarithm->operands[0] == u || size == u;
    Expr form = expr_substitute(
        dag, product, EXPR_LIST(dag, logarithm, size, u),
        EXPR_LIST(dag, value, m, is_positive ? m : expr_mul(dag, unknown_factor(dag, 2), m)));
    return expr_replace(dag, algebra_expand(dag, form), m, size);
}

/* The first of the nodes that is the logarithm of a multiple of a power of u or |u|; or NULL. */
static Expr logarithm_of(Dag *dag, const GPtrArray *nodes, Expr u)
{
    for (guint k = 0; k < nodes->len; k++) {
        Expr node = nodes->pdata[k];
        if (!expr_is_application(node, PRIMITIVE(LOG)))
            continue;
        ExprParts power = expr_factors(dag, node->operands[0]);
        if (power.count == 1 && inside_abs(power.items[0]) == u)
            return node;
    }
    return NULL;
}

/* The logarithm is defined where the product is, so u is not 0 there. */
static Expr without_logarithm(Dag *dag, Expr product, const GPtrArray *nodes)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr u = inside_abs(product->operands[i]);
        bool vanishes = fmpq_sgn(product->weights + i) > 0 && u->signs & SIGNS_ZERO;
        Expr logarithm = vanishes ? logarithm_of(dag, nodes, u) : NULL;
        if (logarithm)
            return absorb_logarithm(dag, product, u, logarithm,
                                    expr_scale(dag, product->weights + i,
                                               expr_fraction(dag, 1, LOGARITHM_POWER_LIMIT)));
    }
    return NULL;
}

/* Whether the term is negative wherever it is defined, and has a pole. */
static bool falls_to_a_pole(Dag *dag, Expr term)
{
    ExprParts factors = expr_factors(dag, term);
    for (size_t i = 0; i < factors.count; i++) {
        if (fmpq_sgn(factors.weights + i) > 0 && factors.items[i]->signs & SIGNS_ZERO)
            return false;
    }
    return signs_within(term->signs, SIGNS_NONPOSITIVE) && expr_has(term, HAS_SINGULARITY);
}

/* The factor itself is not multiplied out: each copy of an unknown in it would count anew. */
static Expr times_each_term(Dag *dag, Expr factor, Expr e)
{
    ExprList terms = expr_summands(dag, algebra_expand(dag, e));
    Expr sum = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++)
        sum = expr_add(dag, sum, expr_mul(dag, factor, terms.items[i]));
    return sum;
}

/* For v > 0, exp(-v) is a share of n! / v^n, which cancels the poles of the other factors. */
static Expr without_flat_factor(Dag *dag, Expr product)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr factor = product->operands[i];
        if (!expr_is_application(factor, PRIMITIVE(EXP)) || !expr_has(factor, HAS_SINGULARITY))
            continue;
        Expr exponent = algebra_expand(dag, factor->operands[0]);
        ExprList terms = expr_summands(dag, exponent);
        for (size_t k = 0; k < terms.count; k++) {
            if (!falls_to_a_pole(dag, terms.items[k]))
                continue;
            const Expr parts[] = {
                expr_exp(dag, expr_sub(dag, exponent, terms.items[k])),
                expr_power_si(dag, expr_neg(dag, terms.items[k]), -FLAT_ORDER),
                expr_power_si(dag, unknown_factor(dag, 0), 2),
                expr_integer(dag, FLAT_ORDER_FACTORIAL),
            };
            Expr value = expr_product(dag, parts, NULL, G_N_ELEMENTS(parts));
            return times_each_term(dag, value, expr_div(dag, product, factor));
        }
    }
    return NULL;
}

static bool divides_each_term(Dag *dag, Expr base, Expr sum)
{
    for (size_t k = 0; k < sum->count; k++) {
        ExprParts factors = expr_factors(dag, sum->operands[k]);
        size_t i = 0;
        while (i < factors.count && factors.items[i] != base)
            i++;
        if (i == factors.count || fmpq_cmp_ui(factors.weights + i, 1) < 0)
            return false;
    }
    return fmpq_is_zero(sum->value);
}

/* (u a + u b) / u is a + b. */
static Expr without_common_factor(Dag *dag, Expr product)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        for (size_t j = 0; fmpq_sgn(product->weights + i) < 0 && j < product->count; j++) {
            Expr sum = product->operands[j];
            if (sum->kind != EXPR_SUM || !(base->signs & SIGNS_ZERO) ||
                !rational_is_integer(product->weights + j) || !divides_each_term(dag, base, sum))
                continue;
            g_autofree Expr *terms = g_new(Expr, sum->count);
            for (size_t k = 0; k < sum->count; k++)
                terms[k] = expr_div(dag, sum->operands[k], base);
            Expr quotient = expr_sum(dag, terms, sum->weights, sum->count);
            return expr_replace(dag, product, sum, expr_mul(dag, base, quotient));
        }
    }
    return NULL;
}

/* Without a select, every node of the product is defined where the product is. */
Expr without_zero_times_infinity(Dag *dag, Expr product)
{
    if (product->count < 2 || !expr_has(product, HAS_SINGULARITY) ||
        expr_has(product, HAS_SYMBOL | HAS_EXPECT))
        return NULL;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&product, 1}, NULL);
    for (guint k = 0; k < nodes->len; k++) {
        if (nodes->len > NODE_LIMIT || ((Expr)nodes->pdata[k])->kind == EXPR_SELECT)
            return NULL;
    }
    Expr form = without_logarithm(dag, product, nodes);
    form = form ? form : without_common_factor(dag, product);
    form = form ? form : without_flat_factor(dag, product);
    return form && form != product && expr_is_valid(form) ? form : NULL;
}
