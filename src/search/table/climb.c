#include "search/table/climb.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { EXPLORING_STEPS = 8, POLISHING_STEPS = 12, AXES_TRIED = 11 };

void summit_init(Summit *summit)
{
    *summit = (Summit){0};
    arf_init(summit->value);
    arf_init(summit->highest_lo);
    arf_init(summit->highest_hi);
    arf_neg_inf(summit->value);
    arf_neg_inf(summit->highest_lo);
    arf_neg_inf(summit->highest_hi);
}

void summit_clear(Summit *summit)
{
    arf_clear(summit->value);
    arf_clear(summit->highest_lo);
    arf_clear(summit->highest_hi);
}

static void move_into_region(const Problem *problem, Point *point)
{
    size_t n = problem->variables.count;
    for (int ball = 0; ball < (int)problem->ball_count; ball++) {
        double square = 0;
        for (size_t i = 0; i < n; i++)
            square += problem->balls[i] == ball ? point->x[i] * point->x[i] : 0;
        for (size_t i = 0; square > 1 && i < n; i++) {
            if (problem->balls[i] == ball)
                point->x[i] *= (1 - 2 * DBL_EPSILON) / sqrt(square);
        }
    }
}

/* Bounds the boxes that reach reaches[i] from points[i], or the points themselves for NULL. */
static void bound_around(Crew *crew, BoxBound *bounds, const Point *points, const double *reaches,
                         size_t count)
{
    const BoxShape *shape = &crew->plan->shape;
    g_autofree char *bytes = g_malloc(count * box_bytes(shape));
    Box boxes[LANE_LIMIT];
    for (size_t i = 0; i < count; i++) {
        boxes[i] = box_at(shape, bytes + i * box_bytes(shape));
        memcpy(boxes[i].signs, shape->signs, shape->switch_count);
        for (size_t j = 0; j < shape->dimension; j++) {
            boxes[i].lo[j] = fmax(points[i].x[j] - (reaches ? reaches[i] : 0), -1);
            boxes[i].hi[j] = fmin(points[i].x[j] + (reaches ? reaches[i] : 0), 1);
        }
    }
    LOCAL_ARF(threshold);
    arf_neg_inf(threshold);
    crew_bound(crew, bounds, boxes, count, threshold);
}

static void try_points(Summit *summit, Crew *crew, BoxBound *bounds, Point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        move_into_region(crew->plan->shape.problem, &points[i]);
    bound_around(crew, bounds, points, NULL, count);
    for (size_t i = 0; i < count; i++) {
        if (arf_cmp(bounds[i].lo, summit->value) > 0) {
            arf_set(summit->value, bounds[i].lo);
            summit->point = points[i];
            summit->is_new = true;
        }
        if (bounds[i].open_switch_count == 0 && arf_cmp(bounds[i].hi, summit->highest_hi) > 0) {
            arf_set(summit->highest_lo, bounds[i].lo);
            arf_set(summit->highest_hi, bounds[i].hi);
            summit->highest = points[i];
        }
    }
}

void summit_try(Summit *summit, Crew *crew, const Point *points, size_t count)
{
    Point moved[LANE_LIMIT];
    memcpy(moved, points, count * sizeof(Point));
    BoxBound *bounds = box_bounds_new(count);
    try_points(summit, crew, bounds, moved, count);
    box_bounds_free(bounds, count);
}

/* Whether `after` is above `before` by more than tolerance times its size. */
static bool gains(const arf_t after, const arf_t before, double tolerance)
{
    LOCAL_ARF(gain);
    LOCAL_ARF(least);
    arf_sub(gain, after, before, 32, ARF_RND_NEAR);
    arf_set_d(least, tolerance);
    arf_mul(least, least, after, 32, ARF_RND_NEAR);
    return arf_sgn(gain) > 0 && arf_cmpabs(gain, least) > 0;
}

