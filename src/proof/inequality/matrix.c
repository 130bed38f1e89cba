#include "proof/inequality/matrix.h"

#include "expr/transform.h"

enum { FACTORISATION_PRECISION = 256, PIVOT_BITS_LIMIT = 6000 };

ExprList second_derivatives(Dag *dag, Expr e, ExprList variables)
{
    size_t order = variables.count;
    Expr *hessian = DAG_NEW(dag, Expr, order * order);
    for (size_t i = 0; i < order; i++) {
        Expr slope = expr_derivative(dag, e, variables.items[i]);
        for (size_t j = i; j < order; j++)
            hessian[i * order + j] = hessian[j * order + i] =
                expr_derivative(dag, slope, variables.items[j]);
    }
    return (ExprList){hessian, order * order};
}

Expr least_eigenvalue(Dag *dag, const Expr *symmetric, size_t order)
{
    g_autofree Expr *negated = g_new(Expr, order * order);
    for (size_t i = 0; i < order * order; i++)
        negated[i] = expr_neg(dag, symmetric[i]);
    return expr_neg(dag, expr_lambda_max(dag, negated, order));
}

Expr quadratic_form(Dag *dag, const Expr *symmetric, ExprList vector)
{
    size_t order = vector.count, count = 0;
    g_autofree Expr *terms = g_new(Expr, order * order + 1);
    for (size_t i = 0; i < order; i++) {
        for (size_t j = i; j < order; j++) {
            Expr factors[] = {expr_integer(dag, i == j ? 1 : 2), symmetric[i * order + j],
                              vector.items[i], vector.items[j]};
            terms[count++] = expr_product(dag, factors, NULL, G_N_ELEMENTS(factors));
        }
    }
    return expr_sum(dag, terms, NULL, count);
}

static bool is_definite_on_arb(const fmpq_mat_t matrix)
{
    slong order = fmpq_mat_nrows(matrix);
    arb_mat_t balls;
    arb_mat_init(balls, order, order);
    arb_mat_set_fmpq_mat(balls, matrix, FACTORISATION_PRECISION);
    bool is_definite = arb_mat_ldl(balls, balls, FACTORISATION_PRECISION);
    arb_mat_clear(balls);
    return is_definite;
}

/* Symmetric elimination on the upper triangle: no pivot is negative, and a zero has a zero row. */
static bool eliminates(fmpq_mat_t a)
{
    slong order = fmpq_mat_nrows(a);
    LOCAL_FMPQ(factor);
    for (slong k = 0; k < order; k++) {
        const fmpq *pivot = fmpq_mat_entry(a, k, k);
        if (fmpq_sgn(pivot) < 0 || fmpq_height_bits(pivot) > PIVOT_BITS_LIMIT)
            return false;
        for (slong i = k + 1; i < order; i++) {
            if (fmpq_is_zero(fmpq_mat_entry(a, k, i)))
                continue;
            if (fmpq_is_zero(pivot))
                return false;
            fmpq_div(factor, fmpq_mat_entry(a, k, i), pivot);
            for (slong j = i; j < order; j++)
                fmpq_submul(fmpq_mat_entry(a, i, j), factor, fmpq_mat_entry(a, k, j));
        }
    }
    return true;
}

bool matrix_is_semidefinite(const fmpq_mat_t matrix)
{
    if (is_definite_on_arb(matrix))
        return true;
    fmpq_mat_t copy;
    fmpq_mat_init_set(copy, matrix);
    bool holds = eliminates(copy);
    fmpq_mat_clear(copy);
    return holds;
}

Expr eigenvalue_in(Expr e)
{
    g_autoptr(GPtrArray) nodes =
        expr_nodes((ExprList){&e, expr_has(e, HAS_SWITCH)}, expr_is_expectation);
    for (guint i = nodes->len; i-- > 0;) {
        Expr node = nodes->pdata[i];
        if (expr_is_eigenvalue(node))
            return node;
    }
    return NULL;
}
