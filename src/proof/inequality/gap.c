#include "proof/inequality/gap.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/matrix.h"

bool landscape_of(Landscape *landscape, const Scope *scope)
{
    if (!scope->ledger)
        return false;
    const Quantity *objective = derived_objective(ledger_derived(scope->ledger));
    const Quantity *gradient = derived_gradient(ledger_derived(scope->ledger));
    if (!quantity_is_global(objective) || !quantity_is_global(gradient))
        return false;
    ExprList slopes = gradient->values;
    *landscape = (Landscape){objective->values.items[0],
                             expr_dot(scope->dag, slopes.items, slopes.items, slopes.count),
                             objective->smooth && gradient->smooth};
    return true;
}

/* Reads the hints that both steps start with: rationals w, m > 0. */
static bool read_landscape(Landscape *landscape, const Step *step)
{
    const Expr *hints = step->hints.items;
    return step->hints.count >= 2 && expr_list_is_rational((ExprList){hints, 2}) &&
           hints[0]->signs == SIGNS_POSITIVE && hints[1]->signs == SIGNS_POSITIVE &&
           landscape_of(landscape, step->scope);
}

/* Given that side (F - level - |grad F|^2 / 2m) >= 0, takes w times that from e. */
static void require_rest(Step *step, const Landscape *landscape, Expr level, int side)
{
    Dag *dag = step->dag;
    Expr gap = expr_sub(dag, landscape->value, level);
    Expr twice_m = expr_add(dag, step->hints.items[1], step->hints.items[1]);
    Expr excess = expr_sub(dag, gap, expr_div(dag, landscape->squared_slope, twice_m));
    Expr weight = expr_mul(dag, expr_integer(dag, side), step->hints.items[0]);
    Scope scope = *step->scope;
    scope.smooth_means = scope.smooth_means && landscape->is_smooth;
    step_require(step, &scope, expr_sub(dag, step->e, expr_mul(dag, weight, excess)),
                 step->task.signs);
}

/* Hints: w, and a Lipschitz constant L of the gradient that the ledger confirms. Then
 * inf F <= F(x - grad F / L) <= F - |grad F|^2 / 2L. Without inf F, F_lb stands for it. */
bool step_descent(Step *step)
{
    Landscape landscape;
    if (!read_landscape(&landscape, step) || step->hints.count != 2)
        return false;
    Ledger *ledger = step->scope->ledger;
    Expr known = ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"),
         level = scope_infimum(step->scope);
    level = level ? level : ledger_constant(ledger, STATEMENT_A1, "F_lb");
    if (!known || !level || fmpq_cmp(step->hints.items[1]->value, known->value) < 0)
        return false;
    STEP_EXPLAIN(step, "As ∇F is Lipschitz with L = %s, ‖∇F‖² ≤ 2L (F - %s).",
                 expr_text(step->dag, step->hints.items[1]), expr_text(step->dag, level));
    require_rest(step, &landscape, level, 1);
    return true;
}

/* F - m |x|^2 / 2 is convex on the box around `hull`; on an ellipsoid, the Hessian shows it. */
static void require_modulus(Step *step, Scope hull, const Landscape *landscape, Expr m)
{
    Dag *dag = step->dag;
    ExprList x = hull.model->parameters;
    const Quantity *hessian =
        scope_ties(&hull, x).values.count ? derived_hessian(ledger_derived(hull.ledger)) : NULL;
    if (hessian && quantity_is_global(hessian)) {
        hull.smooth_means = hessian->smooth;
        step_require(step, &hull,
                     expr_sub(dag, least_eigenvalue(dag, hessian->values.items, x.count), m),
                     SIGNS_NONNEGATIVE);
        return;
    }
    hull.smooth_means = landscape->is_smooth;
    Expr bowl = expr_mul(dag, expr_div(dag, m, expr_integer(dag, 2)),
                         expr_dot(dag, x.items, x.items, x.count));
    step_require_task(step, task_convex(&hull, expr_sub(dag, landscape->value, bowl), x));
}

/* Each fact of `hull` holds within `reach` of the point. False if none speaks of the parameters. */
static bool require_room(Step *step, const Scope *hull, ExprList point, Expr reach)
{
    ExprList x = hull->model->parameters;
    Scope near = *hull;
    for (size_t i = 0; i < x.count; i++)
        near = scope_with_ends(&near, x.items[i],
                               (End[]){{expr_sub(step->dag, point.items[i], reach), false},
                                       {expr_add(step->dag, point.items[i], reach), false}});
    bool is_confined = false;
    for (const Fact *fact = hull->facts; fact; fact = fact->next) {
        if (!expr_depends_on_any(fact->value, x))
            continue;
        step_require(step, &near, fact->value, fact->signs);
        is_confined = true;
    }
    return is_confined;
}

/* Hints: w, m, a rational r >= 0 and a rational point p. The convex hull K of the scope holds the
 * ball of radius r about p, and F is m-strongly convex on it, so F - F(y) <= |grad F|^2 / 2m for
 * each y in K. For r = 0, y is p. Otherwise y is a minimiser of F: K is everything, or F is convex
 * and |grad F(p)| <= m r, so that F rises beyond the ball. */
bool step_strong_convexity(Step *step)
{
    Dag *dag = step->dag;
    ExprList x = step->scope->model->parameters;
    Landscape landscape;
    if (!read_landscape(&landscape, step) || step->hints.count != 3 + x.count ||
        !expr_list_is_rational(step->hints) || step->hints.items[2]->signs == SIGNS_NEGATIVE)
        return false;
    Expr m = step->hints.items[1], reach = step->hints.items[2];
    ExprList point = {step->hints.items + 3, x.count};
    Expr level = expr_is_zero(reach) ? expr_substitute(dag, landscape.value, x, point)
                                     : scope_infimum(step->scope);
    if (!level)
        return false;
    Scope hull = scope_convex_hull(step->scope, x);
    if (require_room(step, &hull, point, reach) && !expr_is_zero(reach)) {
        if (ledger_verdict(hull.ledger, STATEMENT_CONVEX) != VERDICT_PROVED)
            return false;
        step_require(step, &hull,
                     expr_sub(dag, expr_power_si(dag, expr_mul(dag, m, reach), 2),
                              expr_substitute(dag, landscape.squared_slope, x, point)),
                     SIGNS_NONNEGATIVE);
    }
    STEP_EXPLAIN(step, "There F is strongly convex with m = %s, so F - %s ≤ ‖∇F‖² / 2m.",
                 expr_text(dag, m), expr_text(dag, level));
    require_rest(step, &landscape, level, -1);
    require_modulus(step, hull, &landscape, m);
    return true;
}
