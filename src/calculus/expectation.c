#include "calculus/expectation.h"
#include "calculus/convergence.h"
#include "calculus/divergence.h"
#include "calculus/norm_power.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "law/distribution.h"

static Convergence norm_convergence(Calculus *calculus, const Assumption *known, ExprList items,
                                    Expr power)
{
    Dag *dag = calculus->dag;
    g_autoptr(Gauge) gauge = gauge_new(calculus, known, GAUGE_PLAIN);
    Envelope sum = {0};
    for (size_t i = 0; i < items.count; i++)
        sum = envelope_add(dag, sum, envelope_of(gauge, items.items[i]));
    Convergence convergence = convergence_of(gauge, envelope_power(dag, sum, power));
    convergence.domain = domain_settle(calculus, known, convergence.domain);
    return convergence;
}

/* Narrows means->domain to where E |items|^power is finite: first by what is necessary, so that a
 * failure has its meaning, then by what is sufficient. Returns the items as they are there. */
static ExprList require_finite(Means *means, Calculus *calculus, ExprList items, Expr power,
                               Failure failure, const char *what)
{
    Dag *dag = calculus->dag;
    const Assumption *known = assume_domain(calculus, NULL, means->domain);
    Convergence convergence = norm_convergence(calculus, known, items, power);
    if (!convergence.obstacle && convergence.domain.count == 0)
        return items;
    Divergence divergence = divergence_of(calculus, known, items, power, failure, what);
    Domain necessary = domain_settle(calculus, known, divergence.domain);
    for (size_t i = 0; i < necessary.count; i++) {
        if (holds_given(calculus, known, necessary.items[i].value,
                        SIGNS_ANY & ~necessary.items[i].signs)) {
            means->domain = domain_require(dag, means->domain, necessary.items[i]);
            means->obstacle = means->obstacle ? means->obstacle : necessary.items[i].reason;
            return items;
        }
    }
    means->domain = domain_join(dag, means->domain, necessary);
    convergence = norm_convergence(calculus, assume_domain(calculus, known, necessary),
                                   divergence.items, power);
    if (!convergence.obstacle)
        means->domain = domain_join(dag, means->domain, convergence.domain);
    else if (!means->obstacle)
        means->obstacle = necessary.count ? necessary.items[0].reason : convergence.obstacle;
    return divergence.items;
}

/* A constant plus odd powers of a variable on the whole line takes both signs or is constant. */
static Failure meaning_of_divergence(Calculus *calculus, Expr integrand)
{
    if (holds_given(calculus, NULL, integrand, SIGNS_NONNEGATIVE))
        return FAILURE_INFINITE;
    const Law *law = calculus_sole_law(calculus, (ExprList){&integrand, 1});
    Expr c[4];
    bool is_odd = law && law->distribution == DISTRIBUTION(STUDENT) &&
                  terms_polynomial(c, calculus->dag, integrand, law->variables.items[0], 3) &&
                  expr_is_zero(c[2]);
    return is_odd ? FAILURE_UNDEFINED : FAILURE_DIVERGENT;
}

Means means_of(Calculus *calculus, ExprList integrands, Domain domain, const char *what)
{
    Dag *dag = calculus->dag;
    Expr *kept = DAG_NEW(dag, Expr, integrands.count);
    Means means = {.integrands = {kept, integrands.count}, .domain = domain};
    for (size_t i = 0; i < integrands.count; i++) {
        kept[i] = integrands.items[i];
        if (calculus_is_finitely_valued(calculus, kept[i]))
            continue;
        Failure failure = meaning_of_divergence(calculus, kept[i]);
        kept[i] = require_finite(&means, calculus, (ExprList){kept + i, 1}, expr_integer(dag, 1),
                                 failure, what)
                      .items[0];
    }
    return means;
}

Means mean_of_norm(Calculus *calculus, ExprList items, Expr power, Domain domain, const char *what)
{
    Means means = {.domain = domain};
    items = require_finite(&means, calculus, items, power, FAILURE_INFINITE, what);
    means.items = items;
    means.integrands = EXPR_LIST(calculus->dag, norm_power(calculus->dag, items, power));
    return means;
}
