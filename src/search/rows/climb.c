#include "search/rows/climb.h"

#include "search/numeric/ascent.h"
#include "search/numeric/vector.h"
#include "search/rows/landscape.h"

#include <math.h>
#include <string.h>

enum { RANDOM_STARTS = 6, ASCENT_STEPS = 300, POWER_STEPS = 2, SEED = 2022 };
#define WORK_NANOSECONDS 1.5e8
#define CLEAR_GAIN 1e-13
#define DIFFERENCE_STEP 1e-4 /* in units of the radius, or of 1 if that is less */

/* Points are z, in the unit ball: theta = center + radius z. */
typedef struct {
    const RidgeProblem *problem;
    Landscape *landscape;
    size_t dimension;
    double radius, *center;
    Budget budget; /* of evaluations */
    double *theta, *here, *ahead, *behind;
    double *direction; /* follows the Hessian's dominant eigenvector */
    double best, *best_point, *best_direction;
} Climber;

/* Divides by the length, if that is above `least`. */
static void shorten(const Climber *climber, double *x, double least)
{
    double length = vector_length(x, climber->dimension);
    if (length > least)
        vector_scale(x, 1 / length, climber->dimension);
}

static void locate(Climber *climber, const double *z, double step)
{
    for (size_t j = 0; j < climber->dimension; j++)
        climber->theta[j] =
            climber->center[j] + climber->radius * z[j] + step * climber->direction[j];
    budget_spend(&climber->budget, 1);
}

/* The function and its gradient, `step` from z along the direction. */
static double probe(Climber *climber, double *gradient, const double *z, double step)
{
    locate(climber, z, step);
    return landscape_value(climber->landscape, gradient, climber->theta);
}

static double difference_step(const Climber *climber)
{
    return DIFFERENCE_STEP * fmin(climber->radius, 1);
}

/* |v^T H v| after a few power steps. Its slope is a second difference of gradients. */
static double curvature(Climber *climber, double *slope, const double *z)
{
    double step = difference_step(climber), value = 0;
    probe(climber, climber->here, z, 0);
    for (int round = 0; round < POWER_STEPS; round++) {
        if (round > 0 && vector_dot(slope, slope, climber->dimension) > 0)
            vector_copy(climber->direction, slope, climber->dimension);
        shorten(climber, climber->direction, 0);
        probe(climber, climber->ahead, z, step);
        probe(climber, climber->behind, z, -step);
        for (size_t j = 0; j < climber->dimension; j++)
            slope[j] = (climber->ahead[j] - climber->behind[j]) / (2 * step);
        value = vector_dot(slope, climber->direction, climber->dimension);
    }
    for (size_t j = 0; j < climber->dimension; j++)
        slope[j] = copysign(1, value) *
                   (climber->ahead[j] - 2 * climber->here[j] + climber->behind[j]) / (step * step);
    return fabs(value);
}

/* Adds to the slope that of |grad|^2, which is 2 H grad, and returns the value. */
static double add_gradient_square(Climber *climber, double *slope, const double *z)
{
    double step = difference_step(climber) * DIFFERENCE_STEP * 10;
    probe(climber, climber->here, z, 0);
    double square = vector_dot(climber->here, climber->here, climber->dimension);
    vector_copy(climber->direction, climber->here, climber->dimension);
    shorten(climber, climber->direction, 0);
    probe(climber, climber->ahead, z, step);
    for (size_t j = 0; j < climber->dimension; j++)
        slope[j] += 2 * sqrt(square) * (climber->ahead[j] - climber->here[j]) / step;
    return square;
}

/* The target or an increasing function of it, with its slope in theta. */
static double evaluate(Climber *climber, double *slope, const double *z)
{
    const RidgeProblem *problem = climber->problem;
    double value = 0, factor = problem->sign;
    memset(slope, 0, climber->dimension * sizeof(double));
    if (problem->target == TARGET_HOLDER)
        return curvature(climber, slope, z);
    if (problem->target == TARGET_VALUE)
        value = probe(climber, slope, z, 0);
    if (problem->target == TARGET_MOMENT || problem->target == TARGET_VARIANCE) {
        locate(climber, z, 0);
        value = landscape_variance(climber->landscape, slope, climber->theta);
        factor = 1 / (double)problem->ridges->model->batch;
    }
    vector_scale(slope, factor, climber->dimension);
    value *= factor;
    if (problem->target == TARGET_MOMENT || problem->target == TARGET_GRADIENT)
        value += add_gradient_square(climber, slope, z);
    return value;
}

/* A later point must be clearly better: the first ones tried are exact maximisers where there are
 * any. */
