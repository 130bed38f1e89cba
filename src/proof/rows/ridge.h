/* A function as a sum of ridges: means over rows of functions of linear forms. */
#pragma once
#include "calculus/derived.h"
#include "proof/rows/design.h"

/* The mean over the rows of outer(u_1, ..., u_m), where u_j = a_j . theta is symbols[j]. */
typedef struct {
    Rows rows;
    Expr outer;
    ExprList symbols;
    const Design *designs;

    /* The forms fall into this many groups, in each of which no two share a parameter. So the sum
     * of (a_j . x)^2 / |a_j|^2 is at most overlap |x|^2. */
    size_t overlap;
} Ridge;

/* At most one of them, the first, is random. */
typedef struct {
    const Model *model;
    const Ridge *items;
    size_t count;
} Ridges;

/* Of the mean of `integrand`, which holds no expectation. NULL if it is random and the model has no
 * rows, or if it has far more forms than parameters. The DAG owns the result. */
const Ridges *ridges_new(const Model *model, Expr integrand, const DesignArithmetic *arithmetic);

/* The integrand of a scalar quantity that exists everywhere and is a linear combination of plain
 * means and other terms; else NULL. */
Expr quantity_integrand(Dag *dag, const Quantity *quantity);
