/* Enclosures of F, its derivatives and G over a box. */
#pragma once
#include "calculus/derived.h"
#include "interval/interval.h"
#include "search/effort.h"

typedef struct {
    const Interval
        *values; /* the whole line if nothing is known; lo = hi = inf if that is proved */
    size_t count;
    const char *reason; /* why there is no finite bound, or a caveat; or NULL */
} Enclosure;

/* The model's DAG owns it. The Hessian is row by row. */
typedef struct {
    const Model *model;
    ExprList lo, hi;
    Enclosure objective, gradient, hessian, moment;
} BoxResult;

/* `lo` and `hi` have one constant for each parameter. NULL, with `error` set, if they do not, or
 * if an end lies above the other. */
const BoxResult *decide_box(const Model *model, ExprList lo, ExprList hi, const Effort *effort,
                            Error *error);
