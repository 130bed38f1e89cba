/* Gauss's rules for the mean of a function over [0, 1], and bounds on their errors. */
#pragma once
#include "interval/interval.h"

enum { GAUSS_RULES = 12, GAUSS_NODES_LIMIT = 24, ELLIPSES = 3 };

/* A positive number, enclosed for each back end. */
typedef struct {
    Interval precise;
    double lo, hi;
} GaussNumber;

typedef struct {
    size_t count;
    GaussNumber nodes[GAUSS_NODES_LIMIT], weights[GAUSS_NODES_LIMIT];
    /* If f is Lipschitz, the error is at most this times the width of the range of f'. */
    double slope_factor;
} GaussRule;

/* GAUSS_RULES of them, with more and more nodes, from 2 on. The first call computes them on Arb,
 * so it must not come while rounding is upward. Threads may share them. */
const GaussRule *gauss_rules(void);

/* The ellipse with foci 0 and 1 whose two axes have the sum rho, where rho^2 = 2^bits. It lies
 * within `reach` of [0, 1] in the real direction, and within `height` in the imaginary one. */
typedef struct {
    int bits; /* that each further node gains */
    double reach, height;
    double constant; /* at least 32/15 / (1 - rho^-2) */
} Ellipse;

extern const Ellipse ellipses[ELLIPSES]; /* smaller and smaller */

/* If f is analytic in the ellipse and within M of some constant there, the error is at most M times
 * this. */
double gauss_ellipse_factor(const GaussRule *rule, const Ellipse *ellipse);
