/* How regular an expression is, as a function of its parameters and symbols. */
#pragma once
#include "calculus/assumption.h"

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

typedef enum {
    ANALYSIS_EXACT,   /* `value` equals the expression */
    ANALYSIS_MENDING, /* it may differ on a closed null set, where that makes it continuous */
} AnalysisMode;

/* What limits the attempts to close seams. */
typedef struct {
    long work;           /* left for those that fail, in operands visited */
    Smoothness given_up; /* has the seams that the caller must live with anyway */
} Attempts;

/* Remembers what it has found. */
typedef struct {
    Calculus *calculus;
    const Assumption *known;
    AnalysisMode mode;
    GHashTable *results;
    unsigned nesting; /* of selects, each of which adds an assumption */
    Attempts *shared;
} Analyst;

Analyst *analyst_new(Calculus *calculus, const Assumption *known, AnalysisMode mode);
void analyst_free(Analyst *analyst);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analyst, analyst_free)

Smoothness smoothness_of(Analyst *analyst, Expr e);

/* The rest is for the lemmas that close seams. */

Smoothness smoothness_plain(Dag *dag, Expr value);                /* smooth */
Smoothness smoothness_join(Dag *dag, Smoothness a, Smoothness b); /* keeps the value of `a` */
Smoothness smoothness_with_seam(Dag *dag, Smoothness a, Expr value, bool unbounded);
Smoothness smoothness_without_seam(Dag *dag, Smoothness a, Expr value);
const Seam *smoothness_seam(Smoothness a, Expr value); /* or NULL */

/* Of a branch that is taken only where `test` has `sign`. */
Smoothness smoothness_in_branch(Analyst *analyst, Expr branch, Expr test, Signs sign);

/* Each improves `result`, which is of `e` and has the seam, if it can; true if the seam is gone. */
bool close_by_pieces(Smoothness *result, Analyst *analyst, Expr e, Expr seam);
bool close_by_limits(Smoothness *result, Analyst *analyst, Expr e, Expr seam);

/* Whether `e` is shown to be a function of `seam` alone, with an infinite one-sided slope at 0. */
bool has_infinite_slope(Calculus *calculus, Expr e, Expr seam);

/* Of the mean of `integrand`, whose smoothness is `inner`. */
Smoothness smoothness_of_mean(Analyst *analyst, Expr integrand, Smoothness inner);

/* Whether `e` is zero only on a closed null set, whatever the outcome. */
bool is_thin(Calculus *calculus, Expr e);

/* Whether, near each point, only finitely many outcomes can make `seam` zero. */
bool is_locally_finite(Calculus *calculus, Expr seam);

/* The variables of `e` that are not random. */
ExprList moving_variables(Dag *dag, Expr e);
