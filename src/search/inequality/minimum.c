#include "search/inequality/minimum.h"

#include "expr/transform.h"
#include "search/inequality/descent.h"
#include "search/inequality/points.h"
#include "search/numeric/vector.h"
#include "search/short_numbers.h"

#include <math.h>

enum {
    GRID_DENSITY = 12,
    VALLEYS_REFINED = 3,
    ZOOMS = 16,
    FAR = 1000,
    SIMPLE_HEIGHT_BITS = 6,
    SHORT_HEIGHT_BITS = 24,
    RUNS_NEEDED = 6,
    STARTS = 5,
    SAMPLES = 240,
    PATTERN_DIMENSION_LIMIT = 12,
};

/* Narrows the bracket of a valley to the neighbours of its lowest inner point, again and again. */
static void zoom_in(Descent *descent, double lo, double hi)
{
    double x[LANES], y[LANES];
    for (int round = 0; round < (descent->resolution > 1e-12 ? ZOOMS / 2 : ZOOMS); round++) {
        double step = (hi - lo) / (LANES + 1);
        for (int k = 0; k < LANES; k++)
            x[k] = lo + (k + 1) * step;
        descent_visit(descent, y, x, LANES);
        lo = x[vector_lowest(y, LANES)] - step;
        hi = lo + 2 * step;
    }
}

static void search_line(Descent *descent, GArray *values)
{
    int64_t affordable = descent->probe->budget->work / descent->probe->cost / 20;
    g_autoptr(GArray) grid = probe_grid(descent->probe, (int)CLAMP(affordable, 3, GRID_DENSITY));
    double *x = (double *)(void *)grid->data;
    g_autofree double *y = g_new(double, grid->len + 1);
    g_autofree bool *is_valley = g_new(bool, grid->len + 1);
    descent_visit(descent, y, x, grid->len);
    for (guint i = 0; i < grid->len; i++) {
        if (fabs(x[i]) > 0.1 && fabs(x[i]) < 10)
            g_array_append_val(values, y[i]);
    }
    for (guint i = 0; i < grid->len; i++)
        is_valley[i] = i > 0 && i + 1 < grid->len && y[i] < y[i - 1] && y[i] <= y[i + 1];
    for (int round = 0; round < VALLEYS_REFINED; round++) {
        guint lowest = 0;
        for (guint i = 1; i < grid->len; i++)
            lowest = is_valley[i] && (!lowest || y[i] < y[lowest]) ? i : lowest;
        if (!lowest)
            break;
        is_valley[lowest] = false;
        zoom_in(descent, x[lowest - 1], x[lowest + 1]);
    }
}

/* NULL if there is no formal gradient. */
static FastTape *compile_gradient(const Probe *probe)
{
    ExprList gradient = expr_gradient(probe->scope.dag, probe->e, probe->variables);
    for (size_t i = 0; i < gradient.count; i++) {
        if (!expr_is_valid(gradient.items[i]))
            return NULL;
    }
    return fast_tape_new(probe->scope.dag, probe->scope.model->laws, probe->variables, gradient);
}

/* From the lowest points in turn, until two descents end at one value. */
static void descend_from(Descent *descent, double *points, double *heights, size_t count)
{
    Probe *probe = descent->probe;
    size_t n = descent->dimension;
    g_autoptr(FastTape) tape = compile_gradient(probe);
    g_autoptr(Approximator) gradient = tape ? approximator_new(tape) : NULL;
    bool is_rough = !gradient || expr_has(probe->e, HAS_SWITCH) || probe->scope.facts;
    for (int start = 0; start < STARTS; start++) {
        size_t lowest = vector_lowest(heights, count);
        double value = heights[lowest], *x = points + lowest * n, before = descent->value;
        heights[lowest] = (double)INFINITY;
        if (start == 1 && SWEEP_RUNS * (int64_t)n * probe->cost < probe->budget->work / 8 &&
            !probe->conditions) {
            vector_copy(x, descent->best, n);
            value = descent->value;
            descend_along_axes(descent, x, &value);
        }
        if (isfinite(value) && gradient)
            descend_by_gradient(descent, x, &value, gradient);
        if (isfinite(value) && is_rough && n <= PATTERN_DIMENSION_LIMIT)
            descend_by_pattern(descent, x, &value, gradient ? 0.01 : 0.25);
        if (start > 2 && fabs(value - before) <= 1e-9 * fabs(before))
            break;
    }
}

