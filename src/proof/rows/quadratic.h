/* Upper bounds for a quadratic function on a ball, from a Lagrange multiplier. */
#pragma once
#include "expr/expr.h"

/* The source of multipliers. A search computes and records them; a replay reads them back. */
typedef struct Oracle Oracle;
struct Oracle {
    /* Guesses `mu` and `tau` for which diag(mu, ..., mu, tau) - form is just positive definite,
     * with mu + tau small. Without `is_affine` there is no last row, and no tau. */
    void (*guess)(Oracle *oracle, arf_t mu, arf_t tau, const arb_mat_t form, bool is_affine);
    ExprList hints; /* those not yet read */
};

/* Reads two hints a call; when they run out, it guesses 0. */
Oracle oracle_of_hints(ExprList hints);

/* hi >= the largest eigenvalue of every symmetric matrix in `form`; hi may be +inf. */
void eigenvalue_maximum(arf_t hi, const arb_mat_t form, Oracle *oracle);

/* hi >= (x, 1)^T form (x, 1) for all |x| <= radius; hi may be +inf. */
void quadratic_maximum(arf_t hi, const arb_mat_t form, const arb_t radius, Oracle *oracle);

/* True only if every symmetric matrix in `s` is positive definite. */
bool is_positive_definite(const arb_mat_t s);
