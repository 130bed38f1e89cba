#include "calculus/quantity.h"
#include "algebra/normal.h"
#include "calculus/convergence.h"
#include "calculus/pieces.h"
#include "calculus/requirement.h"
#include "calculus/smoothness.h"
#include "calculus/tidy.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"

enum { SIMPLIFY_NODES_LIMIT = 300 };

Quantity *quantity_obstacle(Dag *dag, const char *obstacle, Domain domain)
{
    Quantity *quantity = DAG_NEW(dag, Quantity, 1);
    *quantity = (Quantity){.obstacle = obstacle, .domain = domain, .holder = expr_integer(dag, 0)};
    return quantity;
}

static bool has_no_expectation(Expr e) { return !expr_has(e, HAS_EXPECT); }

static GPtrArray *expectations_in(ExprList values)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(values, has_no_expectation);
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        if (((Expr)nodes->pdata[i])->kind == EXPR_EXPECT)
            g_ptr_array_add(found, nodes->pdata[i]);
    }
    return found;
}

static const char *missing_moment(Calculus *calculus, ExprList values)
{
    Dag *dag = calculus->dag;
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        g_autoptr(GPtrArray) means = law->kind == LAW_MOMENTS ? expectations_in(values) : NULL;
        for (guint j = 0; means && j < means->len; j++) {
            Expr integrand = ((Expr)means->pdata[j])->operands[0];
            if (calculus_involves(calculus, integrand, law))
                return dag_printf(dag, "E %s is not given", expr_text(dag, integrand));
        }
    }
    return NULL;
}

static Domain switches_of(Dag *dag, Smoothness smoothness)
{
    Requirement *items = DAG_NEW(dag, Requirement, smoothness.seam_count);
    for (size_t i = 0; i < smoothness.seam_count; i++)
        items[i] = (Requirement){smoothness.seams[i].value, SIGNS_NONZERO, FAILURE_UNKNOWN,
                                 "the formula switches here"};
    return (Domain){items, smoothness.seam_count};
}

static Quantity *analysed(Calculus *calculus, ExprList values, Domain domain, AnalysisMode mode)
{
    Dag *dag = calculus->dag;
    g_autoptr(Analyst) analyst = analyst_new(calculus, assume_domain(calculus, NULL, domain), mode);
    Expr *results = DAG_NEW(dag, Expr, values.count);
    Smoothness all = smoothness_plain(dag, NULL);
    for (size_t i = 0; i < values.count; i++) {
        Smoothness own = smoothness_of(analyst, values.items[i]);
        if (own.value->kind == EXPR_FAILED)
            return quantity_obstacle(dag, "its formulas are too large, or time ran out", domain);
        if (own.value->kind == EXPR_UNDEFINED)
            return quantity_obstacle(dag, "it is not defined", domain);
        results[i] = own.value;
        all = smoothness_join(dag, all, own);
    }
    Quantity *quantity = DAG_NEW(dag, Quantity, 1);
    *quantity = (Quantity){.values = {results, values.count},
                           .domain = domain,
                           .continuous = all.seam_count == 0,
                           .smooth = all.smooth,
                           .locally_bounded = true,
                           .switches = switches_of(dag, all),
                           .holder = all.holder};
    for (size_t i = 0; i < all.seam_count; i++)
        quantity->locally_bounded = quantity->locally_bounded && !all.seams[i].unbounded;
    quantity->missing = missing_moment(calculus, quantity->values);
    return quantity;
}

/* Drops the switches that are decided, and a lone one whose sides are the same function. */
static Expr without_idle_switches(Calculus *calculus, Expr e)
{
    Dag *dag = calculus->dag;
    if (!expr_has(e, HAS_SWITCH) || expr_has(e, HAS_RANDOM | HAS_EXPECT) ||
        !is_small(e, SIMPLIFY_NODES_LIMIT))
        return e;
    e = pieces_simplify(calculus, NULL, e);
    ExprList tests = pieces_tests(dag, e);
    if (tests.count != 1 || expr_has(e, HAS_SINGULARITY))
        return e;
    Expr below = pieces_take(dag, e, tests.items[0], SIGNS_NEGATIVE),
         above = pieces_take(dag, e, tests.items[0], SIGNS_POSITIVE);
    Expr shorter = size_of(below) < size_of(above) ? below : above;
    return algebra_equal(dag, below, above) &&
                   pieces_is_zero(calculus, NULL, expr_sub(dag, e, shorter))
               ? shorter
               : e;
}

