/* Means that follow from moments and generating functions. */
#include "calculus/conditional.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "calculus/waves.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { DERIVATIVES_LIMIT = 24 };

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
    const Law *law = setting->law;
    if (order->signs == SIGNS_NEGATIVE && law->distribution != DISTRIBUTION(PARETO))
        return is_positive(setting, expr_add(dag, order, law_shape_at_zero(dag, law)));
    return law->distribution->tail != TAIL_POWER ||
           is_positive(setting, expr_sub(dag, law_tail_index(dag, law), order));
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

/* E cos(w Z) for Student's Z with 2n + 1 degrees of freedom is exp(-s) times a polynomial in
 * s = sqrt(2n + 1) |w|, with a_0 = 1 and a_(k+1) / a_k = 2 (n - k) / ((2n - k) (k + 1)). */
static Expr student_wave(Dag *dag, Expr degrees, Expr w)
{
    slong count;
    if (!expr_get_integer(&count, degrees, 1, DERIVATIVES_LIMIT) || count % 2 == 0)
        return NULL;
    Expr s = expr_mul(dag, expr_sqrt(dag, degrees), expr_abs(dag, w)), term = expr_integer(dag, 1),
         sum = term;
    for (slong n = count / 2, k = 0; k < n; k++) {
        term = expr_mul(dag, expr_mul(dag, term, s),
                        expr_fraction(dag, 2 * (n - k), (ulong)((2 * n - k) * (k + 1))));
        sum = expr_add(dag, sum, term);
    }
    return expr_mul(dag, sum, expr_exp(dag, expr_neg(dag, s)));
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
    if (law->distribution == DISTRIBUTION(STUDENT)) {
        bool is_bare = order == 0 && expr_is_zero(parts.linear) && expr_is_zero(parts.quadratic);
        Expr mean = is_bare ? student_wave(dag, law->arguments.items[0], c[1]) : NULL;
        return mean ? expr_mul(dag, cosine, mean) : NULL;
    }
    if (!has_exponential_moment(setting, parts.linear))
        return NULL;
    if (law->distribution == DISTRIBUTION(UNIFORM) &&
        !holds_given(calculus, setting->known, size, SIGNS_NONZERO))
        return NULL;
    Expr moment = tilted_moment(setting, order, t, parts.quadratic);
    if (!moment || expr_is_zero(c[1]))
        return moment ? expr_mul(dag, cosine, expr_replace(dag, moment, t, parts.linear)) : NULL;
    return real_part_at(dag, moment, t, parts.linear, c[1], c[0]);
}

static Expr oscillating_mean(const Setting *setting, KernelParts parts, ulong order)
{
    Dag *dag = setting->calculus->dag;
    g_autoptr(GArray) waves = g_array_new(false, false, sizeof(Wave));
    if (!as_waves(waves, dag, parts.rest))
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
    Expr location = law_standard(dag, law).location;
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
    Expr absolute = absolute_mean(&setting, kernel);
    if (absolute)
        return absolute;
    if (!has_moment(&setting, parts.power))
        return NULL;
    if (!is_natural(&order, parts.power->value, DISTRIBUTION_ORDER_LIMIT))
        return real_power_mean(&setting, parts);
    if (expr_is_one(parts.rest) && expr_is_zero(parts.linear) && expr_is_zero(parts.quadratic))
        return distribution_moment(dag, law->distribution, law->arguments.items, order);
    return order <= DERIVATIVES_LIMIT ? oscillating_mean(&setting, parts, order) : NULL;
}
