#include "calculus/antiderivative.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { DEGREE_LIMIT = 32, STUDENT_LIMIT = 16 };

/* A point, or with `at` NULL the infinity on this side, which is -1 or 1. */
typedef struct {
    Expr at;
    int side;
} Endpoint;

static Signs slope_signs(Integrator *integrator, Expr slope)
{
    Signs signs = signs_given(integrator->calculus, integrator->known, slope);
    if (!signs_are_single(signs))
        integrator->undecided = slope;
    return signs;
}

/* Of z^k exp(t z): exp(t z) times the sum of (-1)^i k!/(k - i)! z^(k - i) / t^(i + 1). */
static Expr exponential_at(Integrator *integrator, ulong k, Expr t, Endpoint end)
{
    Dag *dag = integrator->calculus->dag;
    if (!end.at)
        return slope_signs(integrator, t) == signs_of(-end.side) ? expr_integer(dag, 0) : NULL;
    Expr sum = expr_integer(dag, 0), factor = expr_power_si(dag, t, -1);
    for (slong power = (slong)k; power >= 0; power--) {
        sum = expr_add(dag, sum, expr_mul(dag, factor, expr_power_si(dag, end.at, power)));
        factor = expr_div(dag, expr_mul(dag, factor, expr_integer(dag, -power)), t);
    }
    return expr_mul(dag, sum, expr_exp(dag, expr_mul(dag, t, end.at)));
}

/* Of z^k b(z), with b = exp(t z - a z^2) and a > 0: 2 a I_k = t I_(k-1) + (k - 1) I_(k-2) -
 * z^(k-1) b, from the derivative of z^(k-1) b. */
static Expr gaussian_at(Dag *dag, ulong k, Expr t, Expr a, Endpoint end)
{
    Expr twice = expr_add(dag, a, a), centre = expr_div(dag, t, twice), root = expr_sqrt(dag, a);
    Expr peak = expr_mul(dag, a, expr_power_si(dag, centre, 2));
    Expr level = expr_integer(dag, end.side), bell = expr_integer(dag, 0);
    if (end.at) {
        Expr offset = expr_sub(dag, end.at, centre);
        level = expr_apply(dag, PRIMITIVE(ERF), expr_mul(dag, root, offset));
        bell = expr_exp(dag, expr_sub(dag, peak, expr_mul(dag, a, expr_power_si(dag, offset, 2))));
    }
    Expr mass = expr_div(dag, expr_mul(dag, expr_sqrt(dag, expr_pi(dag)), expr_exp(dag, peak)),
                         expr_add(dag, root, root));
    Expr before = expr_integer(dag, 0), current = expr_mul(dag, mass, level);
    for (slong i = 1; i <= (slong)k; i++) {
        Expr edge = end.at ? expr_mul(dag, expr_power_si(dag, end.at, i - 1), bell) : bell;
        Expr next = expr_add(dag, expr_mul(dag, t, current),
                             expr_mul(dag, expr_integer(dag, i - 1), before));
        before = current;
        current = expr_div(dag, expr_sub(dag, next, edge), twice);
    }
    return current;
}

/* Of z^k u^q with u = c[0] + c[1] z, by writing z^k in powers of u. */
static Expr power_at(Dag *dag, ulong k, const Expr c[2], Expr q, Endpoint end)
{
    Expr sum = expr_integer(dag, 0);
    Expr u = end.at ? expr_add(dag, c[0], expr_mul(dag, c[1], end.at)) : NULL;
    LOCAL_FMPQ(ways);
    for (ulong i = 0; i <= k; i++) {
        fmpz_bin_uiui(fmpq_numref(ways), k, i);
        Expr factor =
            expr_scale(dag, ways, expr_power_si(dag, expr_neg(dag, c[0]), (slong)(k - i)));
        Expr raised = expr_add(dag, q, expr_integer(dag, (slong)i + 1));
        if (expr_is_zero(factor) || (!u && raised->signs == SIGNS_NEGATIVE))
            continue;
        if (!u)
            return NULL;
        Expr integral = expr_is_zero(raised) ? expr_log(dag, expr_abs(dag, u))
                                             : expr_div(dag, expr_pow(dag, u, raised), raised);
        sum = expr_add(dag, sum, expr_mul(dag, factor, integral));
    }
    return expr_mul(dag, sum, expr_power_si(dag, c[1], -(slong)k - 1));
}

