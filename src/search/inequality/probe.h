/* Values of an expression at sample points of a scope. They guide the search, and prove nothing. */
#pragma once
#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "enclose/fast.h"
#include "proof/inequality/range.h"

typedef struct {
    Scope scope;
    Expr e;
    Budget *budget;
    ExprList variables; /* those of e, then others that facts tie to them */
    size_t own_count;
    double *lo, *hi; /* the box around the scope */
    double reach;    /* of samples from the middle: quadrature slows down far out */
    int64_t cost;    /* of one run of `function`, which gives LANES values */

    FastTape *function_tape, *conditions_tape;
    FastEncloser *function, *conditions;
    Ties ties; /* what `conditions` encloses */
    Lanes *inputs, *outputs;
    Encloser *precise; /* for values that overflow; made on first use */
} Probe;

/* False if compiling `e`, or a few values of it, would use up the budget. */
bool probe_is_affordable(const Scope *scope, Expr e, const Budget *budget);

Probe *probe_new(const Scope *scope, Expr e, Budget *budget);
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

/* The work of enclosing `e` once on Arb. */
int64_t evaluation_cost(const Scope *scope, Expr e);

bool probe_contains(Probe *probe, const double *point);

#define PROBE_LARGEST 1e300 /* stands for every larger value */

/* An upper bound, so that cancellation cannot fake a low value. NAN outside the scope, where `e` is
 * undefined, and once the budget is spent. */
double probe_value(Probe *probe, const double *point);

/* The same for points that follow each other in an array, at less cost. */
void probe_values(Probe *probe, double *values, const double *points, size_t count);

/* See `sampled_signs`. */
Signs probe_signs(Probe *probe);

/* NAN if it has no finite enclosure. */
double approximate(const Scope *scope, Expr constant);
