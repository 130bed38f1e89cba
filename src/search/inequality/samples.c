/* Inequalities between means, from one that holds for each sample. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/inequality/expectation.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { JENSEN_DIMENSION_LIMIT = 6, MEAN_WORK = 60, SWITCHED_SIZE_LIMIT = 24 };

/* Jensen's inequality: where e is curved in a mean, its tangent in the integrand has mean 0. */
static const Proof *by_jensen(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Expr integrand = integrand_of(dag, task->e), tangent = expr_integer(dag, 0);
    Expr name = scope_fresh_variable(&task->scope, task->e);
    g_autoptr(GPtrArray) nodes = outer_nodes(integrand);
    for (guint i = 0; i < nodes->len; i++) {
        Expr mean = nodes->pdata[i];
        if (mean->kind != EXPR_EXPECT)
            continue;
        Expr slope = expr_derivative(dag, expr_replace(dag, integrand, mean, name), name);
        slope = expr_replace(dag, slope, name, mean);
        tangent =
            expr_add(dag, tangent, expr_mul(dag, slope, expr_sub(dag, mean, mean->operands[0])));
    }
    /* The checker takes long over the mean of a switch, and no budget limits that. */
    if (expr_is_zero(tangent) ||
        (expr_has(tangent, HAS_SWITCH) && !is_small(tangent, SWITCHED_SIZE_LIMIT)))
        return NULL;
    return ATTEMPT(search, task, "expectation", algebra_expand(dag, tangent));
}

/* Jensen's inequality again: an integrand that is convex in the random variables lies above its
 * tangent at their mean. */
static const Proof *by_tangent_at_mean(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Expr integrand = integrand_of(dag, task->e);
    ExprList variables = variables_of(dag, integrand);
    size_t count = 0;
    Expr *random = DAG_NEW(dag, Expr, 3 * variables.count), *means = random + variables.count,
         *offsets = means + variables.count;
    for (size_t i = 0; i < variables.count && count <= JENSEN_DIMENSION_LIMIT; i++) {
        Expr x = random[count] = variables.items[i];
        if (x->role != ROLE_RANDOM)
            continue;
        means[count] = search_spend(search, MEAN_WORK) ? mean_of(&task->scope, x) : NULL;
        if (!means[count] || expr_has(means[count], HAS_EXPECT))
            return NULL;
        offsets[count] = expr_sub(dag, x, means[count]);
        count++;
    }
    ExprList from = {random, count}, to = {means, count};
    ExprList slopes = expr_substitute_all(dag, expr_gradient(dag, integrand, from), from, to);
    Expr centre = expr_substitute(dag, integrand, from, to);
    if (count > JENSEN_DIMENSION_LIMIT || expr_has(integrand, HAS_EXPECT) ||
        !is_plausible(search, &(Task){task->scope, centre, .signs = task->signs}))
        return NULL;
    return ATTEMPT(search, task, "expectation",
                   expr_add(dag, centre, expr_dot(dag, slopes.items, offsets, count)));
}

static const Proof *by_each_sample(Search *search, const Task *task)
{
    return expr_has(integrand_of(search->dag, task->e), HAS_EXPECT)
               ? NULL
               : attempt(search, task, "expectation", NO_HINTS);
}

const Proof *by_samples(Search *search, const Task *task)
{
    if (!expr_has(task->e, HAS_EXPECT) || expr_has(task->e, HAS_RANDOM) ||
        integrand_of(search->dag, task->e) == task->e)
        return NULL;
    return IN_TURN(search, task, {by_each_sample, 25}, {by_random_minorant, 70},
                   {by_linear_growth, 50}, {by_jensen, 50}, {by_tangent_at_mean, 100});
}
