/* How an expression grows as a variable s >= 1 tends to infinity. */
#pragma once
#include "enclose/unknowns.h"

/* e = factor s^power exp(rate s + curvature s^2), for some values of the unknowns. `power` is
 * rational. The other three may hold s, and are written so as to have bounded enclosures for
 * unbounded s whenever the rules allow. */
typedef struct {
    Expr factor, power, rate, curvature;
    bool firm; /* a guess: the factor stays away from 0 for large s */
} GrowthForm;

typedef struct {
    int degree;       /* of the exponent: with 1 the curvature is 0, and with 0 the rate too */
    bool far;         /* only large s matters, and every other variable is bounded */
    bool needs_decay; /* 1/(1 + (s + b)^2) must count as s^-2, at the price of a factor b^2 */
} GrowthKind;

GrowthForm growth_form_of(Unknowns *unknowns, Expr e, Expr s, GrowthKind kind);
