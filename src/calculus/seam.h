/* What is known of the regularity of one expression, and its sets of exceptions. */
#pragma once
#include "calculus/nodes.h"

/* A set on which nothing is claimed: where `value` is 0 (for some outcome, if it is random). */
typedef struct {
    Expr value;
    bool unbounded; /* whether the expression may be unbounded near it */
} Seam;

/* Near each point that satisfies the assumptions and lies on no seam, `value` is continuous, and
 * Hölder with the exponent `holder`. Its expectations are taken to converge. */
typedef struct {
    Expr value;
    Expr holder; /* a rational in [0, 1] */
    const Seam *seams;
    size_t seam_count;
    bool smooth; /* no seams, and all formal derivatives are true ones */
} Smoothness;

Smoothness smoothness_plain(Dag *dag, Expr value); /* smooth */

/* What holds of all; the value is that of the first. */
Smoothness smoothness_join(Dag *dag, Smoothness a, Smoothness b);
Smoothness smoothness_join_all(Dag *dag, const Smoothness *parts, size_t count);

/* With the zeros of `e`, in the form that a select gives its test; a sum of squares is its norm. */
Seam seam_at_zeros(Dag *dag, Expr e, bool unbounded);

const Seam *smoothness_seam(Smoothness a, Expr value); /* or NULL */
Smoothness smoothness_with_seam(Dag *dag, Smoothness a, Seam seam);
Smoothness smoothness_without_seam(Dag *dag, Smoothness a, Expr value);

/* The same seams, all marked bounded or all unbounded. */
Smoothness smoothness_with_all_seams(Dag *dag, Smoothness a, bool unbounded);

/* With a seam that is everywhere, so that nothing is claimed. */
Smoothness smoothness_unknown(Dag *dag, Smoothness a, bool unbounded);
