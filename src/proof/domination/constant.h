/* Rational constants, held as expressions so that the DAG owns them. */
#pragma once
#include "base/decimal.h"
#include "proof/ledger.h"

enum {
    DIGITS_SHORT = 2, /* of a constant that is not near the best one anyway */
    DIGITS_KEPT = 7,  /* of one that is passed on from a sharp result */
};

/* A decimal of `digits` digits that is at least the constant expression, or the constant itself if
 * it has three. EXPR_FAILED if there is no usable bound. */
Expr constant_above(Dag *dag, Expr constant, slong digits);

/* These round to a rational of modest height, and fail if that would be huge or infinite. The base
 * of the power is a rational >= 0. */
Expr constant_from_arf(Dag *dag, const arf_t x, Rounding rounding);
Expr constant_trim(Dag *dag, Expr rational, Rounding rounding);
Expr constant_power(Dag *dag, Expr base, Expr exponent, Rounding rounding);

/* At least a^weight b^(1 - weight), for constants a, b >= 0 and a rational 0 < weight <= 1. */
Expr constant_geometric_mean(Dag *dag, Expr a, Expr b, Expr weight);

/* Of rationals. Whichever is not rational, if one is not. */
Expr constant_max(Expr a, Expr b);
Expr constant_min(Expr a, Expr b);

static inline bool constant_is_less(Expr a, Expr b)
{
    return expr_is_rational(a) && expr_is_rational(b) && fmpq_cmp(a->value, b->value) < 0;
}

static inline bool constant_is_nonnegative(Expr e)
{
    return expr_is_rational(e) && fmpq_sgn(e->value) >= 0;
}

/* Whether `constants` is not NULL, and each is a rational >= 0. */
bool constants_are_admissible(const Expr *constants, size_t count);

/* A rational that is at most the value of `e` at a rational point; else EXPR_FAILED or undefined.
 */
Expr constant_below_value(const Model *model, Expr e, ExprList variables, ExprList point);

/* A rational that is at least `e`, which has no variable outside its expectations; EXPR_FAILED
 * unless these are shown to converge. */
Expr constant_above_means(Derived *derived, Expr e);

/* The best constant is at most the rational `hi`, and at least 0 and, if that is rational, `lo`. */
void conclusion_set_best_between(Conclusion *conclusion, Dag *dag, Expr lo, Expr hi);
