#include "search/inequality/newton.h"

#include "enclose/approx.h"
#include "expr/transform.h"
#include "proof/inequality/matrix.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"
#include "search/numeric/dense.h"
#include "search/numeric/vector.h"
#include "search/short_numbers.h"

#include <math.h>

enum {
    NEWTON_STEPS = 60,
    INSTRUCTIONS_PER_WORK = 100,
    CHECK_INSTRUCTIONS_PER_WORK = 8, /* on Arb; the check may take a few times the budget */
    DIMENSION_LIMIT = 40,
};

/* The gradient, the Hessian and the value, in one array. */
typedef struct {
    Search *search;
    size_t n;
    Approximator *approximator;
    int64_t cost;
    double *x, *gradient, *hessian, *value;
} Newton;

static bool evaluate_at(Newton *newton, const double *x)
{
    if (!search_spend(newton->search, newton->cost))
        return false;
    approximator_run(newton->approximator, newton->gradient, x);
    return isfinite(*newton->value);
}

/* Factors the Hessian plus `shift` I. */
static bool factor_shifted(double *factor, const Newton *newton, double shift)
{
    vector_copy(factor, newton->hessian, newton->n * newton->n);
    for (size_t i = 0; i < newton->n; i++)
        factor[i * newton->n + i] += shift;
    return cholesky_factor(factor, newton->n);
}

/* Whether it comes to rest, with the derivatives at the last point in hand. */
static bool descend(Newton *newton, double resolution)
{
    size_t n = newton->n;
    g_autofree double *factor = g_new(double, n *(n + 2));
    double *step = factor + n * n, *trial = step + n;
    bool is_going = evaluate_at(newton, newton->x);
    for (int round = 0; is_going && round < NEWTON_STEPS; round++) {
        if (!factor_shifted(factor, newton, 0) && !factor_shifted(factor, newton, 0.1))
            return false;
        vector_copy(step, newton->gradient, n);
        cholesky_solve(factor, step, n);
        double before = *newton->value, gain = vector_dot(step, newton->gradient, n);
        if (gain <= resolution * resolution * fabs(before))
            return true;
        is_going = false;
        for (int halvings = 0; !is_going && halvings < 24; halvings += 2) {
            vector_add_scaled(trial, newton->x, -ldexp(1, -halvings), step, n);
            is_going =
                evaluate_at(newton, trial) && *newton->value <= before + resolution * fabs(before);
        }
        vector_copy(newton->x, trial, n);
    }
    return false;
}

/* The hints of "curvature": a power of 2 well below the least eigenvalue, and a radius to match. */
static ExprList hints_at_rest(const Newton *newton, double resolution)
{
    Dag *dag = newton->search->dag;
    size_t n = newton->n;
    g_autofree double *factor = g_new(double, n *n);
    double curvature = exp2(ceil(log2(newton->hessian[0]))), slope = 0;
    for (int k = 0; k < 60 && !factor_shifted(factor, newton, -4 * curvature); k++)
        curvature /= 2;
    Expr *hints = DAG_NEW(dag, Expr, n + 2);
    for (size_t i = 0; i < n; i++) {
        double rounding = 1e-12 * fabs(newton->x[i]);
        slope += fabs(newton->gradient[i]) + resolution * fabs(*newton->value) +
                 (double)n * rounding * newton->hessian[i * n + i];
        hints[i + 2] = simplest_near(dag, newton->x[i], rounding + 1e-15);
    }
    hints[0] = expr_from_double(dag, curvature);
    hints[1] = expr_from_double(dag, exp2(ceil(log2(4 * slope / curvature))));
    return (ExprList){hints, n + 2};
}

Bound bound_by_newton(Search *search, const Scope *scope, Expr e, double tolerance, ExprList *point)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, e);
    size_t n = variables.count;
    if (n == 0 || n > DIMENSION_LIMIT || !probe_is_affordable(scope, e, search->budget) ||
        !search_spend(search, (int64_t)(n * size_of(e))))
        return (Bound){0};
    ExprList hessian = second_derivatives(dag, e, variables);
    Expr *outputs = DAG_NEW(dag, Expr, n + n * n + 1);
    for (size_t k = 0; k <= n + n * n; k++)
        outputs[k] = k < n           ? expr_derivative(dag, e, variables.items[k])
                     : k < n + n * n ? hessian.items[k - n]
                                     : e;
    g_autoptr(FastTape) tape =
        fast_tape_new(dag, scope->model->laws, variables, (ExprList){outputs, n + n * n + 1});
    if (fast_tape_cost(tape) / CHECK_INSTRUCTIONS_PER_WORK > (uint64_t)MAX(search->budget->work, 0))
        return (Bound){0};
    g_autoptr(Approximator) approximator = approximator_new(tape);
    g_autofree double *x = g_new0(double, n *(n + 2) + 1);
    Newton newton = {
        search, n,     approximator, 1 + (int64_t)fast_tape_cost(tape) / INSTRUCTIONS_PER_WORK,
        x,      x + n, x + 2 * n,    x + n * (n + 2)};
    for (size_t i = 0; i < n; i++) {
        End ends[2];
        scope_ends(ends, scope, variables.items[i]);
        x[i] = ends[SIDE_LOWER].value ? approximate(scope, ends[SIDE_LOWER].value) + 1 : 0;
    }
    double resolution = has_quadrature(scope, e) ? 1e-7 : 1e-12;
    if (!descend(&newton, resolution))
        return (Bound){0};
    ExprList hints = hints_at_rest(&newton, resolution);
    double slack = fmax(tolerance, 10 * resolution) * fabs(*newton.value) / 2;
    Expr value = shortest_near(dag, *newton.value - 0.75 * slack, 0.25 * slack);
    *point = (ExprList){hints.items + 2, n};
    return bound_by_step(search, scope, e, value, "curvature", hints);
}
