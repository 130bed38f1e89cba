/* Continuity at a singular point of a function of one affine form, by its one-sided limits. */
#include "algebra/normal.h"
#include "calculus/seam_lemmas.h"
#include "calculus/terms.h"
#include "expr/transform.h"
#include "series/series.h"

enum { NODES_LIMIT = 300, EXPONENT_STEPS = 12 };

/* `e` as a function of the symbol `s`, which stands for `seam`; NULL if it is not one. */
static Expr in_terms_of_seam(Dag *dag, Expr e, Expr seam, Expr s)
{
    ExprList variables = moving_variables(dag, seam);
    Expr c[2];
    if (!terms_polynomial(c, dag, seam, variables.items[0], 1) || expr_has(c[1], HAS_VARIABLE) ||
        c[1]->signs & SIGNS_ZERO)
        return NULL;
    Expr function =
        expr_replace(dag, e, variables.items[0], expr_div(dag, expr_sub(dag, s, c[0]), c[1]));
    ExprList left = expr_free_variables(dag, (ExprList){&function, 1});
    return left.count == 1 && left.items[0] == s ? function : NULL;
}

/* The largest h = k/EXPONENT_STEPS found with |slope| <= C |s|^(h - 1), where |s| = 1/t. */
static Expr exponent_from_slope(Dag *dag, Expander *expander, Expr slope, Expr t)
{
    for (slong k = EXPONENT_STEPS; k > 0; k--) {
        Expr weight = expr_pow(dag, t, expr_fraction(dag, k - EXPONENT_STEPS, EXPONENT_STEPS));
        if (series_asymptote(expander, expr_mul(dag, weight, slope)).bounded)
            return expr_fraction(dag, k, EXPONENT_STEPS);
    }
    return expr_integer(dag, 0);
}

bool close_by_limits(Smoothness *result, Analyst *analyst, Expr e, Expr seam)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    if (!expr_has(e, HAS_SINGULARITY) || expr_has(e, HAS_RANDOM | HAS_EXPECT) ||
        !is_small(e, NODES_LIMIT))
        return false;
    Expr s = calculus_symbol(calculus, "seam", 0, SIGNS_ANY),
         t = calculus_symbol(calculus, "nearness", 0, SIGNS_POSITIVE);
    Expr function = in_terms_of_seam(dag, e, seam, s);
    if (!function)
        return false;
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    Expr approaches[] = {expr_power_si(dag, t, -1), expr_neg(dag, expr_power_si(dag, t, -1))},
         limits[2];
    for (size_t i = 0; i < 2; i++) {
        Asymptote asymptote =
            series_asymptote(expander, expr_replace(dag, function, s, approaches[i]));
        if (!asymptote.defined || !asymptote.bounded)
            return false;
        limits[i] = asymptote.limit == LIMIT_FINITE ? asymptote.value : NULL;
    }
    *result = smoothness_without_seam(dag, *result, seam);
    Expr value = analyst->mode == ANALYSIS_MENDING
                     ? limits[0]
                     : expr_replace(dag, function, s, expr_integer(dag, 0));
    if (!limits[0] || !limits[1] || !expr_is_valid(value) ||
        !algebra_equal(dag, limits[0], limits[1]) || !algebra_equal(dag, limits[0], value)) {
        *result = smoothness_with_seam(dag, *result, (Seam){seam, false});
        return false;
    }
    Expr slope = expr_derivative(dag, function, s), inner = smoothness_of(analyst, seam).holder;
    for (size_t i = 0; i < 2; i++) {
        Expr outer =
            exponent_from_slope(dag, expander, expr_replace(dag, slope, s, approaches[i]), t);
        result->holder = rational_min(result->holder, expr_mul(dag, outer, inner));
    }
    if (analyst->mode == ANALYSIS_MENDING)
        result->value = expr_select(dag, seam, e, value, e);
    return true;
}

bool has_infinite_slope(Calculus *calculus, Expr e, Expr seam)
{
    Dag *dag = calculus->dag;
    Expr s = calculus_symbol(calculus, "seam", 0, SIGNS_ANY),
         t = calculus_symbol(calculus, "nearness", 0, SIGNS_POSITIVE);
    Expr function = is_small(e, NODES_LIMIT) ? in_terms_of_seam(dag, e, seam, s) : NULL;
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    for (slong side = -1; function && side <= 1; side += 2) {
        Expr step = expr_div(dag, expr_integer(dag, side), t);
        Expr rise = expr_sub(dag, expr_replace(dag, function, s, step),
                             expr_replace(dag, function, s, expr_integer(dag, 0)));
        LimitKind limit = series_asymptote(expander, expr_div(dag, rise, step)).limit;
        if (limit == LIMIT_PLUS_INF || limit == LIMIT_MINUS_INF)
            return true;
    }
    return false;
}
