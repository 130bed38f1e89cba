#include "search/domination/answer.h"

#include "proof/domination/combine.h"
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

bool answer_is_better(Answer a, Answer b, size_t count)
{
    return a.constants && (!b.constants || constants_score(a.constants, count) <
                                               constants_score(b.constants, count));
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
        if (answer_is_better(other, answer, count)) {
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

/* By the growth calculus, once multiples of the terms that are unbounded below have changed sides.
 */
static Answer find_by_moving(const Problem *problem, Budget *budget)
{
    static const slong multiples[] = {1, 16, 256, 65536};
    Dag *dag = problem->scope.dag;
    size_t count = problem->terms.count, unit = problem_unit(problem);
    for (size_t k = 0; unit < count && k < G_N_ELEMENTS(multiples); k++) {
        Expr *constants = DAG_NEW(dag, Expr, count);
        for (size_t i = 0; i < count; i++) {
            bool is_bounded = expr_is_valid(problem_lower_end(problem, problem->terms.items[i]));
            constants[i] = expr_integer(dag, is_bounded ? 0 : multiples[k]);
        }
        Problem rest = problem_after_moving(problem, constants, unit);
        if (rest.lhs == problem->lhs)
            break;
        Budget part = budget_borrow(budget, CHOICE_SHARE);
        const Proof *premise = find_by_growth(&rest, &part).proof;
        budget_return(budget, &part);
        if (!premise)
            continue;
        Proof *proof = proof_new(dag, PROOF_MOVED, (ExprList){constants, count});
        proof_set_premises(dag, proof, &premise, 1);
        return (Answer){proof, check_problem(problem, proof, NULL)};
    }
    return (Answer){0};
}

/* The constants are shortened from the last to the first, each time the others can make up for it.
 */
Answer find_by_known(Ledger *ledger, const Problem *problem, slong digits)
{
    Dag *dag = ledger_dag(ledger);
    size_t count = problem->terms.count;
    const Expr *found = combine_known(ledger, problem, NULL);
    if (!found)
        return (Answer){0};
    Expr *constants = DAG_NEW(dag, Expr, count + 1);
    for (Problem rest = *problem; rest.terms.count > 0;) {
        size_t last = --rest.terms.count;
        Expr lhs = rest.lhs, term = problem->terms.items[last];
        constants[last] = constant_above(dag, found[last], MAX(digits, DIGITS_EXACT));
        rest.lhs = expr_sub(dag, lhs, expr_mul(dag, constants[last], term));
        const Expr *again = combine_known(ledger, &rest, NULL);
        if (again) {
            found = again;
        } else {
            constants[last] = found[last];
            rest.lhs = expr_sub(dag, lhs, expr_mul(dag, found[last], term));
        }
    }
    return (Answer){proof_new(dag, PROOF_KNOWN, (ExprList){constants, count}), constants};
}

Answer answer_sharpened(const Problem *problem, Answer rough, slong digits, Budget *budget)
{
    Budget part = {
        MIN(budget->work, WORK_QUICK * (int64_t)(problem->terms.count * problem->terms.count)),
        budget->deadline};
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

    /* A bound by one number is sharpened at once, as it often ends up inside another constant. */
    if (answer.proof)
        return has_unit && problem->terms.count == 1
                   ? answer_sharpened(problem, answer, digits, budget)
                   : answer;
    if (!has_unit)
        return find_by_growth(problem, budget);
    if (!may_guess)
        return answer;
    Budget spare = {MIN(budget->work, WORK_THOROUGH / 2), budget->deadline};
    answer = find_by_guessing(problem, NULL, digits, budget);
    return answer.proof ? answer : find_by_moving(problem, &spare);
}
