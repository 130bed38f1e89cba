/* Global moduli of continuity of functions of a few variables. */
#pragma once
#include "proof/domination/solver.h"

/* |e(x) - e(y)| <= holder d^exponent + lipschitz d for all x, y at distance d. The two are >= 0 and
 * free of x and y, or both NULL if nothing is known. */
typedef struct {
    Expr holder, lipschitz;
} Modulus;

/* What is asked for, and what has been found. */
typedef struct {
    Ledger *ledger;
    const Model *model;
    Dag *dag;
    Expr exponent; /* a rational in (0, 1] */
    bool mixed;    /* else the Lipschitz part is 0 */
    Solver solver;
    GHashTable *known;
} Moduli;

Moduli *moduli_new(Ledger *ledger, Expr exponent, bool mixed, Solver solver); /* the DAG owns it */

/* Of `e` as a function of its affine forms, which go to `forms`. Nothing is known if anything but
 * these is random. */
Modulus modulus_in_forms(ExprList *forms, Moduli *moduli, Expr e);

/* Of a function with this Lipschitz constant, if its `size` is bounded. */
Modulus modulus_by_boundedness(const Moduli *moduli, Expr size, Expr lipschitz);
