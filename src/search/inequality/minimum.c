#include "search/inequality/minimum.h"

#include "base/decimal.h"
#include "enclose/approx.h"
#include "expr/transform.h"
#include "search/inequality/probe.h"
#include "search/short_numbers.h"

#include <math.h>
#include <string.h>

enum {
    GRID_DENSITY = 12,
    VALLEYS_REFINED = 3,
    ZOOMS = 16,
    RUNS_NEEDED = 6,
    STARTS = 5,
    SWEEP_RUNS = 4,
    SAMPLES = 240,
    NEWTON_STEPS = 120,
    PATTERN_DIMENSION_LIMIT = 12,
    PATTERN_ROUNDS = 150,
    RETREAT_STEPS = 30,
};

typedef struct {
    Probe *probe;
    size_t dimension;
    double *anchor; /* a point of the scope */
    double *best, value;
    double resolution; /* the relative error of a value */
    FastTape *gradient_tape;
    Approximator *gradient;
} Descent;

static void copy(double *to, const double *from, size_t count)
{
    memcpy(to, from, count * sizeof(double));
}

/* Moves the point into the box, and then towards the anchor until it is in the scope. */
static void project(Descent *descent, double *point)
{
    Probe *probe = descent->probe;
    for (size_t i = 0; i < descent->dimension; i++)
        point[i] = fmax(probe->lo[i],
                        fmin(CLAMP(point[i], -4 * probe->reach, 4 * probe->reach), probe->hi[i]));
    if (!descent->anchor || !probe->conditions || probe_contains(probe, point))
        return;
    g_autofree double *inside = g_memdup2(descent->anchor, descent->dimension * sizeof(double));
    g_autofree double *middle = g_new(double, descent->dimension);
    for (int step = 0; step < RETREAT_STEPS; step++) {
        for (size_t i = 0; i < descent->dimension; i++)
            middle[i] = (inside[i] + point[i]) / 2;
        copy(probe_contains(probe, middle) ? inside : point, middle, descent->dimension);
    }
    copy(point, inside, descent->dimension);
    budget_spend(probe->budget, RETREAT_STEPS / 4);
}

/* The values are INFINITY where there is none. */
static void visit_all(Descent *descent, double *values, double *points, size_t count)
{
    size_t n = descent->dimension;
    for (size_t k = 0; k < count; k++)
        project(descent, points + k * n);
    probe_values(descent->probe, values, points, count);
    for (size_t k = 0; k < count; k++) {
        values[k] = isnan(values[k]) ? (double)INFINITY : values[k];
        if (values[k] < descent->value) {
            descent->value = values[k];
            copy(descent->best, points + k * n, n);
        }
    }
}

static size_t lowest_of(const double *values, size_t count)
{
    size_t lowest = 0;
    for (size_t k = 1; k < count; k++)
        lowest = values[k] < values[lowest] ? k : lowest;
    return lowest;
}

