/* Where expectations converge, and where they do not. */
#pragma once
#include "calculus/envelope.h"

typedef struct {
    const char *obstacle; /* why no such domain was found, or NULL */
    Domain domain;        /* its requirements are strict, and their failure says nothing */
} Convergence;

/* A domain on which the envelope is integrable, locally uniformly in the parameters. */
Convergence convergence_of(Calculus *calculus, Gauge *gauge, Envelope envelope);

/* Whether that is so wherever `known` holds. */
bool converges_given(Calculus *calculus, const Assumption *known, Gauge *gauge, Envelope envelope);

/* Whether every power of the envelope is integrable at every point. */
bool has_every_moment(Dag *dag, Envelope envelope);

typedef struct {
    Domain domain;  /* where one of these fails, E |items|^power is infinite */
    ExprList items; /* equal to those given, almost surely, where all of them hold */
} Divergence;

/* `power` is a rational >= 1. Each requirement gets `failure`, and `what` starts its reason. */
Divergence divergence_of(Calculus *calculus, const Assumption *known, ExprList items, Expr power,
                         Failure failure, const char *what);
