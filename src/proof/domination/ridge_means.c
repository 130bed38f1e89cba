/* Numbers that bound means over the directions of a ridge sum. */
#include "proof/domination/ridge_sum.h"

#include "proof/domination/constant.h"

Expr ridge_term_size(const RidgeSum *sum, const RidgeTerm *term, Expr factor)
{
    Dag *dag = sum->dag;
    Expr mean =
        expr_expect(dag, expr_mul(dag, term->square,
                                  expr_power_si(dag, expr_mul(dag, term->weight, factor), 2)));
    return constant_power(dag, constant_above_means(sum->derived, mean), expr_fraction(dag, 1, 2),
                          ROUND_UP);
}

/* That of a diagonal matrix of rationals, as a penalty gives, is exact. */
static Expr top_of(Dag *dag, const Expr *matrix, size_t order)
{
    Expr top = matrix[0];
    for (size_t k = 1; k < order * order && expr_is_rational(top); k++) {
        if (k / order == k % order)
            top = constant_max(top, matrix[k]);
        else if (!expr_is_zero(matrix[k]))
            top = expr_failed(dag);
    }
    return expr_is_rational(top) ? top : expr_lambda_max(dag, matrix, order);
}

Expr ridge_sum_eigenvalue(const RidgeSum *sum, const Expr *factors)
{
    Dag *dag = sum->dag;
    size_t order = sum->terms->direction.count;
    g_autofree Expr *matrix = g_new(Expr, order * order);
    g_autofree Expr *means = g_new(Expr, sum->count);
    for (size_t i = 0; i < order; i++) {
        for (size_t k = 0; k <= i; k++) {
            for (size_t j = 0; j < sum->count; j++) {
                const Expr *a = sum->terms[j].direction.items;
                means[j] = expr_expect(
                    dag, expr_product(dag, (Expr[]){sum->terms[j].weight, factors[j], a[i], a[k]},
                                      NULL, 4));
            }
            matrix[i * order + k] = matrix[k * order + i] = expr_sum(dag, means, NULL, sum->count);
        }
    }
    return constant_above_means(sum->derived, top_of(dag, matrix, order));
}
