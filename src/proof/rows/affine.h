/* The gradient of a sum of ridges on a ball, as an affine function of x = theta - c and an error.
 * For quadratic losses there is no error, and the bounds here are exact. */
#pragma once
#include "proof/rows/quadratic.h"
#include "proof/rows/sweep.h"

/* One draw of the gradient is g = A_i (x, 1) + e_i + B (x, 1) + e, from the random ridge and the
 * others. The matrices act on (x, 1). */
typedef struct {
    arb_mat_t random_mean, fixed; /* E A_i and B */
    arb_mat_t random_square;      /* E A_i^T A_i */
    const Ridge *random;          /* or NULL */

    /* Bounds on the root mean squares of the `error` and the `size` of sweep.h, for the random
     * ridge; and on |e|. */
    mag_t random_error, random_size, fixed_error;
} AffineGradient;

/* NULL if there is no finite bound. The DAG owns it. */
const AffineGradient *affine_gradient_new(const Ball *ball);

/* The affine part's forms in (x, 1): |E g|^2, and Var and E |g|^2 of a batch mean. */
void affine_mean_square(arb_mat_t form, const AffineGradient *affine);
void affine_variance(arb_mat_t form, const AffineGradient *affine, ulong batch);
void affine_second_moment(arb_mat_t form, const AffineGradient *affine, ulong batch);

/* A bound on the root mean square of e_i, and one on that of e_i + e. */
void affine_random_error(mag_t error, const AffineGradient *affine);
void affine_total_error(mag_t error, const AffineGradient *affine);

/* Upper bounds on the ball for |E g|, and for Var and E |g|^2 of the model's batch mean. */
void bound_gradient_norm(arf_t hi, const Ball *ball, const AffineGradient *affine, Oracle *oracle);
void bound_variance(arf_t hi, const Ball *ball, const AffineGradient *affine, Oracle *oracle);
void bound_second_moment(arf_t hi, const Ball *ball, const AffineGradient *affine, Oracle *oracle);