Quantity *quantity_new(Calculus *calculus, ExprList values, Domain domain)
{
    g_autofree Expr *simpler = g_new(Expr, values.count + 1);
    for (size_t i = 0; i < values.count; i++)
        simpler[i] = without_idle_switches(calculus, values.items[i]);
    return analysed(calculus, (ExprList){simpler, values.count}, domain, ANALYSIS_EXACT);
}

Quantity *quantity_of_integrals(Calculus *calculus, Means means)
{
    Dag *dag = calculus->dag;
    if (means.obstacle)
        return quantity_obstacle(dag, means.obstacle, means.domain);
    g_autofree Expr *integrals = g_new(Expr, means.integrands.count + 1);
    for (size_t i = 0; i < means.integrands.count; i++)
        integrals[i] = expr_expect(dag, means.integrands.items[i]);
    return analysed(calculus, (ExprList){integrals, means.integrands.count}, means.domain,
                    ANALYSIS_EXACT);
}

void quantity_learn_from(Quantity *quantity, const Quantity *same)
{
    if (quantity->obstacle || same->obstacle)
        return;
    quantity->locally_bounded = quantity->locally_bounded || same->locally_bounded;
    if (!same->continuous)
        return;
    quantity->holder =
        quantity->continuous ? rational_max(quantity->holder, same->holder) : same->holder;
    quantity->continuous = true;
    quantity->switches = (Domain){0};
}

Quantity *quantity_of_means(Calculus *calculus, Means means)
{
    if (means.obstacle)
        return quantity_obstacle(calculus->dag, means.obstacle, means.domain);
    ExprList values = closed_means(calculus, assume_domain(calculus, NULL, means.domain),
                                   means.integrands, false);
    Quantity *quantity = quantity_new(calculus, values, means.domain);
    if (!quantity->obstacle && !quantity_is_locally_lipschitz(quantity))
        quantity_learn_from(quantity, quantity_of_integrals(calculus, means));
    return quantity;
}

static void switch_off(Dag *dag, Quantity *quantity, Domain switches)
{
    if (switches.count == 0)
        return;
    quantity->switches = domain_join(dag, switches, quantity->switches);
    quantity->off_switches = true;
    quantity->continuous = quantity->smooth = false;
}

void quantity_rely_on(Dag *dag, Quantity *quantity, const Quantity *source)
{
    if (source->off_switches)
        switch_off(dag, quantity, source->switches);
}

static bool follows_from_others(Calculus *calculus, Domain domain, size_t index)
{
    const Assumption *known =
        assume_domain(calculus, NULL, (Domain){domain.items + index + 1, domain.count - index - 1});
    return holds_given(calculus, known, domain.items[index].value, domain.items[index].signs);
}

/* The inside of the domain. Adds to `edges` where it is not shown to be open. */
static Domain interior_of(Calculus *calculus, Domain domain, Domain *edges)
{
    Dag *dag = calculus->dag;
    Domain interior = domain_reread(dag, domain, FAILURE_INFINITE, FAILURE_UNDEFINED);
    g_autoptr(Analyst) analyst = analyst_new(calculus, NULL, ANALYSIS_EXACT);
    for (size_t i = 0; i < domain.count; i++) {
        Requirement requirement = domain.items[i];
        if (!varies(requirement.value) || follows_from_others(calculus, domain, i))
            continue;
        if (requirement.signs & SIGNS_ZERO)
            interior =
                domain_require(dag, interior,
                               (Requirement){requirement.value, SIGNS_NONZERO, FAILURE_UNKNOWN,
                                             "this is the edge of the domain"});
        analyst->known = assume_domain(calculus, NULL, (Domain){domain.items, i});
        Smoothness own = smoothness_of(analyst, requirement.value);
        if (!calculus_is_finitely_valued(calculus, requirement.value))
            own = smoothness_with_seam(dag, own, expr_integer(dag, 0), false);
        *edges = domain_join(dag, *edges, switches_of(dag, own));
    }
    return interior;
}

