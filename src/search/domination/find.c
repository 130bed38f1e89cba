/* The order of the searches for a statement with constants. */
#include "search/strategy.h"

#include "law/rows.h"
#include "proof/domination/constant.h"
#include "proof/domination/samplewise.h"
#include "proof/domination/slopes.h"
#include "proof/domination/statement.h"
#include "search/domination/answer.h"
#include "search/domination/local.h"
#include "search/domination/recorder.h"
#include "search/domination/slopes.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"

#include <math.h>

enum {
    MODEST_SCORE = 10,         /* of constants whose product is about e^10 */
    GRAM_WORK_LIMIT = 4000000, /* rows times the square of the number of parameters */
};

static bool find_samplewise(Ledger *ledger, const Statement *statement, Stage stage, int64_t work)
{
    if (statement->kind != STATEMENT_EXPECTED_SMOOTHNESS)
        return false;
    Recorder *recorder = recorder_new(ledger, stage);
    recorder->budget.work = work;
    Expr constants[2];
    return bound_samplewise(constants, ledger, recorder_solver(recorder)) &&
           ledger_submit(ledger, statement,
                         recorder_proof(recorder, &rule_samplewise, (ExprList){0}));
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
    if (problem->terms.count != 1)
        return (ExprList){0};
    Scope scope = scope_assume(&problem->scope, problem->terms.items[0], SIGNS_POSITIVE);
    Budget budget = {stage_work(statement->least ? STAGE_POLISH : STAGE_QUICK), scope.deadline};
    Expr ratio = expr_div(dag, expr_neg(dag, problem->lhs), problem->terms.items[0]);
    Minimum minimum = guess_minimum(&scope, ratio, &budget);
    return isfinite(minimum.value) ? minimum_point(dag, &minimum, 1e-7) : (ExprList){0};
}

/* On such a bound the general prover has had its turn, in `find_inequality`. */
static bool is_plain_bound(const Problem *problem)
{
    return problem->terms.count == 1 && expr_is_rational(problem->terms.items[0]);
}

/* The answer with a proof for the ledger in place of that of its problem. */
static Answer as_domination(const Statement *statement, const Posed *posed, const Proof *domain,
                            Answer answer)
{
    Dag *dag = posed->problem.scope.dag;
    if (!answer.proof)
        return answer;
    Proof *proof = proof_new(dag, rule_domination.name, extreme_point(&posed->problem, statement));
    proof_set_premises(dag, proof, (const Proof *[]){domain, answer.proof}, 2);
    return (Answer){proof, answer.constants};
}

static slong digits_for(const Statement *statement)
{
    return statement->least ? DIGITS_KEPT : DIGITS_SHORT;
}

/* Whether the means of the products of two features are. */
static bool is_affordable(const Model *model)
{
    size_t order = model->parameters.count;
    return MAX(laws_most_rows(model->laws), order) * order * order <= GRAM_WORK_LIMIT;
}

static bool is_modest(Answer answer, const Posed *posed)
{
    return answer.proof &&
           constants_score(answer.constants, posed->problem.terms.count) < MODEST_SCORE;
}

/* From the structure of the loss and from other verdicts. That is quick, but seldom sharp. */
static Answer find_by_structure(Ledger *ledger, const Statement *statement, const Posed *posed,
                                const Proof *domain)
{
    if (!is_affordable(ledger_model(ledger)))
        return (Answer){0};
    /* For the other built-in statements, the implications do this. */
    bool may_combine =
        statement->kind == STATEMENT_AFFINE_VARIANCE || statement->kind >= STATEMENT_CONDITION;
    Answer known =
        may_combine ? as_domination(statement, posed, domain,
                                    find_by_known(ledger, &posed->problem, digits_for(statement)))
                    : (Answer){0};
    Answer slopes = find_by_slopes(ledger, statement);
    return answer_is_better(slopes, known, posed->problem.terms.count) ? slopes : known;
}

/* The best answer that the stage affords. Where a mean is left in the formulas they are slow, and
 * rarely improve on a modest answer. */
