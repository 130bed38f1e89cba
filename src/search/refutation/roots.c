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
enum {
    HALVINGS = 8,
    DESCENT_STEPS = 60,
    DENOMINATOR_LIMIT = 1000,
    GUARD_DIGITS = 2,
    FEW_DIGITS = 4
};
static const double HUGE_SIZE = 1e100;                   /* its square is still a double */
static const double SETTLED = 1e-11, ROOT_ERROR = 1e-10; /* relative sizes of a step and an error */
static const double CLEAR_RATIO = 10; /* of a sample at which the terms vanish and lhs does not */

typedef struct {
    Hunt *hunt;
    ExprList equations;
    size_t rows, columns;
    size_t places[DIMENSION_LIMIT]; /* of the variables in the equations; the others stay at home */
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

/* Whether the sample at x says that the terms vanish and the lhs does not. F_star is not known so
 * closely that it could show the first. */
static bool looks_like_refutation(const Newton *newton, const double *x)
{
    Hunt *hunt = newton->hunt;
    g_autofree double *point = g_new(double, hunt->count);
    for (size_t i = 0; i < hunt->count; i++)
        point[i] = hunt_double(hunt, hunt->spans[i].home, 0);
    for (size_t j = 0; j < newton->columns; j++)
        point[newton->places[j]] = x[j];
    /* A root must not be lost for want of a look. */
    hunt->budget.work = MAX(hunt->budget.work, 2);
    return hunt_sample_doubles(hunt, point).ratio >
           (hunt->demand->infimum ? -INFINITY : CLEAR_RATIO);
}

/* A box about `center` with a relative radius of 10^-digits, in the variables that were solved. */
static void try_box(const Newton *newton, Expr *center, const double *x, const bool *solved,
                    slong digits)
{
    Hunt *hunt = newton->hunt;
    Expr *radii = hunt_homes(hunt);
    for (size_t i = 0; i < hunt->count; i++)
        radii[i] = expr_integer(hunt->dag, 0);
    for (size_t j = 0; j < newton->columns; j++) {
        if (!solved[j])
            continue;
        slong exponent = (slong)log10(1 + fabs(x[j])) - digits;
        radii[newton->places[j]] = power_of_ten(hunt->dag, exponent);
        center[newton->places[j]] =
            shortest_near(hunt->dag, x[j], pow(10, (double)(exponent - GUARD_DIGITS)));
    }
    ExprList point = {center, hunt->count}, sizes = {radii, hunt->count};
    if (root_refutes(hunt->demand, point, sizes)) {
        hunt->values = point;
        hunt->proof = root_proof(hunt->demand, point, sizes);
    }
}

static void try_root(const Newton *newton, const double *x, const bool *solved)
{
    Hunt *hunt = newton->hunt;
    Expr *center = hunt_homes(hunt);
    bool plain = true;
    for (size_t j = 0; j < newton->columns; j++) {
        Expr simplest = simplest_near(hunt->dag, x[j], ROOT_ERROR * (1 + fabs(x[j])));
        plain = plain && expr_is_rational(simplest) &&
                fmpz_cmp_ui(fmpq_denref(simplest->value), DENOMINATOR_LIMIT) <= 0;
        center[newton->places[j]] = simplest;
    }
    if (plain)
        try_point(hunt, center);
    for (slong digits = FEW_DIGITS; digits <= 2L * FEW_DIGITS && !hunt->proof; digits += FEW_DIGITS)
        try_box(newton, center, x, solved, digits);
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
    for (int start = 0; start < STARTS * (int)newton->columns && !hunt_is_over(hunt); start++) {
        for (size_t j = 0; j < newton->columns; j++) {
            x[j] = hunt_double(hunt, hunt->spans[newton->places[j]].home, 0);
            x[j] += start ? ldexp(g_rand_int_range(random, -16, 17), start % 4 - 4) : 0;
        }
        if (near_minima && start % STARTS == 0)
            slide_down(x, hunt);
        if (converge(x, solved, newton) && looks_like_refutation(newton, x))
            try_root(newton, x, solved);
    }
}

/* With `near_minima` they are all the variables, and otherwise those in the demand. */
static ExprList choose_unknowns(Newton *newton, bool near_minima)
{
    const Demand *demand = newton->hunt->demand;
    Dag *dag = newton->hunt->dag;
    ExprList parts = expr_list_join(dag, newton->equations, (ExprList){&demand->lhs, 1});
    ExprList used = near_minima ? demand->variables : expr_free_variables(dag, parts);
    Expr unknowns[DIMENSION_LIMIT];
    for (size_t i = 0; used.count <= DIMENSION_LIMIT && i < demand->variables.count; i++) {
        if (expr_list_contains(used, demand->variables.items[i])) {
            unknowns[newton->columns] = demand->variables.items[i];
            newton->places[newton->columns++] = i;
        }
    }
    return expr_list(dag, unknowns, newton->columns);
}

void hunt_roots(Hunt *hunt, bool near_minima)
{
    Newton newton = {.hunt = hunt, .equations = root_equations(hunt->demand, NULL)};
    ExprList unknowns = choose_unknowns(&newton, near_minima);
    newton.rows = newton.equations.count;
    if (newton.rows == 0 || newton.rows > newton.columns)
        return;
    size_t count = newton.rows * newton.columns;
    g_autofree Expr *entries = g_new(Expr, count);
    for (size_t k = 0; k < count; k++)
        entries[k] = expr_derivative(hunt->dag, newton.equations.items[k / newton.columns],
                                     unknowns.items[k % newton.columns]);
    g_autoptr(Scout) values = scout_new(hunt, unknowns, newton.equations);
    g_autoptr(Scout) slopes = scout_new(hunt, unknowns, (ExprList){entries, count});
    g_autofree double *f = g_new(double, newton.rows);
    g_autofree double *jacobian = g_new(double, count);
    newton.values = values;
    newton.slopes = slopes;
    newton.f = f;
    newton.jacobian = jacobian;
    search_from_starts(&newton, near_minima);
}
