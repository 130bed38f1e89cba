/* Constants guessed from samples, and handed to the general prover. */
#include "search/domination/answer.h"

#include "proof/domination/constant.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"

#include <math.h>

enum { SLOPES = 3, FAR_LEVEL = 1000000 /* of the gauge, beyond which a ratio counts as far out */ };

/* Percentages of the work that is left. */
enum {
    SAMPLING_SHARE = 12,
    RATIO_SHARE = 35,
    OFFSET_SHARE = 25,
    BOUND_SHARE = 30,
    MAIN_SHARE = 60
};

static const double BOUND_TOLERANCE = 0.03;
static const double SAMPLING_ERROR = 1e-9; /* by which a sample may exceed a supremum */

typedef struct {
    const Problem *problem;
    Dag *dag;
    const Expr *weights, *ceilings;
    Expr gauge; /* the sum of the weighted terms */
    size_t unit;
    Budget *budget;
} Guess;

/* Its value is the negative of the supremum. */
static Minimum guess_supremum(const Guess *guess, const Scope *scope, Expr e)
{
    Budget part = budget_borrow(guess->budget, SAMPLING_SHARE);
    Minimum minimum = guess_minimum(scope, expr_neg(guess->dag, e), &part);
    budget_return(guess->budget, &part);
    if (minimum.is_unbounded || !isfinite(minimum.value))
        minimum.value = -(double)INFINITY;
    return minimum;
}

static Expr decimal_above(Dag *dag, double x, slong digits)
{
    return constant_above(dag, expr_from_double(dag, fmax(x, 0)), digits);
}

/* NULL if one of them exceeds its ceiling. */
static Expr *constants_for(const Guess *guess, Expr slope, Expr offset)
{
    size_t count = guess->problem->terms.count;
    Expr *constants = DAG_NEW(guess->dag, Expr, count);
    for (size_t i = 0; i < count; i++) {
        constants[i] = i == guess->unit ? offset : expr_mul(guess->dag, slope, guess->weights[i]);
        if (!expr_is_rational(constants[i]) ||
            (guess->ceilings && constant_is_less(guess->ceilings[i], constants[i])))
            return NULL;
    }
    return constants;
}

static Answer try_constants(const Guess *guess, Expr slope, Expr offset, int percent)
{
    const Expr *constants = constants_for(guess, slope, offset);
    if (!constants)
        return (Answer){0};
    Budget part = budget_borrow(guess->budget, percent);
    Answer answer = prove_constants(guess->problem, constants, &part);
    budget_return(guess->budget, &part);
    return answer;
}

/* lhs <= C gauge. The first guess is a short number that the ratio may attain. */
static Answer by_ratio(const Guess *guess, slong digits)
{
    Dag *dag = guess->dag;
    const Problem *problem = guess->problem;
    Scope scope = scope_assume(&problem->scope, guess->gauge, SIGNS_POSITIVE);
    Minimum largest = guess_supremum(guess, &scope, expr_div(dag, problem->lhs, guess->gauge));
    double ratio = -largest.value;
    if (!isfinite(ratio))
        return (Answer){0};
    const Expr trials[] = {
        decimal_above(dag, ratio * (1 - SAMPLING_ERROR), digits),
        decimal_above(dag, ratio * (1 + 4 * pow(10, (double)-digits)), digits + 1),
        decimal_above(dag, ratio * 1.1, DIGITS_SHORT),
        decimal_above(dag, ratio > 0 ? ratio * 4 : 1, 1),
    };
    Answer answer = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(trials) && !answer.proof; i++)
        answer = try_constants(guess, trials[i], NULL, RATIO_SHARE);
    return answer;
}

/* What is left for the constant term, in units of it. */
static Expr left_over(const Guess *guess, Expr slope)
{
    Dag *dag = guess->dag;
    Expr excess = expr_sub(dag, guess->problem->lhs, expr_mul(dag, slope, guess->gauge));
    return expr_div(dag, excess, guess->problem->terms.items[guess->unit]);
}

