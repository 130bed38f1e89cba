/* Gradient ascent with the steps of Barzilai and Borwein: cheap steps in any dimension. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    /* Returns the value at x and sets the gradient, or a fixed positive multiple of it. Returns NaN
     * where there is none, and always once its budget is spent. */
    double (*evaluate)(void *context, double *slope, const double *x);
    void *context;
    size_t dimension;
    bool in_unit_ball; /* points are projected onto it */
} Hill;

/* Moves x uphill in at most 1 + `steps` evaluations, and returns the value there, which is the
 * highest that it met. The first step has length 1/2. */
double hill_ascend(double *x, const Hill *hill, int steps);
