/* Derivatives of means whose integrands jump, by the density at each jump. */
#pragma once
#include "calculus/smoothness.h"

/* The gradient of the mean of `integrand`, which converges; empty if no such formula is known. It
 * is right where its expectations have integrable bounds, off its own seams and those of the
 * integrand that are locally finite. `is_explicit` says that no jump needs an integral. */
ExprList gradient_across_jumps(bool *is_explicit, Analyst *analyst, Expr integrand);
