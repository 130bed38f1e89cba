#include "search/inequality/descent.h"

#include "search/inequality/points.h"
#include "search/numeric/vector.h"

#include <math.h>

enum { NEWTON_STEPS = 120, PATTERN_ROUNDS = 150, RETREAT_STEPS = 30, LAST_HALVINGS = 14 };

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
        vector_copy(probe_contains(probe, middle) ? inside : point, middle, descent->dimension);
    }
    vector_copy(point, inside, descent->dimension);
    budget_spend(probe->budget, RETREAT_STEPS / 4);
}

void descent_visit(Descent *descent, double *values, double *points, size_t count)
{
    size_t n = descent->dimension;
    for (size_t k = 0; k < count; k++)
        project(descent, points + k * n);
    probe_values(descent->probe, values, points, count);
    for (size_t k = 0; k < count; k++) {
        values[k] = isnan(values[k]) ? (double)INFINITY : values[k];
        if (values[k] < descent->value) {
            descent->value = values[k];
            vector_copy(descent->best, points + k * n, n);
        }
    }
}

/* Moves x to the lowest of the trials, if that is lower. */
static bool move_to_lowest(Descent *descent, double *x, double *value, double *trials, size_t count)
{
    g_autofree double *values = g_new(double, count);
    descent_visit(descent, values, trials, count);
    size_t lowest = vector_lowest(values, count);
    if (!(values[lowest] < *value))
        return false;
    vector_copy(x, trials + lowest * descent->dimension, descent->dimension);
    *value = values[lowest];
    return true;
}

static bool slope_at(Descent *descent, Approximator *gradient, double *slope, const double *point)
{
    bool is_known = budget_spend(descent->probe->budget, 2 * descent->probe->cost);
    if (is_known)
        approximator_run(gradient, slope, point);
    for (size_t i = 0; is_known && i < descent->dimension; i++)
        is_known = isfinite(slope[i]);
    return is_known;
}

/* The BFGS update of an inverse Hessian, for a step s that changed the gradient by y. */
static void learn_curvature(double *inverse, const double *s, const double *y, size_t n)
{
    double curvature = vector_dot(s, y, n);
    if (!(curvature > 0))
        return;
    g_autofree double *image = g_new(double, n);
    for (size_t i = 0; i < n; i++)
        image[i] = vector_dot(inverse + i * n, y, n);
    double weight = (1 + vector_dot(y, image, n) / curvature) / curvature;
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
    g_autofree double *start = g_memdup2(x, n * sizeof(double));
    double before = *value;
    for (int halvings = 0; halvings <= LAST_HALVINGS; halvings += LAST_HALVINGS) {
        for (size_t k = 0; k < LANES * n; k++)
            trials[k] = x[k % n] + ldexp(lengths[k / n] * step[k % n], -halvings);
        if (move_to_lowest(descent, x, value, trials, LANES)) {
            vector_add_scaled(step, x, -1, start, n);
            return before - *value > descent->resolution * fabs(before);
        }
    }
    return false;
}

void descend_by_gradient(Descent *descent, double *x, double *value, Approximator *gradient)
{
    size_t n = descent->dimension;
    g_autofree double *inverse = g_new0(double, n *(n + 3));
    double *slope = inverse + n * n, *change = slope + n, *step = change + n;
    if (!slope_at(descent, gradient, slope, x))
        return;
    for (size_t i = 0; i < n; i++)
        inverse[i * n + i] = 1 / fmax(1, vector_length(slope, n));
    for (int round = 0; round < NEWTON_STEPS + 2 * (int)n; round++) {
        for (size_t i = 0; i < n; i++)
            step[i] = -vector_dot(inverse + i * n, slope, n);
        vector_copy(change, slope, n);
        if (!step_down(descent, x, value, step) || !slope_at(descent, gradient, slope, x))
            return;
        vector_add_scaled(change, slope, -1, change, n);
        learn_curvature(inverse, step, change, n);
    }
}

void descend_by_pattern(Descent *descent, double *x, double *value, double length)
{
    size_t n = descent->dimension;
    g_autofree double *trials = g_new(double, LANES *n);
    double shrink = pow(0.3, 2 / (double)n);
    for (size_t round = 0; round < PATTERN_ROUNDS && length > sqrt(descent->resolution) / 10;
         round++) {
        for (size_t k = 0; k < LANES * n; k++) {
            size_t i = k % n, pair = round * LANES / 2 + k / n / 2;
            double slant = round % 3 ? 2 * probe_noise(pair, i) - 1 : i == pair % n;
            trials[k] = x[i] + (k / n % 2 ? -length : length) * slant * fmax(1, fabs(x[i]));
        }
        length *= move_to_lowest(descent, x, value, trials, LANES) ? 1.3 : shrink;
    }
}

void descend_along_axes(Descent *descent, double *x, double *value)
{
    size_t n = descent->dimension, count = (size_t)SWEEP_RUNS * LANES;
    g_autofree double *trials = g_new(double, count *n);
    for (size_t axis = 0; axis < n; axis++) {
        for (size_t k = 0; k < count; k++) {
            vector_copy(trials + k * n, x, n);
            trials[k * n + axis] = sinh(5 * ((double)k + 0.5) / (double)count - 2.5);
        }
        move_to_lowest(descent, x, value, trials, count);
    }
}
