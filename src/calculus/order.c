#include "calculus/order.h"
#include "expr/primitive.h"

bool is_harmless_factor(Calculus *calculus, Expr factor)
{
    return !(factor->signs & SIGNS_ZERO) && !expr_has(factor, HAS_SWITCH | HAS_SINGULARITY) &&
           calculus_is_finitely_valued(calculus, factor);
}

static Expr order_within_product(Calculus *calculus, Expr u, Expr product)
{
    Expr order = NULL;
    for (size_t i = 0; i < product->count; i++) {
        if (is_harmless_factor(calculus, product->operands[i]))
            continue;
        if (order || fmpq_sgn(product->weights + i) < 0)
            return NULL;
        order = order_within(calculus, u, product->operands[i]);
        if (!order)
            return NULL;
        order = expr_div(calculus->dag, order, expr_rational(calculus->dag, product->weights + i));
    }
    return order;
}

/* Whether |e| is at least a multiple of the size of this operand. */
static bool exceeds_operand(Expr e, Expr operand)
{
    if (e->kind == EXPR_MAX)
        return signs_within(operand->signs, SIGNS_NONNEGATIVE);
    return e->kind == EXPR_NORM || (e->kind == EXPR_SUM && signs_keep_a_side(e->signs));
}

/* Whether `e` is a Lipschitz function of its operand that is 0 at 0. */
static bool is_within_argument(Expr e)
{
    return e->kind == EXPR_APPLY && e->primitive->signs[1] == SIGNS_ZERO &&
           (e->primitive->pieces || e->primitive->shape & SHAPE_BOUNDED);
}

static Expr order_of_norm(Calculus *calculus, Expr norm, Expr base)
{
    Expr order = order_within(calculus, norm->operands[0], base);
    for (size_t i = 1; order && i < norm->count; i++)
        order = order_within(calculus, norm->operands[i], base) == order ? order : NULL;
    return order;
}

Expr order_within(Calculus *calculus, Expr u, Expr base)
{
    Dag *dag = calculus->dag;
    u = without_abs(dag, u);
    base = without_abs(dag, base);
    if (!expr_is_valid(u) || !(u->variables & base->variables))
        return NULL;
    if (u == base)
        return expr_integer(dag, 1);
    if (expr_is_application(base, PRIMITIVE(COSH)) && expr_is_application(u, PRIMITIVE(SINH)))
        return u->operands[0] == base->operands[0] ? expr_integer(dag, 1) : NULL;
    Expr inner = is_within_argument(u) ? order_within(calculus, u->operands[0], base) : NULL;
    if (inner)
        return inner;
    if (base->kind == EXPR_PRODUCT)
        return order_within_product(calculus, u, base);
    for (size_t i = 0; i < base->count; i++) {
        Expr operand = base->operands[i];
        Expr order = exceeds_operand(base, operand) ? order_within(calculus, u, operand) : NULL;
        if (order)
            return order;
    }
    return u->kind == EXPR_NORM ? order_of_norm(calculus, u, base) : NULL;
}
