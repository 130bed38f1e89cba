/* Common zeros of a demand's terms, by Newton's method with damping. */
#include <math.h>

#include "expr/transform.h"
#include "search/numeric/ascent.h"
#include "search/numeric/dense.h"
#include "search/numeric/vector.h"
#include "search/refutation/sampler.h"
#include "search/refutation/scout.h"
#include "search/short_numbers.h"

enum { STARTS = 12, ITERATIONS = 60, DIMENSION_LIMIT = 40, SEED = 4 };
enum { HALVINGS = 8, DESCENT_STEPS = 60, DENOMINATOR_LIMIT = 1000, GUARD_DIGITS = 2 };
static const double HUGE_SIZE = 1e100;                   /* its square is still a double */
static const double SETTLED = 1e-11, ROOT_ERROR = 1e-10; /* relative sizes of a step and an error */
static const double CLEAR_RATIO = 10; /* of a sample at which the terms vanish and lhs does not */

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
        finite = fabs(results[i]) < HUGE_SIZE;
    return finite;
}

static double residual(const Newton *newton, const double *x)
{
    return vector_largest_size(x, newton->columns) < HUGE_SIZE &&
                   evaluate(newton->f, newton, newton->values, newton->rows, x)
               ? vector_length(newton->f, newton->rows)
               : INFINITY;
}

/* Moves x against `step`, or against part of it; false if that does not lower the residual. */
static bool descend(double *x, double *size, const Newton *newton, const double *step)
{
    double trial[DIMENSION_LIMIT];
    for (int halvings = 0; halvings < HALVINGS; halvings++) {
        vector_add_scaled(trial, x, -ldexp(1, -halvings), step, newton->columns);
        double next = residual(newton, trial);
        if (next < *size) {
            *size = next;
            vector_copy(x, trial, newton->columns);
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
            !solve_underdetermined(step, solved, newton->jacobian, newton->f, newton->rows,
                                   newton->columns))
            return false;
        bool settled = true;
        for (size_t j = 0; j < newton->columns; j++)
            settled &= fabs(step[j]) <= SETTLED * (1 + fabs(x[j]));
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
        center[j] = simplest_near(dag, x[j], ROOT_ERROR * (1 + fabs(x[j])));
        plain &= expr_is_rational(center[j]) &&
                 fmpz_cmp_ui(fmpq_denref(center[j]->value), DENOMINATOR_LIMIT) <= 0;
    }
    if (plain)
        try_point(hunt, center);

    for (slong digits = 4; digits <= 8 && !hunt->proof; digits += 4) {
        for (size_t j = 0; j < hunt->count; j++) {
            slong exponent = (slong)log10(1 + fabs(x[j])) - digits;
            radii[j] = solved[j] ? power_of_ten(dag, exponent) : expr_integer(dag, 0);
            if (solved[j])
                center[j] = shortest_near(dag, x[j], pow(10, (double)(exponent - GUARD_DIGITS)));
        }
        ExprList point = {center, hunt->count}, sizes = {radii, hunt->count};
        if (root_refutes(hunt->demand, point, sizes)) {
            hunt->values = point;
            hunt->proof = root_proof(hunt->demand, point, sizes);
        }
    }
}

typedef struct {
    Hunt *hunt;
    Scout *scout; /* of the gradient of F, and then F */
} Slide;

static double evaluate_slide(void *context, double *slope, const double *x)
{
    const Slide *slide = context;
    size_t count = slide->hunt->model->parameters.count;
    double outputs[DIMENSION_LIMIT + 1];
    if (!scout_run(slide->scout, slide->hunt, outputs, x))
        return NAN;
    vector_scale(outputs, -1, count + 1);
    vector_copy(slope, outputs, count);
    return outputs[count];
}

/* Newton's method strays where F is not convex, and the terms of most conditions vanish at a
 * minimum of F. */
static void slide_down(double *x, Hunt *hunt)
{
    Derived *derived = ledger_derived(hunt->demand->ledger);
    const Quantity *gradient = derived_gradient(derived);
    if (gradient->obstacle)
        return;
    ExprList outputs =
        expr_list_join(hunt->dag, gradient->values, derived_objective(derived)->values);
    g_autoptr(Scout) scout = scout_new(hunt, hunt->model->parameters, outputs);
    Hill hill = {evaluate_slide, &(Slide){hunt, scout}, hunt->model->parameters.count, false};
    hill_ascend(x, &hill, DESCENT_STEPS);
}

static void search_from_starts(const Newton *newton, bool near_minima)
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
        if (near_minima && start % STARTS == 0)
            slide_down(x, hunt);
        if (!converge(x, solved, newton))
            continue;

        /* A root must not be lost for want of a look. */
        hunt->budget.work = MAX(hunt->budget.work, 2);
        if (hunt_sample_doubles(hunt, x).ratio > CLEAR_RATIO)
            try_root(hunt, x, solved);
    }
}

void hunt_roots(Hunt *hunt, bool near_minima)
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
    search_from_starts(&newton, near_minima);
}
