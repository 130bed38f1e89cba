/* Bounds on the gradient and the Hessian of a function of many variables on a ball, by carrying
 * norms through its expression. The cost is linear in its size. */
#pragma once
#include "proof/rows/ridge.h"

/* Of the ridge's outer function, in variables z_j with u_j = center_j + length_j z_j. Derivatives
 * are the formal ones. */
typedef struct {
    Interval range;
    mag_t slope, curvature;
    Regularity regularity;
} NormBounds;

typedef struct Norms Norms;
Norms *norms_new(const Ridge *ridge);
void norms_free(Norms *norms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Norms, norms_free)

/* Over rows first..last-1, each |z_j| <= radius, and |z|^2 <= overlap radius^2. The radius may be
 * infinite. The result lasts until the next call. */
const NormBounds *norms_run(Norms *norms, size_t first, size_t last, const Interval *centers,
                            mag_srcptr lengths, const mag_t radius);
