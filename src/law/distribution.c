#include "law/distribution.h"
#include "expr/transform.h"

#include <string.h>

enum { WRITTEN_OUTCOMES_LIMIT = 33 };

const Distribution *distribution_named(const char *name)
{
    for (size_t i = 0; i < DISTRIBUTION_COUNT; i++)
        if (strcmp(distributions[i].name, name) == 0)
            return &distributions[i];
    return NULL;
}

Domain distribution_requirements(Dag *dag, const Distribution *distribution, const Expr *arguments,
                                 size_t index)
{
    static const struct {
        Signs signs;
        bool at_most_one;
        const char *before, *after;
    } ranges[] = {
        [ARGUMENT_REAL] = {SIGNS_ANY, false, "", ""},
        [ARGUMENT_POSITIVE] = {SIGNS_POSITIVE, false, "", " > 0"},
        [ARGUMENT_NONNEGATIVE] = {SIGNS_NONNEGATIVE, false, "", " >= 0"},
        [ARGUMENT_PROBABILITY] = {SIGNS_NONNEGATIVE, true, "0 <= ", " <= 1"},
        [ARGUMENT_SUCCESS] = {SIGNS_POSITIVE, true, "0 < ", " <= 1"},
        [ARGUMENT_COUNT] = {SIGNS_NONNEGATIVE, false, "", " >= 0"},
        [ARGUMENT_UPPER_END] = {SIGNS_POSITIVE, false, "a < ", ""},
    };
    ArgumentRange range = distribution->arguments[index].range;
    const char *reason =
        dag_printf(dag, "%s needs %s%s%s", distribution->name, ranges[range].before,
                   distribution->arguments[index].name, ranges[range].after);
    Expr value = arguments[index];
    if (range == ARGUMENT_UPPER_END)
        value = expr_sub(dag, value, arguments[0]);
    Domain domain = domain_require(
        dag, (Domain){0}, (Requirement){value, ranges[range].signs, FAILURE_UNDEFINED, reason});
    if (!ranges[range].at_most_one)
        return domain;
    Expr rest = expr_sub(dag, expr_integer(dag, 1), value);
    return domain_require(dag, domain,
                          (Requirement){rest, SIGNS_NONNEGATIVE, FAILURE_UNDEFINED, reason});
}

Signs distribution_signs(Dag *dag, const Distribution *distribution, const Expr *arguments)
{
    if (distribution == DISTRIBUTION(RADEMACHER))
        return SIGNS_NONZERO;
    Support support = distribution->support(dag, arguments);
    Signs signs = SIGNS_ANY;
    if (support.lo)
        signs &= signs_add(support.lo->signs, SIGNS_NONNEGATIVE);
    if (support.hi)
        signs &= signs_add(support.hi->signs, SIGNS_NONPOSITIVE);
    return distribution == DISTRIBUTION(PARETO) ? SIGNS_POSITIVE : signs;
}

Expr distribution_moment(Dag *dag, const Distribution *distribution, const Expr *arguments,
                         ulong order)
{
    if (order > DISTRIBUTION_ORDER_LIMIT)
        return expr_failed(dag);
    if (distribution->moment)
        return distribution->moment(dag, arguments, order);
    Expr t = expr_variable(dag, ROLE_SYMBOL, 0, "moment argument", SIGNS_ANY);
    Expr derivative = distribution->generating(dag, arguments, t);
    for (ulong i = 0; i < order; i++)
        derivative = expr_derivative(dag, derivative, t);
    return expr_replace(dag, derivative, t, expr_integer(dag, 0));
}

ExprList distribution_exponential_margins(Dag *dag, const Distribution *distribution,
                                          const Expr *arguments, Expr t)
{
    if (distribution->tail != TAIL_EXPONENTIAL)
        return (ExprList){0};
    if (distribution->discrete) { /* `geometric`, whose index is infinite at p = 1 */
        Expr one = expr_integer(dag, 1), failure = expr_sub(dag, one, arguments[0]);
        return EXPR_LIST(dag, expr_sub(dag, one, expr_mul(dag, failure, expr_exp(dag, t))));
    }
    Expr rate = distribution->tail_index(dag, arguments);
    if (distribution->support(dag, arguments).lo)
        return EXPR_LIST(dag, expr_sub(dag, rate, t));
    return EXPR_LIST(dag, expr_sub(dag, rate, t), expr_add(dag, rate, t));
}

