#include "proof/domination/constant.h"

#include "base/decimal.h"
#include "enclose/enclose.h"

enum { PRECISION = 128, SIMPLE_DENOMINATOR = 16, SIMPLE_NUMERATOR = 999, DECIMAL_LIMIT = 100000 };

static bool is_simple(const fmpq_t x)
{
    return fmpz_cmp_ui(fmpq_denref(x), SIMPLE_DENOMINATOR) <= 0 &&
           fmpz_cmp_si(fmpq_numref(x), SIMPLE_NUMERATOR) <= 0 &&
           fmpz_cmp_si(fmpq_numref(x), -SIMPLE_NUMERATOR) >= 0;
}

static Expr from_decimal(Dag *dag, const Decimal *x)
{
    if (x->infinite || fmpz_cmp_si(x->exponent, DECIMAL_LIMIT) > 0 ||
        fmpz_cmp_si(x->exponent, -DECIMAL_LIMIT) < 0)
        return expr_failed(dag);
    LOCAL_FMPQ(value);
    fmpq_set_si(value, 10, 1);
    fmpq_pow_si(value, value, fmpz_get_si(x->exponent));
    fmpq_mul_fmpz(value, value, x->mantissa);
    return expr_rational(dag, value);
}

Expr constant_above(Dag *dag, Expr constant, slong digits)
{
    if (!expr_is_valid(constant) || expr_has(constant, HAS_VARIABLE | HAS_EXPECT | HAS_PENDING))
        return expr_failed(dag);
    LOCAL_DECIMAL(rounded);
    if (expr_is_rational(constant)) {
        if (is_simple(constant->value))
            return constant;
        decimal_set_fmpq(&rounded, constant->value, digits, ROUND_UP);
        return from_decimal(dag, &rounded);
    }
    LOCAL_INTERVAL(range);
    if (enclose_range(&range, dag, (Laws){0}, constant, PRECISION) < REGULARITY_DEFINED)
        return expr_failed(dag);
    decimal_set_arf(&rounded, range.hi, digits, ROUND_UP);
    return from_decimal(dag, &rounded);
}

Expr constant_geometric_mean(Dag *dag, Expr a, Expr b, Expr weight)
{
    Expr rest = expr_sub(dag, expr_integer(dag, 1), weight);
    return constant_above(dag, expr_mul(dag, expr_pow(dag, a, weight), expr_pow(dag, b, rest)),
                          DIGITS_KEPT);
}

Expr constant_max(Expr a, Expr b) { return !expr_is_rational(b) || constant_is_less(a, b) ? b : a; }

bool constant_index(size_t *index, Expr hint, size_t count)
{
    if (!constant_is_nonnegative(hint) || !fmpz_is_one(fmpq_denref(hint->value)) ||
        fmpz_cmp_ui(fmpq_numref(hint->value), count) >= 0)
        return false;
    *index = fmpz_get_ui(fmpq_numref(hint->value));
    return true;
}

bool constants_are_rational(const Conclusion *conclusion)
{
    for (size_t i = 0; i < conclusion->constant_count; i++)
        if (!expr_is_rational(conclusion->constants[i].value))
            return false;
    return true;
}
