#include "search/numeric/ascent.h"

#include "search/numeric/vector.h"

#include <glib.h>
#include <math.h>

enum { STALE_STEPS = 8, RATE_CHANGE = 4 };

/* Relative to the value. These steps work best when they may lose a little. */
#define LEAST_GAIN 1e-14
#define ALLOWED_LOSS 1e-3

typedef struct {
    double *x, *slope, value;
} Foothold;

/* The reciprocal of the curvature along the step, where the hill is concave. */
static double next_rate(const Foothold *from, const Foothold *to, size_t dimension, double rate)
{
    double square = 0, bend = 0;
    for (size_t j = 0; j < dimension; j++) {
        double step = to->x[j] - from->x[j];
        square += step * step;
        bend += step * (from->slope[j] - to->slope[j]);
    }
    return bend > 0 ? square / bend : RATE_CHANGE * rate;
}

static void step_from(Foothold *to, const Foothold *from, const Hill *hill, double rate)
{
    vector_add_scaled(to->x, from->x, rate, from->slope, hill->dimension);
    double length = vector_length(to->x, hill->dimension);
    if (hill->in_unit_ball && length > 1)
        vector_scale(to->x, 1 / length, hill->dimension);
    to->value = hill->evaluate(hill->context, to->slope, to->x);
}

double hill_ascend(double *x, const Hill *hill, int steps)
{
    size_t n = hill->dimension;
    g_autofree double *store = g_new0(double, 4 * n);
    Foothold here = {store, store + n, 0}, next = {store + 2 * n, store + 3 * n, 0};
    vector_copy(here.x, x, n);
    here.value = hill->evaluate(hill->context, here.slope, here.x);
    double top = here.value, rate = 0.5 / vector_length(here.slope, n);
    for (int stale = 0; steps > 0 && stale < STALE_STEPS && isfinite(rate * here.value); steps--) {
        step_from(&next, &here, hill, rate);
        stale = next.value - top > LEAST_GAIN * fabs(top) ? 0 : stale + 1;
        if (!isfinite(next.value) || next.value < here.value - ALLOWED_LOSS * fabs(here.value)) {
            rate /= RATE_CHANGE;
            continue;
        }
        if (next.value > top) {
            top = next.value;
            vector_copy(x, next.x, n);
        }
        rate = next_rate(&here, &next, n, rate);
        Foothold left = here;
        here = next;
        next = left;
    }
    return top;
}
