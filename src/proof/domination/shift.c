/* The variance of g is at most its mean square distance from anything that is not random. */
#include "proof/domination/shift.h"

#include "calculus/terms.h"
#include "expr/print.h"
#include "proof/domination/constant.h"
#include "proof/domination/terms.h"

/* The distance of h(forms) from h at the forms without their random terms. */
static Expr deviation_in_forms(Moduli *moduli, Expr e)
{
    Dag *dag = moduli->dag;
    ExprList forms = {0};
    Modulus modulus = modulus_in_forms(&forms, moduli, e);
    if (!modulus.holder)
        return expr_failed(dag);
    Expr squares = expr_integer(dag, 0);
    for (size_t i = 0; i < forms.count; i++) {
        Expr shift = random_part(dag, forms.items[i]);
        if (expr_has(shift, HAS_PARAMETER))
            return expr_failed(dag);
        squares = expr_add(dag, squares, expr_power_si(dag, shift, 2));
    }
    Expr distance = expr_sqrt(dag, squares);
    return expr_add(dag, expr_mul(dag, modulus.holder, expr_pow(dag, distance, moduli->exponent)),
                    expr_mul(dag, modulus.lipschitz, distance));
}

/* A bound, free of theta, on the distance of `e` from a function of theta alone; or EXPR_FAILED. */
static Expr deviation_of(Moduli *moduli, Expr e)
{
    Dag *dag = moduli->dag;
    if (!expr_has(e, HAS_RANDOM))
        return expr_integer(dag, 0);
    if (!expr_has(e, HAS_PARAMETER))
        return expr_abs(dag, e);
    if (has_several_terms(e)) {
        ExprList terms = expr_summands(dag, e);
        Expr total = expr_integer(dag, 0);
        for (size_t i = 0; i < terms.count && expr_is_valid(total); i++)
            total = expr_add(dag, total, deviation_of(moduli, terms.items[i]));
        return total;
    }
    Separated parts = separate_factors(dag, e, HAS_PARAMETER | HAS_RANDOM);
    return parts.with == e
               ? deviation_in_forms(moduli, e)
               : expr_mul(dag, expr_abs(dag, parts.without), deviation_of(moduli, parts.with));
}

Expr bound_by_shifts(Moduli *moduli)
{
    Dag *dag = moduli->dag;
    Derived *derived = ledger_derived(moduli->ledger);
    const Quantity *draw = derived_sample_gradient(derived);
    if (!quantity_is_global(draw))
        return expr_failed(dag);
    Expr total = expr_integer(dag, 0);
    for (size_t i = 0; i < draw->values.count && expr_is_valid(total); i++) {
        Expr square = expr_power_si(dag, deviation_of(moduli, draw->values.items[i]), 2);
        total = expr_add(dag, total, constant_above_means(derived, expr_expect(dag, square)));
    }
    return constant_above(dag, expr_mul(dag, total, expr_fraction(dag, 1, moduli->model->batch)),
                          DIGITS_SHORT);
}

static bool check_shift(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    slong mixed = 0;
    if (statement->kind != STATEMENT_BOUNDED_VARIANCE || proof->hints.count != 2 ||
        !expr_get_integer(&mixed, proof->hints.items[1], 0, 1))
        return false;
    Expr zero = expr_integer(dag, 0), exponent = proof->hints.items[0];
    if (!constant_is_less(zero, exponent) || constant_is_less(expr_integer(dag, 1), exponent))
        return false;
    Replay replay = {proof, 0};
    Expr bound = bound_by_shifts(moduli_new(ledger, exponent, mixed, solver_replaying(&replay)));
    if (!expr_is_rational(bound))
        return false;
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = "the noise only shifts the arguments of uniformly continuous functions";
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag,
                                   "Each part of g changes by at most H d^γ + K d when the noise "
                                   "shifts its arguments by d, with γ = %s.",
                                   expr_text(dag, exponent)));
    conclusion_add_step(
        conclusion, dag,
        "Var is at most the mean square distance of g from its value without noise.");
    conclusion_add_constant(conclusion, dag, "C0", bound);
    conclusion_set_best_between(conclusion, dag, zero, bound);
    return true;
}

const Rule rule_shift = {"shift", check_shift};