static Answer by_slope(const Guess *guess, Expr slope, double offset)
{
    Dag *dag = guess->dag;
    const double trials[] = {offset > SAMPLING_ERROR ? offset * (1 - SAMPLING_ERROR) : 0,
                             offset * 1.1 + 0.01};
    Answer answer = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(trials) && !answer.proof; i++)
        answer =
            try_constants(guess, slope, decimal_above(dag, trials[i], DIGITS_SHORT), OFFSET_SHARE);
    if (answer.proof)
        return answer;
    Budget part = budget_borrow(guess->budget, BOUND_SHARE);
    Bound bound = find_bound(&guess->problem->scope, left_over(guess, slope), SIDE_UPPER,
                             BOUND_TOLERANCE, &part);
    budget_return(guess->budget, &part);
    if (!bound.value)
        return answer;
    Expr loose = constant_above(dag, constant_max(bound.value, expr_integer(dag, 0)), DIGITS_SHORT);
    return try_constants(guess, slope, loose, MAIN_SHARE);
}

/* lhs <= C0 + C gauge. Slopes start from the ratio far out, and the most promising is tried first.
 */
static Answer by_slopes(const Guess *guess)
{
    static const double factors[SLOPES] = {0.995, 1.25, 2};
    Dag *dag = guess->dag;
    const Problem *problem = guess->problem;
    Expr far = expr_add(dag, guess->gauge, expr_integer(dag, FAR_LEVEL));
    double ratio = -guess_supremum(guess, &problem->scope, expr_div(dag, problem->lhs, far)).value;
    Expr slopes[SLOPES];
    double offsets[SLOPES], scores[SLOPES];
    for (size_t i = 0; i < SLOPES; i++) {
        /* A ratio that tends to 0 leaves the slope free. */
        slopes[i] = decimal_above(dag, factors[i] * (ratio < 0.1 ? 0.25 * (double)(i + 1) : ratio),
                                  DIGITS_SHORT);
        bool usable = isfinite(ratio) && constants_for(guess, slopes[i], expr_integer(dag, 0));
        offsets[i] =
            usable
                ? fmax(-guess_supremum(guess, &problem->scope, left_over(guess, slopes[i])).value,
                       0)
                : (double)INFINITY;
        scores[i] = usable ? log1p(offsets[i]) + constants_score(slopes + i, 1) : offsets[i];
    }
    Answer answer = {0};
    for (size_t round = 0; round < SLOPES && !answer.proof; round++) {
        size_t best = 0;
        for (size_t i = 1; i < SLOPES; i++)
            best = scores[i] < scores[best] ? i : best;
        if (isfinite(scores[best]))
            answer = by_slope(guess, slopes[best], offsets[best]);
        scores[best] = (double)INFINITY;
    }
    return answer;
}

static bool respects_ceilings(const Guess *guess)
{
    for (size_t i = 0; guess->ceilings && i < guess->problem->terms.count; i++)
        if (expr_is_zero(guess->ceilings[i]) && !expr_is_zero(guess->weights[i]))
            return false;
    return true;
}

Answer find_by_guessing(const Problem *problem, const Expr *ceilings, slong digits, Budget *budget)
{
    Dag *dag = problem->scope.dag;
    size_t count = problem->terms.count, unit = count > 1 ? problem_unit(problem) : count;
    Expr *weights = DAG_NEW(dag, Expr, count);
    Answer answer = {0};
    for (size_t choice = 0; !answer.proof && choose_terms(weights, problem, unit, choice);
         choice++) {
        Budget part = budget_borrow(budget, count > 2 ? MAIN_SHARE : 100);
        Guess guess = {
            problem, dag,  weights, ceilings, expr_dot(dag, weights, problem->terms.items, count),
            unit,    &part};
        if (respects_ceilings(&guess))
            answer = unit < count ? by_slopes(&guess) : by_ratio(&guess, digits);
        budget_return(budget, &part);
    }
    return answer;
}
