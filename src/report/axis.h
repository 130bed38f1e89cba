/* An axis of a plot, for numbers that may be far beyond doubles. */
#pragma once
#include "interval/interval.h"

typedef enum { SCALE_LINEAR, SCALE_LOG, SCALE_LOG_LOG } Scale;

typedef struct {
    Scale scale;
    double lo, hi; /* on the scale; lo < hi */
} Axis;

typedef struct {
    double share;   /* of the axis */
    char label[96]; /* the contents of an SVG <text> */
} Tick;

/* Covers the finite ends of `values`. It is logarithmic if the positive ones differ by more than a
 * factor of `ratio`, and then leaves out the rest; with an infinite ratio it is always linear. */
Axis axis_fit(const Interval *values, size_t count, double ratio);

/* Where `x` lies, from 0 to 1; at an end if it is beyond that. */
double axis_share(const Axis *axis, const arf_t x);

GArray *axis_ticks(const Axis *axis);
