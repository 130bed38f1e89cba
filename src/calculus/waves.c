#include "calculus/waves.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { POWER_LIMIT = 24, WAVES_LIMIT = 8 };

typedef struct {
    Expr real, imaginary;
} Complex;

static Complex complex_multiply(Dag *dag, Complex a, Complex b)
{
    return (Complex){
        expr_sub(dag, expr_mul(dag, a.real, b.real), expr_mul(dag, a.imaginary, b.imaginary)),
        expr_add(dag, expr_mul(dag, a.real, b.imaginary), expr_mul(dag, a.imaginary, b.real))};
}

static Complex complex_power(Dag *dag, Complex base, const fmpq_t exponent)
{
    LOCAL_FMPQ(size);
    fmpq_abs(size, exponent);
    ulong count;
    if (!is_natural(&count, size, POWER_LIMIT))
        return (Complex){expr_failed(dag), expr_failed(dag)};
    Complex result = {expr_integer(dag, 1), expr_integer(dag, 0)};
    if (fmpq_sgn(exponent) < 0) {
        Expr square =
            expr_add(dag, expr_power_si(dag, base.real, 2), expr_power_si(dag, base.imaginary, 2));
        result.real = expr_power_si(dag, square, -(slong)count);
        base.imaginary = expr_neg(dag, base.imaginary);
    }
    while (count-- > 0)
        result = complex_multiply(dag, result, base);
    return result;
}

static Complex complex_exp(Dag *dag, Complex u)
{
    Expr size = expr_exp(dag, u.real);
    return (Complex){expr_mul(dag, size, expr_apply(dag, PRIMITIVE(COS), u.imaginary)),
                     expr_mul(dag, size, expr_apply(dag, PRIMITIVE(SIN), u.imaginary))};
}

static Complex continued(Dag *dag, Expr e, Expr t, Complex value)
{
    if (e == t || !expr_depends_on(e, t))
        return e == t ? value : (Complex){e, expr_integer(dag, 0)};
    if (expr_is_application(e, PRIMITIVE(EXP)))
        return complex_exp(dag, continued(dag, e->operands[0], t, value));
    if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
        return (Complex){expr_failed(dag), expr_failed(dag)};
    Complex result = {e->kind == EXPR_SUM ? expr_rational(dag, e->value) : expr_integer(dag, 1),
                      expr_integer(dag, 0)};
    for (size_t i = 0; i < e->count; i++) {
        Complex part = continued(dag, e->operands[i], t, value);
        if (e->kind == EXPR_SUM)
            result = (Complex){
                expr_add(dag, result.real, expr_scale(dag, e->weights + i, part.real)),
                expr_add(dag, result.imaginary, expr_scale(dag, e->weights + i, part.imaginary))};
        else if (expr_is_zero(part.imaginary))
            result = complex_multiply(
                dag, result, (Complex){expr_power(dag, part.real, e->weights + i), part.imaginary});
        else
            result = complex_multiply(dag, result, complex_power(dag, part, e->weights + i));
    }
    return result;
}

Expr real_part_at(Dag *dag, Expr e, Expr t, Expr real, Expr imaginary, Expr phase)
{
    Complex turn = complex_exp(dag, (Complex){expr_integer(dag, 0), phase});
    return complex_multiply(dag, turn, continued(dag, e, t, (Complex){real, imaginary})).real;
}

/* By 2 cos a cos b = cos(a + b) + cos(a - b). */
bool as_waves(GArray *waves, Dag *dag, Expr product)
{
    ExprParts factors = expr_factors(dag, product);
    g_array_append_val(waves, ((Wave){expr_rational(dag, factors.constant), expr_integer(dag, 0)}));
    Expr half = expr_fraction(dag, 1, 2);
    for (size_t i = 0, total = 0; i < factors.count; i++) {
        bool is_sine = expr_is_application(factors.items[i], PRIMITIVE(SIN));
        ulong count;
        if ((!is_sine && !expr_is_application(factors.items[i], PRIMITIVE(COS))) ||
            !is_natural(&count, factors.weights + i, WAVES_LIMIT - total))
            return false;
        Expr angle = factors.items[i]->operands[0];
        angle = is_sine ? expr_sub(dag, angle, expr_mul(dag, half, expr_pi(dag))) : angle;
        for (; count > 0; count--, total++) {
            for (guint j = 0, length = waves->len; j < length; j++) {
                Wave *wave = &g_array_index(waves, Wave, j);
                Wave other = {expr_mul(dag, half, wave->weight), expr_sub(dag, wave->angle, angle)};
                *wave = (Wave){other.weight, expr_add(dag, wave->angle, angle)};
                g_array_append_val(waves, other);
            }
        }
    }
    return true;
}
