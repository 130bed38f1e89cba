/* Expressions as means. */
#pragma once
#include "proof/inequality/scope.h"

/* A random expression whose mean is `e`, which is not random: each term that is a multiple of an
 * expectation has the integrand in its place. */
Expr integrand_of(Dag *dag, Expr e);

/* E `random`, in closed form if there is one; NULL unless it is shown to exist everywhere. */
Expr mean_of(const Scope *scope, Expr random);

enum { OUTCOME_LIMIT = 1024 };

/* The different joint outcomes of variables of one finite law or table, one after another. Empty if
 * they are other variables, or have more than `limit` outcomes. */
ExprList distinct_outcomes(Dag *dag, Laws laws, ExprList variables, size_t limit);
