/* True derivatives of quantities. */
#include "calculus/convergence.h"
#include "calculus/eigenvalue.h"
#include "calculus/jumps.h"
#include "calculus/quantity.h"
#include "calculus/requirement.h"
#include "calculus/simplify.h"
#include "calculus/tidy.h"
#include "calculus/transport.h"
#include "calculus/zeros.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"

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
            own = smoothness_unknown(dag, own, false);
        *edges = domain_join(dag, *edges, switches_of(dag, own));
    }
    return interior;
}

/* Means that are not differentiated under E. Each has a symbol that stands for it meanwhile. */
typedef struct {
    GPtrArray *means, *symbols;
    GArray *gradients; /* of ExprList */
} Transported;

static void transported_clear(Transported *transported)
{
    g_ptr_array_unref(transported->means);
    g_ptr_array_unref(transported->symbols);
    g_array_unref(transported->gradients);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transported, transported_clear)

static Expr random_seam(Calculus *calculus, Smoothness smoothness)
{
    for (size_t i = 0; i < smoothness.seam_count; i++) {
        if (!is_locally_finite(calculus, smoothness.seams[i].value))
            return smoothness.seams[i].value;
    }
    return NULL;
}

/* Of the two formulas, one that has no integral for the jumps is the better. */
static ExprList gradient_of_rough_mean(Analyst *analyst, Expr integrand, bool jumps)
{
    bool is_explicit = false;
    ExprList by_density =
        jumps ? gradient_across_jumps(&is_explicit, analyst, integrand) : (ExprList){0};
    ExprList by_parts =
        is_explicit ? (ExprList){0} : transported_gradient(analyst->calculus, integrand);
    return by_parts.count > 0 ? by_parts : by_density;
}

/* An integrand that jumps as the parameters move gives its mean a slope that no outcome has.
 * Returns the obstacle, if there is no other way to that slope. */
static const char *transport_rough_means(Transported *transported, Calculus *calculus,
                                         const Quantity *quantity)
{
    Dag *dag = calculus->dag;
    g_autoptr(GPtrArray) means = expectations_in(quantity->values);
    g_autoptr(Analyst) analyst =
        analyst_new(calculus, assume_domain(calculus, NULL, quantity->domain), ANALYSIS_EXACT);
    for (guint i = 0; i < means->len; i++) {
        Expr mean = means->pdata[i];
        Smoothness inner = smoothness_of(analyst, mean->operands[0]);
        Expr seam = random_seam(calculus, inner);
        ExprList gradient = seam || !expr_is_one(inner.holder)
                                ? gradient_of_rough_mean(analyst, mean->operands[0], seam)
                                : (ExprList){0};
        if (gradient.count > 0) {
            array_push(transported->symbols,
                       calculus_symbol(calculus, "mean", transported->means->len, SIGNS_ANY));
            array_push(transported->means, mean);
            g_array_append_val(transported->gradients, gradient);
        } else if (seam) {
            return dag_printf(
                dag, "an integrand may jump where %s = 0, so the derivative does not pass under E",
                expr_text(dag, seam));
        }
    }
    return NULL;
}

static Expr slope_of(Calculus *calculus, const Transported *transported, Expr e, size_t column)
{
    Dag *dag = calculus->dag;
    if (transported->means->len == 0)
        return expr_derivative(dag, e, calculus->parameters.items[column]);
    ExprList means = expr_list_of(dag, transported->means),
             symbols = expr_list_of(dag, transported->symbols);
    e = expr_substitute(dag, e, means, symbols);
    Expr slope = expr_derivative(dag, e, calculus->parameters.items[column]);
    for (guint i = 0; i < means.count; i++)
        slope =
            expr_add(dag, slope,
                     expr_mul(dag, expr_derivative(dag, e, symbols.items[i]),
                              g_array_index(transported->gradients, ExprList, i).items[column]));
    return expr_substitute(dag, slope, symbols, means);
}

static bool is_erf(Expr e) { return expr_is_application(e, PRIMITIVE(ERF)); }