/* Narrows the bracket of a valley to the neighbours of its lowest inner point, again and again. */
static void zoom_in(Descent *descent, double lo, double hi)
{
    double x[LANES], y[LANES];
    for (int round = 0; round < (descent->resolution > 1e-12 ? ZOOMS / 2 : ZOOMS); round++) {
        double step = (hi - lo) / (LANES + 1);
        for (int k = 0; k < LANES; k++)
            x[k] = lo + (k + 1) * step;
        visit_all(descent, y, x, LANES);
        lo = x[lowest_of(y, LANES)] - step;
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
    visit_all(descent, y, x, grid->len);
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

static bool slope_at(Descent *descent, double *slope, const double *point)
{
    bool is_known = budget_spend(descent->probe->budget, 2 * descent->probe->cost);
    if (is_known)
        approximator_run(descent->gradient, slope, point);
    for (size_t i = 0; is_known && i < descent->dimension; i++)
        is_known = isfinite(slope[i]);
    return is_known;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The BFGS update of an inverse Hessian, for a step s that changed the gradient by y. */
static void learn_curvature(double *inverse, const double *s, const double *y, size_t n)
{
    double curvature = dot(s, y, n);
    if (!(curvature > 0))
        return;
    g_autofree double *image = g_new(double, n);
    for (size_t i = 0; i < n; i++)
        image[i] = dot(inverse + i * n, y, n);
    double weight = (1 + dot(y, image, n) / curvature) / curvature;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            inverse[i * n + j] +=
                weight * s[i] * s[j] - (s[i] * image[j] + image[i] * s[j]) / curvature;
    }
}

/* Takes the best of several multiples of the step; false if none leads lower. */
static bool step_down(Descent *descent, double *x, double *value, double *step)
{
    static const double lengths[LANES] = {1, 2, 8, 0.5, 0.2, 0.05, 0.01, 0.001};
    size_t n = descent->dimension;
    g_autofree double *trials = g_new(double, LANES *n);
    double values[LANES];
    for (int halvings = 0; halvings <= 14; halvings += 14) {
        for (size_t k = 0; k < LANES * n; k++)
            trials[k] = x[k % n] + ldexp(lengths[k / n] * step[k % n], -halvings);
        visit_all(descent, values, trials, LANES);
        size_t lowest = lowest_of(values, LANES);
        if (!(values[lowest] < *value))
            continue;
        for (size_t i = 0; i < n; i++)
            step[i] = trials[lowest * n + i] - x[i];
        copy(x, trials + lowest * n, n);
        bool gains = *value - values[lowest] > descent->resolution * fabs(*value);
        *value = values[lowest];
        return gains;
    }
    return false;
}

static void quasi_newton(Descent *descent, double *x, double *value)
{
    size_t n = descent->dimension;
    g_autofree double *inverse = g_new0(double, n *(n + 3));
    double *slope = inverse + n * n, *change = slope + n, *step = change + n;
    if (!slope_at(descent, slope, x))
        return;
    for (size_t i = 0; i < n; i++)
        inverse[i * n + i] = 1 / fmax(1, sqrt(dot(slope, slope, n)));
    for (int round = 0; round < NEWTON_STEPS + 2 * (int)n; round++) {
        for (size_t i = 0; i < n; i++)
            step[i] = -dot(inverse + i * n, slope, n);
        copy(change, slope, n);
        if (!step_down(descent, x, value, step) || !slope_at(descent, slope, x))
            return;
        for (size_t i = 0; i < n; i++)
            change[i] = slope[i] - change[i];
        learn_curvature(inverse, step, change, n);
    }
}

/* Steps in changing directions, which also follows kinks and boundaries. */
static void pattern_search(Descent *descent, double *x, double *value, double length)
{
    size_t n = descent->dimension;
    g_autofree double *trials = g_new(double, LANES *n);
    double values[LANES], shrink = pow(0.3, 2 / (double)n);
    for (size_t round = 0; round < PATTERN_ROUNDS && length > sqrt(descent->resolution) / 10;
         round++) {
        for (size_t k = 0; k < LANES * n; k++) {
            size_t i = k % n, pair = round * LANES / 2 + k / n / 2;
            double slant = round % 3 ? 2 * probe_noise(pair, i) - 1 : i == pair % n;
            trials[k] = x[i] + (k / n % 2 ? -length : length) * slant * fmax(1, fabs(x[i]));
        }
        visit_all(descent, values, trials, LANES);
        size_t lowest = lowest_of(values, LANES);
        length *= values[lowest] < *value ? 1.3 : shrink;
        if (values[lowest] < *value) {
            copy(x, trials + lowest * n, n);
            *value = values[lowest];
        }
    }
}

/* Tries other values for one coordinate after another, which leaves the valleys of a separable sum.
 */
static void sweep_axes(Descent *descent, double *x, double *value)
{
    size_t n = descent->dimension, count = (size_t)SWEEP_RUNS * LANES;
    g_autofree double *trials = g_new(double, count *n), *values = g_new(double, count);
    for (size_t axis = 0; axis < n; axis++) {
        for (size_t k = 0; k < count; k++) {
            copy(trials + k * n, x, n);
            trials[k * n + axis] = sinh(5 * ((double)k + 0.5) / (double)count - 2.5);
        }
        visit_all(descent, values, trials, count);
        size_t lowest = lowest_of(values, count);
        if (values[lowest] < *value) {
            copy(x, trials + lowest * n, n);
            *value = values[lowest];
        }
    }
}

static void prepare_gradient(Descent *descent)
{
    const Probe *probe = descent->probe;
    ExprList gradient = expr_gradient(probe->scope.dag, probe->e, probe->variables);
    for (size_t i = 0; i < gradient.count; i++) {
        if (!expr_is_valid(gradient.items[i]))
            return;
    }
    descent->gradient_tape =
        fast_tape_new(probe->scope.dag, probe->scope.model->laws, probe->variables, gradient);
    descent->gradient = approximator_new(descent->gradient_tape);
}

static void search_space(Descent *descent, GArray *values)
{
    Probe *probe = descent->probe;
    size_t n = descent->dimension;
    size_t count = (size_t)CLAMP(probe->budget->work / probe->cost, 1, SAMPLES);
    g_autofree double *points = g_new(double, n *count), *heights = g_new(double, count);
    g_autofree double *anchor = g_new(double, n);
    for (size_t k = 0; k < count; k++) {
        probe_sample(probe, points + k * n, k);
        if (!descent->anchor && probe_contains(probe, points + k * n))
            copy(descent->anchor = anchor, points + k * n, n);
    }
    visit_all(descent, heights, points, count);
    g_array_append_vals(values, heights, (guint)count);
    prepare_gradient(descent);
    bool is_rough = !descent->gradient || expr_has(probe->e, HAS_SWITCH) || probe->scope.facts;
    for (int start = 0; start < STARTS; start++) {
        size_t lowest = lowest_of(heights, count);
        double value = heights[lowest], *x = points + lowest * n, before = descent->value;
        heights[lowest] = (double)INFINITY;
        if (start == 1 && SWEEP_RUNS * (int64_t)n * probe->cost < probe->budget->work / 8 &&
            !probe->conditions) {
            copy(x, descent->best, n);
            value = descent->value;
            sweep_axes(descent, x, &value);
        }
        if (isfinite(value) && descent->gradient)
            quasi_newton(descent, x, &value);
        if (isfinite(value) && is_rough && n <= PATTERN_DIMENSION_LIMIT)
            pattern_search(descent, x, &value, descent->gradient ? 0.01 : 0.25);
        if (start > 2 && fabs(value - before) <= 1e-9 * fabs(before))
            break;
    }
    descent->anchor = NULL;
    approximator_free(descent->gradient);
    fast_tape_free(descent->gradient_tape);
}

/* Whether the value goes on falling, by as much again, as the best point moves out. */
static bool keeps_falling(Descent *descent, double typical)
{
    if (descent->value <= -1e300)
        return true;
    g_autofree double *nearer = g_new(double, descent->dimension + 1);
    double largest = 0;
    for (size_t i = 0; i < descent->dimension; i++) {
        double x = descent->best[i];
        largest = fmax(largest, fabs(x));
        nearer[i] = fabs(x) > 1e3 ? x / 64 : x;
    }
    double rise = largest > 1e4 ? probe_value(descent->probe, nearer) - descent->value : 0;
    double beyond = descent->value;
    for (size_t i = 0; i < descent->dimension; i++)
        nearer[i] = descent->best[i] * (fabs(descent->best[i]) > 1e3 ? 4 : 1);
    if (rise > 0.01 * fmin(typical, fabs(descent->value)))
        beyond = probe_value(descent->probe, nearer);
    return descent->value - beyond > 0.1 * rise && rise > 0;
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
    g_array_sort(values, rising_doubles);
    double typical = values->len ? g_array_index(values, double, values->len / 4) : 0;
    typical = fabs(typical - descent.value);
    typical = typical > 0 && typical < 1e300 ? typical : 1;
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

Expr short_below(Dag *dag, double x, double slack)
{
    if (x >= 0 && x <= slack)
        return expr_integer(dag, 0);
    LOCAL_ARF(exact);
    LOCAL_DECIMAL(decimal);
    arf_set_d(exact, x);
    Expr rounded = expr_failed(dag);
    for (slong digits = 1; digits <= 17 && isfinite(x); digits++) {
        decimal_set_arf(&decimal, exact, digits, ROUND_DOWN);
        Expr scale = expr_power_si(dag, expr_integer(dag, 10), fmpz_get_si(decimal.exponent));
        rounded = expr_mul(dag, expr_integer(dag, fmpz_get_si(decimal.mantissa)), scale);
        if (!expr_is_rational(rounded) || x - fmpq_get_d(rounded->value) <= slack)
            break;
    }
    return rounded;
}
