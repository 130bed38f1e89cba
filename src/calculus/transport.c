/* Let the integrand h be rough only where t = a Z + b(theta) takes fixed values. Shifting Z at the
 * speed v = -b'/a keeps t still, and with the density p, integration by parts gives
 *
 *     (E h)' = E (h' at fixed t) + E h v p'/p - [E h v p] between the ends of the support.
 */
#include "calculus/transport.h"
#include "calculus/singular.h"
#include "calculus/terms.h"
#include "expr/transform.h"
#include "law/distribution.h"

static bool moves_with_parameters(Calculus *calculus, Expr held, Expr level)
{
    ExprList arguments = singular_arguments(calculus->dag, held);
    for (size_t i = 0; i < arguments.count; i++) {
        Expr argument = arguments.items[i];
        bool is_rough =
            expr_depends_on(argument, level) || !calculus_is_finitely_valued(calculus, argument);
        if (is_rough && expr_has(argument, HAS_PARAMETER))
            return true;
    }
    return false;
}

static Expr flux(Dag *dag, Expr integrand, const Law *law)
{
    Expr z = law->variables.items[0], density = law_density(dag, law, z);
    Expr total = expr_mul(dag, integrand, expr_derivative(dag, expr_log(dag, density), z));
    Support support = law_support(dag, law);
    if (support.lo)
        total = expr_add(dag, total,
                         expr_replace(dag, expr_mul(dag, integrand, density), z, support.lo));
    if (support.hi)
        total = expr_sub(dag, total,
                         expr_replace(dag, expr_mul(dag, integrand, density), z, support.hi));
    return total;
}

static ExprList gradient_along(Calculus *calculus, Expr integrand, Expr test, const Law *law)
{
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], c[2],
         level = calculus_symbol(calculus, "level", 0, SIGNS_ANY);
    if (!terms_polynomial(c, dag, test, z, 1) || !expr_is_rational(c[1]) || expr_is_zero(c[1]))
        return (ExprList){0};
    Expr held = expr_replace(dag, integrand, z, expr_div(dag, expr_sub(dag, level, c[0]), c[1]));
    if (!expr_is_valid(held) || moves_with_parameters(calculus, held, level))
        return (ExprList){0};
    Expr per_speed = flux(dag, integrand, law),
         *slopes = DAG_NEW(dag, Expr, calculus->parameters.count);
    for (size_t i = 0; i < calculus->parameters.count; i++) {
        Expr parameter = calculus->parameters.items[i];
        Expr speed = expr_neg(dag, expr_div(dag, expr_derivative(dag, c[0], parameter), c[1]));
        Expr own = expr_replace(dag, expr_derivative(dag, held, parameter), level, test);
        slopes[i] = expr_expect(dag, expr_add(dag, own, expr_mul(dag, speed, per_speed)));
        if (!expr_is_valid(slopes[i]))
            return (ExprList){0};
    }
    return (ExprList){slopes, calculus->parameters.count};
}

ExprList transported_gradient(Calculus *calculus, Expr integrand)
{
    ExprList tests = singular_arguments(calculus->dag, integrand), gradient = {0};
    size_t first = 0;
    while (first < tests.count && calculus_is_finitely_valued(calculus, tests.items[first]))
        first++;
    if (first == tests.count || expr_has(integrand, HAS_EXPECT) ||
        expr_has(tests.items[first], HAS_SWITCH | HAS_SINGULARITY))
        return gradient;
    for (size_t i = calculus->laws.count; i-- > 0 && gradient.count == 0;) {
        const Law *law = calculus->laws.items + i;
        if (law_has_density(law) && calculus_uses(calculus, tests.items[first], law) &&
            !calculus_uses_descendant(calculus, integrand, law))
            gradient = gradient_along(calculus, integrand, tests.items[first], law);
    }
    return gradient;
}
