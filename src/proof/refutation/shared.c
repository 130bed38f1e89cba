#include "proof/refutation/shared.h"

#include "base/decimal.h"
#include "calculus/expectation.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "law/rows.h"

enum { BYTE_COUNT = 3, DIGITS = 6 };

const Proof *refutation_proof(const Demand *demand, const char *rule, ExprList first,
                              ExprList second, bool flag)
{
    Dag *dag = ledger_dag(demand->ledger);
    Proof *proof = proof_new(dag, rule, expr_list_join(dag, first, second));
    uint8_t bytes[BYTE_COUNT] = {(uint8_t)demand->index, (uint8_t)(demand->index >> 8), flag};
    proof_set_bytes(dag, proof, bytes, BYTE_COUNT);
    return proof;
}

const Demand *refutation_read(ExprList *first, ExprList *second, bool *flag, Ledger *ledger,
                              const Statement *statement, const Proof *proof)
{
    if (proof->byte_count != BYTE_COUNT || proof->bytes[2] > 1 || proof->premise_count > 0)
        return NULL;
    const Demand *demand = demand_of(ledger, statement, proof->bytes[0] + 256U * proof->bytes[1]);
    if (!demand || proof->hints.count < demand->variables.count)
        return NULL;
    *first = (ExprList){proof->hints.items, demand->variables.count};
    *second = (ExprList){proof->hints.items + first->count, proof->hints.count - first->count};
    *flag = proof->bytes[2];
    return demand;
}

Expr with_means_closed(Ledger *ledger, Expr e)
{
    if (!expr_has(e, HAS_EXPECT) || laws_most_rows(ledger_model(ledger)->laws) > 0)
        return e;
    return with_closed_means(derived_calculus(ledger_derived(ledger)), e);
}

Expr demand_value_at(const Demand *demand, Expr e, ExprList values)
{
    return with_means_closed(
        demand->ledger, expr_substitute(ledger_dag(demand->ledger), e, demand->variables, values));
}

Witness demand_witness_at(const Demand *demand, ExprList values)
{
    size_t dimension = ledger_model(demand->ledger)->parameters.count;
    return (Witness){
        .at = {values.items, dimension},
        .extra = {values.items + dimension, demand->own_count},
        .to = {values.items + demand_base_count(demand), demand->partner_count},
    };
}

void refutation_begin(Conclusion *conclusion, const Demand *demand, ExprList values)
{
    conclusion->verdict = VERDICT_REFUTED;
    conclusion->witness = demand_witness_at(demand, values);
    for (const char *const *step = demand->justification; *step; step++)
        conclusion_add_step(conclusion, ledger_dag(demand->ledger), *step);
}

const char *place_text(const Demand *demand, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    Witness witness = demand_witness_at(demand, values);
    const char *text = dag_printf(dag, "θ = %s", expr_list_text(dag, witness.at));
    for (size_t i = witness.at.count; i < demand_base_count(demand); i++)
        text = dag_printf(dag, "%s, %s = %s", text, demand->variables.items[i]->name,
                          expr_text(dag, values.items[i]));
    return witness.to.count ? dag_printf(dag, "%s, φ = %s", text, expr_list_text(dag, witness.to))
                            : text;
}

const char *demand_with_outcome(const Demand *demand, const char *text, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    const char *outcome = demand->outcome;
    for (size_t i = 0; i < values.count; i++) {
        Expr variable = demand->variables.items[i];
        if (variable->role == ROLE_RANDOM)
            outcome =
                dag_printf(dag, "%s = %s%s%s", variable->name, expr_text(dag, values.items[i]),
                           outcome ? ", " : "", outcome ? outcome : "");
    }
    return outcome ? dag_printf(dag, "%s, when %s", text, outcome) : text;
}

const char *interval_text(Dag *dag, const Interval *x)
{
    g_autofree char *lo = decimal_text_of_arf(x->lo, DIGITS, ROUND_DOWN);
    g_autofree char *hi = decimal_text_of_arf(x->hi, DIGITS, ROUND_UP);
    return g_str_equal(lo, hi) ? dag_printf(dag, "%s", lo) : dag_printf(dag, "in [%s, %s]", lo, hi);
}
