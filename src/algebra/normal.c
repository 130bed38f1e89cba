/* Expanded and factored forms. */
#include "algebra/normal.h"

#include "expr/transform.h"

enum { EXPANSION_ROUNDS = 4, FACTOR_TERM_LIMIT = 400, FACTOR_DEGREE_LIMIT = 64 };

static bool is_monomial(Expr e)
{
    for (size_t i = 0; e->kind == EXPR_PRODUCT && i < e->count; i++) {
        if (e->operands[i]->kind == EXPR_SUM && rational_is_integer(e->weights + i) &&
            fmpq_sgn(e->weights + i) > 0)
            return false;
    }
    return true;
}

static bool is_expanded(Expr e)
{
    for (size_t i = 0; e->kind == EXPR_SUM && i < e->count; i++) {
        if (!is_monomial(e->operands[i]))
            return false;
    }
    return is_monomial(e);
}

/* Products of atoms can give sums again, as sqrt(x + 1)^2 does, so one round may not do. */
Expr algebra_expand(Dag *dag, Expr e)
{
    for (int round = 0; round < EXPANSION_ROUNDS && !is_expanded(e); round++) {
        g_autoptr(Fractions) fractions = fractions_new(dag, (ExprList){&e, 1}, ATOMS_PLAIN);
        e = fractions ? fractions_to_expr(dag, fractions, fractions->numerators) : expr_failed(dag);
    }
    return e;
}

/* NULL if it is too large. */
static Expr factored(Dag *dag, const Fractions *fractions, const fmpq_mpoly_t polynomial)
{
    const fmpq_mpoly_ctx_struct *context = fractions->context;
    if (fmpq_mpoly_length(polynomial, context) > FACTOR_TERM_LIMIT ||
        fmpq_mpoly_total_degree_si(polynomial, context) > FACTOR_DEGREE_LIMIT)
        return NULL;
    fmpq_mpoly_factor_t factors;
    fmpq_mpoly_factor_init(factors, context);
    Expr product = fmpq_mpoly_factor(factors, polynomial, context)
                       ? expr_rational(dag, factors->constant)
                       : NULL;
    for (slong i = 0; product && i < factors->num; i++) {
        Expr factor = fractions_to_expr(dag, fractions, factors->poly + i);
        product = expr_mul(dag, product, expr_power_si(dag, factor, fmpz_get_si(factors->exp + i)));
    }
    fmpq_mpoly_factor_clear(factors, context);
    return product;
}

Expr algebra_factor(Dag *dag, Expr e)
{
    g_autoptr(Fractions) fractions = fractions_new(dag, (ExprList){&e, 1}, ATOMS_ELEMENTARY);
    Expr numerator = fractions ? factored(dag, fractions, fractions->numerators) : NULL;
    Expr denominator = numerator ? factored(dag, fractions, fractions->denominators) : NULL;
    Expr quotient = denominator ? expr_div(dag, numerator, denominator) : e;
    return expr_is_valid(quotient) ? quotient : e;
}

static bool contains(Expr e, Expr x)
{
    if (x->kind == EXPR_VARIABLE)
        return expr_depends_on(e, x);
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    return g_ptr_array_find(nodes, x, NULL);
}

ExprList algebra_coefficients(Dag *dag, Expr e, Expr x)
{
    /* As x comes first, it is atom 0 if it is an atom at all. */
    g_autoptr(Fractions) fractions = fractions_new(dag, EXPR_LIST(dag, x, e), ATOMS_PLAIN);
    if (!fractions || fractions->atoms.count == 0 || fractions->atoms.items[0] != x)
        return (ExprList){0};
    const fmpq_mpoly_ctx_struct *context = fractions->context;
    const fmpq_mpoly_struct *polynomial = fractions->numerators + 1;
    g_autofree int *is_used = g_new(int, fractions->atoms.count);
    fmpq_mpoly_used_vars(is_used, polynomial, context);
    for (size_t j = 1; j < fractions->atoms.count; j++) {
        if (is_used[j] && contains(fractions->atoms.items[j], x))
            return (ExprList){0};
    }

    size_t count = (size_t)MAX(fmpq_mpoly_degree_si(polynomial, 0, context), 0) + 1;
    Expr *coefficients = DAG_NEW(dag, Expr, count);
    fmpq_mpoly_t coefficient;
    fmpq_mpoly_init(coefficient, context);
    bool is_valid = true;
    for (size_t k = 0; k < count; k++) {
        fmpq_mpoly_get_coeff_vars_ui(coefficient, polynomial, (slong[]){0}, (ulong[]){k}, 1,
                                     context);
        coefficients[k] = fractions_to_expr(dag, fractions, coefficient);
        is_valid = is_valid && expr_is_valid(coefficients[k]);
    }
    fmpq_mpoly_clear(coefficient, context);
    return is_valid ? (ExprList){coefficients, count} : (ExprList){0};
}
