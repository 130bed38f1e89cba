#include "search/short_numbers.h"

#include <math.h>

/* Chooses among the numbers from `lo` to `hi`, where 0 < lo < hi. */
typedef void Choice(fmpq_t z, const fmpq_t lo, const fmpq_t hi);

static void simplest(fmpq_t z, const fmpq_t lo, const fmpq_t hi)
{
    fmpq_simplest_between(z, lo, hi);
}

/* It starts from a unit above the width, of which at most one multiple fits. */
static void shortest(fmpq_t z, const fmpq_t lo, const fmpq_t hi)
{
    LOCAL_FMPQ(unit);
    LOCAL_FMPQ(ratio);
    LOCAL_FMPZ(multiple);
    fmpq_sub(ratio, hi, lo);
    double bits = (double)fmpz_bits(fmpq_numref(ratio)) - (double)fmpz_bits(fmpq_denref(ratio));
    slong exponent = (slong)ceil((bits + 1) * log10(2));
    do {
        fmpq_pow_si(unit, &(fmpq){10, 1}, exponent--);
        fmpq_div(ratio, lo, unit);
        fmpz_cdiv_q(multiple, fmpq_numref(ratio), fmpq_denref(ratio));
        fmpq_mul_fmpz(z, unit, multiple);
    } while (fmpq_cmp(z, hi) > 0);
}

static Expr between(Dag *dag, Expr lo, Expr hi, Choice *choose)
{
    if (!expr_is_rational(lo) || !expr_is_rational(hi) || fmpq_cmp(lo->value, hi->value) > 0)
        return expr_failed(dag);
    if (lo == hi)
        return lo;
    if (fmpq_sgn(hi->value) < 0)
        return expr_neg(dag, between(dag, expr_neg(dag, hi), expr_neg(dag, lo), choose));
    LOCAL_FMPQ(chosen);
    if (fmpq_sgn(lo->value) > 0)
        choose(chosen, lo->value, hi->value);
    return expr_rational(dag, chosen);
}

static Expr near(Dag *dag, double x, double distance, Choice *choose)
{
    return between(dag, expr_from_double(dag, x - distance), expr_from_double(dag, x + distance),
                   choose);
}

Expr simplest_between(Dag *dag, Expr lo, Expr hi) { return between(dag, lo, hi, simplest); }
Expr shortest_between(Dag *dag, Expr lo, Expr hi) { return between(dag, lo, hi, shortest); }
Expr simplest_near(Dag *dag, double x, double distance) { return near(dag, x, distance, simplest); }
Expr shortest_near(Dag *dag, double x, double distance) { return near(dag, x, distance, shortest); }

Expr decimal_of_arf(Dag *dag, const arf_t x, slong digits, Rounding rounding)
{
    LOCAL_DECIMAL(rounded);
    decimal_set_arf(&rounded, x, digits, rounding);
    return expr_from_decimal(dag, &rounded);
}

Expr decimal_of_double(Dag *dag, double x, slong digits, Rounding rounding)
{
    LOCAL_ARF(exact);
    arf_set_d(exact, x);
    return decimal_of_arf(dag, exact, digits, rounding);
}
