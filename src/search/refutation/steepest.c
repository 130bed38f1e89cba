/* Rays and power curves that are read off a numerical maximum of the ratio of the sides. */
#include <float.h>
#include <math.h>

#include "search/numeric/vector.h"
#include "search/refutation/climb.h"
#include "search/refutation/sampler.h"

enum { STARTS = 4, TRIALS_PER_VARIABLE = 30, DIMENSION_LIMIT = 16, SEED = 2 };
enum { RAY_BITS = 12, POWER_BITS = 24, LARGEST_POWER = 4 };

/* Where the lhs has the right sign there is no ratio, and the climb is first towards the wrong one.
 */
static const double NO_RATIO_PENALTY = 1e4;

static double score_of(Hunt *hunt, const double *coordinates)
{
    Sample sample = hunt_sample_doubles(hunt, coordinates);
    if (hunt->demand->terms.count == 0)
        return sample.excess;
    return sample.ratio > -INFINITY ? sample.ratio : sample.excess - NO_RATIO_PENALTY;
}

/* Coordinate i of `x`, scaled so that the largest has size 1. */
static double speed_of(const double *x, size_t i, size_t count)
{
    return x[i] / fmax(vector_largest_size(x, count), DBL_MIN);
}

static double score_ray(Hunt *hunt, const double *x)
{
    double coordinates[DIMENSION_LIMIT];
    for (size_t i = 0; i < hunt->count; i++)
        coordinates[i] = ldexp(speed_of(x, i, hunt->count), RAY_BITS);
    return score_of(hunt, coordinates);
}

/* x stands for sign(x) t^power_of(x); so one number chooses both, and 0 is a tiny coordinate. */
static double power_of(double x) { return fmin(fabs(x), 2 * LARGEST_POWER) - LARGEST_POWER; }

static double score_powers(Hunt *hunt, const double *x)
{
    double coordinates[DIMENSION_LIMIT];
    for (size_t i = 0; i < hunt->count; i++)
        coordinates[i] = copysign(exp2(POWER_BITS * power_of(x[i])), x[i]);
    return score_of(hunt, coordinates);
}

static void try_rounded_rays(Hunt *hunt, const double *x)
{
    static const double grids[] = {1, 2, 3, 4, 6, 10, 100, 10000};
    for (size_t k = 0; k < G_N_ELEMENTS(grids); k++) {
        Expr *values = hunt_homes(hunt);
        for (size_t i = 0; i < hunt->count; i++) {
            slong speed = lround(grids[k] * speed_of(x, i, hunt->count));
            values[i] = expr_mul(hunt->dag, expr_integer(hunt->dag, speed), hunt->model->t);
        }
        try_curve(hunt, values, 0);
    }
}

static void try_rounded_powers(Hunt *hunt, const double *x)
{
    Dag *dag = hunt->dag;
    double top = 0.25;
    for (size_t i = 0; i < hunt->count; i++)
        top = fmax(top, power_of(x[i]));
    for (int grid = 1; grid <= 6; grid++) {
        Expr *values = hunt_homes(hunt);
        for (size_t i = 0; i < hunt->count; i++) {
            Expr power = expr_power_si(dag, hunt->model->t, lround(grid * power_of(x[i]) / top));
            if (power_of(x[i]) > 0.5 - LARGEST_POWER)
                values[i] = x[i] < 0 ? expr_neg(dag, power) : power;
        }
        try_curve(hunt, values, 0);
    }
}

void try_steepest_curves(Hunt *hunt)
{
    size_t count = hunt->count;
    if (count == 1 || count > DIMENSION_LIMIT || hunt->demand->partner_count)
        return;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    double x[DIMENSION_LIMIT];
    int trials = TRIALS_PER_VARIABLE * (int)count;
    for (int start = 0; start < 2 * STARTS && !hunt_is_over(hunt); start++) {
        bool ray = start % 2 == 0;
        for (size_t i = 0; i < count; i++) {
            x[i] = g_rand_double_range(random, -1, 1);
            x[i] += ray ? 0 : copysign(LARGEST_POWER + 0.5, x[i]);
        }
        if (hunt_climb(hunt, ray ? score_ray : score_powers, x, count, 0.5, trials, INFINITY) > 0)
            (ray ? try_rounded_rays : try_rounded_powers)(hunt, x);
    }
}
