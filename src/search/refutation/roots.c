/* Common zeros of a demand's terms, by Newton's method with damping. */
#include <math.h>
#include <string.h>

#include "expr/transform.h"
#include "search/refutation/sampler.h"
#include "search/refutation/scout.h"
#include "search/short_numbers.h"

enum { STARTS = 12, ITERATIONS = 60, DIMENSION_LIMIT = 40, SEED = 4 };
enum { DESCENT_STEPS = 60, DENOMINATOR_LIMIT = 1000 };

typedef struct {
    Hunt *hunt;
    ExprList equations;
    size_t rows, columns; /* equations and variables */
    Scout *values, *slopes;
    double *f, *jacobian;
} Newton;

static bool evaluate(double *results, const Newton *newton, Scout *scout, size_t count,
                     const double *x)
{
    bool finite = scout_run(scout, newton->hunt, results, x);
    for (size_t i = 0; finite && i < count; i++)
        finite = fabs(results[i]) < 1e100;
    return finite;
}

static double residual(const Newton *newton, const double *x)
{
    double sum = 0;
    if (!evaluate(newton->f, newton, newton->values, newton->rows, x))
        return INFINITY;
    for (size_t i = 0; i < newton->rows; i++)
        sum += newton->f[i] * newton->f[i];
    return sqrt(sum);
}

/* Solves jacobian * step = f by elimination, pivoting on columns. Variables that are no pivot get
 * the step 0, and false in `solved`. Destroys the jacobian and f. */
static bool solve_step(double *step, bool *solved, const Newton *newton)
{
    size_t rows = newton->rows, columns = newton->columns;
    double *a = newton->jacobian, *f = newton->f;
    size_t pivots[DIMENSION_LIMIT];
    for (size_t j = 0; j < columns; j++) {
        step[j] = 0;
        solved[j] = false;
    }
    for (size_t r = 0; r < rows; r++) {
        size_t p = 0;
        for (size_t j = 1; j < columns; j++)
            p = fabs(a[r * columns + j]) > fabs(a[r * columns + p]) ? j : p;
        if (fabs(a[r * columns + p]) < 1e-200 || solved[p])
            return false;
        solved[pivots[r] = p] = true;
        for (size_t i = 0; i < rows; i++) {
            double factor = i == r ? 0 : a[i * columns + p] / a[r * columns + p];
            for (size_t j = 0; j < columns; j++)
                a[i * columns + j] -= factor * a[r * columns + j];
            f[i] -= factor * f[r];
        }
    }
    for (size_t r = 0; r < rows; r++)
        step[pivots[r]] = f[r] / a[r * columns + pivots[r]];
    return true;
}

/* Moves x against `step`, or against part of it; false if that does not lower the residual. */
static bool descend(double *x, double *size, const Newton *newton, const double *step)
{
    double trial[DIMENSION_LIMIT];
    for (int halvings = 0; halvings < 8; halvings++) {
        bool finite = true;
        for (size_t j = 0; j < newton->columns; j++) {
            trial[j] = x[j] - ldexp(step[j], -halvings);
            finite &= fabs(trial[j]) < 1e100;
        }
        double next = finite ? residual(newton, trial) : INFINITY;
        if (next < *size) {
            *size = next;
            memcpy(x, trial, newton->columns * sizeof(double));
            return true;
        }
    }
    return false;
}

static bool converge(double *x, bool *solved, const Newton *newton)
{
    double step[DIMENSION_LIMIT] = {0}, size = residual(newton, x);
    for (int k = 0; k < ITERATIONS && isfinite(size); k++) {
        if (!evaluate(newton->jacobian, newton, newton->slopes, newton->rows * newton->columns,
                      x) ||
            !solve_step(step, solved, newton))
            return false;
        bool settled = true;
        for (size_t j = 0; j < newton->columns; j++)
            settled &= fabs(step[j]) <= 1e-11 * (1 + fabs(x[j]));
        if (settled || !descend(x, &size, newton, step))
            return settled;
    }
    return false;
}