/* The support of a discrete distribution, with a single point if its arguments leave no other. */
static Support discrete_support(Dag *dag, const Distribution *distribution, const Expr *arguments)
{
    Support support = distribution->support(dag, arguments);
    if (expr_is_one(distribution->density(dag, arguments, support.lo)))
        support.hi = support.lo;
    return support;
}

Law distribution_law(Dag *dag, const Distribution *distribution, ExprList arguments, Expr variable)
{
    Law law = {.kind = LAW_NAMED,
               .variables = EXPR_LIST(dag, variable),
               .distribution = distribution,
               .arguments = arguments};
    if (!distribution->discrete)
        return law;
    Support support = discrete_support(dag, distribution, arguments.items);
    if (!support.hi || !expr_is_rational(support.hi) ||
        fmpq_cmp_ui(support.hi->value, WRITTEN_OUTCOMES_LIMIT) >= 0)
        return law;

    Expr *outcomes = DAG_NEW(dag, Expr, WRITTEN_OUTCOMES_LIMIT);
    Expr *probabilities = DAG_NEW(dag, Expr, WRITTEN_OUTCOMES_LIMIT);
    size_t count = 0;
    slong last = fmpz_get_si(fmpq_numref(support.hi->value));
    for (slong z = fmpz_get_si(fmpq_numref(support.lo->value)); z <= last; z++) {
        outcomes[count] = expr_integer(dag, z);
        probabilities[count] = distribution->density(dag, arguments.items, outcomes[count]);
        count += !expr_is_zero(probabilities[count]);
    }
    return (Law){.kind = LAW_FINITE,
                 .variables = law.variables,
                 .outcomes = {outcomes, count},
                 .probabilities = {probabilities, count}};
}

Support law_support(Dag *dag, const Law *law)
{
    return law->distribution->support(dag, law->arguments.items);
}

Expr law_density(Dag *dag, const Law *law, Expr z)
{
    return law->distribution->density(dag, law->arguments.items, z);
}

StandardForm law_standard(Dag *dag, const Law *law)
{
    return law->distribution->standard(dag, law->arguments.items);
}

Expr law_tail_index(Dag *dag, const Law *law)
{
    return law->distribution->tail_index(dag, law->arguments.items);
}

Expr law_shape_at_zero(Dag *dag, const Law *law)
{
    return law->distribution == DISTRIBUTION(GAMMA) ? law->arguments.items[0]
                                                    : expr_integer(dag, 1);
}

Expr law_centre(Dag *dag, const Law *law)
{
    Support support = law_support(dag, law);
    if (law->distribution->discrete || !support.lo != !support.hi)
        return NULL;
    return support.lo ? distribution_moment(dag, law->distribution, law->arguments.items, 1)
                      : law_standard(dag, law).location;
}

Expr law_in_logarithms(Law *exponential, Dag *dag, const Law *law)
{
    Expr z = law->variables.items[0], lo = law_support(dag, law).lo;
    bool is_heavy = law->distribution->tail == TAIL_POWER;
    if (law->distribution->discrete || !lo || !(is_heavy || expr_is_zero(lo)))
        return NULL;
    *exponential = (Law){.kind = LAW_NAMED,
                         .variables = law->variables,
                         .distribution = DISTRIBUTION(EXPONENTIAL),
                         .arguments = EXPR_LIST(dag, is_heavy ? law_tail_index(dag, law)
                                                              : law_shape_at_zero(dag, law))};
    return expr_mul(dag, law_standard(dag, law).scale,
                    expr_exp(dag, is_heavy ? z : expr_neg(dag, z)));
}
