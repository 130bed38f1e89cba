/* Global statements about the noise, from the affine model of the gradient on all of space. */
#pragma once
#include "proof/rows/affine.h"
#include "proof/rows/evidence.h"

/* The left side, Var or E |g|^2, has a root within `error` of that of the quadratic `form`. */
typedef struct {
    RidgeProblem problem;
    const AffineGradient *affine;
    arb_mat_t form;
    mag_t error;
} Noise;

/* For `bounded_moment`, `bounded_variance` and `affine_variance`. NULL if there is no such model.
 * The DAG owns it, and the ledger remembers it. */
const Noise *noise_of(Ledger *ledger, StatementKind kind, const Evidence *evidence);

/* Sets `hi` >= the left side everywhere; to +inf unless the form is constant. */
void noise_bound(arf_t hi, const Noise *noise);

/* Whether the form grows like t^2 along this axis. */
bool noise_grows(const Noise *noise, size_t axis);

/* Sets `gap` to a form whose being positive semidefinite gives E |g|^2 <= c0 + c2 |E g|^2. */
void noise_affine_gap(arb_mat_t gap, const Noise *noise, const fmpq_t c0, const fmpq_t c2);
