#include "search/domination/slopes.h"

#include "enclose/approx.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/slopes.h"
#include "search/domination/recorder.h"
#include "search/numeric/dense.h"
#include "search/numeric/vector.h"
#include "search/short_numbers.h"
#include "series/series.h"

enum { NEWTON_STEPS = 12 };

static const double TILT_CLOSENESS = 1e-5; /* relative to its largest entry */

/* The q for which the slope is of the order |r|^q on this side, at one outcome; 0 if it is bounded
 * there, and EXPR_FAILED if it is no power. */
static Expr order_of(Expander *expander, const RidgeSum *sum, Expr slope, slong sign)
{
    Dag *dag = sum->dag;
    Expr t = sum->scope.model->t;
    slope = expr_replace(dag, slope, sum->r, expr_mul(dag, expr_integer(dag, sign), t));
    ExprList variables = expr_free_variables(dag, (ExprList){&slope, 1});
    for (size_t i = 0; i < variables.count; i++)
        if (variables.items[i] != t)
            slope = expr_replace(dag, slope, variables.items[i], expr_integer(dag, 1));
    Asymptote asymptote = series_asymptote(expander, slope);
    if (asymptote.bounded)
        return expr_integer(dag, 0);
    if (!asymptote.envelope)
        return expr_failed(dag);
    ExprParts factors = expr_factors(dag, asymptote.envelope);
    return factors.count == 1 && factors.items[0] == t ? expr_rational(dag, factors.weights)
                                                       : expr_failed(dag);
}

static Expr largest_order(const RidgeSum *sum)
{
    g_autoptr(Expander) expander = expander_new(sum->dag, sum->scope.model->t, false);
    Expr largest = expr_integer(sum->dag, 0);
    for (size_t j = 0; j < sum->count; j++)
        for (slong sign = -1; sign <= 1 && !sum->terms[j].base; sign += 2)
            largest = constant_max(largest, order_of(expander, sum, sum->terms[j].slope, sign));
    return largest;
}

/* The means of the gradient and then the Hessian of `loss`; empty unless they converge. */
static ExprList mean_derivatives(const RidgeSum *sum, Expr loss)
{
    Dag *dag = sum->dag;
    ExprList x = sum->scope.model->parameters, gradient = expr_gradient(dag, loss, x);
    size_t n = x.count;
    Expr *means = DAG_NEW(dag, Expr, n + n * n);
    for (size_t i = 0; i < n; i++) {
        means[i] = expr_expect(dag, gradient.items[i]);
        for (size_t k = 0; k <= i; k++)
            means[n + i * n + k] = means[n + k * n + i] =
                expr_expect(dag, expr_derivative(dag, gradient.items[i], x.items[k]));
    }
    const Quantity *resolved =
        derived_resolve(sum->derived, (ExprList){means, n + n * n}, (Domain){0});
    return quantity_is_global(resolved) ? resolved->values : (ExprList){0};
}

/* Of the mean of a logistic loss, by Newton's method from 0; empty if that does not settle. */
static ExprList minimiser(const RidgeSum *sum, Expr loss)
{
    const Model *model = sum->scope.model;
    size_t n = model->parameters.count;
    ExprList derivatives = mean_derivatives(sum, loss);
    if (derivatives.count == 0)
        return derivatives;
    g_autoptr(FastTape) tape = fast_tape_new(sum->dag, model->laws, model->parameters, derivatives);
    g_autoptr(Approximator) approximator = approximator_new(tape);
    g_autofree double *point = g_new0(double, n);
    g_autofree double *values = g_new(double, derivatives.count);
    for (int step = 0; step < NEWTON_STEPS && !deadline_passed(sum->scope.deadline); step++) {
        approximator_run(approximator, values, point);
        if (!cholesky_factor(values + n, n))
            break;
        cholesky_solve(values + n, values, n);
        vector_add_scaled(point, point, -1, values, n);
        double tolerance = TILT_CLOSENESS * vector_largest_size(point, n);
        if (vector_largest_size(values, n) >= tolerance)
            continue;
        Expr *tilt = DAG_NEW(sum->dag, Expr, n);
        for (size_t i = 0; i < n; i++)
            tilt[i] = shortest_near(sum->dag, point[i], tolerance);
        return (ExprList){tilt, n};
    }
    return (ExprList){0};
}

/* The tilt at which the mean of the steepest directions is 0: it minimises their logistic loss. */
static ExprList balancing_tilt(const RidgeSum *sum, Expr power)
{
    Dag *dag = sum->dag;
    ExprList x = sum->scope.model->parameters;
    g_autoptr(Expander) expander = expander_new(dag, sum->scope.model->t, false);
    Expr loss = expr_integer(dag, 0);
    for (size_t j = 0; j < sum->count; j++) {
        Expr u = expr_dot(dag, sum->terms[j].direction.items, x.items, x.count);
        for (slong sign = -1; sign <= 1 && !sum->terms[j].base; sign += 2)
            if (order_of(expander, sum, sum->terms[j].slope, sign) == power)
                loss = expr_add(dag, loss,
                                expr_mul(dag, sum->terms[j].weight,
                                         expr_apply(dag, PRIMITIVE(SOFTPLUS),
                                                    expr_mul(dag, expr_integer(dag, sign), u))));
    }
    return minimiser(sum, loss);
}

static Answer try_hints(Ledger *ledger, const Statement *statement, ExprList hints)
{
    Recorder *recorder = recorder_new(ledger, STAGE_QUICK);
    recorder->budget.work = stage_work(STAGE_THOROUGH);
    recorder->sharpens = true;
    RidgeSum *sum = ridge_sum_new(ledger, recorder_solver(recorder));
    Expr *constants = DAG_NEW(ledger_dag(ledger), Expr, 2);
    if (!sum || !bound_by_slopes(constants, sum, statement->kind, hints))
        return (Answer){0};
    return (Answer){recorder_proof(recorder, &rule_slopes, hints), constants};
}

Answer find_by_slopes(Ledger *ledger, const Statement *statement)
{
    Dag *dag = ledger_dag(ledger);
    bool applies =
        statement->kind == STATEMENT_L0_L1 || statement->kind == STATEMENT_AFFINE_VARIANCE;
    const RidgeSum *sum = applies ? ridge_sum_new(ledger, (Solver){0}) : NULL;
    if (!sum)
        return (Answer){0};
    Expr power = largest_order(sum);
    Answer by_outcomes = try_hints(ledger, statement, EXPR_LIST(dag, expr_integer(dag, 0)));
    if (power->signs != SIGNS_POSITIVE) {
        Answer in_mean = try_hints(ledger, statement, (ExprList){0});
        return answer_is_better(in_mean, by_outcomes, 2) ? in_mean : by_outcomes;
    }
    ExprList hints = EXPR_LIST(dag, power);
    Answer by_spread = try_hints(ledger, statement, hints);
    ExprList tilt = by_spread.proof || sum->terms->direction.count == 1
                        ? (ExprList){0}
                        : balancing_tilt(sum, power);
    if (tilt.count > 0)
        by_spread = try_hints(ledger, statement, expr_list_join(dag, hints, tilt));
    return answer_is_better(by_spread, by_outcomes, 2) ? by_spread : by_outcomes;
}
