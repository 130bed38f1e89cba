/* Expectations: where they exist, and their closed forms. */
#pragma once
#include "calculus/assumption.h"

/* On `domain`, the means of `integrands` converge absolutely and are the ones asked for. */
typedef struct {
    const char *obstacle; /* why that is not shown; `domain` then has only necessary conditions */
    ExprList integrands;
    ExprList items; /* of `mean_of_norm`: equal to those given, almost surely, on the domain */
    Domain domain;
} Means;

/* `integrands` are defined, almost surely, on `domain`, which is settled. `what` names the result
 * in reasons: "F". */
Means means_of(Calculus *calculus, ExprList integrands, Domain domain, const char *what);

/* E |items|^power, for a rational power >= 1. */
Means mean_of_norm(Calculus *calculus, ExprList items, Expr power, Domain domain, const char *what);

/* The means of integrands that converge absolutely wherever `known` holds, in closed form as far as
 * that goes. See `conditional_mean` for `eager`. */
ExprList closed_means(Calculus *calculus, const Assumption *known, ExprList integrands, bool eager);

/* `e`, whose expectations all converge, with each in closed form if one is found now. After a
 * substitution there may be one where there was none. For limits and exact values, not enclosures.
 */
Expr with_closed_means(Calculus *calculus, Expr e);
