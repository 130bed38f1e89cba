/* How regular an expression is, as a function of its parameters and symbols. */
#pragma once
#include "calculus/assumption.h"
#include "calculus/seam.h"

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