/* A trust-region step from each point: to the peak of the model on a box around it. */
static void step_up(Summit *summit, Crew *crew, BoxBound *bounds, Point *next, const Point *points,
                    const double *reaches, size_t count)
{
    bound_around(crew, bounds, points, reaches, count);
    for (size_t i = 0; i < count; i++)
        memcpy(next[i].x, bounds[i].peak, sizeof(next[i].x));
    try_points(summit, crew, bounds, next, count);
}

static double distance(const Point *a, const Point *b, size_t dimension)
{
    double most = 0;
    for (size_t i = 0; i < dimension; i++)
        most = fmax(most, fabs(a->x[i] - b->x[i]));
    return most;
}

/* The lanes try boxes of different sizes about one point. */
void summit_polish(Summit *summit, Crew *crew, double tolerance)
{
    size_t lanes = crew->back_end.lanes;
    BoxBound *bounds = box_bounds_new(lanes);
    LOCAL_ARF(before);
    double reach = 0.25;
    for (int step = 0; step < POLISHING_STEPS && !deadline_passed(crew->accuracy.deadline);
         step++) {
        Point points[LANE_LIMIT], next[LANE_LIMIT];
        double reaches[LANE_LIMIT];
        for (size_t i = 0; i < lanes; i++) {
            points[i] = summit->point;
            reaches[i] = reach * pow(3, -(double)i);
        }
        arf_set(before, summit->value);
        step_up(summit, crew, bounds, next, points, reaches, lanes);
        if (!gains(summit->value, before, tolerance / 64))
            break;
        reach = fmin(8 * distance(&summit->point, &points[0], crew->plan->shape.dimension), 0.5);
    }
    box_bounds_free(bounds, lanes);
}

/* A Weyl sequence, of which every other point is pushed out to the boundary. */
static Point scattered_point(size_t index, size_t dimension)
{
    Point point = {0};
    double most = DBL_MIN;
    for (size_t i = 0; i < dimension; i++) {
        double turns = (double)(index + 1) * sqrt(2.3 + (double)(i * (i + 3)));
        point.x[i] = 2 * (turns - floor(turns)) - 1;
        most = fmax(most, fabs(point.x[i]));
    }
    for (size_t i = 0; i < dimension; i++)
        point.x[i] /= index % 4 ? most : sqrt((double)dimension);
    return point;
}

static void climb_from_scattered_points(Summit *summit, Crew *crew)
{
    size_t lanes = crew->back_end.lanes, dimension = crew->plan->shape.dimension;
    Point points[LANE_LIMIT], next[LANE_LIMIT];
    double reaches[LANE_LIMIT];
    BoxBound *bounds = box_bounds_new(lanes), *reached = box_bounds_new(lanes);
    for (size_t i = 0; i < lanes; i++) {
        points[i] = scattered_point(i, dimension);
        reaches[i] = 0.125;
    }
    try_points(summit, crew, reached, points, lanes);
    for (int step = 0; step < EXPLORING_STEPS && !deadline_passed(crew->accuracy.deadline);
         step++) {
        step_up(summit, crew, bounds, next, points, reaches, lanes);
        for (size_t i = 0; i < lanes; i++) {
            bool is_higher = arf_cmp(bounds[i].lo, reached[i].lo) > 0;
            reaches[i] *= is_higher ? 1.25 : 0.25;
            if (is_higher) {
                points[i] = next[i];
                arf_swap(reached[i].lo, bounds[i].lo);
            }
        }
    }
    box_bounds_free(bounds, lanes);
    box_bounds_free(reached, lanes);
}

void summit_explore(Summit *summit, Crew *crew, double tolerance)
{
    size_t dimension = crew->plan->shape.dimension, count = 1 + 2 * MIN(dimension, AXES_TRIED);
    for (size_t first = 0; first < count; first += LANE_LIMIT) {
        Point points[LANE_LIMIT] = {0};
        size_t end = MIN(count, first + LANE_LIMIT);
        for (size_t i = MAX(first, 1); i < end; i++)
            points[i - first].x[(i - 1) / 2] = i % 2 ? 1 : -1;
        summit_try(summit, crew, points, end - first);
    }
    if (dimension == 1)
        return;
    climb_from_scattered_points(summit, crew);
    summit_polish(summit, crew, tolerance);
}
