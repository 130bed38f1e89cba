/* Closed forms for the mean over one law, with all other variables held fixed. */
#pragma once
#include "calculus/assumption.h"

/* The mean of `e` over `law`, or NULL. `e` must use no descendant of the law. The result is right
 * wherever `known` holds and that mean converges absolutely. With `eager`, a form that is 0/0 on a
 * thin set is accepted too, under a select: it has limits, but it encloses badly. So do pieces
 * under a Student law, whose arctangents cancel far out. */
Expr conditional_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                      bool eager);

/* The same, if `e` is a polynomial in functions of the law's variable alone, whose means may stay
 * as constants; or in its logarithm and its powers. */
Expr separated_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law);

/* The same, by integrating each piece of `e` against the law's density. With `split_slopes`, a
 * slope of unknown sign in a test or an exponent gives a select. */
Expr piecewise_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                    bool split_slopes);

/* The same, of one kernel: powers, exponentials, sines and cosines of the law's variable. */
Expr generated_mean(Calculus *calculus, const Assumption *known, Expr kernel, const Law *law);

/* Whether a factor of `e` is a function of the law that no closed form here allows. */
bool has_opaque_factor(Calculus *calculus, Expr e, const Law *law);

/* For a normal Z, E exp(t Z + s Z^2) is exp(exponent) / sqrt(margin) if margin > 0, else +inf. */
typedef struct {
    Expr margin, exponent;
} NormalTilt;

NormalTilt normal_tilt(Dag *dag, const Expr *arguments, Expr t, Expr s);
