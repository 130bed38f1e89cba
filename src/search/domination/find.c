/* The order of the searches for a statement with constants. */
#include "search/strategy.h"

#include "proof/domination/constant.h"
#include "proof/domination/samplewise.h"
#include "proof/domination/statement.h"
#include "search/domination/answer.h"
#include "search/domination/local.h"
#include "search/domination/recorder.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"

#include <math.h>

static bool find_samplewise(Ledger *ledger, const Statement *statement, Stage stage, int64_t work)
{
    if (statement->kind != STATEMENT_EXPECTED_SMOOTHNESS)
        return false;
    Recorder *recorder = recorder_new(ledger, stage);
    recorder->budget.work = work;
    Expr constants[2];
    return bound_samplewise(constants, ledger, recorder_solver(recorder)) &&
           recorder_submit(recorder, statement, &rule_samplewise, (ExprList){0});
}

/* The constants in force, if they came from the growth calculus, which is seldom sharp. */
static const Expr *rough_constants(Ledger *ledger, const Statement *statement)
{
    const Conclusion *held = ledger_conclusion(ledger, statement);
    size_t count = 0;
    const LedgerEntry *entries = ledger_entries(ledger, &count);
    bool is_rough = false;
    for (size_t i = 0; i < count; i++) {
        const Proof *proof = entries[i].proof;
        is_rough = is_rough || (entries[i].statement == statement &&
                                g_str_equal(proof->rule, rule_domination.name) &&
                                g_str_equal(proof->premises[1]->rule, PROOF_GROWTH));
    }
    Expr *constants = DAG_NEW(ledger_dag(ledger), Expr, held->constant_count + 1);
    for (size_t i = 0; i < held->constant_count; i++)
        constants[i] = held->constants[i].value;
    return is_rough ? constants : NULL;
}

/* The worse the constants, the more work they are worth. */
static Answer polish(const Problem *problem, const Expr *rough, slong digits, Budget *budget)
{
    double score = constants_score(rough, problem->terms.count);
    budget->work = (int64_t)((double)budget->work * CLAMP(score / 5, 0.5, 3));
    return find_by_guessing(problem, rough, digits, budget);
}

/* Where the ratio of the sides is nearly largest, if there is one constant. */
static ExprList extreme_point(const Problem *problem, const Statement *statement)
{
    Dag *dag = problem->scope.dag;
    if (problem->terms.count > 1)
        return (ExprList){0};
    Scope scope = scope_assume(&problem->scope, problem->terms.items[0], SIGNS_POSITIVE);
    Budget budget = {stage_work(statement->least ? STAGE_POLISH : STAGE_QUICK), scope.deadline};
    Expr ratio = expr_div(dag, expr_neg(dag, problem->lhs), problem->terms.items[0]);
    Minimum minimum = guess_minimum(&scope, ratio, &budget);
    return isfinite(minimum.value) ? minimum_point(dag, &minimum, 1e-7) : (ExprList){0};
}

static bool is_plain_bound(const Problem *problem)
{
    return problem->terms.count == 1 && expr_is_rational(problem->terms.items[0]);
}

static bool find_for_goal(Ledger *ledger, const Statement *statement, const Posed *posed,
                          Stage stage)
{
    Dag *dag = ledger_dag(ledger);
    Budget *budget = &(Budget){stage_work(stage), ledger_deadline(ledger)};
    const Problem problem = posed->problem;
    const Proof *domain = find_domain(&problem.scope, posed->domain, budget);
    if (!domain)
        return false;
    slong digits = statement->least ? DIGITS_KEPT : DIGITS_SHORT;
    Answer answer = {0};
    if (stage == STAGE_POLISH)
        answer = polish(&problem, rough_constants(ledger, statement), digits, budget);
    else if (is_plain_bound(&problem))
        answer = find_by_growth(&problem, budget); /* the general prover has had its turn */
    else
        answer = find_answer(&problem, stage, digits, budget);
    if (!answer.proof)
        return false;
    Proof *proof = proof_new(dag, rule_domination.name, extreme_point(&problem, statement));
    proof_set_premises(dag, proof, (const Proof *[]){domain, answer.proof}, 2);
    return ledger_submit(ledger, statement, proof);
}

static void find_constants(Ledger *ledger, const Statement *statement, Stage stage)
{
    Posed posed;
    if ((stage == STAGE_POLISH && !rough_constants(ledger, statement)) ||
        !pose_statement(&posed, ledger, statement) ||
        (stage == STAGE_POLISH && is_plain_bound(&posed.problem)))
        return;

    /* Where an expectation remains, one draw is easier to handle and gives better constants. */
    bool has_mean = expr_has(posed.goal->lhs, HAS_EXPECT);
    if (has_mean && find_samplewise(ledger, statement, stage, stage_work(stage)))
        return;
    if (!find_for_goal(ledger, statement, &posed, stage) && !has_mean && stage == STAGE_THOROUGH)
        find_samplewise(ledger, statement, stage, stage_work(STAGE_POLISH));
}

void find_domination(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    (void)effort;
    if (statement->kind != STATEMENT_HOLDER && statement->kind != STATEMENT_A5)
        find_constants(ledger, statement, stage);
    else if (stage == STAGE_THOROUGH)
        (statement->kind == STATEMENT_A5 ? find_local_constant : find_holder)(ledger, statement);
}
