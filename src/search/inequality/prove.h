/* The search for proofs of inequalities, for use by any strategy. `check_sign` decides.
 *
 * Expressions may hold parameters, symbols, random variables, expectations, switches, norms and
 * eigenvalues, and nothing pending. A unit of work is about a microsecond. A false statement is
 * mostly dropped after a few samples, so it is cheap to try guesses. */
#pragma once
#include "proof/inequality/sign.h"

enum { WORK_QUICK = 3000, WORK_THOROUGH = 200000 };

/* A proof for `check_sign` or `check_domain`, or NULL. */
const Proof *find_sign(const Scope *scope, Expr e, Signs signs, Budget *budget);
const Proof *find_domain(const Scope *scope, Domain domain, Budget *budget);

typedef struct {
    Expr value;         /* a short rational; NULL if no bound was found */
    const Proof *proof; /* that expr_sub(e, value) is nonnegative (lower) or nonpositive (upper) */
} Bound;

/* A bound on `e` throughout the scope. With `tolerance` INFINITY the first one found will do; else
 * the search goes on until it is within this relative distance of a value that `e` takes, or the
 * budget is spent. */
Bound find_bound(const Scope *scope, Expr e, Side side, double tolerance, Budget *budget);
