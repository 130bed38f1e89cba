/* The terms of a loss that are logarithms of normal probabilities, as in probit and censored
 * regression. Their curvature is bounded, though no enclosure on the whole line shows it. */
#pragma once
#include "case/model.h"

/* coefficient log(c (1 + erf(u))), or the same with -u; u is affine in the parameters, and the
 * coefficient is free of them. The second derivative of the logarithm in u lies in (-2, 0): it is 2
 * (v - 1), where v is the variance of a truncated standard normal. */
typedef struct {
    Expr coefficient, u;
} Probit;

/* The loss is the sum of the terms and the rest. The DAG owns it. */
typedef struct {
    const Probit *terms;
    size_t count;
    Expr rest;
} ProbitSplit;

ProbitSplit probit_split(const Model *model);
