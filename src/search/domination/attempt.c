#include "search/domination/attempt.h"

#include "proof/domination/constant.h"
#include "search/domination/recorder.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"

#include <math.h>

Attempt attempt_start(Ledger *ledger, const Statement *statement, int64_t work)
{
    Attempt attempt = {ledger, statement, .budget = {work, ledger_deadline(ledger)}};
    if (pose_statement(&attempt.posed, ledger, statement))
        attempt.domain =
            find_domain(&attempt.posed.problem.scope, attempt.posed.domain, &attempt.budget);
    return attempt;
}

/* Where the ratio of the sides is nearly largest, if there is one constant. */
static ExprList extreme_point(const Problem *problem, const Statement *statement)
{
    Dag *dag = problem->scope.dag;
    if (problem->terms.count != 1)
        return (ExprList){0};
    Scope scope = scope_assume(&problem->scope, problem->terms.items[0], SIGNS_POSITIVE);
    Budget budget = {stage_work(statement->least ? STAGE_POLISH : STAGE_QUICK), scope.deadline};
    Expr ratio = expr_div(dag, expr_neg(dag, problem->lhs), problem->terms.items[0]);
    Minimum minimum = guess_minimum(&scope, ratio, &budget);
    return isfinite(minimum.value) ? minimum_point(dag, &minimum, 1e-7) : (ExprList){0};
}

/* From an answer to the problem. */
static Answer for_ledger(const Attempt *attempt, Answer answer)
{
    Dag *dag = ledger_dag(attempt->ledger);
    if (!answer.proof)
        return answer;
    Proof *proof = proof_new(dag, rule_domination.name,
                             extreme_point(&attempt->posed.problem, attempt->statement));
    proof_set_premises(dag, proof, (const Proof *[]){attempt->domain, answer.proof}, 2);
    return (Answer){proof, answer.constants};
}

static slong digits_for(const Attempt *attempt)
{
    return attempt->statement->least ? DIGITS_KEPT : DIGITS_SHORT;
}

Answer attempt_formulas(Attempt *attempt, Stage stage, bool may_guess)
{
    const Problem *problem = &attempt->posed.problem;
    if (!attempt->domain || problem->terms.count == 0)
        return (Answer){0};
    return for_ledger(attempt,
                      may_guess ? find_answer(problem, stage, digits_for(attempt), &attempt->budget)
                                : find_by_growth(problem, &attempt->budget));
}

Answer attempt_known(const Attempt *attempt)
{
    StatementKind kind = attempt->statement->kind;
    if (!attempt->domain || (kind != STATEMENT_AFFINE_VARIANCE && kind < STATEMENT_CONDITION))
        return (Answer){0};
    return for_ledger(attempt,
                      find_by_known(attempt->ledger, &attempt->posed.problem, digits_for(attempt)));
}

/* The worse the constants, the more work they are worth. */
Answer attempt_polish(Attempt *attempt, const Expr *rough)
{
    const Problem *problem = &attempt->posed.problem;
    if (!attempt->domain)
        return (Answer){0};
    double score = constants_score(rough, problem->terms.count);
    attempt->budget.work = (int64_t)((double)attempt->budget.work * CLAMP(score / 5, 0.5, 3));
    return for_ledger(attempt,
                      find_by_guessing(problem, rough, digits_for(attempt), &attempt->budget));
}