static Answer find_best(Ledger *ledger, const Statement *statement, const Posed *posed, Stage stage)
{
    const Problem *problem = &posed->problem;
    Budget budget = {stage_work(stage), ledger_deadline(ledger)};
    const Proof *domain = find_domain(&problem->scope, posed->domain, &budget);
    if (!domain)
        return (Answer){0};
    slong digits = digits_for(statement);
    if (stage == STAGE_POLISH)
        return as_domination(statement, posed, domain,
                             polish(problem, rough_constants(ledger, statement), digits, &budget));

    Answer structural =
        stage == STAGE_THOROUGH ? find_by_structure(ledger, statement, posed, domain) : (Answer){0};
    bool has_mean = expr_has(problem->lhs, HAS_EXPECT);
    if (problem->terms.count == 0 || (has_mean && is_modest(structural, posed)))
        return structural;
    bool may_guess = !is_plain_bound(problem) && !(has_mean && structural.proof);
    Answer direct =
        may_guess ? find_answer(problem, stage, digits, &budget) : find_by_growth(problem, &budget);
    if (stage == STAGE_QUICK && direct.proof && !is_modest(direct, posed))
        structural = find_by_structure(ledger, statement, posed, domain);
    return answer_is_better(structural, direct, problem->terms.count)
               ? structural
               : as_domination(statement, posed, domain, direct);
}

static void find_constants(Ledger *ledger, const Statement *statement, Stage stage)
{
    Posed posed;
    if ((statement->kind == STATEMENT_CLAIM && stage != STAGE_THOROUGH) ||
        (stage == STAGE_POLISH && !rough_constants(ledger, statement)) ||
        !pose_statement(&posed, ledger, statement) ||
        (stage == STAGE_POLISH && is_plain_bound(&posed.problem)))
        return;

    /* Where an expectation remains, one draw is easier to handle and gives better constants. */
    bool has_mean = expr_has(posed.problem.lhs, HAS_EXPECT);
    if (has_mean && find_samplewise(ledger, statement, stage, stage_work(stage)))
        return;
    Answer answer = find_best(ledger, statement, &posed, stage);
    const Proof *proof = answer.proof;
    if (!ledger_submit(ledger, statement, proof)) {
        if (!has_mean && stage == STAGE_THOROUGH)
            find_samplewise(ledger, statement, stage, stage_work(STAGE_POLISH));
        return;
    }

    /* `expected_smoothness`, and A5 with it, would inherit the large constants that slopes give. */
    const Statement *smoothness = &ledger_model(ledger)->statements[STATEMENT_EXPECTED_SMOOTHNESS];
    if (statement->kind == STATEMENT_AFFINE_VARIANCE &&
        g_str_equal(proof->rule, rule_slopes.name) &&
        ledger_conclusion(ledger, smoothness)->verdict == VERDICT_UNKNOWN) {
        find_constants(ledger, smoothness, stage);

        /* With strong convexity it gives smaller ones in turn. */
        const Proof *domain = find_domain(&posed.problem.scope, posed.domain,
                                          &(Budget){WORK_QUICK, ledger_deadline(ledger)});
        Answer known = find_by_known(ledger, &posed.problem, DIGITS_SHORT);
        if (domain && answer_is_better(known, answer, 2))
            ledger_submit(ledger, statement, as_domination(statement, &posed, domain, known).proof);
    }
}

/* Under a continuous law it often betters the general prover; the rules for rows cover tables. */
static bool try_curvatures(Ledger *ledger, const Statement *lipschitz)
{
    const Model *model = ledger_model(ledger);
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    bool has_mean = false;
    for (size_t i = 0; !gradient->obstacle && i < gradient->values.count; i++)
        has_mean = has_mean || expr_has(gradient->values.items[i], HAS_EXPECT);
    bool is_open = ledger_verdict(ledger, STATEMENT_LIPSCHITZ) == VERDICT_UNKNOWN;
    return (is_open || (has_mean && laws_most_rows(model->laws) == 0)) && is_affordable(model) &&
           ledger_submit(ledger, lipschitz,
                         proof_new(model->dag, rule_curvatures.name, (ExprList){0}));
}

void find_domination(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    (void)effort;
    if (statement->kind == STATEMENT_LIPSCHITZ && stage != STAGE_QUICK &&
        try_curvatures(ledger, statement))
        return;
    if (statement->kind != STATEMENT_HOLDER && statement->kind != STATEMENT_A5)
        find_constants(ledger, statement, stage);
    else if (stage == STAGE_THOROUGH)
        (statement->kind == STATEMENT_A5 ? find_local_constant : find_holder)(ledger, statement);
}
