/* An expression as a combination of the parts that depend on one variable. */
#pragma once
#include "calculus/calculus.h"

/* The coefficient is free of the variable. The kernel is 1 or depends on it, and is no sum. */
typedef struct {
    Expr kernel, coefficient;
} Term;

typedef struct {
    const Term *items;
    size_t count;
} Terms;

/* Multiplies out what depends on `variable`, with cosh and sinh written through exp. Coefficients
 * are not multiplied out. False if that takes too many terms. The DAG owns the result. */
bool terms_in(Terms *terms, Dag *dag, Expr e, Expr variable);

/* Sets coefficients[0..degree] if `e` is a polynomial in `variable` of at most that degree. */
bool terms_polynomial(Expr *coefficients, Dag *dag, Expr e, Expr variable, ulong degree);

/* The root of c[0] + c[1] z, without a division if that cancels. */
Expr affine_root(Dag *dag, const Expr c[2]);

/* A kernel as z^power exp(linear z + quadratic z^2) rest. */
typedef struct {
    Expr power; /* rational */
    Expr linear, quadratic, rest;
} KernelParts;

KernelParts kernel_parts(Dag *dag, Expr kernel, Expr z);

/* The sum of the terms of `e` that are random. */
Expr random_part(Dag *dag, Expr e);
