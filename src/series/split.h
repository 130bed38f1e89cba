/* Writes an integrand as a scale in t times a rest, in which each function of t alone is replaced
 * by a symbol, its stand-in. */
#pragma once
#include "series/expander.h"

/* scale * rest, with scale > 0. */
typedef struct {
    Expr scale, rest;
} Split;

typedef struct {
    Expander *expander;
    Dag *dag;
    GHashTable *splits;
    GPtrArray *functions, *stand_ins; /* in step */
    GArray *peaks;                    /* rows that lead an exponential */
    bool doubtful;                    /* the rest may be unbounded in t at some outcome */
} Splitter;

const Split *split_integrand(Splitter *splitter, Expr e); /* or NULL */
