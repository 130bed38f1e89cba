/* Local search for high points, with the Taylor models that bound boxes. */
#pragma once
#include "search/table/crew.h"

typedef struct {
    double x[DIMENSION_LIMIT];
} Point;

/* The best point so far, in unit coordinates. */
typedef struct {
    Point point;
    arf_t value; /* <= the objective there; -inf while there is none */
    bool is_new; /* set whenever it changes */

    /* Of the points tried since this was last reset to -inf, the one whose enclosure reached
     * highest. */
    Point highest;
    arf_t highest_lo, highest_hi;
} Summit;

void summit_init(Summit *summit);
void summit_clear(Summit *summit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Summit, summit_clear)

/* Tries up to LANE_LIMIT points, after moving them into the region. */
void summit_try(Summit *summit, Crew *crew, const Point *points, size_t count);

/* Tries the centre, the ends of the axes and a few scattered points, and climbs from the best. */
void summit_explore(Summit *summit, Crew *crew, double tolerance);

/* Climbs from the best point. */
void summit_polish(Summit *summit, Crew *crew, double tolerance);
