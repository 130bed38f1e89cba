#include "proof/domination/implication.h"
#include "search/strategy.h"

static void submit_row(Ledger *ledger, const Statement *statement, const Rule *rule, size_t row)
{
    Dag *dag = ledger_dag(ledger);
    ledger_submit(ledger, statement,
                  proof_new(dag, rule->name, EXPR_LIST(dag, expr_integer(dag, (slong)row))));
}

void find_implication(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    (void)stage, (void)effort;
    const bool open = ledger_conclusion(ledger, statement)->verdict == VERDICT_UNKNOWN;
    if (open && ledger_verdict(ledger, STATEMENT_A1) == VERDICT_REFUTED &&
        ledger_submit(ledger, statement,
                      proof_new(ledger_dag(ledger), rule_no_lower_bound.name, (ExprList){0})))
        return;

    for (size_t i = 0; i < implication_count; i++) {
        Verdict verdict = ledger_conclusion(ledger, statement)->verdict;
        if (implications[i].conclusion == statement->kind) {
            if (verdict == VERDICT_UNKNOWN || implications[i].add_constants)
                submit_row(ledger, statement, &rule_implication, i);
        } else if (verdict == VERDICT_UNKNOWN &&
                   ledger_verdict(ledger, implications[i].conclusion) == VERDICT_REFUTED) {
            submit_row(ledger, statement, &rule_contraposition, i);
        }
    }
}
