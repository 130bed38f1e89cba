#include "search/strategy.h"

#include "proof/domination/constant.h"
#include "proof/domination/local_constant.h"
#include "proof/domination/modulus.h"
#include "proof/domination/statement.h"
#include "search/domination/answer.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"

#include <math.h>

static const int64_t stage_work[] = {
    [STAGE_QUICK] = 10000,
    [STAGE_THOROUGH] = 400000,
    [STAGE_POLISH] = 100000,
};

enum { DECAY_PROBLEMS = 3 }; /* bounds on the gradient and the Hessian, and the inequality */

/* A solver that searches, and keeps its proofs as the premises of a rule. */
typedef struct {
    Ledger *ledger;
    Stage stage;
    Budget *budget;
    GPtrArray *premises;
} Recorder;

static const Expr *solve_and_record(void *context, const Problem *problem)
{
    Recorder *recorder = context;
    Budget part = budget_borrow(recorder->budget, problem->terms.count > 1 ? 70 : 20);
    /* The inequality of A5, with its three terms, is beyond guessing. */
    Answer answer = problem->terms.count > 2
                        ? find_by_growth(problem, &part)
                        : find_answer(problem, recorder->stage, DIGITS_SHORT, &part);
    budget_return(recorder->budget, &part);
    const Proof *none = proof_new(problem->scope.dag, "none", (ExprList){0});
    g_ptr_array_add(recorder->premises, (gpointer)(answer.proof ? answer.proof : none));
    return answer.constants;
}

static Solver start_recording(Recorder *recorder)
{
    g_ptr_array_set_size(recorder->premises, 0);
    return (Solver){solve_and_record, recorder};
}

static bool submit_recorded(const Recorder *recorder, const Statement *statement, const Rule *rule,
                            ExprList hints)
{
    Dag *dag = ledger_dag(recorder->ledger);
    Proof *proof = proof_new(dag, rule->name, hints);
    proof_set_premises(dag, proof, (const Proof *const *)recorder->premises->pdata,
                       recorder->premises->len);
    return ledger_submit(recorder->ledger, statement, proof);
}

/* Two points, one after the other, with a large Hölder quotient; or none. */
static ExprList steepest_pair(Ledger *ledger, Budget *budget)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Scope scope = scope_new(model, (Region){0}, budget->deadline);
    ExprList others = scope_fresh_variables(&scope, model->loss, model->parameters.count);
    Minimum minimum = guess_minimum(&scope, expr_neg(dag, holder_quotient(ledger, others)), budget);
    return isfinite(minimum.value) ? minimum_point(dag, &minimum, 1e-6) : (ExprList){0};
}

static void find_holder(Recorder *recorder, const Statement *statement)
{
    Ledger *ledger = recorder->ledger;
    if (!expr_is_one(ledger_model(ledger)->alpha) &&
        gradient_modulus(ledger, false, start_recording(recorder)).holder) {
        Budget part = {stage_work[STAGE_QUICK], recorder->budget->deadline};
        submit_recorded(recorder, statement, &rule_holder, steepest_pair(ledger, &part));
    }
}

static bool try_variation(Recorder *recorder, const Statement *statement, Variation variation,
                          Expr decay)
{
    Dag *dag = ledger_dag(recorder->ledger);
    Expr constants[3];
    recorder->budget->work = stage_work[STAGE_THOROUGH] / 2;
    return bound_by_local_constant(constants, recorder->ledger, variation, decay,
                                   start_recording(recorder), NULL) &&
           submit_recorded(recorder, statement, &rule_local_constant,
                           EXPR_LIST(dag, expr_integer(dag, variation), decay));
}

