/* The refutation of A4 by a line along which G tends to infinity at a point. */
#include "calculus/expectation.h"
#include "calculus/requirement.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/regularity/regularity.h"
#include "series/series.h"

static bool check_unbounded_moment(Conclusion *conclusion, Ledger *ledger,
                                   const Statement *statement, const Proof *proof)
{
    const Model *model = ledger_model(ledger);
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Dag *dag = model->dag;
    ExprList point, direction;
    if (statement->kind != STATEMENT_A4 || !read_two_points(&point, &direction, ledger, proof))
        return false;
    const Quantity *moment = derived_moment(ledger_derived(ledger));
    if (moment->obstacle)
        return false;
    ExprList curve = point_along(dag, point, direction, expr_power_si(dag, model->t, -1));
    Domain domain = domain_substitute(dag, domain_of_values(dag, moment), model->parameters, curve);
    Expr value = expr_substitute(dag, moment->values.items[0], model->parameters, curve);
    g_autoptr(Expander) expander = expander_new(dag, model->t, false);
    if (!series_domain_holds(expander, domain_settle(calculus, NULL, domain)) ||
        series_asymptote(expander, with_closed_means(calculus, value)).limit != LIMIT_PLUS_INF)
        return false;
    refute_at(conclusion, "G is unbounded near a point", curve);
    conclusion->witness.is_curve = true;
    conclusion->witness.limit = "inf";
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "Along θ = %s, which stays in a ball, G = %s tends to ∞.",
                                   expr_list_text(dag, curve), expr_text(dag, value)));
    return true;
}

const Rule rule_unbounded_moment = {"unbounded-moment", check_unbounded_moment};