static double visit(void *context, double *slope, const double *z)
{
    Climber *climber = context;
    if (!budget_spend(&climber->budget, 0) && isfinite(climber->best))
        return NAN;
    double value = evaluate(climber, slope, z);
    if (isfinite(value) && (value - climber->best > CLEAR_GAIN * fabs(value))) {
        climber->best = value;
        vector_copy(climber->best_point, z, climber->dimension);
        vector_copy(climber->best_direction, climber->direction, climber->dimension);
    }
    return value;
}

static void try_start(Climber *climber, const double *point, const double *direction, int steps)
{
    g_autofree double *z = g_memdup2(point, climber->dimension * sizeof(double));
    vector_copy(climber->direction, direction, climber->dimension);
    hill_ascend(z, &(Hill){visit, climber, climber->dimension, .in_unit_ball = true}, steps);
}

static void explore(Climber *climber, const GPtrArray *starts, int steps)
{
    size_t dimension = climber->dimension;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree double *z = g_new0(double, 2 * dimension);
    double *any = z + dimension;
    for (size_t j = 0; j < dimension; j++)
        any[j] = g_rand_double_range(random, -1, 1);
    bool wants_direction = climber->problem->target == TARGET_HOLDER;
    for (guint i = 0; i < MAX(starts->len, 1); i++) {
        const double *start = i < starts->len ? starts->pdata[i] : any;
        if (!wants_direction && i < starts->len)
            try_start(climber, start, any, steps);
        for (size_t j = 0; j < dimension; j++)
            z[j] = -climber->center[j] / climber->radius;
        shorten(climber, z, 1);
        if (wants_direction || i == 0)
            try_start(climber, z, start, steps);
        if (wants_direction && steps && i < starts->len)
            try_start(climber, start, start, steps);
    }
    for (int i = 0; steps && i < RANDOM_STARTS; i++) {
        for (size_t j = 0; j < dimension; j++)
            z[j] = g_rand_double_range(random, -1, 1);
        shorten(climber, z, 0);
        try_start(climber, z, any, steps);
    }
}

/* factor z + shift, with z cut to ten decimals. Cutting towards 0, after a slight shrinking that
 * outweighs the rounding of its length, keeps z in the unit ball. */
static ExprList exact_point(const Climber *climber, const double *z, Expr factor, ExprList shift)
{
    const double scale = 1e10, shrink = 1 - 1e-12;
    Dag *dag = climber->problem->ridges->model->dag;
    Expr *point = DAG_NEW(dag, Expr, climber->dimension);
    Expr square = expr_integer(dag, 0);
    for (size_t j = 0; j < climber->dimension; j++) {
        slong digits = isfinite(z[j]) ? (slong)trunc(CLAMP(z[j], -1, 1) * scale * shrink) : 0;
        Expr offset = expr_fraction(dag, digits, (ulong)scale);
        square = expr_add(dag, square, expr_mul(dag, offset, offset));
        offset = expr_mul(dag, factor, offset);
        point[j] = shift.count ? expr_add(dag, shift.items[j], offset) : offset;
    }
    return fmpq_cmp_ui(square->value, 1) <= 0 ? (ExprList){point, climber->dimension} : shift;
}

static Place exact_place(Climber *climber, Expr radius)
{
    const RidgeProblem *problem = climber->problem;
    const Model *model = problem->ridges->model;
    Place place = {exact_point(climber, climber->best_point, radius, model->center), {0}};
    if (problem->target != TARGET_HOLDER)
        return place;
    if (expr_is_one(problem->alpha)) {
        place.other = exact_point(climber, climber->best_direction, expr_integer(model->dag, 1),
                                  (ExprList){0});
        return place;
    }
    /* The ends of the diameter along the direction of most curvature. */
    return (Place){
        exact_point(climber, climber->best_direction, radius, model->center),
        exact_point(climber, climber->best_direction, expr_neg(model->dag, radius), model->center)};
}

Place climb_ridges(const RidgeProblem *problem, Expr radius, const GPtrArray *starts, bool ascend,
                   const Deadline *deadline)
{
    const Model *model = problem->ridges->model;
    size_t dimension = model->parameters.count;
    g_autoptr(Landscape) landscape = landscape_new(problem->ridges);
    g_autofree double *store = g_new0(double, 8 * dimension);
    Climber climber = {
        .problem = problem,
        .landscape = landscape,
        .dimension = dimension,
        .radius = fmpq_get_d(radius->value),
        .budget = {(int64_t)(WORK_NANOSECONDS / landscape_cost(landscape)) + 16, deadline},
        .best = -HUGE_VAL,
    };
    double **vectors[] = {&climber.center,     &climber.theta,         &climber.here,
                          &climber.ahead,      &climber.behind,        &climber.direction,
                          &climber.best_point, &climber.best_direction};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        *vectors[i] = store + i * dimension;
    for (size_t j = 0; j < dimension; j++)
        climber.center[j] = fmpq_get_d(model->center.items[j]->value);
    explore(&climber, starts, ascend ? ASCENT_STEPS : 0);
    return exact_place(&climber, radius);
}
