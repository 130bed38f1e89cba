/* Where a probe looks. The points are the same on every run. */
#pragma once
#include "search/inequality/probe.h"

/* A fixed sequence of points of the box, from plain ones to all sizes. */
void probe_sample(const Probe *probe, double *point, size_t index);

/* In one variable: rising points that show the shape of e at every scale, near 0, the ends and each
 * landmark. `density` is the number of points for each factor 16 in distance. */
GArray *probe_grid(const Probe *probe, int density);

/* The zeros of the parts of `e` that are affine in its one variable. */
ExprList landmarks_of(Dag *dag, Expr e, Expr variable);

/* Uniform in [0, 1). */
double probe_noise(uint64_t index, uint64_t stream);
