#include "proof/domination/constant.h"

#include "enclose/enclose.h"
#include "expr/transform.h"

enum {
    PRECISION = 128,
    QUADRATURE_BITS = 20,
    TRIMMED_BITS = 28,
    SIMPLE_DIGITS = 3,
    EXACT_EXPONENT_BITS = 4,
    EXPONENT_LIMIT = 10000, /* of two */
};

Expr constant_above(Dag *dag, Expr constant, slong digits)
{
    if (!expr_is_valid(constant) || expr_has(constant, HAS_VARIABLE | HAS_EXPECT | HAS_PENDING))
        return expr_failed(dag);
    LOCAL_DECIMAL(rounded);
    if (expr_is_rational(constant)) {
        decimal_set_fmpq(&rounded, constant->value, SIMPLE_DIGITS, ROUND_UP);
        if (expr_from_decimal(dag, &rounded) == constant)
            return constant;
        decimal_set_fmpq(&rounded, constant->value, digits, ROUND_UP);
        return expr_from_decimal(dag, &rounded);
    }
    LOCAL_INTERVAL(range);
    if (enclose_range(&range, dag, (Laws){0}, constant, PRECISION) < REGULARITY_DEFINED)
        return expr_failed(dag);
    decimal_set_arf(&rounded, range.hi, digits, ROUND_UP);
    return expr_from_decimal(dag, &rounded);
}

Expr constant_from_arf(Dag *dag, const arf_t x, Rounding rounding)
{
    if (!arf_is_finite(x) || arf_cmpabs_2exp_si(x, EXPONENT_LIMIT) > 0)
        return expr_failed(dag);
    LOCAL_ARF(rounded);
    arf_set_round(rounded, x, TRIMMED_BITS, rounding == ROUND_UP ? ARF_RND_CEIL : ARF_RND_FLOOR);
    if (arf_cmpabs_2exp_si(x, -EXPONENT_LIMIT) < 0) {
        bool outward = arf_sgn(x) == (rounding == ROUND_UP ? 1 : -1);
        arf_set_si_2exp_si(rounded, outward ? arf_sgn(x) : 0, -EXPONENT_LIMIT);
    }
    return expr_from_arf(dag, rounded);
}

static Expr end_of(Dag *dag, const Interval *x, Rounding rounding)
{
    return constant_from_arf(dag, rounding == ROUND_UP ? x->hi : x->lo, rounding);
}

Expr constant_trim(Dag *dag, Expr rational, Rounding rounding)
{
    if (!expr_is_rational(rational) || fmpq_height_bits(rational->value) <= 2UL * TRIMMED_BITS)
        return rational;
    LOCAL_INTERVAL(x);
    interval_set_fmpq(&x, rational->value, PRECISION);
    return end_of(dag, &x, rounding);
}

/* Sets `power` to base^exponent if the exponent is modest and that is rational; base > 0. */
static bool exact_power(fmpq_t power, const fmpq_t base, const fmpq_t exponent)
{
    if (fmpq_height_bits(exponent) > EXACT_EXPONENT_BITS)
        return false;
    slong order = fmpz_get_si(fmpq_denref(exponent));
    LOCAL_FMPQ(root);
    fmpz_root(fmpq_numref(root), fmpq_numref(base), order);
    fmpz_root(fmpq_denref(root), fmpq_denref(base), order);
    fmpq_canonicalise(root);
    fmpq_pow_si(power, root, order);
    if (!fmpq_equal(power, base))
        return false;
    fmpq_pow_si(power, root, fmpz_get_si(fmpq_numref(exponent)));
    return true;
}

Expr constant_power(Dag *dag, Expr base, Expr exponent, Rounding rounding)
{
    if (!constant_is_nonnegative(base) || !expr_is_rational(exponent) ||
        fmpq_height_bits(exponent->value) > PRECISION)
        return expr_failed(dag);
    if (expr_is_zero(exponent) || expr_is_one(base))
        return expr_integer(dag, 1);
    if (expr_is_zero(base))
        return fmpq_sgn(exponent->value) > 0 ? base : expr_failed(dag);
    LOCAL_FMPQ(power);
    if (exact_power(power, base->value, exponent->value))
        return constant_trim(dag, expr_rational(dag, power), rounding);
    LOCAL_INTERVAL(x);
    interval_set_fmpq(&x, base->value, PRECISION);
    interval_pow(&x, &x, exponent->value, PRECISION / 2);
    return end_of(dag, &x, rounding);
}

Expr constant_geometric_mean(Dag *dag, Expr a, Expr b, Expr weight)
{
    Expr rest = expr_sub(dag, expr_integer(dag, 1), weight);
    return expr_mul(dag, constant_power(dag, constant_above(dag, a, DIGITS_KEPT), weight, ROUND_UP),
                    constant_power(dag, constant_above(dag, b, DIGITS_KEPT), rest, ROUND_UP));
}

Expr constant_max(Expr a, Expr b) { return !expr_is_rational(b) || constant_is_less(a, b) ? b : a; }

Expr constant_min(Expr a, Expr b) { return !expr_is_rational(b) || constant_is_less(b, a) ? b : a; }

bool constants_are_admissible(const Expr *constants, size_t count)
{
    for (size_t i = 0; constants && i < count; i++)
        if (!constant_is_nonnegative(constants[i]))
            return false;
    return constants != NULL;
}

Expr constant_below_value(const Model *model, Expr e, ExprList variables, ExprList point)
{
    Dag *dag = model->dag;
    if (point.count != variables.count)
        return expr_failed(dag);
    for (size_t i = 0; i < point.count; i++)
        if (!expr_is_rational(point.items[i]) ||
            !signs_within(point.items[i]->signs, variables.items[i]->signs))
            return expr_failed(dag);
    Expr value = expr_substitute(dag, e, variables, point);
    if (expr_is_rational(value) || !expr_is_valid(value))
        return value;
    LOCAL_INTERVAL(range);
    if (enclose_range(&range, dag, model->laws, value, PRECISION) < REGULARITY_DEFINED)
        return expr_failed(dag);
    return constant_from_arf(dag, range.lo, ROUND_DOWN);
}

Expr constant_above_means(Derived *derived, Expr e)
{
    const Model *model = derived_model(derived);
    Dag *dag = model->dag;
    if (!expr_is_valid(e) || expr_is_rational(e))
        return e;
    const Quantity *resolved = derived_resolve(derived, EXPR_LIST(dag, e), (Domain){0});
    if (!quantity_is_global(resolved))
        return expr_failed(dag);
    if (expr_list_is_rational(resolved->values))
        return resolved->values.items[0];
    g_autoptr(Encloser) encloser = encloser_new(dag, model->laws, (ExprList){0}, resolved->values);
    encloser_set_accuracy(encloser, QUADRATURE_BITS);
    LOCAL_INTERVAL(range);
    if (encloser_run(encloser, &range, NULL, PRECISION / 2) < REGULARITY_DEFINED)
        return expr_failed(dag);
    return constant_from_arf(dag, range.hi, ROUND_UP);
}

void conclusion_set_best_between(Conclusion *conclusion, Dag *dag, Expr lo, Expr hi)
{
    LOCAL_INTERVAL(best);
    LOCAL_INTERVAL(lower);
    interval_set_fmpq(&best, hi->value, PRECISION);
    if (constant_is_nonnegative(lo))
        interval_set_fmpq(&lower, lo->value, PRECISION);
    arf_min(best.lo, best.hi, lower.lo);
    conclusion_set_best(conclusion, dag, &best);
}
