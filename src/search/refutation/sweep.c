/* Scattered points of every size, and local maxima of the violation. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "enclose/enclose.h"
#include "search/numeric/vector.h"
#include "search/refutation/climb.h"
#include "search/refutation/sampler.h"

enum { QUICK_POINTS = 40, THOROUGH_POINTS = 8000, TRIALS_PER_VARIABLE = 80, SEED = 3 };

/* An excess in doubles is noise below the first of these, and is worth a look on Arb above the
 * second. A climb stops at the third. */
static const double NO_EXCESS = 1e-12, SOME_EXCESS = 1e-9, CLEAR_EXCESS = 1e-3;
static const double MODEST_SIZE = 1e6; /* of coordinates at which doubles are believed */
static const double HUGE_SIZE = 1e300;

static void remember(Hunt *hunt, const double *x, double excess)
{
    Start *worst = hunt->starts;
    for (Start *start = hunt->starts; start < hunt->starts + START_COUNT; start++) {
        if (start->x && start->excess == excess)
            return;
        worst = !start->x || (worst->x && start->excess < worst->excess) ? start : worst;
    }
    if (!isfinite(excess) || (worst->x && worst->excess > excess))
        return;
    worst->x = worst->x ? worst->x : DAG_NEW(hunt->dag, double, hunt_value_count(hunt));
    worst->excess = excess;
    vector_copy(worst->x, x, hunt_value_count(hunt));
}

static double clamped(const arf_t x)
{
    return fmax(-HUGE_SIZE, fmin(HUGE_SIZE, arf_get_d(x, ARF_RND_NEAR)));
}

void remember_point(Hunt *hunt, const Interval *point, double excess)
{
    g_autofree double *x = g_new(double, hunt_value_count(hunt));
    for (size_t i = 0; i < hunt_value_count(hunt); i++)
        x[i] = clamped(point[i].lo);
    remember(hunt, x, excess);
}

bool dismiss_point(Hunt *hunt, const Interval *point)
{
    g_autofree double *x = g_new(double, hunt_value_count(hunt));
    for (size_t i = 0; i < hunt_value_count(hunt); i++) {
        x[i] = clamped(point[i].lo);
        if (fabs(x[i]) > MODEST_SIZE)
            return false;
    }
    double excess = hunt_excess(hunt, x);
    remember(hunt, x, excess);
    return excess < -SOME_EXCESS || (excess < NO_EXCESS && hunt->demand->partner_count);
}

double hunt_double(const Hunt *hunt, Expr constant, double otherwise)
{
    LOCAL_INTERVAL(range);
    if (!constant)
        return otherwise;
    enclose_range(&range, hunt->dag, hunt->model->laws, constant, DBL_MANT_DIG);
    return clamped(range.lo);
}

/* Rounding error can pass for a violation, so Arb looks before the point is shortened. */
static void confirm(Hunt *hunt, const double *x, bool accept_tie)
{
    Interval *point = point_of_doubles(x, hunt_value_count(hunt));
    if (accept_tie || hunt_sample(hunt, point).outlook == OUTLOOK_FAILS)
        try_short_points(hunt, point);
    interval_vec_free(point, hunt_value_count(hunt));
}

typedef struct {
    double lo, hi, home;
} Extent;

static double scattered(GRand *random, const Extent *extent, double reach)
{
    if (isfinite(extent->hi - extent->lo) && g_rand_boolean(random))
        return g_rand_double_range(random, extent->lo, extent->hi);
    double offset = reach * g_rand_double_range(random, -1, 1), x = extent->home + offset;
    return fmax(extent->lo,
                fmin(extent->hi, x < extent->lo || x > extent->hi ? extent->home - offset : x));
}

static void scatter(Hunt *hunt)
{
    static const double reaches[] = {2, 8, 0.5, 4, 32, 1, 200, 2, 16, 0.03, 5000};
    size_t count = hunt_value_count(hunt);
    g_autofree Extent *extents = g_new0(Extent, hunt->count);
    g_autofree double *x = g_new0(double, count);
    for (size_t i = 0; i < hunt->count; i++) {
        const Span *span = &hunt->spans[i];
        extents[i] =
            (Extent){hunt_double(hunt, span->lo, -INFINITY), hunt_double(hunt, span->hi, INFINITY),
                     hunt_double(hunt, span->home, 0)};
    }
    double radius =
        hunt_double(hunt, hunt->demand->statement->region.radius, 0) / sqrt((double)count);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    size_t points = hunt->thorough ? THOROUGH_POINTS : QUICK_POINTS;
    for (size_t k = 0; k < points && !hunt_is_over(hunt); k++) {
        double reach =
            radius > 0 ? radius * (double)(1 + k % 2) : reaches[k % G_N_ELEMENTS(reaches)];
        for (size_t i = 0; i < hunt->count; i++)
            x[i] = scattered(random, &extents[i], reach);
        for (size_t i = hunt->count; i < count; i++) /* every other pair is a close one */
            x[i] = x[i - hunt->count] +
                   reach * (k % 2 ? 0.02 : 1) * g_rand_double_range(random, -1, 1);
        double excess = hunt_excess(hunt, x);
        remember(hunt, x, excess);
        if (excess > SOME_EXCESS)
            confirm(hunt, x, false);
    }
}

static int by_falling_excess(const void *a, const void *b)
{
    const Start *first = a, *second = b;
    if (!first->x || !second->x)
        return !first->x - !second->x;
    return (first->excess < second->excess) - (first->excess > second->excess);
}

static void climb_from_best(Hunt *hunt)
{
    size_t count = hunt_value_count(hunt);
    qsort(hunt->starts, START_COUNT, sizeof(Start), by_falling_excess);
    for (size_t k = 0; k < START_COUNT && hunt->starts[k].x && !hunt_is_over(hunt); k++) {
        g_autofree double *x = g_memdup2(hunt->starts[k].x, count * sizeof(double));
        double size = vector_largest_size(x, count);
        int64_t reserve = hunt->budget.work / 2;
        hunt->budget.work -= reserve;
        double best = hunt_climb(hunt, hunt_excess, x, count, size > 0 ? size / 4 : 0.25,
                                 TRIALS_PER_VARIABLE * (int)(count + 1), CLEAR_EXCESS);
        hunt->budget.work = MAX(hunt->budget.work, 0) + reserve;
        bool tie = hunt->demand->relation == SIGNS_NEGATIVE && best > -SOME_EXCESS;
        if (best > 0 || tie)
            confirm(hunt, x, tie);
    }
}

void hunt_by_sweeping(Hunt *hunt)
{
    hunt_with_share(hunt, scatter, hunt->thorough ? 0.5 : 1);
    if (hunt->thorough)
        climb_from_best(hunt);
}
