/* The moments of g, for one draw and for the mean of a batch. */
#include "algebra/normal.h"
#include "calculus/derived_parts.h"
#include "calculus/norm_power.h"
#include "calculus/terms.h"
#include "calculus/tidy.h"
#include "expr/print.h"
#include "expr/transform.h"

/* The nodes of what is tested for zero; the components and the depth of a g that is centred. */
enum { CANCEL_NODES_LIMIT = 300, CENTRED_LIMIT = 8, CENTRED_DEPTH_LIMIT = 16 };

static Means norm_means(Derived *derived, Expr power)
{
    Calculus *calculus = derived_calculus(derived);
    const Quantity *g = derived_sample_gradient(derived);
    if (g->obstacle)
        return (Means){.obstacle = g->obstacle, .domain = g->domain};
    const char *what =
        power == expr_integer(calculus->dag, 2)
            ? "E‖g‖²"
            : dag_printf(calculus->dag, "E‖g‖^(%s)", expr_text(calculus->dag, power));
    return mean_of_norm(calculus, g->values, power, g->domain, what);
}

/* An integrable bound on g bounds its moments near each point, whatever their closed form. */
static Quantity *moment_from(Derived *derived, Means means)
{
    Quantity *moment = quantity_of_means(derived_calculus(derived), means);
    moment->locally_bounded =
        !moment->obstacle &&
        (moment->locally_bounded || derived_sample_gradient(derived)->locally_bounded);
    return moment;
}

const Quantity *derived_moment_domain(Derived *derived, Expr power)
{
    Calculus *calculus = derived_calculus(derived);
    Means means = norm_means(derived, power);
    Quantity *moment = quantity_obstacle(calculus->dag, means.obstacle, means.domain);
    moment->locally_bounded =
        !means.obstacle && (derived_sample_gradient(derived)->locally_bounded ||
                            quantity_of_integrals(calculus, means)->locally_bounded);
    return moment;
}

static Expr cancelled(Dag *dag, Expr e)
{
    return is_small(e, CANCEL_NODES_LIMIT) && algebra_is_zero(dag, e) ? expr_integer(dag, 0) : e;
}

/* With two outcomes, Var is p (1 - p) |g_1 - g_2|^2. */
static Expr variance_of_two(Dag *dag, ExprList noise, const Law *law)
{
    ExprList first = expr_substitute_all(dag, noise, law->variables, law_outcome(law, 0));
    ExprList second = expr_substitute_all(dag, noise, law->variables, law_outcome(law, 1));
    g_autofree Expr *gaps = g_new(Expr, noise.count);
    for (size_t i = 0; i < noise.count; i++)
        gaps[i] = cancelled(dag, expr_sub(dag, first.items[i], second.items[i]));
    Expr weight = expr_mul(dag, law->probabilities.items[0], law->probabilities.items[1]);
    return expr_mul(dag, weight,
                    norm_power(dag, (ExprList){gaps, noise.count}, expr_integer(dag, 2)));
}

static bool is_polynomial_in_random(Expr e)
{
    if (!expr_has(e, HAS_RANDOM))
        return true;
    for (size_t i = 0; i < e->count; i++) {
        if (expr_has(e->operands[i], HAS_RANDOM) &&
            ((e->kind != EXPR_SUM && !is_whole_power(e, i)) ||
             !is_polynomial_in_random(e->operands[i])))
            return false;
    }
    return true;
}

/* Whether squares of deviations from the mean come out as a sum of squares. */
static bool centres_well(Calculus *calculus, Expr square, ExprList means)
{
    for (size_t i = 0; i < means.count; i++) {
        if (expr_has(means.items[i], HAS_EXPECT))
            return false;
    }
    return (calculus_is_finitely_valued(calculus, square) &&
            (means.count <= CENTRED_LIMIT ||
             calculus_sole_law(calculus, (ExprList){&square, 1}))) ||
           (means.count <= CENTRED_LIMIT && is_small(square, CANCEL_NODES_LIMIT) &&
            square->depth < CENTRED_DEPTH_LIMIT && is_polynomial_in_random(square));
}

/* Of one draw. What is not random is dropped first, so that it cancels exactly. */
static Expr variance_value(Calculus *calculus, ExprList g, Domain domain)
{
    Dag *dag = calculus->dag;
    Expr two = expr_integer(dag, 2), *items = DAG_NEW(dag, Expr, g.count);
    for (size_t i = 0; i < g.count; i++)
        items[i] = random_part(dag, g.items[i]);
    ExprList noise = {items, g.count};
    Expr square = norm_power(dag, noise, two);
    const Law *law = calculus_sole_law(calculus, noise);
    if (law && law->kind == LAW_FINITE && law->probabilities.count == 2)
        return variance_of_two(dag, noise, law);
    const Assumption *known = assume_domain(calculus, NULL, domain);
    ExprList means = closed_means(calculus, known, noise, false);
    if (!centres_well(calculus, square, means)) {
        Expr second = closed_means(calculus, known, (ExprList){&square, 1}, false).items[0];
        Expr difference = expr_sub(dag, second, norm_power(dag, means, two));
        return calculus_is_finitely_valued(calculus, square) && expr_has(second, HAS_EXPECT)
                   ? difference
                   : tidy(dag, difference);
    }
    for (size_t i = 0; i < g.count; i++)
        items[i] = expr_sub(dag, items[i], means.items[i]);
    square = norm_power(dag, noise, two);
    return cancelled(dag, closed_means(calculus, known, (ExprList){&square, 1}, false).items[0]);
}

const Quantity *make_variance(Derived *derived)
{
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    const Quantity *g = derived_sample_gradient(derived);
    Means means = norm_means(derived, expr_integer(dag, 2));
    if (means.obstacle)
        return quantity_obstacle(dag, means.obstacle, means.domain);
    Expr value = variance_value(calculus, means.items, means.domain);
    value = expr_mul(dag, expr_fraction(dag, 1, derived_model(derived)->batch), value);
    Quantity *variance = quantity_new(calculus, EXPR_LIST(dag, value), means.domain);
    variance->locally_bounded = variance->locally_bounded || g->locally_bounded;
    return variance;
}

const Quantity *make_second_moment(Derived *derived)
{
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    Expr two = expr_integer(dag, 2);
    if (derived_model(derived)->batch == 1)
        return moment_from(derived, norm_means(derived, two));
    const Quantity *variance = derived_variance(derived), *mean = derived_mean_gradient(derived);
    if (variance->obstacle || mean->obstacle)
        return quantity_obstacle(dag, variance->obstacle ? variance->obstacle : mean->obstacle,
                                 variance->domain);
    Expr value = expr_add(dag, norm_power(dag, mean->values, two), variance->values.items[0]);
    Quantity *moment = quantity_new(calculus, EXPR_LIST(dag, value),
                                    domain_join(dag, variance->domain, mean->domain));
    moment->locally_bounded = moment->locally_bounded || variance->locally_bounded;
    return moment;
}

/* The mean of a batch has a moment exactly if one draw has it. */
const Quantity *make_moment(Derived *derived)
{
    const Model *model = derived_model(derived);
    Dag *dag = model->dag;
    Expr power = expr_add(dag, model->alpha, expr_integer(dag, 1));
    Means means = norm_means(derived, power);
    if (model->batch == 1 || means.obstacle)
        return moment_from(derived, means);
    ExprList symbols = batch_symbols(derived);
    return batch_mean(derived, norm_power(dag, symbols, power), symbols, means.domain);
}