/* A Hessian that decays is bounded, and one that is bounded needs no closer look at its growth. */
static void find_local_constant(Recorder *recorder, const Statement *statement)
{
    Ledger *ledger = recorder->ledger;
    Dag *dag = ledger_dag(ledger);
    Expr zero = expr_integer(dag, 0);
    if (try_variation(recorder, statement, VARIATION_PROVED, zero))
        return;
    if (ledger_verdict(ledger, STATEMENT_LIPSCHITZ) == VERDICT_PROVED) {
        /* The fastest decay that can be shown is the best; with it, the last problem is reached. */
        bool is_tried = false;
        for (slong quarters = 4; quarters > 0 && !is_tried; quarters--) {
            try_variation(recorder, statement, VARIATION_DECAY, expr_fraction(dag, quarters, 4));
            is_tried = recorder->premises->len == DECAY_PROBLEMS;
        }
    } else if (expr_is_one(ledger_model(ledger)->alpha) ||
               !try_variation(recorder, statement, VARIATION_MODULUS, zero)) {
        try_variation(recorder, statement, VARIATION_HESSIAN, zero);
    }
}

static bool find_samplewise(Recorder *recorder, const Statement *statement)
{
    Expr constants[2];
    return statement->kind == STATEMENT_EXPECTED_SMOOTHNESS &&
           bound_samplewise(constants, recorder->ledger, start_recording(recorder)) &&
           submit_recorded(recorder, statement, &rule_samplewise, (ExprList){0});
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
    Budget budget = {stage_work[statement->least ? STAGE_POLISH : STAGE_QUICK], scope.deadline};
    Expr ratio = expr_div(dag, expr_neg(dag, problem->lhs), problem->terms.items[0]);
    Minimum minimum = guess_minimum(&scope, ratio, &budget);
    return isfinite(minimum.value) ? minimum_point(dag, &minimum, 1e-7) : (ExprList){0};
}

static bool is_plain_bound(const Problem *problem)
{
    return problem->terms.count == 1 && expr_is_rational(problem->terms.items[0]);
}

static bool find_for_goal(Recorder *recorder, const Statement *statement, const Posed *posed)
{
    Ledger *ledger = recorder->ledger;
    Dag *dag = ledger_dag(ledger);
    Budget *budget = recorder->budget;
    const Problem problem = posed->problem;
    const Proof *domain = find_domain(&problem.scope, posed->domain, budget);
    if (!domain)
        return false;
    slong digits = statement->least ? DIGITS_KEPT : DIGITS_SHORT;
    Answer answer = {0};
    if (recorder->stage == STAGE_POLISH)
        answer = polish(&problem, rough_constants(ledger, statement), digits, budget);
    else if (is_plain_bound(&problem))
        answer = find_by_growth(&problem, budget); /* the general prover has had its turn */
    else
        answer = find_answer(&problem, recorder->stage, digits, budget);
    if (!answer.proof)
        return false;
    Proof *proof = proof_new(dag, rule_domination.name, extreme_point(&problem, statement));
    proof_set_premises(dag, proof, (const Proof *[]){domain, answer.proof}, 2);
    return ledger_submit(ledger, statement, proof);
}

static void find_constants(Recorder *recorder, const Statement *statement)
{
    if (recorder->stage == STAGE_POLISH && !rough_constants(recorder->ledger, statement))
        return;
    Posed posed;
    if (!pose_statement(&posed, recorder->ledger, statement) ||
        (recorder->stage == STAGE_POLISH && is_plain_bound(&posed.problem)))
        return;
    const Goal *goal = posed.goal;

    /* Where an expectation remains, a single draw is easier to handle and gives better constants.
     */
    if (expr_has(goal->lhs, HAS_EXPECT) && find_samplewise(recorder, statement))
        return;
    recorder->budget->work = stage_work[recorder->stage];
    if (find_for_goal(recorder, statement, &posed) || recorder->stage != STAGE_THOROUGH ||
        expr_has(goal->lhs, HAS_EXPECT))
        return;
    recorder->budget->work = stage_work[STAGE_POLISH];
    find_samplewise(recorder, statement);
}

void find_domination(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    Budget budget = {stage_work[stage], effort->deadline};
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    Recorder recorder = {ledger, stage, &budget, premises};
    if (statement->kind != STATEMENT_HOLDER && statement->kind != STATEMENT_A5)
        find_constants(&recorder, statement);
    else if (stage == STAGE_THOROUGH)
        (statement->kind == STATEMENT_A5 ? find_local_constant : find_holder)(&recorder, statement);
}
