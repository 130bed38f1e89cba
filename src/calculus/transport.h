/* Derivatives of means whose integrands jump or have roots, by moving the density instead. */
#pragma once
#include "calculus/calculus.h"

/* The gradient of the mean of `integrand`, which converges; empty if no such formula is known. It
 * is right where its expectations have integrable bounds, off the seams that are finitely valued.
 */
ExprList transported_gradient(Calculus *calculus, Expr integrand);
