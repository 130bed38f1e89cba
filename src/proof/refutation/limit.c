/* A family of curves whose limit breaks the demand. Let the curve depend on numbers c, and divide
 * the demand on it by a scale s(t). Constants that serve for all t then serve the limits of its
 * parts, at every c. That is a demand on c, which a point or a root may break: so the floor of a
 * valley need have no closed form. */
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/refutation/forms.h"
#include "proof/refutation/shared.h"

/* Whether the curves are defined for all t > 0 and all values of the parameters. */
static bool is_family(const Model *model, ExprList family)
{
    for (size_t i = 0; i < family.count; i++)
        if (!expr_is_valid(family.items[i]) ||
            expr_has(family.items[i], HAS_SINGULARITY | HAS_EXPECT | HAS_PENDING))
            return false;
    ExprList free = expr_free_variables(model->dag, family);
    for (size_t i = 0; i < free.count; i++)
        if (free.items[i] != model->t && !expr_list_contains(model->parameters, free.items[i]))
            return false;
    return true;
}

/* A requirement holds for large t if its limit has one of its signs and is not 0. */
static bool require_in_limit(Demand *limit, Expander *expander, Requirement requirement,
                             ExprList family)
{
    Expr value =
        expr_substitute(ledger_dag(limit->ledger), requirement.value, limit->variables, family);
    Expr leading;
    if (requirement.signs == SIGNS_ANY ||
        !series_pointwise_limits(&leading, expander, (ExprList){&value, 1}))
        return false;
    demand_require(limit, leading, requirement.signs & SIGNS_NONZERO);
    return true;
}

const Demand *demand_in_limit(Expr *scale, const Demand *demand, Expander *expander,
                              ExprList family)
{
    const Model *model = ledger_model(demand->ledger);
    Dag *dag = model->dag;
    if (demand->local || demand->variables.count != model->parameters.count ||
        !is_family(model, family))
        return NULL;
    if (demand->infimum)
        expander_assume(expander, model->f_star, demand->infimum);
    ExprList parts = expr_list_join(dag, (ExprList){&demand->lhs, 1}, demand->terms);
    Expr *limits = DAG_NEW(dag, Expr, parts.count);
    *scale = series_pointwise_limits(limits, expander,
                                     expr_substitute_all(dag, parts, demand->variables, family));
    if (!*scale)
        return NULL;

    Demand *limit = DAG_NEW(dag, Demand, 1);
    *limit = *demand;
    limit->lhs = limits[0];
    limit->terms = (ExprList){limits + 1, demand->terms.count};
    limit->relation |= SIGNS_ZERO;
    limit->left = limit->right = NULL;
    limit->domain = (Domain){0};
    for (size_t i = 0; i < demand->domain.count; i++)
        if (!require_in_limit(limit, expander, demand->domain.items[i], family))
            return NULL;
    return limit;
}

const Proof *limit_proof(const Demand *demand, ExprList family, const Proof *in_limit)
{
    return refutation_proof(demand, rule_limit.name, family, in_limit->hints, false);
}

static void explain(Conclusion *conclusion, const Demand *demand, ExprList family, Expr scale,
                    ExprList center, ExprList radii)
{
    const Model *model = ledger_model(demand->ledger);
    Dag *dag = model->dag;
    Expr *unknowns = DAG_NEW(dag, Expr, center.count);
    for (size_t i = 0; i < center.count; i++)
        unknowns[i] =
            radii.count && !expr_is_zero(radii.items[i])
                ? expr_variable(dag, ROLE_SYMBOL, i, dag_printf(dag, "c%zu", i + 1), SIGNS_ANY)
                : center.items[i];
    ExprList curve =
        expr_substitute_all(dag, family, demand->variables, (ExprList){unknowns, center.count});
    conclusion->reason = dag_printf(dag, "%s%s", curve_reason(demand),
                                    radii.count ? ", next to the curve shown" : "");
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag,
                                   "Along %s, divide by %s and let t → ∞; means keep their limits "
                                   "by dominated convergence.",
                                   place_text(demand, curve), expr_text(dag, scale)));
    if (radii.count)
        conclusion_add_step(conclusion, dag,
                            dag_printf(dag,
                                       "By Krawczyk's test, the limits of the terms with constants "
                                       "have a common zero c, within %s of the numbers in %s.",
                                       expr_text(dag, largest_radius(dag, radii)),
                                       expr_list_text(dag, conclusion->witness.at)));
    conclusion_add_step(conclusion, dag,
                        "There no term with a constant helps, and the limit of the rest has the "
                        "wrong sign. So any constants fail once t is large enough.");
}

static bool check_limit(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    ExprList family, rest;
    bool flag;
    const Demand *demand = refutation_read(&family, &rest, &flag, ledger, statement, proof);
    if (!demand || flag || rest.count < family.count)
        return false;
    ExprList center = {rest.items, family.count},
             radii = {rest.items + family.count, rest.count - family.count};
    g_autoptr(Expander) expander = curve_expander(ledger, false);
    Expr scale;
    const Demand *limit = demand_in_limit(&scale, demand, expander, family);
    if (!limit ||
        !(radii.count ? root_refutes(limit, center, radii) : point_refutes(limit, center)))
        return false;

    refutation_begin(conclusion, demand,
                     expr_substitute_all(ledger_dag(ledger), family, demand->variables, center));
    conclusion->witness.is_curve = true;
    conclusion->witness.limit = statement->kind == STATEMENT_A1 ? "-inf" : "inf";
    explain(conclusion, demand, family, scale, center, radii);
    return true;
}

const Rule rule_limit = {"refuting limit", check_limit};
