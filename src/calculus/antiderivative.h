/* Integrals of kernels between symbolic ends. */
#pragma once
#include "calculus/assumption.h"
#include "law/distribution.h"

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    Expr variable;
    Expr undecided; /* set, on failure, to a slope whose sign would have to be known */
} Integrator;

/* The integral of `e` over `span`, if it converges absolutely there; or NULL. It knows a natural
 * power of the variable times an exponential of degree 1 or 2, or times a power of an affine form
 * or a Student density.
 */
Expr integral_over(Integrator *integrator, Expr e, Support span);
