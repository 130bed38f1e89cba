/* Seeded numbers and intervals of every size. */
#pragma once
#include "interval/interval.h"

double sample_number(GRand *rng);

/* Thin, narrow, wide or unbounded; its ends are doubles. */
void sample_interval(Interval *x, GRand *rng);

/* A finite double in x, often an end. */
double sample_member(GRand *rng, const Interval *x);

bool interval_meets_arb(const Interval *x, const arb_t ball);
double interval_width(const Interval *x);
