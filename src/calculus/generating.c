/* Means that follow from moments and generating functions. */
#include "calculus/conditional.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { DERIVATIVES_LIMIT = 24, WAVES_LIMIT = 8 };

NormalTilt normal_tilt(Dag *dag, const Expr *arguments, Expr t, Expr s)
{
    Expr spread = expr_mul(dag, expr_integer(dag, 2), expr_power_si(dag, arguments[1], 2));
    Expr margin = expr_sub(dag, expr_integer(dag, 1), expr_mul(dag, spread, s));
    Expr top = expr_add(dag, expr_log(dag, DISTRIBUTION(NORMAL)->generating(dag, arguments, t)),
                        expr_mul(dag, s, expr_power_si(dag, arguments[0], 2)));
    return (NormalTilt){margin, expr_div(dag, top, margin)};
}

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    const Law *law;
} Setting;

static bool is_positive(const Setting *setting, Expr margin)
{
    Requirement positive = {margin, SIGNS_POSITIVE, FAILURE_UNKNOWN, ""};
    return domain_follows(setting->calculus, setting->known, (Domain){&positive, 1});
}

static bool has_moment(const Setting *setting, Expr order)
{
    Dag *dag = setting->calculus->dag;
    const Distribution *distribution = setting->law->distribution;
    const Expr *arguments = setting->law->arguments.items;
    if (order->signs == SIGNS_NEGATIVE && distribution != DISTRIBUTION(PARETO))
        return is_positive(
            setting,
            expr_add(dag, order,
                     distribution == DISTRIBUTION(GAMMA) ? arguments[0] : expr_integer(dag, 1)));
    return distribution->tail != TAIL_POWER ||
           is_positive(setting, expr_sub(dag, distribution->tail_index(dag, arguments), order));
}

static bool has_exponential_moment(const Setting *setting, Expr t)
{
    const Law *law = setting->law;
    ExprList margins = distribution_exponential_margins(setting->calculus->dag, law->distribution,
                                                        law->arguments.items, t);
    for (size_t i = 0; i < margins.count; i++) {
        if (!is_positive(setting, margins.items[i]))
            return false;
    }
    return law->distribution->generating;
}

/* E Z^order exp(t Z + s Z^2), as a derivative in the symbol t; or NULL. */
static Expr tilted_moment(const Setting *setting, ulong order, Expr t, Expr s)
{
    Dag *dag = setting->calculus->dag;
    const Law *law = setting->law;
    Expr result = law->distribution->generating(dag, law->arguments.items, t);
    if (!expr_is_zero(s)) {
        if (law->distribution != DISTRIBUTION(NORMAL))
            return NULL;
        NormalTilt tilt = normal_tilt(dag, law->arguments.items, t, s);
        if (!is_positive(setting, tilt.margin))
            return NULL;
        result = expr_div(dag, expr_exp(dag, tilt.exponent), expr_sqrt(dag, tilt.margin));
    }
    for (ulong i = 0; i < order; i++)
        result = expr_derivative(dag, result, t);
    return result;
}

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
    if (!is_natural(&count, size, DERIVATIVES_LIMIT))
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

/* A function of t, built of sums, integer powers and exp, at a complex `value`; else failed. */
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

/* weight cos(angle) */
typedef struct {
    Expr weight, angle;
} Wave;

/* A product of sines and cosines as a sum of waves, by 2 cos a cos b = cos(a + b) + cos(a - b). */
static bool as_waves(GArray *waves, Dag *dag, Expr product)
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

/* E Z^order exp(t Z + s Z^2) cos(w Z + phase) is the real part of the same at t + i w. */
static Expr wave_mean(const Setting *setting, KernelParts parts, ulong order, Expr angle)
{
    Calculus *calculus = setting->calculus;
    Dag *dag = calculus->dag;
    const Law *law = setting->law;
    Expr c[2], t = calculus_symbol(calculus, "tilt", 0, SIGNS_ANY);
    if (!terms_polynomial(c, dag, angle, law->variables.items[0], 1))
        return NULL;
    Expr size = expr_norm(dag, (Expr[]){parts.linear, c[1]}, 2);
    Expr cosine = expr_apply(dag, PRIMITIVE(COS), c[0]);
    if (expr_is_zero(size) && expr_is_zero(parts.quadratic))
        return expr_mul(dag, cosine,
                        distribution_moment(dag, law->distribution, law->arguments.items, order));
    if (law->distribution == DISTRIBUTION(UNIFORM) &&
        !holds_given(calculus, setting->known, size, SIGNS_NONZERO))
        return NULL;
    Expr moment = tilted_moment(setting, order, t, parts.quadratic);
    if (!moment || expr_is_zero(c[1]))
        return moment ? expr_mul(dag, cosine, expr_replace(dag, moment, t, parts.linear)) : NULL;
    Complex turn = complex_exp(dag, (Complex){expr_integer(dag, 0), c[0]});
    return complex_multiply(dag, turn, continued(dag, moment, t, (Complex){parts.linear, c[1]}))
        .real;
}

