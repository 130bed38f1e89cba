/* The order of the searches for a statement with constants. */
#include "search/strategy.h"

#include "law/rows.h"
#include "proof/domination/samplewise.h"
#include "proof/domination/slopes.h"
#include "search/domination/attempt.h"
#include "search/domination/local.h"
#include "search/domination/recorder.h"
#include "search/domination/slopes.h"

enum {
    MODEST_SCORE = 10,         /* of constants whose product is about e^10 */
    LENGTHENING = 6,           /* of the work, in the last search */
    GRAM_WORK_LIMIT = 4000000, /* rows times the square of the number of parameters */
};

static bool find_samplewise(Ledger *ledger, const Statement *statement, Stage stage, int64_t work)
{
    if (statement->kind != STATEMENT_EXPECTED_SMOOTHNESS ||
        ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED)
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

/* On such a bound the general prover has had its turn, in `find_inequality`. */
static bool is_plain_bound(const Problem *problem)
{
    return problem->terms.count == 1 && expr_is_rational(problem->terms.items[0]);
}

/* Whether the table is small enough for the means of all products of two features. */
static bool is_affordable(const Model *model)
{
    size_t order = model->parameters.count;
    return MAX(laws_most_rows(model->laws), order) * order * order <= GRAM_WORK_LIMIT;
}

static bool has_mean(const Attempt *attempt)
{
    return attempt->posed.goal && expr_has(attempt->posed.problem.lhs, HAS_EXPECT);
}

static bool is_modest(const Attempt *attempt, Answer answer)
{
    return answer.proof &&
           constants_score(answer.constants, attempt->posed.problem.terms.count) < MODEST_SCORE;
}

static Answer better_of(const Attempt *attempt, Answer first, Answer second)
{
    return answer_is_better(second, first, attempt->posed.problem.terms.count) ? second : first;
}

/* From the structure of the loss and from other verdicts. That is quick, but seldom sharp. */
static Answer find_by_structure(const Attempt *attempt)
{
    if (!is_affordable(ledger_model(attempt->ledger)))
        return (Answer){0};
    Answer known = attempt_known(attempt);
    return better_of(attempt, known, find_by_slopes(attempt->ledger, attempt->statement));
}

/* The best answer that the stage affords. Formulas that hold a mean are slow, and rarely improve on
 * a modest answer. */
static Answer find_best(Attempt *attempt, Stage stage)
{
    const Problem *problem = &attempt->posed.problem;
    Answer structural = stage == STAGE_THOROUGH ? find_by_structure(attempt) : (Answer){0};
    if (has_mean(attempt) && is_modest(attempt, structural))
        return structural;
    Answer direct = attempt_formulas(
        attempt, stage, !is_plain_bound(problem) && !(has_mean(attempt) && structural.proof));
    if (stage == STAGE_QUICK && direct.proof && !is_modest(attempt, direct))
        structural = find_by_structure(attempt);
    return better_of(attempt, direct, structural);
}

/* Cases deep in a tree get a small share of the work. If that was not the obstacle, the second
 * search fails as early as the first. */
static void find_at_length(Attempt *attempt)
{
    if (attempt->posed.problem.terms.count < 2 ||
        ledger_conclusion(attempt->ledger, attempt->statement)->verdict != VERDICT_UNKNOWN)
        return;
    attempt->budget.work = LENGTHENING * stage_work(STAGE_THOROUGH);
    ledger_submit(attempt->ledger, attempt->statement,
                  attempt_formulas(attempt, STAGE_THOROUGH, false).proof);
}

static void find_constants(Ledger *ledger, const Statement *statement, Stage stage);

/* `expected_smoothness`, and A5 with it, would inherit the large constants that slopes give to
 * `affine_variance`. So it has its turn at once; with strong convexity it returns smaller ones. */
static void follow_slopes(const Attempt *affine, Answer held, Stage stage)
{
    Ledger *ledger = affine->ledger;
    if (ledger_verdict(ledger, STATEMENT_EXPECTED_SMOOTHNESS) != VERDICT_UNKNOWN)
        return;
    find_constants(ledger, &ledger_model(ledger)->statements[STATEMENT_EXPECTED_SMOOTHNESS], stage);
    Answer known = attempt_known(affine);
    if (answer_is_better(known, held, affine->posed.problem.terms.count))
        ledger_submit(ledger, affine->statement, known.proof);
}

static void find_constants(Ledger *ledger, const Statement *statement, Stage stage)
{
    Attempt attempt = attempt_start(ledger, statement, stage_work(stage));

    /* Where an expectation remains, one draw is easier to handle and gives better constants. */
    if (has_mean(&attempt) && find_samplewise(ledger, statement, stage, stage_work(stage)))
        return;
    Answer answer = find_best(&attempt, stage);
    if (ledger_submit(ledger, statement, answer.proof)) {
        if (statement->kind == STATEMENT_AFFINE_VARIANCE &&
            g_str_equal(answer.proof->rule, rule_slopes.name))
            follow_slopes(&attempt, answer, stage);
    } else if (!has_mean(&attempt) && stage == STAGE_THOROUGH &&
               !find_samplewise(ledger, statement, stage, stage_work(STAGE_POLISH))) {
        find_at_length(&attempt);
    }
}

static void polish_constants(Ledger *ledger, const Statement *statement)
{
    const Expr *rough = rough_constants(ledger, statement);
    int64_t work = stage_work(STAGE_POLISH);
    if (!rough)
        return;
    Attempt attempt = attempt_start(ledger, statement, work);
    if (is_plain_bound(&attempt.posed.problem))
        return;
    if (!has_mean(&attempt) || !find_samplewise(ledger, statement, STAGE_POLISH, work))
        ledger_submit(ledger, statement, attempt_polish(&attempt, rough).proof);
}

/* Under a continuous law it often betters the general prover; the rules for rows cover tables. */
static bool try_curvatures(Ledger *ledger, const Statement *lipschitz)
{
    const Model *model = ledger_model(ledger);
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    bool is_mean = false;
    for (size_t i = 0; !gradient->obstacle && i < gradient->values.count; i++)
        is_mean = is_mean || expr_has(gradient->values.items[i], HAS_EXPECT);
    bool is_open = ledger_verdict(ledger, STATEMENT_LIPSCHITZ) == VERDICT_UNKNOWN;
    return (is_open || (is_mean && laws_most_rows(model->laws) == 0)) && is_affordable(model) &&
           ledger_submit(ledger, lipschitz,
                         proof_new(model->dag, rule_curvatures.name, (ExprList){0}));
}

void find_domination(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    (void)effort;
    StatementKind kind = statement->kind;
    if (kind == STATEMENT_LIPSCHITZ && stage != STAGE_QUICK && try_curvatures(ledger, statement))
        return;
    if (kind == STATEMENT_BOUNDED_VARIANCE && stage == STAGE_THOROUGH &&
        find_shift(ledger, statement))
        return;
    if (stage == STAGE_POLISH)
        polish_constants(ledger, statement);
    else if (kind == STATEMENT_HOLDER && stage == STAGE_THOROUGH)
        find_holder(ledger, statement);
    else if (kind == STATEMENT_A5 && stage == STAGE_THOROUGH)
        find_local_constant(ledger, statement);
    else if (kind != STATEMENT_CLAIM || stage == STAGE_THOROUGH)
        find_constants(ledger, statement, stage);
}
