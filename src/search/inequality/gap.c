/* Inequalities between the gap F - inf F and the gradient, which are tight at a minimiser. */
#include "proof/inequality/gap.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "search/inequality/probe.h"
#include "search/inequality/regions.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

enum { SMALLEST_BALL_BITS = 10 };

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

/* The hints of "strong convexity", for a minimiser in the convex hull of the scope; or none. */
static ExprList hints_at_minimiser(Search *search, const Scope *scope, const Landscape *landscape,
                                   Expr w, Expr m)
{
    Dag *dag = search->dag;
    ExprList x = scope->model->parameters;
    Scope hull = scope_convex_hull(scope, x);
    Minimum minimum = search_minimum(search, &hull, landscape->value);
    if (!isfinite(minimum.value) || minimum.variables.count != x.count)
        return NO_HINTS;
    ExprList point = minimum_exact_point(dag, &minimum);
    Expr reach = expr_integer(dag, 0);
    if (point.count == 0 || !expr_list_is_rational(point) ||
        scope_infimum(scope) == scope->model->f_star ||
        !(approximate(scope, expr_substitute(dag, landscape->squared_slope, x, point)) < 1e-14)) {
        point = minimum_point(dag, &minimum, 1e-9);
        double slope =
            sqrt(approximate(scope, expr_substitute(dag, landscape->squared_slope, x, point)));
        reach = decimal_of_double(dag, (2 * slope + 1e-7) / fmpq_get_d(m->value), 1, ROUND_UP);
    }
    return expr_list_join(dag, EXPR_LIST(dag, w, m, reach), point);
}

/* On the largest ball about the minimiser on which F is curved enough, and then outside it. */
static const Proof *by_local_modulus(Search *search, const Task *task, ExprList hints)
{
    Dag *dag = search->dag;
    ExprList x = task->scope.model->parameters;
    Expr *centre = DAG_NEW(dag, Expr, x.count);
    for (ulong bits = 0; bits <= SMALLEST_BALL_BITS && !search_is_spent(search); bits++) {
        double radius = ldexp(1, -(int)bits);
        for (size_t i = 0; i < x.count; i++)
            centre[i] = shortest_near(dag, fmpq_get_d(hints.items[3 + i]->value), radius / 64);
        Ball ball = ball_new(dag, x, (ExprList){centre, x.count}, expr_from_double(dag, radius));
        Task near = task_in_ball(task, ball);
        if (is_promising(search, &near, "strong convexity", hints) &&
            remember(search, &near, attempt_on_share(search, &near, "strong convexity", hints, 30)))
            return beyond_ball(search, task, ball);
    }
    return NULL;
}

static const Proof *by_strong_convexity(Search *search, const Task *task,
                                        const Landscape *landscape, Expr w)
{
    Dag *dag = search->dag;
    Expr rest = expr_add(dag, task->e, expr_mul(dag, w, landscape->value));
    rest = expr_replace(dag, rest, task->scope.model->f_star, expr_integer(dag, 0));
    LOCAL_FMPQ(factor);
    if (!affine_offset(factor, dag, rest, landscape->squared_slope) || fmpq_sgn(factor) < 0)
        return NULL;
    fmpq_mul_2exp(factor, factor, 1);
    ExprList hints = hints_at_minimiser(search, &task->scope, landscape, w,
                                        expr_div(dag, w, expr_rational(dag, factor)));
    if (hints.count == 0)
        return NULL;
    const Proof *proof = attempt_on_share(search, task, "strong convexity", hints, 40);
    return proof ? proof : by_local_modulus(search, task, hints);
}

const Proof *by_gap(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Landscape landscape;
    if (search->depth > 1 || task->signs != SIGNS_NONNEGATIVE ||
        !landscape_of(&landscape, &task->scope))
        return NULL;
    Expr weight = multiple_of_objective(dag, task->e, landscape.value);
    Expr lipschitz = ledger_constant(task->scope.ledger, STATEMENT_LIPSCHITZ, "L");
    if (weight->signs == SIGNS_NEGATIVE)
        return by_strong_convexity(search, task, &landscape, expr_neg(dag, weight));
    return lipschitz && weight->signs == SIGNS_POSITIVE
               ? attempt_then(search, task, "descent", EXPR_LIST(dag, weight, lipschitz), by_range)
               : NULL;
}