static void try_root(Hunt *hunt, const double *x, const bool *solved)
{
    Dag *dag = hunt->dag;
    Expr *center = hunt_homes(hunt), *radii = hunt_homes(hunt);
    bool plain = true;
    for (size_t j = 0; j < hunt->count; j++) {
        center[j] = simplest_near(dag, x[j], 1e-10 * (1 + fabs(x[j])));
        plain &= expr_is_rational(center[j]) &&
                 fmpz_cmp_ui(fmpq_denref(center[j]->value), DENOMINATOR_LIMIT) <= 0;
    }
    if (plain)
        try_point(hunt, center);

    for (slong digits = 4; digits <= 8 && !hunt->proof; digits += 4) {
        for (size_t j = 0; j < hunt->count; j++) {
            slong exponent = (slong)log10(1 + fabs(x[j])) - digits;
            Expr unit = expr_power_si(dag, expr_integer(dag, 10), exponent - 2);
            radii[j] = solved[j] ? expr_power_si(dag, expr_integer(dag, 10), exponent)
                                 : expr_integer(dag, 0);
            center[j] =
                solved[j]
                    ? expr_mul(dag, unit,
                               expr_from_double(dag, round(x[j] * pow(10, (double)(2 - exponent)))))
                    : center[j];
        }
        ExprList point = {center, hunt->count}, sizes = {radii, hunt->count};
        if (root_refutes(hunt->demand, point, sizes)) {
            hunt->values = point;
            hunt->proof = root_proof(hunt->demand, point, sizes);
        }
    }
}

/* Gradient descent with Barzilai and Borwein's steps. Newton's method strays where F is not convex,
 * and the terms of most conditions vanish at a minimum of F. */
static void slide_down(double *x, Hunt *hunt)
{
    const Quantity *gradient = derived_gradient(ledger_derived(hunt->demand->ledger));
    size_t count = hunt->model->parameters.count;
    if (gradient->obstacle)
        return;
    g_autoptr(Scout) scout = scout_new(hunt, hunt->model->parameters, gradient->values);
    double slope[DIMENSION_LIMIT], last[DIMENSION_LIMIT] = {0}, rate = 0.1;
    for (int k = 0; k < DESCENT_STEPS && scout_run(scout, hunt, slope, x); k++) {
        double change = 0, turn = 0, size = 0;
        for (size_t j = 0; j < count; j++) {
            change += (slope[j] - last[j]) * (slope[j] - last[j]);
            turn += rate * last[j] * (last[j] - slope[j]);
            size += slope[j] * slope[j];
        }
        if (!(size > 1e-10 && size < 1e100))
            return;
        rate = fmin(turn > 0 ? turn / change : 2 * rate, 1 / sqrt(size));
        for (size_t j = 0; j < count; j++) {
            x[j] -= rate * slope[j];
            last[j] = slope[j];
        }
    }
}

static void search_from_starts(const Newton *newton)
{
    Hunt *hunt = newton->hunt;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    double x[DIMENSION_LIMIT] = {0};
    bool solved[DIMENSION_LIMIT] = {0};
    for (int start = 0; start < STARTS * (int)hunt->count && !hunt_is_over(hunt); start++) {
        for (size_t j = 0; j < hunt->count; j++) {
            x[j] = hunt_double(hunt, hunt->spans[j].home, 0);
            x[j] += start ? ldexp(g_rand_int_range(random, -16, 17), start % 4 - 4) : 0;
        }
        if (start % STARTS == 0)
            slide_down(x, hunt);
        if (!converge(x, solved, newton))
            continue;
        Interval *point = point_of_doubles(x, hunt->count);
        hunt->budget.work =
            MAX(hunt->budget.work, 2); /* a root must not be lost for want of a look */
        if (hunt_sample(hunt, point).ratio > 10)
            try_root(hunt, x, solved);
        interval_vec_free(point, hunt->count);
    }
}

void hunt_roots(Hunt *hunt)
{
    const Demand *demand = hunt->demand;
    Newton newton = {
        .hunt = hunt, .equations = root_equations(demand, NULL), .columns = hunt->count};
    newton.rows = newton.equations.count;
    if (newton.rows == 0 || newton.rows > newton.columns || newton.columns > DIMENSION_LIMIT)
        return;
    size_t count = newton.rows * newton.columns;
    g_autofree Expr *entries = g_new(Expr, count);
    for (size_t k = 0; k < count; k++)
        entries[k] = expr_derivative(hunt->dag, newton.equations.items[k / newton.columns],
                                     demand->variables.items[k % newton.columns]);
    g_autoptr(Scout) values = scout_new(hunt, demand->variables, newton.equations);
    g_autoptr(Scout) slopes = scout_new(hunt, demand->variables, (ExprList){entries, count});
    g_autofree double *f = g_new(double, newton.rows);
    g_autofree double *jacobian = g_new(double, count);
    newton.values = values;
    newton.slopes = slopes;
    newton.f = f;
    newton.jacobian = jacobian;
    search_from_starts(&newton);
}
