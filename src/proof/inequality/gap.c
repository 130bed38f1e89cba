/* Steps that compare the gap F - inf F with the gradient, by the facts of landscape.h. */
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/landscape.h"
#include "proof/inequality/step.h"

/* Reads the hints that all steps start with: rationals w, m > 0. */
static bool read_landscape(Landscape *landscape, const Step *step)
{
    const Expr *hints = step->hints.items;
    return step->hints.count >= 2 && expr_list_is_rational((ExprList){hints, 2}) &&
           hints[0]->signs == SIGNS_POSITIVE && hints[1]->signs == SIGNS_POSITIVE &&
           landscape_of(landscape, step->scope->ledger);
}

/* Given that `excess` is not negative, takes w times that from e. */
static void require_rest(Step *step, const Landscape *landscape, Expr excess)
{
    Scope scope = *step->scope;
    scope.smooth_means = scope.smooth_means && landscape->is_smooth;
    step_require(step, &scope,
                 expr_sub(step->dag, step->e, expr_mul(step->dag, step->hints.items[0], excess)),
                 step->task.signs);
}

/* side (F - m |x|^2 / 2) is convex on the box around `hull`. On an ellipsoid, the Hessian shows it.
 */
static void require_curvature(Step *step, Scope hull, const Landscape *landscape, int side, Expr m)
{
    Dag *dag = step->dag;
    ExprList x = hull.model->parameters;
    Expr least = side > 0 && scope_ties(&hull, x).values.count ? landscape_curvature(hull.ledger)
                                                               : expr_failed(dag);
    if (expr_is_valid(least)) {
        hull.smooth_means = derived_hessian(ledger_derived(hull.ledger))->smooth;
        step_require(step, &hull, expr_sub(dag, least, m), SIGNS_NONNEGATIVE);
        return;
    }
    hull.smooth_means = landscape->is_smooth;
    Expr bowl = expr_mul(dag, expr_div(dag, m, expr_integer(dag, 2)),
                         expr_dot(dag, x.items, x.items, x.count));
    step_require_task(step, task_convex(&hull,
                                        expr_mul(dag, expr_integer(dag, side),
                                                 expr_sub(dag, landscape->value, bowl)),
                                        x));
}

static Scope everywhere(const Scope *scope)
{
    Scope whole = *scope;
    whole.facts = NULL;
    return whole;
}

/* Hints: w and m. If F - m |x|^2 / 2 is convex, the least eigenvalue of the Hessian is at least m.
 */
bool step_modulus(Step *step)
{
    Landscape landscape;
    if (!read_landscape(&landscape, step) || step->hints.count != 2)
        return false;
    Ledger *ledger = step->scope->ledger;
    Expr m = step->hints.items[1], least = landscape_curvature(ledger);
    if (!expr_is_valid(least))
        return false;
    STEP_EXPLAIN(step, "F is strongly convex with m = %s.", expr_text(step->dag, m));
    landscape.is_smooth = landscape.is_smooth && derived_hessian(ledger_derived(ledger))->smooth;
    require_rest(step, &landscape, expr_sub(step->dag, least, m));
    require_curvature(step, everywhere(step->scope), &landscape, 1, m);
    return true;
}

/* The box around the scope, with each parameter's range longer by `reach` at either end. */
static Scope widened(const Scope *scope, Expr reach)
{
    Scope box = everywhere(scope);
    ExprList x = scope->model->parameters;
    for (size_t i = 0; i < x.count; i++) {
        End ends[2];
        scope_ends(ends, scope, x.items[i]);
        for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
            if (ends[side].value)
                ends[side] = (End){
                    (side == SIDE_LOWER ? expr_sub : expr_add)(scope->dag, ends[side].value, reach),
                    false};
        }
        box = scope_with_ends(&box, x.items[i], ends);
    }
    return box;
}

/* Hints: w, L, and perhaps a rational r > 0. Without r, the ledger bounds the curvature by L; with
 * it, a gradient step is at most r long. F_lb stands for an inf F that is not at hand. */
bool step_descent(Step *step)
{
    Dag *dag = step->dag;
    Landscape landscape;
    if (!read_landscape(&landscape, step) || step->hints.count > 3)
        return false;
    Ledger *ledger = step->scope->ledger;
    Expr curvature = step->hints.items[1], level = scope_infimum(step->scope);
    level = level ? level : ledger_constant(ledger, STATEMENT_A1, "F_lb");
    if (!level)
        return false;
    STEP_EXPLAIN(step, "The curvature of F is at most L = %s, so ‖∇F‖² ≤ 2L (F - %s).",
                 expr_text(dag, curvature), expr_text(dag, level));
    require_rest(step, &landscape, landscape_excess(dag, &landscape, level, curvature));
    if (step->hints.count == 2) {
        Expr known = ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L");
        return known && fmpq_cmp(curvature->value, known->value) >= 0;
    }
    Expr reach = step->hints.items[2];
    Scope hull = scope_convex_hull(step->scope, step->scope->model->parameters);
    hull.smooth_means = landscape.is_smooth;
    step_require(step, &hull,
                 expr_sub(dag, expr_power_si(dag, expr_mul(dag, curvature, reach), 2),
                          landscape.squared_slope),
                 SIGNS_NONNEGATIVE);
    require_curvature(step, widened(step->scope, reach), &landscape, -1, curvature);
    return expr_is_rational(reach) && reach->signs == SIGNS_POSITIVE;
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

/* F is no lower outside `hull` than inside: F is convex and |grad F(p)| <= m r, so that it rises
 * beyond the ball of radius r about p; or F >= F(p) wherever a fact of `hull` fails. */
static void require_lowest(Step *step, const Scope *hull, const Landscape *landscape,
                           ExprList point)
{
    Dag *dag = step->dag;
    ExprList x = hull->model->parameters;
    Scope whole = everywhere(hull);
    whole.smooth_means = landscape->is_smooth;
    if (ledger_verdict(hull->ledger, STATEMENT_CONVEX) == VERDICT_PROVED) {
        Expr rise = expr_mul(dag, step->hints.items[1], step->hints.items[2]);
        step_require(step, &whole,
                     expr_sub(dag, expr_power_si(dag, rise, 2),
                              expr_substitute(dag, landscape->squared_slope, x, point)),
                     SIGNS_NONNEGATIVE);
        return;
    }
    Expr height = expr_sub(dag, landscape->value, expr_substitute(dag, landscape->value, x, point));
    for (const Fact *fact = hull->facts; fact; fact = fact->next) {
        if (!expr_depends_on_any(fact->value, x))
            continue;
        Scope outside = scope_assume(&whole, fact->value, SIGNS_ANY & ~fact->signs);
        step_require(step, &outside, height, SIGNS_NONNEGATIVE);
    }
}

/* Hints: w, m, a rational r >= 0 and a rational point p. The convex hull K of the scope holds the
 * ball of radius r about p, and F is m-strongly convex on it. For r = 0 the level is F(p).
 * Otherwise it is inf F, which is approached in K. */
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
    if (require_room(step, &hull, point, reach) && !expr_is_zero(reach))
        require_lowest(step, &hull, &landscape, point);
    STEP_EXPLAIN(step, "There F is strongly convex with m = %s, so F - %s ≤ ‖∇F‖² / 2m.",
                 expr_text(dag, m), expr_text(dag, level));
    require_rest(step, &landscape, expr_neg(dag, landscape_excess(dag, &landscape, level, m)));
    require_curvature(step, hull, &landscape, 1, m);
    return true;
}
