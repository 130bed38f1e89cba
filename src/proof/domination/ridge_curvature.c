/* Bounds on the curvature of a ridge sum. */
#include "proof/domination/ridge_sum.h"

#include "expr/transform.h"
#include "law/distribution.h"
#include "proof/domination/constant.h"

static bool has_continuous_slope(const RidgeSum *sum, const RidgeTerm *term)
{
    const Quantity *slope =
        derived_resolve(sum->derived, EXPR_LIST(sum->dag, term->slope), (Domain){0});
    return quantity_is_global(slope) && slope->continuous;
}

Expr ridge_term_curvature(const RidgeSum *sum, const RidgeTerm *term)
{
    Expr curvature = expr_derivative(sum->dag, term->slope, sum->r);
    return cell_defines(sum->everywhere, curvature) && has_continuous_slope(sum, term)
               ? curvature
               : expr_failed(sum->dag);
}

/* The largest density of the form, given all else, if it has a term c Z with an independent Z. */
static Expr density_bound(const RidgeSum *sum, const RidgeTerm *term)
{
    Dag *dag = sum->dag;
    Calculus *calculus = derived_calculus(sum->derived);
    Laws laws = sum->scope.model->laws;
    ExprParts parts = expr_terms(dag, term->form);
    for (size_t i = 0; i < parts.count; i++) {
        Expr z = parts.items[i], factor = expr_rational(dag, parts.weights + i);
        const Law *law =
            z->kind == EXPR_VARIABLE && z->role == ROLE_RANDOM ? laws_find(laws, z, NULL) : NULL;
        if (!law || !law_has_density(law) || expr_free_variables(dag, law->arguments).count > 0 ||
            calculus_involves(calculus, expr_sub(dag, term->form, expr_mul(dag, factor, z)), law) ||
            calculus_involves(calculus, term->weight, law))
            continue;
        Expr density = expr_div(dag, law_density(dag, law, z), expr_abs(dag, factor));
        Expr bound = constant_from_arf(dag, cell_range(sum->everywhere, density)->hi, ROUND_UP);
        if (expr_is_valid(bound))
            return bound;
    }
    return expr_failed(dag);
}

/* The supremum of phi'' where side r >= 1, if phi'' is defined and >= 0 wherever side r > 0. */
static Expr outer_curvature(const RidgeSum *sum, const RidgeTerm *term, slong side)
{
    Dag *dag = sum->dag;
    Expr distance = expr_mul(dag, expr_integer(dag, side), sum->r);
    Scope half = scope_assume(&sum->scope, distance, SIGNS_POSITIVE);
    Scope far =
        scope_assume(&half, expr_sub(dag, distance, expr_integer(dag, 1)), SIGNS_NONNEGATIVE);
    g_autoptr(Cell) near_cell = cell_new(&half, sum->derived, (ExprList){0});
    g_autoptr(Cell) far_cell = cell_new(&far, sum->derived, (ExprList){0});
    Expr curvature = expr_derivative(dag, cell_simplify(near_cell, term->slope), sum->r);
    if (!cell_defines(near_cell, curvature) ||
        !cell_has_signs(near_cell, curvature, SIGNS_NONNEGATIVE))
        return expr_failed(dag);
    return constant_from_arf(dag, cell_range(far_cell, curvature)->hi, ROUND_UP);
}

/* Noise smooths a convex phi whose curvature is unbounded at 0: the mean of phi'' is at most its
 * supremum outside [-1, 1], plus the largest density times phi'(1) - phi'(-1). */
static Expr smoothed_curvature(const RidgeSum *sum, const RidgeTerm *term, slong sign)
{
    Dag *dag = sum->dag;
    if (expr_has(term->slope, HAS_RANDOM) || !has_continuous_slope(sum, term))
        return expr_failed(dag);
    Expr outside = constant_max(outer_curvature(sum, term, 1), outer_curvature(sum, term, -1));
    if (sign < 0)
        return expr_is_valid(outside) ? expr_integer(dag, 0) : outside;
    Expr rise = expr_sub(dag, expr_replace(dag, term->slope, sum->r, expr_integer(dag, 1)),
                         expr_replace(dag, term->slope, sum->r, expr_integer(dag, -1)));
    return expr_add(dag, outside, expr_mul(dag, rise, density_bound(sum, term)));
}

/* If phi is c log(1 +- erf(k r + b)), then phi'' lies between 0 and -2 c k^2, by
 * regularity/probit.h. */
static Expr probit_curvature(const RidgeSum *sum, const RidgeTerm *term, slong sign)
{
    Dag *dag = sum->dag;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&term->slope, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr tail = nodes->pdata[i], u = normal_tail_argument(tail);
        if (!u || !expr_is_affine_in(u, (ExprList){&sum->r, 1}))
            continue;
        Expr k = expr_derivative(dag, u, sum->r);
        Expr c =
            expr_div(dag, expr_mul(dag, term->slope, tail), expr_derivative(dag, tail, sum->r));
        if (!expr_has(k, HAS_VARIABLE) && !expr_depends_on(c, sum->r) &&
            cell_defines(sum->everywhere, c))
            return expr_relu(
                dag, expr_product(dag, (Expr[]){expr_integer(dag, -2 * sign), c, k, k}, NULL, 4));
    }
    return expr_failed(dag);
}

Expr ridge_sum_curvature(const RidgeSum *sum, slong sign)
{
    Dag *dag = sum->dag;
    g_autofree Expr *factors = g_new(Expr, sum->count);
    for (size_t j = 0; j < sum->count; j++) {
        factors[j] =
            expr_mul(dag, expr_integer(dag, sign), ridge_term_curvature(sum, &sum->terms[j]));
        if (expr_depends_on(factors[j], sum->r))
            factors[j] =
                constant_from_arf(dag, cell_range(sum->everywhere, factors[j])->hi, ROUND_UP);
        if (!expr_is_valid(factors[j]))
            factors[j] = smoothed_curvature(sum, &sum->terms[j], sign);
        if (!expr_is_valid(factors[j]))
            factors[j] = probit_curvature(sum, &sum->terms[j], sign);
        if (!expr_is_valid(factors[j]))
            return expr_failed(dag);
    }
    return ridge_sum_eigenvalue(sum, factors);
}
