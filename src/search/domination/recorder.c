#include "search/domination/recorder.h"

#include "proof/domination/constant.h"
#include "search/domination/answer.h"

/* Percentages of the work that is left: for a bound by one number, and by several terms. */
enum { BOUND_SHARE = 20, TERMS_SHARE = 70 };

int64_t stage_work(Stage stage)
{
    static const int64_t work[] = {
        [STAGE_QUICK] = 10000,
        [STAGE_THOROUGH] = 400000,
        [STAGE_POLISH] = 100000,
    };
    return work[stage];
}

Recorder *recorder_new(Ledger *ledger, Stage stage)
{
    Dag *dag = ledger_dag(ledger);
    Recorder *recorder = DAG_NEW(dag, Recorder, 1);
    *recorder = (Recorder){ledger,
                           stage,
                           {stage_work(stage), ledger_deadline(ledger)},
                           false,
                           dag_adopt(dag, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref)};
    return recorder;
}

static const Expr *solve_and_record(void *context, const Problem *problem)
{
    Recorder *recorder = context;
    Budget part =
        budget_borrow(&recorder->budget, problem->terms.count > 1 ? TERMS_SHARE : BOUND_SHARE);
    /* The inequality of A5, with its three terms, is beyond guessing. */
    Answer answer = problem->terms.count > 2
                        ? find_by_growth(problem, &part)
                        : find_answer(problem, recorder->stage, DIGITS_SHORT, &part);
    if (answer.proof && recorder->sharpens && problem->terms.count > 1)
        answer = answer_sharpened(problem, answer, DIGITS_SHORT, &part);
    budget_return(&recorder->budget, &part);
    const Proof *none = proof_new(problem->scope.dag, "none", (ExprList){0});
    g_ptr_array_add(recorder->premises, (gpointer)(answer.proof ? answer.proof : none));
    return answer.constants;
}

Solver recorder_solver(Recorder *recorder) { return (Solver){solve_and_record, recorder}; }

const Proof *recorder_proof(const Recorder *recorder, const Rule *rule, ExprList hints)
{
    Dag *dag = ledger_dag(recorder->ledger);
    Proof *proof = proof_new(dag, rule->name, hints);
    proof_set_premises(dag, proof, (const Proof *const *)recorder->premises->pdata,
                       recorder->premises->len);
    return proof;
}
