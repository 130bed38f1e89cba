/* Numerical looks at a demand, on Arb, so that no value is too large or too small. */
#pragma once
#include "search/refutation/hunt.h"

typedef enum {
    OUTLOOK_HOLDS, /* or the point is outside the domain */
    OUTLOOK_CLOSE, /* too close to call */
    OUTLOOK_FAILS,
} Outlook;

typedef struct {
    Outlook outlook;
    double excess; /* rises with the violation; -inf outside the domain */
    double ratio;  /* the logarithm of lhs over the positive terms; -inf unless lhs is wrong */
} Sample;

/* `point` has an interval for each variable of the demand. It takes from the hunt's budget. */
Sample hunt_sample(Hunt *hunt, const Interval *point);
Sample hunt_sample_doubles(Hunt *hunt, const double *x);

/* The excess at `x`, in plain doubles unless they overflow. */
double hunt_excess(Hunt *hunt, const double *x);
Interval *point_of_doubles(const double *x, size_t count); /* free with interval_vec_free */
void sampler_free(Sampler *sampler);

/* Encloses constants; false if one has no finite enclosure. */
bool enclose_point(Interval *point, const Hunt *hunt, const Expr *values, slong prec);

/* The work of one evaluation of these expressions. */
int64_t evaluation_work(const Model *model, ExprList expressions);
