#include "search/domination/answer.h"

#include "proof/domination/constant.h"
#include "search/domination/cases.h"
#include "search/inequality/prove.h"

#include <math.h>

enum { RESCALINGS = 6 };

/* Percentages of the work that is left, for an attempt that another may follow. */
enum { CHOICE_SHARE = 35, FIRST_METHOD_SHARE = 65 };

double constants_score(const Expr *constants, size_t count)
{
    double score = 0;
    for (size_t i = 0; i < count; i++)
        score += log1p(fmin(fmpq_get_d(constants[i]->value), DBL_MAX));
    return score;
}

bool choose_terms(Expr *weights, const Problem *problem, size_t unit, size_t choice)
{
    size_t others = problem->terms.count - (unit < problem->terms.count), place = 0;
    for (size_t i = 0; i < problem->terms.count; i++)
        weights[i] =
            expr_integer(problem->scope.dag, i != unit && (place++ == choice || choice == others));
    return choice < MAX(others, 1) + (others > 1);
}

Answer prove_constants(const Problem *problem, const Expr *constants, Budget *budget)
{
    Dag *dag = problem->scope.dag;
    const Proof *premise =
        find_sign(&problem->scope, problem_excess(problem, constants), SIGNS_NONPOSITIVE, budget);
    if (!premise)
        return (Answer){0};
    Proof *proof = proof_new(dag, PROOF_CONSTANTS, expr_list(dag, constants, problem->terms.count));
    proof_set_premises(dag, proof, &premise, 1);
    return (Answer){.proof = proof, .constants = proof->hints.items};
}

/* The same cases and relations, for another multiple of the gauge. */
static Answer rescaled(const Problem *problem, const Proof *proof, Expr factor)
{
    Dag *dag = problem->scope.dag;
    Expr *weights = DAG_NEW(dag, Expr, proof->hints.count);
    for (size_t i = 0; i < proof->hints.count; i++)
        weights[i] = expr_mul(dag, factor, proof->hints.items[i]);
    Proof *scaled = proof_new(dag, proof->rule, (ExprList){weights, proof->hints.count});
    proof_set_premises(dag, scaled, proof->premises, proof->premise_count);
    return (Answer){.proof = scaled, .constants = check_problem(problem, scaled, NULL)};
}

/* The calculus is sharpest where the gauge is 1. Steps in the scale grow while they help, and then
 * turn back and shrink. Each trial costs at most `cost`. */
static Answer best_scale(const Problem *problem, Answer answer, int64_t cost, Budget *budget)
{
    Dag *dag = problem->scope.dag;
    size_t count = problem->terms.count;
    slong octaves = -3;
    for (int trial = 0; trial < RESCALINGS && octaves != 0 && budget_spend(budget, cost); trial++) {
        Answer other =
            rescaled(problem, answer.proof, expr_power_si(dag, expr_integer(dag, 2), octaves));
        if (other.constants &&
            constants_score(other.constants, count) < constants_score(answer.constants, count)) {
            answer = other;
            octaves *= 2;
        } else {
            octaves = trial == 0 ? -octaves : octaves / -4;
        }
    }
    return answer;
}

Answer find_by_growth(const Problem *problem, Budget *budget)
{
    Dag *dag = problem->scope.dag;
    size_t count = problem->terms.count, unit = problem_unit(problem);
    Expr *weights = DAG_NEW(dag, Expr, count), *next = DAG_NEW(dag, Expr, count);
    for (size_t choice = 0; choose_terms(weights, problem, unit, choice); choice++) {
        bool is_last = !choose_terms(next, problem, unit, choice + 1);
        Budget part = budget_borrow(budget, is_last ? 100 : CHOICE_SHARE);
        const int64_t granted = part.work;
        const Proof *proof = find_growth(problem, expr_list(dag, weights, count), &part);
        budget_return(budget, &part);
        Answer answer = {.proof = proof, .constants = check_problem(problem, proof, NULL)};
        if (answer.constants)
            return count > 1 ? best_scale(problem, answer, (granted - part.work) / 4, budget)
                             : answer;
    }
    return (Answer){0};
}

/* A bound by one number is sharpened at once, as it often ends up inside another constant. */
static Answer sharpened(const Problem *problem, Answer rough, slong digits, Budget *budget)
{
    Budget part = {MIN(budget->work, WORK_QUICK), budget->deadline};
    Answer sharp = find_by_guessing(problem, rough.constants, digits, &part);
    return sharp.proof ? sharp : rough;
}

Answer find_answer(const Problem *problem, Stage stage, slong digits, Budget *budget)
{
    Answer answer = find_quadratic(problem, digits, budget);
    if (answer.proof)
        return answer;

    /* The calculus nearly always needs a constant term, and guessing is never quick. */
    bool has_unit = problem_unit(problem) < problem->terms.count, may_guess = stage != STAGE_QUICK;
    Budget part = budget_borrow(budget, may_guess ? FIRST_METHOD_SHARE : 100);
    if (has_unit)
        answer = find_by_growth(problem, &part);
    else if (may_guess)
        answer = find_by_guessing(problem, NULL, digits, &part);
    budget_return(budget, &part);

    if (answer.proof)
        return has_unit && problem->terms.count == 1 ? sharpened(problem, answer, digits, budget)
                                                     : answer;
    if (!has_unit)
        return find_by_growth(problem, budget);
    return may_guess ? find_by_guessing(problem, NULL, digits, budget) : answer;
}
