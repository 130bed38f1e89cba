#include "calculus/leading.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { STEPS_LIMIT = 5000 };

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    Expr z;
    int side, work;
} Approach;

static Leading leading(Approach *approach, Expr e);

static Signs strict_sign(const Approach *approach, Leading x)
{
    Signs signs =
        x.coefficient ? signs_given(approach->calculus, approach->known, x.coefficient) : SIGNS_ANY;
    return signs & SIGNS_ZERO ? SIGNS_NONE : signs;
}

/* For a node that is positively homogeneous in its operands from `first` on: a sum, a norm... */
static Leading of_homogeneous(Approach *approach, Expr e, size_t first)
{
    Dag *dag = approach->calculus->dag;
    g_autofree Leading *parts = g_new(Leading, e->count);
    Expr zero = expr_integer(dag, 0),
         degree = e->kind == EXPR_SUM && !fmpq_is_zero(e->value) ? zero : NULL;
    for (size_t i = first; i < e->count; i++) {
        parts[i] = leading(approach, e->operands[i]);
        if (!parts[i].degree)
            return parts[i];
        degree = degree ? rational_max(degree, parts[i].degree) : parts[i].degree;
    }
    g_autofree Expr *limits = g_memdup2(e->operands, e->count * sizeof(Expr));
    for (size_t i = first; i < e->count; i++) {
        limits[i] = parts[i].degree == degree ? parts[i].coefficient : zero;
        if (!limits[i])
            return (Leading){degree, NULL};
    }
    bool drops_constant = e->kind == EXPR_SUM && degree != zero;
    return (Leading){degree, drops_constant ? expr_sum(dag, limits, e->weights, e->count)
                                            : expr_rebuild(dag, e, limits)};
}

static Leading of_product(Approach *approach, Expr product)
{
    Dag *dag = approach->calculus->dag;
    Leading result = {expr_integer(dag, 0), expr_integer(dag, 1)};
    for (size_t i = 0; i < product->count; i++) {
        const fmpq *exponent = product->weights + i;
        Leading part = leading(approach, product->operands[i]);
        bool is_free = part.coefficient == product->operands[i];
        if (!part.degree || (fmpq_sgn(exponent) < 0 && !is_free && !strict_sign(approach, part)))
            return (Leading){0};
        result.degree = expr_add(dag, result.degree, expr_scale(dag, exponent, part.degree));
        result.coefficient =
            result.coefficient && part.coefficient
                ? expr_mul(dag, result.coefficient, expr_power(dag, part.coefficient, exponent))
                : NULL;
    }
    return expr_is_rational(result.degree) ? result : (Leading){0};
}

/* For a function that is within a constant of `like`, which has no leading term unless it grows. */
static Leading of_nearby(Approach *approach, Expr like)
{
    Leading result = leading(approach, like);
    bool grows = !result.degree || result.degree->signs == SIGNS_POSITIVE;
    return grows ? result : (Leading){expr_integer(approach->calculus->dag, 0), NULL};
}

static Leading of_application(Approach *approach, Expr e)
{
    Dag *dag = approach->calculus->dag;
    Expr u = e->operands[0];
    if (e->primitive->shape & SHAPE_BOUNDED ||
        (e->primitive == PRIMITIVE(EXP) && signs_within(u->signs, SIGNS_NONPOSITIVE)))
        return (Leading){expr_integer(dag, 0), NULL};
    if (e->primitive->pieces)
        return of_homogeneous(approach, e, 0);
    if (e->primitive == PRIMITIVE(SOFTPLUS))
        return of_nearby(approach, expr_apply(dag, PRIMITIVE(RELU), u));
    if (e->primitive != PRIMITIVE(LOG))
        return (Leading){0};
    if (expr_is_application(u, PRIMITIVE(COSH)))
        return of_nearby(approach, expr_abs(dag, u->operands[0]));
    return strict_sign(approach, leading(approach, u))
               ? (Leading){expr_fraction(dag, 1, LOG_ROOT), NULL}
               : (Leading){0};
}

static Leading of_select(Approach *approach, Expr select)
{
    if (!expr_depends_on(select->operands[0], approach->z))
        return of_homogeneous(approach, select, 1);
    Signs sign = strict_sign(approach, leading(approach, select->operands[0]));
    if (sign == SIGNS_NEGATIVE || sign == SIGNS_POSITIVE)
        return leading(approach, select->operands[sign == SIGNS_NEGATIVE ? 1 : 3]);
    return (Leading){of_homogeneous(approach, select, 1).degree, NULL};
}

static Leading leading(Approach *approach, Expr e)
{
    Dag *dag = approach->calculus->dag;
    if (--approach->work < 0 || !expr_is_valid(e))
        return (Leading){0};
    if (e == approach->z)
        return (Leading){expr_integer(dag, 1), expr_integer(dag, approach->side)};
    if (!expr_depends_on(e, approach->z))
        return (Leading){expr_integer(dag, 0), e};
    switch (e->kind) {
    case EXPR_SUM:
    case EXPR_MAX:
    case EXPR_NORM:
        return of_homogeneous(approach, e, 0);
    case EXPR_PRODUCT:
        return of_product(approach, e);
    case EXPR_APPLY:
        return of_application(approach, e);
    case EXPR_SELECT:
        return of_select(approach, e);
    default:
        return (Leading){0};
    }
}

Leading leading_power(Calculus *calculus, const Assumption *known, Expr e, Expr z, int side)
{
    Leading result = leading(&(Approach){calculus, known, z, side, STEPS_LIMIT}, e);
    return result.coefficient && !expr_is_valid(result.coefficient) ? (Leading){0} : result;
}