static void search_space(Descent *descent, GArray *values)
{
    Probe *probe = descent->probe;
    size_t n = descent->dimension;
    size_t count = (size_t)CLAMP(probe->budget->work / probe->cost, 1, SAMPLES);
    g_autofree double *points = g_new(double, n *count), *heights = g_new(double, count);
    g_autofree double *anchor = NULL;
    for (size_t k = 0; k < count; k++) {
        probe_sample(probe, points + k * n, k);
        if (!anchor && probe_contains(probe, points + k * n))
            anchor = g_memdup2(points + k * n, n * sizeof(double));
    }
    descent->anchor = anchor;
    descent_visit(descent, heights, points, count);
    g_array_append_vals(values, heights, (guint)count);
    descend_from(descent, points, heights, count);
    descent->anchor = NULL;
}

/* The value at the best point with its far coordinates multiplied by `factor`. */
static double value_at_scale(Descent *descent, double factor)
{
    g_autofree double *point = g_new(double, descent->dimension);
    for (size_t i = 0; i < descent->dimension; i++)
        point[i] = descent->best[i] * (fabs(descent->best[i]) > FAR ? factor : 1);
    return probe_value(descent->probe, point);
}

/* Whether the value goes on falling as the best point moves out. */
static bool keeps_falling(Descent *descent, double typical)
{
    if (descent->value <= -PROBE_LARGEST)
        return true;
    if (vector_largest_size(descent->best, descent->dimension) <= 10 * FAR)
        return false;
    double fall = value_at_scale(descent, 1.0 / 64) - descent->value;
    return fall > 0.01 * fmin(typical, fabs(descent->value)) &&
           descent->value - value_at_scale(descent, 4) > 0.1 * fall;
}

Minimum guess_minimum(const Scope *scope, Expr e, Budget *budget)
{
    if (!probe_is_affordable(scope, e, budget))
        return (Minimum){INFINITY, 1, .point = DAG_NEW(scope->dag, double, 1)};
    g_autoptr(Probe) probe = probe_new(scope, e, budget);
    size_t n = probe->variables.count;
    Descent descent = {probe, n, .best = DAG_NEW(scope->dag, double, n + 1), .value = INFINITY,
                       .resolution = has_quadrature(scope, e) ? 1e-8 : 1e-16};
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    if (n == 0)
        descent.value = probe_value(probe, descent.best);
    else if (RUNS_NEEDED * probe->cost > budget->work)
        probe_sample(probe, descent.best, n == 1);
    else if (n == 1)
        search_line(&descent, values);
    else
        search_space(&descent, values);
    vector_sort((double *)(void *)values->data, values->len);
    double typical = values->len ? g_array_index(values, double, values->len / 4) : 0;
    typical = fabs(typical - descent.value);
    typical = typical > 0 && typical < PROBE_LARGEST ? typical : 1;
    return (Minimum){descent.value, typical, keeps_falling(&descent, typical),
                     (ExprList){probe->variables.items, probe->own_count}, descent.best};
}

ExprList minimum_point(Dag *dag, const Minimum *minimum, double closeness)
{
    Expr *point = DAG_NEW(dag, Expr, minimum->variables.count);
    for (size_t i = 0; i < minimum->variables.count; i++)
        point[i] =
            simplest_near(dag, minimum->point[i], closeness * fmax(1, fabs(minimum->point[i])));
    return (ExprList){point, minimum->variables.count};
}

static bool has_height(Expr e, flint_bitcnt_t bits)
{
    return expr_is_rational(e) && fmpq_height_bits(e->value) <= bits;
}

/* A minimiser is found to about half the digits of a double, and less where it is flat. */
static Expr exact_coordinate(Dag *dag, double x)
{
    Expr plain = simplest_near(dag, x, 1e-5 * fmax(1, fabs(x)));
    Expr power = simplest_near(dag, exp(x), 1e-6 * exp(x)),
         square = simplest_near(dag, x * x, 1e-6 * x * x);
    if (has_height(plain, SIMPLE_HEIGHT_BITS))
        return plain;
    if (has_height(power, SIMPLE_HEIGHT_BITS) && !expr_is_zero(power))
        return expr_log(dag, power);
    if (has_height(square, SIMPLE_HEIGHT_BITS))
        return expr_mul(dag, expr_integer(dag, x < 0 ? -1 : 1), expr_sqrt(dag, square));
    return has_height(plain, SHORT_HEIGHT_BITS) ? plain : NULL;
}

ExprList minimum_exact_point(Dag *dag, const Minimum *minimum)
{
    Expr *point = DAG_NEW(dag, Expr, minimum->variables.count);
    for (size_t i = 0; i < minimum->variables.count; i++) {
        point[i] = isfinite(minimum->value) ? exact_coordinate(dag, minimum->point[i]) : NULL;
        if (!point[i])
            return (ExprList){0};
    }
    return (ExprList){point, minimum->variables.count};
}
