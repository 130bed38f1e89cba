/* The expansion of each kind of node. */
#include "expr/primitive.h"
#include "series/expander.h"

typedef struct Known {
    size_t order;
    const Expansion *expansion;
    const struct Known *next;
} Known;

static const Expansion *expand_sum(const Ring *ring, Expr e)
{
    Expander *expander = ring->expander;
    g_autofree const Expansion **parts = g_new(const Expansion *, e->count + 1);
    g_autofree Expr *factors = g_new(Expr, e->count + 1);
    for (size_t i = 0; i < e->count; i++) {
        parts[i] = expansion_of(ring, e->operands[i]);
        if (!parts[i])
            return NULL;
        factors[i] = expr_rational(expander->dag, &e->weights[i]);
    }
    parts[e->count] = expansion_term(ring, expander->one, expander->zero);
    factors[e->count] = expr_rational(expander->dag, e->value);
    return expansion_sum(ring, parts, factors, e->count + 1);
}

static const Expansion *expand_product(const Ring *ring, Expr e)
{
    const Expansion *product = NULL;
    for (size_t i = 0; i < e->count; i++) {
        Expr base = e->operands[i];
        const Expansion *power =
            form_of(ring->expander, base)->level == ring->level
                ? expansion_power(ring, expansion_of(ring, base), &e->weights[i])
                : expansion_term(ring, expr_power(ring->expander->dag, base, &e->weights[i]),
                                 ring->expander->zero);
        product = i == 0 ? power : expansion_mul(ring, product, power);
        if (!product)
            return NULL;
    }
    return product;
}

/* exp(factor u). It does not ask for that node, which may be simplified into this one's parent. */
static const Expansion *exponential(const Ring *ring, slong factor, Expr u)
{
    Expander *expander = ring->expander;
    return expansion_exp(ring,
                         expansion_affine(ring, expander->zero, expr_integer(expander->dag, factor),
                                          expansion_of(ring, u)));
}

static const Expansion *one_plus(const Ring *ring, const Expansion *a)
{
    return expansion_affine(ring, ring->expander->one, ring->expander->one, a);
}

static const Expansion *sigmoid(const Ring *ring, slong factor, Expr u)
{
    return expansion_power(ring, one_plus(ring, exponential(ring, -factor, u)),
                           expr_integer(ring->expander->dag, -1)->value);
}

/* Derivative n >= 1 is a polynomial in the sigmoid, with parity (-1)^(n + 1). It is taken on the
 * side where the sigmoid is small, so that nothing cancels. */
static const Expansion *sigmoid_derivative(const Ring *ring, unsigned n, Expr u)
{
    Expander *expander = ring->expander;
    bool reflect = eventual_signs(expander, u) == SIGNS_POSITIVE;
    const Expansion *s = sigmoid(ring, reflect ? -1 : 1, u);
    const Expansion *sum = expansion_term(ring, expander->zero, expander->zero);
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    sigmoid_derivative_polynomial(polynomial, n);
    if (reflect && n % 2 == 0)
        fmpz_poly_neg(polynomial, polynomial);
    for (slong k = fmpz_poly_degree(polynomial); k >= 0; k--) {
        Expr coefficient = expr_integer(expander->dag, fmpz_poly_get_coeff_si(polynomial, k));
        sum = expansion_affine(ring, coefficient, expander->one, expansion_mul(ring, sum, s));
    }
    fmpz_poly_clear(polynomial);
    return sum;
}

static const Expansion *softplus(const Ring *ring, Expr u)
{
    if (eventual_signs(ring->expander, u) != SIGNS_POSITIVE)
        return expansion_log(ring, one_plus(ring, exponential(ring, 1, u)));
    return expansion_add(ring, expansion_of(ring, u),
                         expansion_log(ring, one_plus(ring, exponential(ring, -1, u))));
}

static const Expansion *hyperbolic(const Ring *ring, slong parity, Expr u)
{
    Dag *dag = ring->expander->dag;
    return expansion_sum(ring,
                         (const Expansion *[]){exponential(ring, 1, u), exponential(ring, -1, u)},
                         (Expr[]){expr_fraction(dag, 1, 2), expr_fraction(dag, parity, 2)}, 2);
}

static const Expansion *expand_application(const Ring *ring, const Primitive *primitive, Expr u)
{
    Dag *dag = ring->expander->dag;
    switch (primitive->function) {
    case ELEMENTARY_EXP:
        return exponential(ring, 1, u);
    case ELEMENTARY_LOG:
        return expansion_log(ring, expansion_of(ring, u));
    case ELEMENTARY_SINH:
        return hyperbolic(ring, -1, u);
    case ELEMENTARY_COSH:
        return hyperbolic(ring, 1, u);
    case ELEMENTARY_TANH:
        return expansion_affine(ring, expr_integer(dag, -1), expr_integer(dag, 2),
                                sigmoid(ring, 2, u));
    case ELEMENTARY_SOFTPLUS:
        return softplus(ring, u);
    case ELEMENTARY_SIGMOID:
        return sigmoid(ring, 1, u);
    case ELEMENTARY_SIN:
    case ELEMENTARY_COS:
    case ELEMENTARY_ATAN:
    case ELEMENTARY_ERF:
        return expansion_taylor(ring, primitive, expansion_of(ring, u));
    default:
        return primitive->logistic ? sigmoid_derivative(ring, primitive->logistic - 1, u) : NULL;
    }
}

static const Expansion *expand_node(const Ring *ring, Expr e)
{
    Expander *expander = ring->expander;
    switch (e->kind) {
    case EXPR_VARIABLE: /* the base itself */
        return expansion_term(ring, expander->one, expander->one);
    case EXPR_SUM:
        return expand_sum(ring, e);
    case EXPR_PRODUCT:
        return expand_product(ring, e);
    case EXPR_APPLY:
        return expand_application(ring, e->primitive, e->operands[0]);
    case EXPR_NORM: {
        Expr square = expr_dot(expander->dag, e->operands, e->operands, e->count);
        return expansion_power(ring, expansion_of(ring, square),
                               expr_fraction(expander->dag, 1, 2)->value);
    }
    default:
        return NULL;
    }
}

const Expansion *expansion_of(const Ring *ring, Expr e)
{
    Expander *expander = ring->expander;
    const Form *form = form_of(expander, e);
    if (!form || level_rank(form->level) > ring->level->rank)
        return NULL;
    if (form->level != ring->level)
        return expansion_term(ring, form->expr, expander->zero);

    const Known *first = g_hash_table_lookup(expander->expansions, form->expr);
    for (const Known *known = first; known; known = known->next)
        if (known->order == ring->order || (known->expansion && !known->expansion->remainder))
            return known->expansion;
    if (!expander_spend(expander, 1))
        return NULL;
    const Expansion *expansion = expand_node(ring, form->expr);
    if (expansion || expander_spend(expander, 0)) {
        Known *known = EXPANDER_NEW(expander, Known, 1);
        *known = (Known){ring->order, expansion, first};
        g_hash_table_insert(expander->expansions, (void *)form->expr, known);
    }
    return expansion;
}
