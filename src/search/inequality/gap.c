/* Inequalities between the gap F - inf F and the gradient, which are tight at a minimiser. */
#include "proof/inequality/landscape.h"

#include "expr/transform.h"
#include "search/inequality/cover.h"
#include "search/inequality/probe.h"
#include "search/inequality/regions.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

enum { SMALLEST_BALL_BITS = 10 };

static const double SLOPE_ERROR = 1e-7; /* of a gradient under quadrature */

/* The rational multiple of F that e seems to hold; 0 if there is none. */
static Expr multiple_of_objective(Dag *dag, Expr e, Expr objective)
{
    ExprParts own = expr_terms(dag, e), given = expr_terms(dag, objective);
    for (size_t i = 0; i < given.count; i++) {
        for (size_t j = 0; j < own.count; j++) {
            if (own.items[j] == given.items[i] && expr_has(own.items[j], HAS_PARAMETER))
                return expr_div(dag, expr_rational(dag, own.weights + j),
                                expr_rational(dag, given.weights + i));
        }
    }
    return expr_integer(dag, 0);
}

/* A point of the convex hull of the scope at which F is least; or none. */
static Minimum minimiser(Search *search, const Scope *scope, const Landscape *landscape)
{
    Scope hull = scope_convex_hull(scope, scope->model->parameters);
    Minimum minimum = search_minimum(search, &hull, landscape->value);
    return isfinite(minimum.value) && minimum.variables.count == scope->model->parameters.count
               ? minimum
               : (Minimum){0};
}

/* e is w (F - level - |grad F|^2 / 2m), up to its sign. */
typedef struct {
    Landscape landscape;
    Expr w, m;
} Gap;

/* Gives the hints of a step for a scope, or none. */
typedef ExprList Hinter(Search *search, const Scope *scope, const Gap *gap, const Minimum *minimum);

static double slope_at(const Scope *scope, const Gap *gap, ExprList point)
{
    return sqrt(approximate(scope, expr_substitute(scope->dag, gap->landscape.squared_slope,
                                                   scope->model->parameters, point)));
}

static ExprList convexity_hints(Search *search, const Scope *scope, const Gap *gap,
                                const Minimum *minimum)
{
    Dag *dag = search->dag;
    ExprList point = minimum_exact_point(dag, minimum);
    Expr reach = expr_integer(dag, 0);
    if (point.count == 0 || !expr_list_is_rational(point) ||
        scope_infimum(scope) == scope->model->f_star ||
        !(slope_at(scope, gap, point) < SLOPE_ERROR)) {
        point = minimum_point(dag, minimum, 1e-9);
        reach = decimal_of_double(
            dag, (2 * slope_at(scope, gap, point) + SLOPE_ERROR) / fmpq_get_d(gap->m->value), 1,
            ROUND_UP);
    }
    return expr_list_join(dag, EXPR_LIST(dag, gap->w, gap->m, reach), point);
}

static ExprList descent_hints(Search *search, const Scope *scope, const Gap *gap,
                              G_GNUC_UNUSED const Minimum *minimum)
{
    Dag *dag = search->dag;
    Scope hull = scope_convex_hull(scope, scope->model->parameters);
    double steepest =
        sqrt(-search_minimum(search, &hull, expr_neg(dag, gap->landscape.squared_slope)).value);
    return EXPR_LIST(dag, gap->w, gap->m,
                     decimal_of_double(dag, 2 * steepest / fmpq_get_d(gap->m->value), 1, ROUND_UP));
}

static const Proof *by_step(Search *search, const Task *task, const char *rule, ExprList hints)
{
    return remember(search, task, attempt_on_share(search, task, rule, hints, 40));
}

/* On the whole scope; or on the largest ball about the minimiser that will do, and then outside it.
 */
static const Proof *near_minimiser(Search *search, const Task *task, const Gap *gap,
                                   const char *rule, Hinter *hinter)
{
    Dag *dag = search->dag;
    Minimum minimum = minimiser(search, &task->scope, &gap->landscape);
    if (!minimum.point)
        return NULL;
    const Proof *proof = by_step(search, task, rule, hinter(search, &task->scope, gap, &minimum));
    ExprList x = minimum.variables;
    bool may_split = suits_cover(search, x) && (x.count == 1 || is_bounded_in(&task->scope, x));
    Expr *centre = DAG_NEW(dag, Expr, x.count);
    for (int bits = 0;
         !proof && bits <= SMALLEST_BALL_BITS && may_split && !search_is_spent(search); bits++) {
        double radius = ldexp(1, -bits);
        for (size_t i = 0; i < x.count; i++)
            centre[i] = shortest_near(dag, minimum.point[i], radius / 64);
        Ball ball = ball_new(dag, x, (ExprList){centre, x.count}, expr_from_double(dag, radius));
        Task near = task_in_ball(task, ball);
        if (by_step(search, &near, rule, hinter(search, &near.scope, gap, &minimum)))
            return beyond_ball(search, task, ball);
    }
    return proof;
}

/* m, if e is `weight` F - weight |grad F|^2 / 2m, but for a constant and a multiple of F_star. */
static Expr modulus_of(const Task *task, const Landscape *landscape, Expr weight)
{
    Dag *dag = task->scope.dag;
    Expr rest = expr_sub(dag, expr_mul(dag, weight, landscape->value), task->e);
    rest = expr_replace(dag, rest, task->scope.model->f_star, expr_integer(dag, 0));
    LOCAL_FMPQ(factor);
    if (!affine_offset(factor, dag, rest, landscape->squared_slope))
        return NULL;
    fmpq_mul_2exp(factor, factor, 1);
    Expr m = expr_div(dag, weight, expr_rational(dag, factor));
    return m->signs == SIGNS_POSITIVE ? m : NULL;
}

/* For e = w (least eigenvalue of the Hessian - m). */
static const Proof *by_modulus(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Expr least = landscape_curvature(task->scope.ledger);
    LOCAL_FMPQ(w);
    Expr offset = expr_is_valid(least) ? affine_offset(w, dag, task->e, least) : NULL;
    if (!offset)
        return NULL;
    Expr weight = expr_rational(dag, w);
    return attempt_on_share(search, task, "modulus",
                            EXPR_LIST(dag, weight, expr_neg(dag, expr_div(dag, offset, weight))),
                            30);
}

const Proof *by_gap(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Gap gap;
    if (search->depth > 1 || task->signs != SIGNS_NONNEGATIVE ||
        !landscape_of(&gap.landscape, task->scope.ledger))
        return NULL;
    if (eigenvalue_in(task->e))
        return by_modulus(search, task);
    Expr weight = multiple_of_objective(dag, task->e, gap.landscape.value);
    gap.w = expr_abs(dag, weight);
    gap.m = expr_is_zero(weight) ? NULL : modulus_of(task, &gap.landscape, weight);
    if (!gap.m)
        return NULL;
    if (weight->signs == SIGNS_NEGATIVE)
        return near_minimiser(search, task, &gap, "strong convexity", convexity_hints);
    const Proof *proof =
        attempt_then(search, task, "descent", EXPR_LIST(dag, gap.w, gap.m), by_range);
    return proof ? proof : near_minimiser(search, task, &gap, "descent", descent_hints);
}
