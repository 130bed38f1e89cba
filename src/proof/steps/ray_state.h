/* The representation of `Ray`, shared by the files that implement ray.h. */
#pragma once
#include "proof/steps/ray.h"

struct Ray {
    Dag *dag;
    Expander *expander;
    Expr t;
    Interval start, whole;
    slong prec;
    GHashTable *known; /* a RayBound for each node, or NULL if it has failed or is under way */
    GPtrArray *owned;
    int budget, refinements, monotone_depth;
};

RayBound *ray_bound_new(Ray *ray, Expr exponent, bool smooth); /* with the ratio 1 */

/* Sets `z` to the range of the bounded expression divided by exp(exponent). */
void ray_rescale(Interval *z, Ray *ray, const RayBound *bound, Expr exponent);

/* The part with the largest scale. The choice affects only how tight the bounds are. */
size_t ray_dominant(Ray *ray, const RayBound *const *parts, size_t count);

/* A bound on `e` that gives its sign and size, if one is found; else `rough`, which may be NULL. */
const RayBound *ray_refine(Ray *ray, Expr e, const RayBound *rough);
