#include "search/refutation/climb.h"

#include "search/numeric/vector.h"

enum { STRIDES = 4 };
static const double GROWTH = 2, SHRINKAGE = 0.4; /* of a step that succeeds, and one that fails */

typedef struct {
    Hunt *hunt;
    Score *score;
    double *x, best;
    size_t count;
} Climber;

/* Tries x + step * direction, and then the opposite way. */
static bool advance(Climber *climber, const double *direction, double *step)
{
    g_autofree double *trial = g_new(double, climber->count);
    for (int side = 0; side < 2; side++) {
        vector_add_scaled(trial, climber->x, *step, direction, climber->count);
        double value = climber->score(climber->hunt, trial);
        if (value > climber->best) {
            climber->best = value;
            vector_copy(climber->x, trial, climber->count);
            return true;
        }
        *step = -*step;
    }
    return false;
}

/* Goes on the way from `start` to x, in growing strides. */
static void stride_on(Climber *climber, const double *start)
{
    g_autofree double *way = g_new(double, climber->count);
    vector_add_scaled(way, climber->x, -1, start, climber->count);
    if (climber->count == 1 || vector_largest_size(way, climber->count) == 0)
        return;
    double stride = 1;
    for (int k = 0; k < STRIDES && advance(climber, way, &stride); k++)
        stride *= GROWTH;
}

/* Each round tries every axis, with a step of its own, and then the way that the round went. */
double hunt_climb(Hunt *hunt, Score *score, double *x, size_t count, double step, int trials,
                  double enough)
{
    g_autofree double *steps = g_new(double, count);
    g_autofree double *direction = g_new0(double, count);
    g_autofree double *start = g_memdup2(x, count * sizeof(double));
    for (size_t i = 0; i < count; i++)
        steps[i] = step;
    Climber climber = {hunt, score, x, score(hunt, x), count};
    for (int k = 0; 2 * k < trials && climber.best <= enough && !hunt_is_over(hunt); k++) {
        size_t axis = (size_t)k % (count + 1);
        if (axis == count) {
            stride_on(&climber, start);
            vector_copy(start, x, count);
            continue;
        }
        direction[axis] = 1;
        double factor = advance(&climber, direction, &steps[axis]) ? GROWTH : SHRINKAGE;
        steps[axis] *= factor;
        direction[axis] = 0;
    }
    return climber.best;
}
