/* Local minimisation of a probe's values, LANES trial points at a time. */
#pragma once
#include "enclose/approx.h"
#include "search/inequality/probe.h"

typedef struct {
    Probe *probe;
    size_t dimension;
    const double *anchor; /* a point of the scope, or NULL */
    double *best, value;  /* of all points visited */
    double resolution;    /* the relative error of a value */
} Descent;

/* Moves each point into the scope, and gives its value, or INFINITY if it has none. */
void descent_visit(Descent *descent, double *values, double *points, size_t count);

/* Each moves x, whose value is `value`, downhill. */
void descend_by_gradient(Descent *descent, double *x, double *value, Approximator *gradient);

/* Steps in changing directions, at first of this length, which follow kinks and boundaries. */
void descend_by_pattern(Descent *descent, double *x, double *value, double length);

/* Other values for one coordinate after another, which leave the valleys of a separable sum. */
enum { SWEEP_RUNS = 4 }; /* of the probe, for each coordinate */
void descend_along_axes(Descent *descent, double *x, double *value);