static Expr oscillating_mean(const Setting *setting, KernelParts parts, ulong order)
{
    Dag *dag = setting->calculus->dag;
    g_autoptr(GArray) waves = g_array_new(false, false, sizeof(Wave));
    if (!as_waves(waves, dag, parts.rest) || !has_exponential_moment(setting, parts.linear))
        return NULL;
    g_autoptr(GPtrArray) means = g_ptr_array_new();
    for (guint i = 0; i < waves->len; i++) {
        Wave wave = g_array_index(waves, Wave, i);
        Expr mean = wave_mean(setting, parts, order, wave.angle);
        if (!mean)
            return NULL;
        array_push(means, expr_mul(dag, wave.weight, mean));
    }
    return sum_of_array(dag, means);
}

/* For a real power q of Z >= 0. Tilting a gamma law by t lowers its rate by t. */
static Expr real_power_mean(const Setting *setting, KernelParts parts)
{
    Dag *dag = setting->calculus->dag;
    const Distribution *distribution = setting->law->distribution;
    const Expr *arguments = setting->law->arguments.items;
    if (!distribution->absolute_moment || !distribution->support(dag, arguments).lo ||
        !expr_is_one(parts.rest) || !expr_is_zero(parts.quadratic))
        return NULL;
    if (expr_is_zero(parts.linear))
        return distribution->absolute_moment(dag, arguments, parts.power);
    if (!has_exponential_moment(setting, parts.linear))
        return NULL;
    Expr tilted[2] = {arguments[0]};
    size_t rate = distribution->arity - 1;
    tilted[rate] = expr_sub(dag, arguments[rate], parts.linear);
    return expr_mul(dag, distribution->generating(dag, arguments, parts.linear),
                    distribution->absolute_moment(dag, tilted, parts.power));
}

/* For |Z - location|^q. */
static Expr absolute_mean(const Setting *setting, Expr kernel)
{
    Dag *dag = setting->calculus->dag;
    const Law *law = setting->law;
    ExprParts factors = expr_factors(dag, kernel);
    Expr c[2];
    if (!law->distribution->absolute_moment || factors.count != 1 ||
        !expr_is_application(factors.items[0], PRIMITIVE(ABS)) || fmpq_sgn(factors.weights) < 0 ||
        !terms_polynomial(c, dag, factors.items[0]->operands[0], law->variables.items[0], 1))
        return NULL;
    Expr order = expr_rational(dag, factors.weights);
    Expr location = law->distribution->standard(dag, law->arguments.items).location;
    if (!expr_is_zero(expr_add(dag, c[0], expr_mul(dag, c[1], location))) ||
        !has_moment(setting, order))
        return NULL;
    return expr_mul(dag, expr_pow(dag, expr_abs(dag, c[1]), order),
                    law->distribution->absolute_moment(dag, law->arguments.items, order));
}

Expr generated_mean(Calculus *calculus, const Assumption *known, Expr kernel, const Law *law)
{
    Dag *dag = calculus->dag;
    Setting setting = {calculus, known, law};
    KernelParts parts = kernel_parts(dag, kernel, law->variables.items[0]);
    ulong order;
    if (expr_has(parts.rest, HAS_SWITCH) && !expr_is_one(parts.rest) &&
        absolute_mean(&setting, kernel))
        return absolute_mean(&setting, kernel);
    if (!has_moment(&setting, parts.power))
        return NULL;
    if (!is_natural(&order, parts.power->value, DISTRIBUTION_ORDER_LIMIT))
        return real_power_mean(&setting, parts);
    if (expr_is_one(parts.rest) && expr_is_zero(parts.linear) && expr_is_zero(parts.quadratic))
        return distribution_moment(dag, law->distribution, law->arguments.items, order);
    return order <= DERIVATIVES_LIMIT ? oscillating_mean(&setting, parts, order) : NULL;
}
