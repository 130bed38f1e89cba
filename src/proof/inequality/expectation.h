/* Expressions as means. */
#pragma once
#include "proof/inequality/scope.h"

/* A random expression whose mean is `e`, which is not random: each term that is a multiple of an
 * expectation has the integrand in its place. */
Expr integrand_of(Dag *dag, Expr e);

/* E `random`, in closed form if there is one; NULL unless it is shown to exist everywhere. */
Expr mean_of(const Scope *scope, Expr random);
