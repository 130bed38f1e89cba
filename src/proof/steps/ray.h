/* Explicit bounds on expressions in one variable t that hold for all real t >= start.
 *
 * The series engine tells what happens in the end; this tells from where, and with what constants.
 */
#pragma once
#include "series/series.h"

/* The expression is defined on the whole ray, where it equals exp(exponent) times a number in
 * `ratio`. The exponent is smooth there. */
typedef struct {
    Expr exponent;
    Interval ratio;
    bool smooth; /* the expression is, on the whole ray */
} RayBound;

typedef struct Ray Ray;

/* `expander` is for real t, and `start` > 0. Work is capped by a count. */
Ray *ray_new(Dag *dag, Expander *expander, Expr t, const fmpz_t start);
void ray_free(Ray *ray);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ray, ray_free)

const RayBound *ray_bound(Ray *ray, Expr e); /* owned by the ray; NULL if none was found */

/* The whole line, or SIGNS_ANY, unless `e` is shown to be defined on the ray. */
void ray_range(Interval *range, Ray *ray, Expr e);
Signs ray_signs(Ray *ray, Expr e);
void ray_value_at_start(Interval *value, const Ray *ray, Expr e);

/* Equal to `e` on the ray, without the switches that always go one way there. */
Expr ray_settle(Ray *ray, Expr e);

/* The logarithm of a scale of the series engine, as a sum. */
Expr scale_exponent(Dag *dag, Expr scale);
