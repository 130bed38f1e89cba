/* Closed forms of means: by linearity, and by the tower rule one law at a time. */
#include "calculus/conditional.h"
#include "calculus/convergence.h"
#include "calculus/expectation.h"
#include "calculus/requirement.h"
#include "calculus/tidy.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/gaussian.h"

/* With fewer, a smooth integrand is as well served by one variable after another. */
enum { MANY_NORMALS = 4 };

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    Gauge *gauge;
    bool eager;
} Averager;

static bool uses_table(Calculus *calculus, Expr e)
{
    for (size_t i = 0; i < calculus->laws.count; i++) {
        if (calculus->laws.items[i].kind == LAW_TABLE &&
            calculus_uses(calculus, e, calculus->laws.items + i))
            return true;
    }
    return false;
}

/* Whether `e` uses enough normal variables, none of them hopelessly, for their forms to pay. */
static bool suits_linear_forms(Calculus *calculus, Expr e)
{
    size_t count = 0;
    for (const Law *law = calculus->laws.items; law < calculus->laws.items + calculus->laws.count;
         law++) {
        if (law->distribution != DISTRIBUTION(NORMAL) || !calculus_uses(calculus, e, law))
            continue;
        if (has_opaque_factor(calculus, e, law))
            return false;
        count++;
    }
    return count >= (expr_has(e, HAS_SWITCH) ? 2 : MANY_NORMALS);
}

/* A function of a form of several normal variables is one of a single variable. */
static Expr by_linear_forms(const Averager *averager, Expr e)
{
    Calculus *calculus = averager->calculus;
    Expr mean = expr_expect(calculus->dag, e);
    Expr reduced = suits_linear_forms(calculus, e)
                       ? gaussian_reduce(calculus->dag, calculus->laws, mean)
                       : mean;
    Expr closed = reduced == mean ? mean : with_closed_means(calculus, reduced);
    ExprTraits unwanted =
        expr_has(e, HAS_SWITCH) ? HAS_EXPECT : HAS_EXPECT | HAS_SWITCH | HAS_SINGULARITY;
    return expr_is_valid(closed) && !expr_has(closed, unwanted) ? closed : NULL;
}

/* A conditional mean of an integrable function is integrable, with the same mean. */
static Expr by_elimination(ExprMap *map, const Averager *averager, Expr e)
{
    Calculus *calculus = averager->calculus;
    Expr closed = by_linear_forms(averager, e);
    if (closed)
        return closed;
    for (int separates = 0; separates <= 1; separates++) {
        for (size_t i = calculus->laws.count; i-- > 0;) {
            const Law *law = calculus->laws.items + i;
            if (!calculus_is_innermost(calculus, e, law))
                continue;
            Expr inner = separates
                             ? separated_mean(calculus, averager->known, e, law)
                             : conditional_mean(calculus, averager->known, e, law, averager->eager);
            if (inner)
                return expr_map_apply(map, inner);
        }
    }
    return expr_expect(calculus->dag, e);
}

/* Terms on a table, and those without a closed form, stay together under one expectation. */
static Expr of_sum(ExprMap *map, const Averager *averager, Expr sum)
{
    Dag *dag = averager->calculus->dag;
    for (size_t i = 0; i < sum->count; i++) {
        if (!is_integrable(averager->gauge, sum->operands[i]))
            return by_elimination(map, averager, sum);
    }
    g_autoptr(GPtrArray) closed = g_ptr_array_new(), open = g_ptr_array_new(),
                         rows = g_ptr_array_new();
    array_push(closed, expr_rational(dag, sum->value));
    for (size_t i = 0; i < sum->count; i++) {
        Expr term = sum->operands[i];
        const fmpq *weight = sum->weights + i;
        if (uses_table(averager->calculus, term)) {
            array_push(rows, expr_scale(dag, weight, term));
            continue;
        }
        Expr mean = expr_map_apply(map, term);
        if (expr_is_expectation(mean) && mean->operands[0] == term && expr_has(term, HAS_PARAMETER))
            array_push(open, expr_scale(dag, weight, term));
        else
            array_push(closed, expr_scale(dag, weight, mean));
    }
    array_push(closed, expr_expect(dag, sum_of_array(dag, open)));
    array_push(closed, by_elimination(map, averager, sum_of_array(dag, rows)));
    return sum_of_array(dag, closed);
}

static Expr of_product(ExprMap *map, const Averager *averager, Expr product)
{
    Dag *dag = averager->calculus->dag;
    Expr parts[] = {expr_integer(dag, 1), expr_integer(dag, 1)};
    for (size_t i = 0; i < product->count; i++) {
        Expr *part = parts + expr_has(product->operands[i], HAS_RANDOM);
        *part = expr_mul(dag, *part, expr_power(dag, product->operands[i], product->weights + i));
    }
    if (expr_is_one(parts[0]) || uses_table(averager->calculus, product) ||
        !is_integrable(averager->gauge, parts[1]))
        return by_elimination(map, averager, product);
    return expr_mul(dag, parts[0], expr_map_apply(map, parts[1]));
}

static Expr mean_of_node(ExprMap *map, Expr node, void *context)
{
    if (!expr_has(node, HAS_RANDOM))
        return node;
    if (node->kind == EXPR_SUM)
        return of_sum(map, context, node);
    return node->kind == EXPR_PRODUCT ? of_product(map, context, node)
                                      : by_elimination(map, context, node);
}

ExprList closed_means(Calculus *calculus, const Assumption *known, ExprList integrands, bool eager)
{
    Dag *dag = calculus->dag;
    g_autoptr(Gauge) gauge = gauge_new(calculus, known, GAUGE_PLAIN);
    Averager averager = {calculus, known, gauge, eager};
    g_autoptr(ExprMap) map = expr_map_new(dag, mean_of_node, &averager);
    Expr *means = DAG_NEW(dag, Expr, integrands.count);
    for (size_t i = 0; i < integrands.count; i++) {
        Expr integrand = integrands.items[i];
        means[i] = expr_map_apply(map, integrand);
        if (!calculus_is_finitely_valued(calculus, integrand))
            means[i] = tidy(dag, means[i]);
        Expr open = expr_expect(dag, integrand);
        if (domain_lost(calculus, known, open, means[i]).count > 0)
            means[i] = open;
    }
    return (ExprList){means, integrands.count};
}

static Expr close_node(ExprMap *map, Expr node, void *context)
{
    if (node->kind != EXPR_EXPECT)
        return expr_has(node, HAS_EXPECT) ? NULL : node;
    Expr integrand = expr_map_apply(map, node->operands[0]);
    return closed_means(context, NULL, (ExprList){&integrand, 1}, true).items[0];
}

Expr with_closed_means(Calculus *calculus, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(calculus->dag, close_node, calculus);
    return expr_map_apply(map, e);
}
