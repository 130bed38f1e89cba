#include "proof/domination/majorant.h"

#include "expr/print.h"
#include "proof/domination/constant.h"

static Majorant settle(Dag *dag, Majorant m)
{
    m.constant = constant_trim(dag, m.constant, ROUND_UP);
    m.slope = constant_trim(dag, m.slope, ROUND_UP);
    if (!constant_is_nonnegative(m.constant) || !constant_is_nonnegative(m.slope) ||
        !constant_is_nonnegative(m.degree) || !constant_is_nonnegative(m.noise))
        return (Majorant){0};
    if (expr_is_zero(m.slope))
        m.degree = m.slope;
    return m;
}

Majorant majorant_linear(Dag *dag, Expr constant, Expr slope)
{
    return settle(dag, (Majorant){constant, slope, expr_integer(dag, 1), expr_integer(dag, 0), 0});
}

Majorant majorant_constant(Dag *dag, Expr value)
{
    Expr zero = expr_integer(dag, 0);
    return majorant_linear(dag, constant_max(value, zero), zero);
}

Majorant majorant_of_random(Dag *dag, Expr variable)
{
    Expr zero = expr_integer(dag, 0), one = expr_integer(dag, 1);
    return (Majorant){one, zero, zero, one, variable->variables};
}

/* Young: W^e <= (1 - e/d) + (e/d) W^d for e <= d. The result may have slope 0 and degree d. */
static Majorant raised(Dag *dag, Majorant m, Expr degree)
{
    if (m.degree != degree && !expr_is_zero(m.slope)) {
        Expr slope = expr_mul(dag, m.slope, expr_div(dag, m.degree, degree));
        m.constant = expr_add(dag, m.constant, expr_sub(dag, m.slope, slope));
        m.slope = slope;
    }
    m.degree = degree;
    return m;
}

static Expr larger(Dag *dag, Expr a, Expr b)
{
    (void)dag;
    return constant_max(a, b);
}

static Majorant by_coefficient(Dag *dag, Majorant a, Majorant b, Expr (*join)(Dag *, Expr, Expr))
{
    if (!majorant_exists(a) || !majorant_exists(b))
        return (Majorant){0};
    Expr degree = constant_max(a.degree, b.degree);
    a = raised(dag, a, degree);
    b = raised(dag, b, degree);
    return settle(dag, (Majorant){join(dag, a.constant, b.constant), join(dag, a.slope, b.slope),
                                  degree, constant_max(a.noise, b.noise),
                                  a.noise_variables | b.noise_variables});
}

Majorant majorant_add(Dag *dag, Majorant a, Majorant b)
{
    return by_coefficient(dag, a, b, expr_add);
}

Majorant majorant_max(Dag *dag, Majorant a, Majorant b)
{
    return by_coefficient(dag, a, b, larger);
}

Majorant majorant_scale(Dag *dag, Expr factor, Majorant a)
{
    if (!majorant_exists(a) || expr_is_one(factor))
        return a;
    a.constant = expr_mul(dag, factor, a.constant);
    a.slope = expr_mul(dag, factor, a.slope);
    return settle(dag, a);
}

Majorant majorant_mul(Dag *dag, Majorant a, Majorant b)
{
    if (!majorant_exists(a) || !majorant_exists(b))
        return (Majorant){0};
    Majorant product = majorant_scale(dag, a.constant, b);
    if (!expr_is_zero(a.slope)) {
        Expr zero = expr_integer(dag, 0);
        Majorant middle = {zero, expr_mul(dag, a.slope, b.constant), a.degree, zero, 0};
        Majorant top = {zero, expr_mul(dag, a.slope, b.slope), expr_add(dag, a.degree, b.degree),
                        zero, 0};
        product =
            majorant_add(dag, majorant_add(dag, product, settle(dag, top)), settle(dag, middle));
    }
    if (majorant_exists(product)) {
        product.noise = expr_add(dag, a.noise, b.noise);
        product.noise_variables = a.noise_variables | b.noise_variables;
    }
    return product;
}

/* (a + b X)^p <= a^p + b^p X^p for p <= 1, and <= (a + b)^(p - 1) (a + b X^p) for p > 1 (Jensen).
 */
Majorant majorant_power(Dag *dag, Majorant a, Expr exponent)
{
    if (!majorant_exists(a) || expr_is_one(exponent))
        return a;
    Expr one = expr_integer(dag, 1);
    a.degree = expr_mul(dag, a.degree, exponent);
    a.noise = expr_mul(dag, a.noise, exponent);
    if (constant_is_less(one, exponent)) {
        Expr total = expr_add(dag, a.constant, a.slope);
        Expr factor = constant_power(dag, total, expr_sub(dag, exponent, one), ROUND_UP);
        return majorant_scale(dag, factor, settle(dag, a));
    }
    a.constant = constant_power(dag, a.constant, exponent, ROUND_UP);
    a.slope = constant_power(dag, a.slope, exponent, ROUND_UP);
    return settle(dag, a);
}

Majorant majorant_linearise(Dag *dag, Majorant a)
{
    Expr one = expr_integer(dag, 1);
    if (!majorant_exists(a) || constant_is_less(one, a.degree) || !expr_is_zero(a.noise))
        return (Majorant){0};
    return settle(dag, raised(dag, a, one));
}

bool majorant_is_slower(Majorant a, Majorant b)
{
    if (!majorant_exists(a) || !majorant_exists(b))
        return majorant_exists(a);
    return a.degree != b.degree ? constant_is_less(a.degree, b.degree)
                                : constant_is_less(a.noise, b.noise);
}

Majorant majorant_best(Dag *dag, Majorant a, Majorant b)
{
    if (majorant_is_slower(b, a))
        return b;
    if (!majorant_exists(a) || majorant_is_slower(a, b))
        return a;
    bool smaller =
        constant_is_less(expr_add(dag, b.constant, b.slope), expr_add(dag, a.constant, a.slope));
    return smaller ? b : a;
}

const char *majorant_text(Dag *dag, Majorant m)
{
    Expr gauge = expr_variable(dag, ROLE_SYMBOL, 0, "W", SIGNS_NONNEGATIVE);
    Expr noise = expr_variable(dag, ROLE_SYMBOL, 0, "noise", SIGNS_POSITIVE);
    Expr growing =
        expr_mul(dag, constant_above(dag, m.slope, DIGITS_SHORT), expr_pow(dag, gauge, m.degree));
    Expr sum = expr_add(dag, constant_above(dag, m.constant, DIGITS_SHORT), growing);
    return expr_text(dag, expr_mul(dag, sum, expr_pow(dag, noise, m.noise)));
}
