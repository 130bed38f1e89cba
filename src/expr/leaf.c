/* Numbers and variables. */
#include "expr/node.h"

Expr expr_rational(Dag *dag, const fmpq_t value)
{
    return dag_intern(dag, &(struct ExprNode){.kind = EXPR_RATIONAL, .value = {*value}});
}

Expr expr_fraction(Dag *dag, slong numerator, ulong denominator)
{
    if (denominator == 0)
        return expr_undefined(dag);
    LOCAL_FMPQ(value);
    fmpq_set_si(value, numerator, denominator);
    return expr_rational(dag, value);
}

Expr expr_integer(Dag *dag, slong value) { return expr_fraction(dag, value, 1); }

Expr expr_from_arf(Dag *dag, const arf_t value)
{
    if (!arf_is_finite(value) || arf_cmpabs_2exp_si(value, EXPR_BITS_LIMIT) > 0 ||
        (!arf_is_zero(value) && arf_cmpabs_2exp_si(value, -EXPR_BITS_LIMIT) < 0))
        return expr_failed(dag);
    LOCAL_FMPQ(exact);
    arf_get_fmpq(exact, value);
    return expr_rational(dag, exact);
}

Expr expr_from_double(Dag *dag, double value)
{
    LOCAL_ARF(exact);
    arf_set_d(exact, value);
    return expr_from_arf(dag, exact);
}

Expr expr_from_decimal(Dag *dag, const Decimal *value)
{
    const fmpz limit = EXPR_BITS_LIMIT / 4; /* 10 < 2^4 */
    if (value->infinite || fmpz_cmpabs(value->exponent, &limit) > 0)
        return expr_failed(dag);
    LOCAL_FMPQ(exact);
    fmpq_pow_si(exact, &(fmpq){10, 1}, fmpz_get_si(value->exponent));
    fmpq_mul_fmpz(exact, exact, value->mantissa);
    return expr_rational(dag, exact);
}

bool expr_get_integer(slong *value, Expr e, slong least, slong most)
{
    const fmpz *number = fmpq_numref(e->value);
    if (!expr_is_integer(e) || fmpz_cmp_si(number, least) < 0 || fmpz_cmp_si(number, most) > 0)
        return false;
    *value = fmpz_get_si(number);
    return true;
}

Expr expr_pi(Dag *dag) { return dag_intern(dag, &(struct ExprNode){.kind = EXPR_PI}); }

Expr expr_undefined(Dag *dag)
{
    return dag_intern(dag, &(struct ExprNode){.kind = EXPR_UNDEFINED});
}

Expr expr_failed(Dag *dag) { return dag_intern(dag, &(struct ExprNode){.kind = EXPR_FAILED}); }

Expr expr_variable(Dag *dag, Role role, size_t index, const char *name, Signs signs)
{
    struct ExprNode node = {
        .kind = EXPR_VARIABLE, .role = role, .index = index, .name = name, .signs = signs};
    return dag_intern(dag, &node);
}
