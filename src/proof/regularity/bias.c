/* The refutation of A3 by a point at which E g is not the gradient. */
#include "calculus/requirement.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/refutation/number.h"
#include "proof/regularity/regularity.h"

/* Its values at a place, if they are shown to be right there. */
static bool values_at(ExprList *values, Calculus *calculus, const Quantity *quantity,
                      ExprList place)
{
    Dag *dag = calculus->dag;
    Domain domain = domain_of_values(dag, quantity);
    if (quantity->obstacle ||
        !domain_follows(calculus, NULL,
                        domain_substitute(dag, domain, calculus->parameters, place)))
        return false;
    *values = expr_substitute_all(dag, quantity->values, calculus->parameters, place);
    return true;
}

static bool check_bias(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                       const Proof *proof)
{
    Derived *derived = ledger_derived(ledger);
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    ExprList means, slopes;
    if (statement->kind != STATEMENT_A3 ||
        !are_constants(calculus, proof->hints, calculus->parameters.count) ||
        !values_at(&means, calculus, derived_mean_gradient(derived), proof->hints) ||
        !values_at(&slopes, calculus, derived_gradient(derived), proof->hints))
        return false;
    for (size_t i = 0; i < means.count; i++) {
        if (!number_has_signs(ledger, NULL, expr_sub(dag, means.items[i], slopes.items[i]),
                              SIGNS_NONZERO))
            continue;
        refute_at(conclusion, "g is biased: E g ≠ ∇F at this point", proof->hints);
        conclusion_add_step(
            conclusion, dag,
            dag_printf(
                dag, "At θ = %s, the component for %s is %s in E g and %s in ∇F, and these differ.",
                expr_list_text(dag, proof->hints), calculus->parameters.items[i]->name,
                expr_text(dag, means.items[i]), expr_text(dag, slopes.items[i])));
        return true;
    }
    return false;
}

const Rule rule_bias = {"bias", check_bias};
