/* Rational constants, held as expressions so that the DAG owns them. */
#pragma once
#include "proof/ledger.h"

enum {
    DIGITS_SHORT = 2, /* of a constant that is not near the best one anyway */
    DIGITS_KEPT = 7,  /* of one that is passed on from a sharp result */
};

/* A rational that is at least the constant expression: the constant itself if that is a simple
 * fraction, or else a decimal of `digits` digits. EXPR_FAILED if there is no usable bound. */
Expr constant_above(Dag *dag, Expr constant, slong digits);

/* At least a^weight b^(1 - weight), for constants a, b >= 0 and a rational 0 < weight <= 1. */
Expr constant_geometric_mean(Dag *dag, Expr a, Expr b, Expr weight);

/* Of rationals. Whichever is not rational, if one is not. */
Expr constant_max(Expr a, Expr b);

static inline bool constant_is_less(Expr a, Expr b)
{
    return expr_is_rational(a) && expr_is_rational(b) && fmpq_cmp(a->value, b->value) < 0;
}

static inline bool constant_is_nonnegative(Expr e)
{
    return expr_is_rational(e) && fmpq_sgn(e->value) >= 0;
}

/* Reads a hint as an integer from 0 to `count` - 1. */
bool constant_index(size_t *index, Expr hint, size_t count);

bool constants_are_rational(const Conclusion *conclusion);