/* The slopes of the ends of Gaussian pieces cancel, once tidied. */
static ExprList formal_derivatives(Calculus *calculus, const Transported *transported,
                                   ExprList values, bool is_gradient)
{
    Dag *dag = calculus->dag;
    size_t columns = calculus->parameters.count;
    Expr *slopes = DAG_NEW(dag, Expr, values.count * columns);
    bool tidies = has_node_where(values, is_erf);
    for (size_t i = 0; i < values.count; i++) {
        for (size_t j = 0; j < columns; j++) {
            Expr *slope = slopes + i * columns + j;
            *slope = is_gradient && j < i ? slopes[j * columns + i]
                                          : slope_of(calculus, transported, values.items[i], j);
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
    g_autoptr(Gauge) gauge = gauge_new(calculus, known, GAUGE_PLAIN);
    for (guint i = 0; i < means->len; i++) {
        Convergence convergence =
            convergence_of(gauge, envelope_of(gauge, ((Expr)means->pdata[i])->operands[0]));
        if (convergence.obstacle)
            return convergence.obstacle;
        *domain =
            domain_join(calculus->dag, *domain, domain_settle(calculus, known, convergence.domain));
    }
    return NULL;
}

/* Takes out of the domain where the formula is not shown to be defined. Users of one that is right
 * off its switches skip such points, so a null set of them may stay. The zeros of a denominator
 * such as relu(x) + relu(x)^2 may not, nor the negative side of a root or a logarithm. */
static void exclude_undefined(Calculus *calculus, Quantity *derivative)
{
    Dag *dag = calculus->dag;
    Domain needed = {0};
    for (size_t i = 0; i < derivative->values.count; i++)
        needed = domain_join(dag, needed, domain_of(dag, derivative->values.items[i]));
    const Assumption *known = assume_domain(calculus, NULL, derivative->domain);
    for (size_t i = 0; i < needed.count; i++) {
        Requirement requirement = needed.items[i];
        if (derivative->off_switches && is_thin(calculus, requirement.value))
            requirement.signs |= SIGNS_ZERO;
        if (requirement.signs == SIGNS_ANY || follows_by_cases(calculus, known, requirement))
            continue;
        Domain settled = domain_settle(calculus, known, (Domain){&requirement, 1});
        derivative->domain = domain_join(dag, derivative->domain, settled);
        known = assume_domain(calculus, known, settled);
    }
}

static Quantity *derivative_of_eigenvalues(Calculus *calculus, const Quantity *quantity,
                                           Domain interior, bool is_gradient)
{
    Dag *dag = calculus->dag;
    Expr *values = DAG_NEW(dag, Expr, quantity->values.count);
    Quantity written = *quantity;
    written.values.items = values;
    for (size_t i = 0; i < written.values.count; i++)
        values[i] = with_eigenvalues_written_out(dag, quantity->values.items[i]);
    return has_eigenvalue(written.values)
               ? quantity_obstacle(dag, "eigenvalues are differentiated only up to order 2",
                                   interior)
               : quantity_derivative(calculus, &written, is_gradient);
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
    if (!quantity->smooth && has_eigenvalue(quantity->values))
        return derivative_of_eigenvalues(calculus, quantity, domain, is_gradient);
    g_auto(Transported) transported = {g_ptr_array_new(), g_ptr_array_new(),
                                       g_array_new(false, false, sizeof(ExprList))};
    const char *obstacle =
        quantity->smooth ? NULL : transport_rough_means(&transported, calculus, quantity);
    if (obstacle)
        return quantity_obstacle(dag, obstacle, domain);
    ExprList slopes = simplified(
        calculus, formal_derivatives(calculus, &transported, quantity->values, is_gradient));
    obstacle = quantity->smooth ? NULL : require_bounds(calculus, slopes, &domain);
    if (obstacle)
        return quantity_obstacle(dag, obstacle, domain);
    Quantity *derivative = quantity->smooth
                               ? quantity_smooth(calculus, slopes, domain)
                               : quantity_analysed(calculus, slopes, domain, ANALYSIS_MENDING);
    if (!derivative->obstacle && !derivative->smooth)
        derivative->values = simplified(calculus, derivative->values);
    quantity_switch_off(
        dag, derivative,
        domain_join(dag, domain_join(dag, quantity->switches, edges), derivative->switches));
    if (!derivative->obstacle && (!quantity->smooth || derivative->off_switches))
        exclude_undefined(calculus, derivative);
    return derivative;
}
