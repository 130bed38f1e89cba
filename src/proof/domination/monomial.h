/* The size of an expression as a product of powers of atoms. */
#pragma once
#include "proof/domination/cell.h"

typedef struct {
    Expr atom, exponent; /* |atom|^exponent, with a rational exponent other than 0 */
} Factor;

/* c times the factors, for a constant c with least <= c <= most. These are rationals >= 0, or
 * EXPR_FAILED. The DAG owns the factors. */
typedef struct {
    const Factor *factors;
    size_t count;
    Expr least, most;
} Monomial;

/* |e|, wherever e is defined. The atoms are variables, primitive parts of sums, exp(t) for each
 * term t of an exponent, and the values of other functions; all are defined where e is. */
Monomial monomial_of(Cell *cell, Expr e);

Monomial monomial_divide(Dag *dag, Monomial a, Monomial b);
