/* Necessary conditions for a moment to be finite. */
#pragma once
#include "calculus/assumption.h"

typedef struct {
    Domain domain;  /* where one of these fails, E |items|^power is infinite */
    ExprList items; /* equal to those given, almost surely, where all of them hold */
} Divergence;

/* `power` is a rational >= 1. Each requirement gets `failure`, and `what` starts its reason. */
Divergence divergence_of(Calculus *calculus, const Assumption *known, ExprList items, Expr power,
                         Failure failure, const char *what);