/* An integrand that jumps as the parameters move gives its mean a slope that no outcome has. */
static const char *jump_under_mean(Calculus *calculus, const Quantity *quantity)
{
    g_autoptr(GPtrArray) means = expectations_in(quantity->values);
    g_autoptr(Analyst) analyst =
        analyst_new(calculus, assume_domain(calculus, NULL, quantity->domain), ANALYSIS_EXACT);
    for (guint i = 0; i < means->len; i++) {
        Smoothness inner = smoothness_of(analyst, ((Expr)means->pdata[i])->operands[0]);
        for (size_t j = 0; j < inner.seam_count; j++) {
            if (!calculus_is_finitely_valued(calculus, inner.seams[j].value))
                return dag_printf(
                    calculus->dag,
                    "an integrand may jump where %s = 0, so the derivative does not pass under E",
                    expr_text(calculus->dag, inner.seams[j].value));
        }
    }
    return NULL;
}

static bool has_erf(ExprList values)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(values, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        if (expr_is_application(nodes->pdata[i], PRIMITIVE(ERF)))
            return true;
    }
    return false;
}

/* The slopes of the ends of Gaussian pieces cancel, once tidied. */
static ExprList formal_derivatives(Calculus *calculus, ExprList values, bool is_gradient)
{
    Dag *dag = calculus->dag;
    size_t columns = calculus->parameters.count;
    Expr *slopes = DAG_NEW(dag, Expr, values.count * columns);
    bool tidies = has_erf(values);
    for (size_t i = 0; i < values.count; i++) {
        for (size_t j = 0; j < columns; j++) {
            Expr *slope = slopes + i * columns + j;
            *slope = is_gradient && j < i
                         ? slopes[j * columns + i]
                         : expr_derivative(dag, values.items[i], calculus->parameters.items[j]);
            *slope = tidies ? tidy(dag, *slope) : *slope;
        }
    }
    return (ExprList){slopes, values.count * columns};
}

/* Narrows the domain to where the expectations in `values` have an integrable bound. */
static const char *require_bounds(Calculus *calculus, ExprList values, Domain *domain)
{
    const Assumption *known = assume_domain(calculus, NULL, *domain);
    g_autoptr(GPtrArray) means = expectations_in(values);
    g_autoptr(Gauge) gauge = gauge_new(calculus, known, false);
    for (guint i = 0; i < means->len; i++) {
        Convergence convergence = convergence_of(
            calculus, gauge, envelope_of(gauge, ((Expr)means->pdata[i])->operands[0]));
        if (convergence.obstacle)
            return convergence.obstacle;
        *domain =
            domain_join(calculus->dag, *domain, domain_settle(calculus, known, convergence.domain));
    }
    return NULL;
}

static bool has_eigenvalue(ExprList values)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(values, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if ((node->kind == EXPR_LAMBDA_MAX || node->kind == EXPR_SPECTRAL) && varies(node))
            return true;
    }
    return false;
}

/* A continuous function whose derivative, off a closed null set that almost every line meets in a
 * countable set, extends continuously, is differentiable everywhere with that extension. */
Quantity *quantity_derivative(Calculus *calculus, const Quantity *quantity, bool is_gradient)
{
    Dag *dag = calculus->dag;
    Domain edges = {0};
    if (quantity->obstacle)
        return quantity_obstacle(
            dag, quantity->obstacle,
            domain_reread(dag, quantity->domain, FAILURE_INFINITE, FAILURE_UNDEFINED));
    Domain domain = interior_of(calculus, quantity->domain, &edges);
    const char *obstacle = quantity->smooth ? NULL
                           : has_eigenvalue(quantity->values)
                               ? "the derivative of an eigenvalue is not derived"
                               : jump_under_mean(calculus, quantity);
    if (obstacle)
        return quantity_obstacle(dag, obstacle, domain);
    ExprList slopes = formal_derivatives(calculus, quantity->values, is_gradient);
    obstacle = quantity->smooth ? NULL : require_bounds(calculus, slopes, &domain);
    if (obstacle)
        return quantity_obstacle(dag, obstacle, domain);
    Quantity *derivative = analysed(calculus, slopes, domain, ANALYSIS_MENDING);
    switch_off(dag, derivative,
               domain_join(dag, domain_join(dag, quantity->switches, edges), derivative->switches));
    return derivative;
}
