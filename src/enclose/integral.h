/* Expectations over some laws, arranged as sums and integrals over fixed ranges. */
#pragma once
#include "enclose/tape.h"
#include "law/distribution.h"

/* A continuous variable in its standard form, a count, or the number of a finite law's outcome. */
typedef struct {
    Expr variable;
    Expr density; /* or mass, given the earlier variables */
    bool discrete;
    double lo, hi;
    Expr last; /* the random upper end of a count, past which mass and bodies are 0; or NULL */
    const Distribution *distribution; /* NULL for the number of an outcome */
    Expr arguments[2];
} Dimension;

/* The expectations are those of `bodies`. A variable that is neither listed nor a dimension has to
 * range over its support: it is independent of all before it, or nothing is listed or integrated.
 */
typedef struct {
    ExprList bodies;
    const Law **listed; /* finite laws and tables that depend on nothing; the DAG owns the array */
    size_t listed_count;
    Dimension dimensions[AXES_LIMIT];
    size_t dimension_count;
    bool has_ranging;
} Integral;

/* `laws` (of Law) has, in order, all laws on which the bodies depend. */
Integral integral_of(Dag *dag, const GPtrArray *laws, ExprList bodies);
