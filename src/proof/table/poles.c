#include "proof/table/poles.h"

#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { POLE_ORDER_LIMIT = 8, EXACT_TERMS = 4, NODE_LIMIT = 200 };

/* `e` with `u` in the place of the affine `test`, and so without one of its coordinates. */
static Expr in_terms_of(Dag *dag, const Problem *problem, Expr e, Expr test, Expr u)
{
    ExprParts terms = expr_terms(dag, test);
    for (size_t i = 0; i < terms.count; i++) {
        if (problem_coordinate(problem, terms.items[i]) < 0)
            return expr_failed(dag);
    }
    Expr step = expr_div(dag, expr_sub(dag, u, test), expr_rational(dag, terms.weights));
    return expr_replace(dag, e, terms.items[0], expr_add(dag, terms.items[0], step));
}

/* The highest power of u that a term of `e` is divided by. */
static slong pole_order(Dag *dag, Expr e, Expr u)
{
    slong order = 0;
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++) {
        ExprParts factors = expr_factors(dag, terms.items[i]);
        for (size_t j = 0; j < factors.count; j++) {
            if (factors.items[j] == u && rational_is_integer(factors.weights + j))
                order = MAX(order, -fmpz_get_si(fmpq_numref(factors.weights + j)));
        }
    }
    return order;
}

/* Then it is analytic except at poles, where the enclosures of its derivatives are unbounded. */
static bool has_only_poles(Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        for (size_t j = 0; node->kind == EXPR_PRODUCT && j < node->count; j++) {
            if (!rational_is_integer(node->weights + j) &&
                node->operands[j]->signs != SIGNS_POSITIVE)
                return false;
        }
    }
    return nodes->len <= NODE_LIMIT && expr_is_valid(e) && !expr_has(e, HAS_SWITCH | HAS_EXPECT);
}

/* If the first k derivatives of N vanish at 0, Taylor's formula for N(u) may be divided by u^k. Its
 * last derivative is taken at s u, for some s in (0, 1). */
static Expr divided_taylor(Dag *dag, Expr numerator, Expr u, slong order)
{
    Expr zero = expr_integer(dag, 0), sum = zero;
    for (slong j = 0; j < order + EXACT_TERMS; j++) {
        Expr coefficient = expr_replace(dag, numerator, u, zero);
        if (!expr_is_valid(coefficient) || (j < order && !algebra_is_zero(dag, coefficient)))
            return NULL;
        if (j >= order)
            sum = expr_add(dag, sum, expr_mul(dag, coefficient, expr_power_si(dag, u, j - order)));
        numerator = expr_div(dag, expr_derivative(dag, numerator, u), expr_integer(dag, j + 1));
    }
    Expr share = expr_apply(dag, PRIMITIVE(SIGMOID),
                            expr_variable(dag, ROLE_SYMBOL, 0, "(unknown)", SIGNS_ANY));
    Expr last = expr_replace(dag, numerator, u, expr_mul(dag, share, u));
    return expr_add(dag, sum, expr_mul(dag, last, expr_power_si(dag, u, EXACT_TERMS)));
}

Expr without_pole(Dag *dag, const Problem *problem, Expr branch, Expr test, Signs sign)
{
    if (!expr_has(branch, HAS_SINGULARITY))
        return NULL;
    Expr u = expr_variable(dag, ROLE_SYMBOL, 0, "(distance)", SIGNS_ANY);
    Expr e = in_terms_of(dag, problem, pieces_take(dag, branch, test, sign), test, u);
    if (!has_only_poles(e))
        return NULL;
    e = algebra_expand(dag, e);
    slong order = expr_is_valid(e) ? pole_order(dag, e, u) : 0;
    if (order == 0 || order > POLE_ORDER_LIMIT)
        return NULL;
    Expr numerator = algebra_expand(dag, expr_mul(dag, e, expr_power_si(dag, u, order)));
    Expr form = has_only_poles(numerator) ? divided_taylor(dag, numerator, u, order) : NULL;
    form = form ? expr_replace(dag, form, u, test) : NULL;
    return form && expr_is_valid(form) ? form : NULL;
}
