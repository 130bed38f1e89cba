/* Inequalities between monomials, and the bounds that follow from multiplying them. */
#pragma once
#include "proof/domination/majorant.h"
#include "proof/domination/monomial.h"

/* Inequalities that hold throughout one cell, indexed by their atoms. */
typedef struct Comparisons Comparisons;
Comparisons *comparisons_new(Cell *cell);
void comparisons_free(Comparisons *comparisons);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparisons, comparisons_free)

/* Records |small| <= bound |large|, unless a side may be undefined. */
void comparisons_add(Comparisons *comparisons, Expr small, Expr large, Majorant bound);

/* Records what is true of each node under `e` by its form and range: that a positive term is below
 * its sum, a power below an exponential, and so on. None of it involves the gauge. */
void comparisons_describe(Comparisons *store, Expr e);

/* The expectations described so far that are defined and have a positive integrand. */
ExprList comparisons_positive_means(const Comparisons *comparisons);

/* What a bound may be built from. */
typedef struct {
    Comparisons *general, *learned;
    Majorant (*atom_bound)(void *context, Expr atom); /* on its size; may be NULL */
    void *context;
    Budget *budget;
} Sources;

/* Looks, by a linear program in the exponents, for the slowest `bound` and powers >= 0 with
 *
 *     |e|^(1 + sum of powers[j]) <= bound * product of |absorbers[j]|^powers[j]
 *
 * wherever e is defined on the cell. The absorbers are defined throughout, and may be none. */
Majorant comparisons_bound(Expr *powers, const Sources *sources, Expr e, ExprList absorbers);
