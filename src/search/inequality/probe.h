/* Values of an expression at sample points of a scope. They guide the search, and prove nothing. */
#pragma once
#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "proof/inequality/range.h"

typedef struct {
    Scope scope;
    Expr e;
    Budget *budget;
    ExprList variables; /* those of e, then others that facts tie to them */
    size_t own_count;
    double *lo, *hi; /* the box around the scope */
    int64_t cost;    /* of one value */

    Encloser *function, *conditions;
    GArray *condition_signs;
    Interval *box;
} Probe;

Probe *probe_new(const Scope *scope, Expr e, Budget *budget);
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

/* The work of enclosing `e` once. */
int64_t evaluation_cost(const Scope *scope, Expr e);

bool probe_contains(Probe *probe, const double *point);

/* An upper bound, so that cancellation cannot fake a low value. NAN outside the scope, where `e` is
 * undefined, and once the budget is spent. */
double probe_value(Probe *probe, const double *point);

/* A fixed sequence of points of the box, from plain ones to all sizes. */
void probe_sample(const Probe *probe, double *point, size_t index);

/* In one variable: rising points that show the shape of e at every scale, near 0, the ends and each
 * landmark. `density` is the number of points for each factor 16 in distance. */
GArray *probe_grid(const Probe *probe, int density);

/* See `sampled_signs`. */
Signs probe_signs(Probe *probe);

/* The zeros of the parts of `e` that are affine in its one variable. */
ExprList landmarks_of(Dag *dag, Expr e, Expr variable);

double approximate(const Scope *scope, Expr constant);
