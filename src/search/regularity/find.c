/* The strategy: proofs of A2, A3 and A4, and the order of this folder's other searches. */
#include "expr/print.h"
#include "proof/regularity/regularity.h"
#include "search/inequality/prove.h"
#include "search/regularity/searches.h"
#include "search/strategy.h"

static bool find_proof(Ledger *ledger, const Statement *statement, Budget budget)
{
    static const Rule *const rules[] = {[STATEMENT_A2] = &rule_holder_gradient,
                                        [STATEMENT_A3] = &rule_unbiased,
                                        [STATEMENT_A4] = &rule_bounded_moment};
    Dag *dag = ledger_dag(ledger);
    const Domain *domain = assumed_domain(ledger, statement);
    if (!domain)
        return false;
    Proof *proof = proof_new(dag, rules[statement->kind]->name, (ExprList){0});
    if (domain->count > 0) {
        Scope scope = scope_new(ledger_model(ledger), (Region){0}, budget.deadline);
        const Proof *premise = budget.work > 0 ? find_domain(&scope, *domain, &budget) : NULL;
        if (!premise)
            return false;
        proof_set_premises(dag, proof, &premise, 1);
    }
    return ledger_submit(ledger, statement, proof);
}

static void note_obstacle(Ledger *ledger, const Statement *statement)
{
    Derived *derived = ledger_derived(ledger);
    const Quantity *quantity;
    switch (statement->kind) {
    case STATEMENT_A1:
    case STATEMENT_CONVEX:
        quantity = derived_objective(derived);
        break;
    case STATEMENT_A2:
    case STATEMENT_A3:
    case STATEMENT_LIPSCHITZ:
    case STATEMENT_HOLDER:
    case STATEMENT_L0_L1:
        quantity = derived_gradient(derived);
        break;
    case STATEMENT_A4:
    case STATEMENT_A5:
        quantity = derived_moment(derived);
        break;
    case STATEMENT_CONDITION:
    case STATEMENT_CLAIM:
        quantity = derived_resolve(
            derived, expr_list_join(ledger_dag(ledger), statement->lhs, statement->rhs),
            statement->domain);
        break;
    default:
        quantity = derived_second_moment(derived);
    }
    if (quantity->obstacle || quantity->missing)
        ledger_note(ledger, statement, quantity->obstacle ? quantity->obstacle : quantity->missing);
    else if (statement->kind == STATEMENT_A2 && quantity->continuous)
        ledger_note(ledger, statement,
                    quantity->holder->signs == SIGNS_POSITIVE && quantity->domain.count == 0
                        ? dag_printf(ledger_dag(ledger), "it holds for α ≤ %s",
                                     expr_text(ledger_dag(ledger), quantity->holder))
                        : "∇F is continuous where F is defined");
}

void find_regularity(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    if (stage == STAGE_POLISH ||
        (statement->kind >= STATEMENT_P1 && statement->kind <= STATEMENT_P4))
        return;
    if (stage == STAGE_THOROUGH) {
        if (!find_proof(ledger, statement, (Budget){WORK_THOROUGH, effort->deadline}) &&
            !find_bounded_slopes(ledger, statement, effort))
            note_obstacle(ledger, statement);
        return;
    }
    if (find_proof(ledger, statement, (Budget){0, effort->deadline}) ||
        find_nonexistence(ledger, statement) || find_bounded_draw(ledger, statement, effort) ||
        find_irregularity(ledger, statement))
        return;
    find_proof(ledger, statement, (Budget){WORK_QUICK, effort->deadline});
}
