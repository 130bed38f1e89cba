/* What boxes alone cannot reach: infinity, and a point of equality. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "search/inequality/bound.h"
#include "search/inequality/cover.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

#include <math.h>

static Expr squared_distance(Dag *dag, ExprList variables, ExprList centre)
{
    g_autofree Expr *offsets = g_new(Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        offsets[i] = expr_sub(dag, variables.items[i], centre.items[i]);
    return expr_dot(dag, offsets, offsets, variables.count);
}

static const Proof *on_bounded_scope(Search *search, const Task *task)
{
    return IN_TURN(search, task, {around_zero, 70}, {by_maximum, 100}, {by_cover, 100});
}

/* e = above + k + m |x - c|^2 with above >= 0, so e is positive where `room` is negative. */
typedef struct {
    Expr above, room;
} Coercion;

/* For an e that ranges do not settle far out, by tactics that do not cut space into boxes. */
static bool find_coercion(Coercion *coercion, Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (!suits_cover(search, variables) || search->no_covers || variables.count < 2 ||
        has_quadrature(&task->scope, task->e) || expr_has(task->e, HAS_RANDOM) ||
        eigenvalue_in(task->e) || has_tame_tails(search, task, variables))
        return false;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    if (minimum.value < 0 || !isfinite(minimum.value))
        return false;
    Expr distance = squared_distance(dag, variables, minimum_point(dag, &minimum, 0.3));
    for (ulong flatness = 4; flatness <= 1024; flatness *= 16) {
        Expr flattened =
            expr_sub(dag, task->e, expr_mul(dag, expr_fraction(dag, 1, flatness), distance));
        search->no_covers = true;
        Expr k = least_on_share(search, &task->scope, flattened, INFINITY, 25);
        search->no_covers = false;
        if (!k)
            continue;
        double radius = sqrt(fmax(-fmpq_get_d(k->value), 0) * (double)flatness) + 0.01;
        Expr square = expr_power_si(dag, shortest_near(dag, radius + radius / 16, radius / 16), 2);
        *coercion = (Coercion){expr_sub(dag, flattened, k), expr_sub(dag, square, distance)};
        return true;
    }
    return false;
}

static const Proof *with_coercion(Search *search, const Task *task, Coercion coercion,
                                  Tactic *inside)
{
    Task outside = *task;
    outside.scope = scope_assume(&task->scope, coercion.room, SIGNS_NEGATIVE);
    Task above = task_sign(&outside.scope, coercion.above, SIGNS_NONNEGATIVE);
    remember(search, &above, ATTEMPT(search, &above, "forget", expr_integer(search->dag, 1)));
    return remember(search, &outside, ATTEMPT(search, &outside, "sum", coercion.above))
               ? attempt_cases(search, task, coercion.room, SIGNS_NEGATIVE, SIGNS_NONNEGATIVE,
                               inside)
               : NULL;
}

const Proof *by_ball_and_outside(Search *search, const Task *task)
{
    Coercion coercion;
    return find_coercion(&coercion, search, task)
               ? with_coercion(search, task, coercion, on_bounded_scope)
               : NULL;
}

Bound bound_by_ball_and_outside(Search *search, const Scope *scope, Expr e, Expr target)
{
    Coercion coercion;
    Task task = task_sign(scope, expr_sub(search->dag, e, target), SIGNS_NONNEGATIVE);
    if (!find_coercion(&coercion, search, &task))
        return (Bound){0};
    Scope ball = scope_assume(scope, coercion.room, SIGNS_NONNEGATIVE);
    Bound bound = bound_by_cover(search, &ball, e, target);
    if (!bound.proof)
        return bound;
    task.e = expr_sub(search->dag, e, bound.value);
    search->budget->work = MAX(search->budget->work, WORK_QUICK); /* to put the parts together */
    return (Bound){bound.value,
                   remember(search, &task, with_coercion(search, &task, coercion, prove))};
}

/* Where e touches 0, it is convex on a small ball, and boxes cover the rest. */
const Proof *around_zero(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || !suits_cover(search, variables) || task->signs == SIGNS_POSITIVE ||
        !has_tame_tails(search, task, variables))
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    ExprList zero = minimum_point(dag, &minimum, 1e-5);
    if (!(fabs(minimum.value) <= 1e-12 * minimum.typical) ||
        !algebra_is_zero(dag, expr_substitute(dag, task->e, variables, zero)))
        return NULL;
    Expr distance = squared_distance(dag, variables, zero);
    for (ulong smallness = 4; smallness <= 4096; smallness *= 8) {
        Expr beyond = expr_sub(dag, distance, expr_fraction(dag, 1, smallness));
        Task near = *task;
        near.scope = scope_assume(&task->scope, beyond, SIGNS_NEGATIVE);
        if (remember(search, &near, attempt_on_share(search, &near, "tangent", zero, 16)))
            return attempt_cases(search, task, beyond, SIGNS_NEGATIVE, SIGNS_NONNEGATIVE,
                                 on_bounded_scope);
    }
    return NULL;
}
