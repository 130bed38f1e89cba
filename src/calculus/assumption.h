/* Signs of expressions, given the signs of others. Quick and incomplete. */
#pragma once
#include "calculus/calculus.h"

/* A list that shares its tail; NULL assumes nothing. The DAG owns it. */
typedef struct Assumption {
    Expr value;
    Signs signs;
    const struct Assumption *next;
} Assumption;

/* Adds the fact, and what it says of the parts of `value`: |u| < 1 gives -1 < u < 1. */
const Assumption *assume(Calculus *calculus, const Assumption *known, Expr value, Signs signs);
const Assumption *assume_domain(Calculus *calculus, const Assumption *known, Domain domain);

/* The signs that `e` may take where it is defined and the assumptions hold. */
Signs signs_given(Calculus *calculus, const Assumption *known, Expr e);

static inline bool holds_given(Calculus *calculus, const Assumption *known, Expr e, Signs signs)
{
    return expr_is_valid(e) &&
           (signs_within(e->signs, signs) || signs_within(signs_given(calculus, known, e), signs));
}