/* Of z^k u^(-n/2) with u = c[0] + c[2] z^2 > 0, if that is integrable on the line: n > k + 1. */
static Expr student_at(Dag *dag, ulong k, slong n, const Expr c[3], Endpoint end)
{
    if (k >= 2) { /* z^2 = (u - c[0]) / c[2] */
        Expr lower = expr_mul(dag, c[0], student_at(dag, k - 2, n, c, end));
        return expr_div(dag, expr_sub(dag, student_at(dag, k - 2, n - 2, c, end), lower), c[2]);
    }
    Expr u =
        end.at ? expr_add(dag, c[0], expr_mul(dag, c[2], expr_power_si(dag, end.at, 2))) : NULL;
    Expr raised = u ? expr_pow(dag, u, expr_fraction(dag, 2 - n, 2)) : expr_integer(dag, 0);
    if (k == 1)
        return expr_div(dag, raised, expr_mul(dag, c[2], expr_integer(dag, 2 - n)));
    if (n == 2) {
        Expr angle =
            u ? expr_apply(dag, PRIMITIVE(ATAN),
                           expr_mul(dag, end.at, expr_sqrt(dag, expr_div(dag, c[2], c[0]))))
              : expr_mul(dag, expr_fraction(dag, end.side, 2), expr_pi(dag));
        return expr_div(dag, angle, expr_sqrt(dag, expr_mul(dag, c[0], c[2])));
    }
    /* (z u^(1 - n/2))' = (n - 2) c[0] u^(-n/2) - (n - 3) u^(1 - n/2) */
    Expr sum = u ? expr_mul(dag, end.at, raised) : raised;
    if (n > 3)
        sum = expr_add(dag, sum,
                       expr_mul(dag, expr_integer(dag, n - 3), student_at(dag, 0, n - 2, c, end)));
    else if (!u)
        sum = expr_div(dag, expr_integer(dag, end.side), expr_sqrt(dag, c[2]));
    return expr_div(dag, sum, expr_mul(dag, expr_integer(dag, n - 2), c[0]));
}

static Expr algebraic_at(Integrator *integrator, KernelParts parts, Endpoint end)
{
    Dag *dag = integrator->calculus->dag;
    Expr c[3] = {expr_integer(dag, 0), expr_integer(dag, 1)};
    if (expr_is_one(parts.rest))
        return power_at(dag, 0, c, parts.power, end);
    ExprParts factors = expr_factors(dag, parts.rest);
    ulong k;
    if (factors.count != 1 || !fmpq_is_one(factors.constant) ||
        !is_natural(&k, parts.power->value, DEGREE_LIMIT) ||
        !terms_polynomial(c, dag, factors.items[0], integrator->variable, 2))
        return NULL;
    Expr exponent = expr_rational(dag, factors.weights);
    if (expr_is_zero(c[2]))
        return holds_given(integrator->calculus, integrator->known, c[1], SIGNS_NONZERO)
                   ? power_at(dag, k, c, exponent, end)
                   : NULL;
    slong n;
    bool is_student = expr_is_zero(c[1]) && c[0]->signs == SIGNS_POSITIVE &&
                      c[2]->signs == SIGNS_POSITIVE &&
                      expr_get_integer(&n, expr_mul(dag, expr_integer(dag, -2), exponent),
                                       (slong)k + 2, STUDENT_LIMIT);
    return is_student ? student_at(dag, k, n, c, end) : NULL;
}

static Expr antiderivative_at(Integrator *integrator, KernelParts parts, Endpoint end)
{
    Calculus *calculus = integrator->calculus;
    Dag *dag = calculus->dag;
    if (expr_is_zero(parts.linear) && expr_is_zero(parts.quadratic))
        return algebraic_at(integrator, parts, end);
    ulong k;
    if (!expr_is_one(parts.rest) || !is_natural(&k, parts.power->value, DEGREE_LIMIT))
        return NULL;
    if (!expr_is_zero(parts.quadratic))
        return holds_given(calculus, integrator->known, parts.quadratic, SIGNS_NEGATIVE)
                   ? gaussian_at(dag, k, parts.linear, expr_neg(dag, parts.quadratic), end)
                   : NULL;
    Signs signs = slope_signs(integrator, parts.linear);
    if (signs == SIGNS_ZERO)
        return algebraic_at(integrator, parts, end);
    return signs & SIGNS_ZERO ? NULL : exponential_at(integrator, k, parts.linear, end);
}

Expr integral_over(Integrator *integrator, Expr e, Support span)
{
    Dag *dag = integrator->calculus->dag;
    Terms terms;
    if (!terms_in(&terms, dag, e, integrator->variable))
        return NULL;
    g_autoptr(GPtrArray) integrals = g_ptr_array_new();
    for (size_t i = 0; i < terms.count; i++) {
        KernelParts parts = kernel_parts(dag, terms.items[i].kernel, integrator->variable);
        Expr upper = antiderivative_at(integrator, parts, (Endpoint){span.hi, 1});
        Expr lower = upper ? antiderivative_at(integrator, parts, (Endpoint){span.lo, -1}) : NULL;
        if (!lower)
            return NULL;
        array_push(integrals,
                   expr_mul(dag, terms.items[i].coefficient, expr_sub(dag, upper, lower)));
    }
    return sum_of_array(dag, integrals);
}
