#include "calculus/quantity.h"
#include "calculus/requirement.h"
#include "calculus/simplify.h"
#include "calculus/terms.h"
#include "expr/print.h"
#include "expr/transform.h"

Quantity *quantity_obstacle(Dag *dag, const char *obstacle, Domain domain)
{
    Quantity *quantity = DAG_NEW(dag, Quantity, 1);
    *quantity = (Quantity){.obstacle = obstacle, .domain = domain, .holder = expr_integer(dag, 0)};
    return quantity;
}

GPtrArray *expectations_in(ExprList values)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(values, expr_has_no_expectation);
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
            Expr z = law->variables.items[0];
            if (integrand == expr_pow(dag, z, kernel_parts(dag, integrand, z).power))
                return dag_printf(dag, "E %s is not given", expr_text(dag, integrand));
            if (calculus_involves(calculus, integrand, law))
                return dag_printf(dag, "it depends on more than the given moments of %s", z->name);
        }
    }
    return NULL;
}

Domain switches_of(Dag *dag, Smoothness smoothness)
{
    Requirement *items = DAG_NEW(dag, Requirement, smoothness.seam_count);
    for (size_t i = 0; i < smoothness.seam_count; i++)
        items[i] = (Requirement){smoothness.seams[i].value, SIGNS_NONZERO, FAILURE_UNKNOWN,
                                 "the formula switches here"};
    return (Domain){items, smoothness.seam_count};
}

Quantity *quantity_smooth(Calculus *calculus, ExprList values, Domain domain)
{
    Dag *dag = calculus->dag;
    for (size_t i = 0; i < values.count; i++) {
        if (!expr_is_valid(values.items[i]))
            return quantity_obstacle(dag,
                                     values.items[i]->kind == EXPR_FAILED
                                         ? "its formulas are too large"
                                         : "it is not defined",
                                     domain);
    }
    Quantity *quantity = DAG_NEW(dag, Quantity, 1);
    *quantity = (Quantity){.missing = missing_moment(calculus, values),
                           .values = values,
                           .domain = domain,
                           .continuous = true,
                           .smooth = true,
                           .locally_bounded = true,
                           .holder = expr_integer(dag, 1)};
    return quantity;
}

Quantity *quantity_analysed(Calculus *calculus, ExprList values, Domain domain, AnalysisMode mode)
{
    Dag *dag = calculus->dag;
    g_autoptr(Analyst) analyst = analyst_new(calculus, assume_domain(calculus, NULL, domain), mode);
    Expr *results = DAG_NEW(dag, Expr, values.count);
    Smoothness all = smoothness_plain(dag, NULL);
    for (size_t i = 0; i < values.count; i++) {
        Smoothness own = smoothness_of(analyst, values.items[i]);
        results[i] = own.value;
        analyst->shared->given_up = all = smoothness_join(dag, all, own);
    }
    Quantity *quantity = quantity_smooth(calculus, (ExprList){results, values.count}, domain);
    if (quantity->obstacle)
        return quantity;
    quantity->continuous = all.seam_count == 0;
    quantity->smooth = all.smooth;
    quantity->switches = switches_of(dag, all);
    quantity->holder = all.holder;
    for (size_t i = 0; i < all.seam_count; i++)
        quantity->locally_bounded = quantity->locally_bounded && !all.seams[i].unbounded;
    return quantity;
}

Quantity *quantity_new(Calculus *calculus, ExprList values, Domain domain)
{
    Quantity *quantity =
        quantity_analysed(calculus, simplified(calculus, values), domain, ANALYSIS_EXACT);
    const Assumption *known = assume_domain(calculus, NULL, domain);
    for (size_t i = 0; i < quantity->values.count; i++) {
        Domain lost = domain_lost(calculus, known, values.items[i], quantity->values.items[i]);
        quantity->domain =
            domain_join(calculus->dag, quantity->domain, domain_settle(calculus, known, lost));
    }
    return quantity;
}

Quantity *quantity_of_integrals(Calculus *calculus, Means means)
{
    Dag *dag = calculus->dag;
    if (means.obstacle)
        return quantity_obstacle(dag, means.obstacle, means.domain);
    g_autofree Expr *integrals = g_new(Expr, means.integrands.count + 1);
    for (size_t i = 0; i < means.integrands.count; i++)
        integrals[i] = expr_expect(dag, means.integrands.items[i]);
    return quantity_analysed(calculus, (ExprList){integrals, means.integrands.count}, means.domain,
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

Quantity *quantity_off_its_switches(Calculus *calculus, const Quantity *quantity)
{
    Quantity *copy = DAG_NEW(calculus->dag, Quantity, 1);
    *copy = *quantity;
    if (copy->off_switches)
        copy->domain =
            domain_settle(calculus, NULL, domain_join(calculus->dag, copy->domain, copy->switches));
    copy->off_switches = false;
    return copy;
}

void quantity_switch_off(Dag *dag, Quantity *quantity, Domain switches)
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
        quantity_switch_off(dag, quantity, source->switches);
}
