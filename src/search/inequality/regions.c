#include "search/inequality/regions.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "search/inequality/bound.h"
#include "search/inequality/cover.h"
#include "search/inequality/shape.h"
#include "search/numeric/vector.h"
#include "search/short_numbers.h"

#include <math.h>

enum { SMALLNESS_LIMIT = 1024, FLATNESS_LIMIT = 1024, RADII_TRIED = 2 };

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

static Task task_outside(const Task *task, Expr room)
{
    Task outside = *task;
    outside.scope = scope_assume(&task->scope, room, SIGNS_NEGATIVE);
    return outside;
}

/* Each of these finds a ball, remembers the proof of the task outside it, and returns what is
 * positive inside; or NULL. Here e = above + k + m |x - c|^2 with above >= 0, by tactics without
 * boxes. */
static Expr ball_by_coercion(Search *search, const Task *task, ExprList variables,
                             const Minimum *minimum)
{
    Dag *dag = search->dag;
    Expr distance = squared_distance(dag, variables, minimum_point(dag, minimum, 0.3));
    for (ulong flatness = 4; flatness <= FLATNESS_LIMIT && !eigenvalue_in(task->e);
         flatness *= 16) {
        Expr flattened =
            expr_sub(dag, task->e, expr_mul(dag, expr_fraction(dag, 1, flatness), distance));
        search->no_covers = true;
        Expr k = least_on_share(search, &task->scope, flattened, INFINITY, 25);
        search->no_covers = false;
        if (!k)
            continue;
        double radius = sqrt(fmax(-fmpq_get_d(k->value), 0) * (double)flatness) + 0.01;
        Expr square = expr_power_si(dag, shortest_near(dag, radius + radius / 16, radius / 16), 2);
        Expr room = expr_sub(dag, square, distance);
        Task outside = task_outside(task, room);
        Task above = task_sign(&outside.scope, expr_sub(dag, flattened, k), SIGNS_NONNEGATIVE);
        remember(search, &above, ATTEMPT(search, &above, "forget", expr_integer(dag, 1)));
        return remember(search, &outside, ATTEMPT(search, &outside, "sum", above.e)) ? room : NULL;
    }
    return NULL;
}

/* Here a few wide boxes cover the outside. */
static Expr ball_by_tails(Search *search, const Task *task, ExprList variables,
                          const Minimum *minimum)
{
    Dag *dag = search->dag;
    Expr distance = expr_dot(dag, variables.items, variables.items, variables.count);
    double radius = exp2(ceil(log2(4 + 2 * vector_length(minimum->point, variables.count))));
    for (int k = 0; k < RADII_TRIED; k++) {
        Expr room = expr_sub(dag, expr_from_double(dag, ldexp(radius * radius, 2 * k)), distance);
        Task outside = task_outside(task, room);
        if (remember(search, &outside, on_share(search, &outside, by_cover, 15)))
            return room;
    }
    return NULL;
}

static Expr ball_with_easy_outside(Search *search, const Task *task)
{
    ExprList variables = variables_of(search->dag, task->e);
    if (!suits_cover(search, variables) || search->no_covers || expr_has(task->e, HAS_RANDOM) ||
        (variables.count < 2 && !has_quadrature(&task->scope, task->e)) ||
        is_bounded_in(&task->scope, variables))
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    if (minimum.value < 0 || !isfinite(minimum.value))
        return NULL;
    return (has_tame_tails(search, task, variables) ? ball_by_tails : ball_by_coercion)(
        search, task, variables, &minimum);
}

const Proof *by_ball_and_outside(Search *search, const Task *task)
{
    Expr room = ball_with_easy_outside(search, task);
    return room ? attempt_cases(search, task, room, SIGNS_NEGATIVE, SIGNS_NONNEGATIVE,
                                on_bounded_scope)
                : NULL;
}

Bound bound_by_ball_and_outside(Search *search, const Scope *scope, Expr e, Expr target)
{
    Dag *dag = search->dag;
    Task task = task_sign(scope, expr_sub(dag, e, target), SIGNS_NONNEGATIVE);
    Expr room = ball_with_easy_outside(search, &task);
    if (!room)
        return (Bound){0};
    Scope ball = scope_assume(scope, room, SIGNS_NONNEGATIVE);
    Bound bound = bound_by_maximum(search, &ball, e, target);
    if (!bound.proof)
        return bound;
    Scope outside = task_outside(&task, room).scope;
    if (bound.value != target)
        bound_by_step(search, &outside, e, bound.value, "sum", EXPR_LIST(dag, task.e));
    return bound_by_step(search, scope, e, bound.value, "cases",
                         EXPR_LIST(dag, room, expr_integer(dag, SIGNS_NEGATIVE),
                                   expr_integer(dag, SIGNS_NONNEGATIVE)));
}

Ball ball_new(Dag *dag, ExprList variables, ExprList centre, Expr radius)
{
    return (Ball){squared_distance(dag, variables, centre), expr_power_si(dag, radius, 2)};
}

static Expr room_in(Dag *dag, Ball ball) { return expr_sub(dag, ball.radius, ball.distance); }

Task task_in_ball(const Task *task, Ball ball)
{
    Task near = *task;
    near.scope = scope_assume(&task->scope, room_in(task->scope.dag, ball), SIGNS_NONNEGATIVE);
    return near;
}

/* Forgets the newest fact, and those of F_star that come before it. */
static const Proof *on_whole_region(Search *search, const Task *task)
{
    slong count = 1;
    for (const Fact *fact = task->scope.facts->next;
         fact && expr_depends_on(fact->value, task->scope.model->f_star); fact = fact->next)
        count++;
    return ATTEMPT(search, task, "forget", expr_integer(search->dag, count));
}

/* The multiple of F_star in e, less its least value; 0 if there is none. */
static Expr doubt_of_infimum(const Task *task)
{
    Dag *dag = task->scope.dag;
    Expr f_star = task->scope.model->f_star, slope = expr_derivative(dag, task->e, f_star);
    End ends[2];
    scope_ends(ends, &task->scope, f_star);
    Expr end = ends[slope->signs == SIGNS_NEGATIVE ? SIDE_UPPER : SIDE_LOWER].value;
    return end ? expr_mul(dag, slope, expr_sub(dag, f_star, end)) : expr_integer(dag, 0);
}

/* Outside the ball, e is at least e + h (r^2 - d^2) / (r^2 + d^2). For a height h below the values
 * of e there, that is positive on the whole region, where boxes have better bounds. */
static const Proof *by_lifting(Search *search, const Task *outside, Ball ball)
{
    Dag *dag = search->dag;
    Expr doubt = doubt_of_infimum(outside);
    Scope scope = scope_with_ends(&outside->scope, outside->scope.model->f_star, (End[2]){0});
    double least = search_minimum(search, &scope, expr_sub(dag, outside->e, doubt)).value;
    if (!(least > 0))
        return NULL;
    Expr height = decimal_of_double(dag, least / 4, 1, ROUND_DOWN);
    Expr bump = expr_div(dag, expr_mul(dag, expr_integer(dag, 2), ball.radius),
                         expr_add(dag, ball.radius, ball.distance));
    Expr dent = expr_mul(dag, height, expr_sub(dag, expr_integer(dag, 1), bump));
    Task lemma = task_sign(&outside->scope, dent, SIGNS_NONNEGATIVE);
    remember(search, &lemma, by_range(search, &lemma));
    return attempt_then(search, outside, "sum", EXPR_LIST(dag, doubt, dent), on_whole_region);
}

const Proof *beyond_ball(Search *search, const Task *task, Ball ball)
{
    Expr room = room_in(search->dag, ball);
    Task outside = task_outside(task, room);
    const Proof *proof = NULL;
    {
        RESERVE(search, search_share(search, 70));
        proof = by_lifting(search, &outside, ball);
    }
    return remember(search, &outside, proof ? proof : on_share(search, &outside, by_cover, 90))
               ? attempt_cases(search, task, room, SIGNS_NONNEGATIVE, SIGNS_NEGATIVE, prove)
               : NULL;
}

/* The least eigenvalue of its Hessian tells, on samples, whether e is convex. */
static bool seems_convex(Search *search, const Task *task, ExprList variables)
{
    ExprList hessian = second_derivatives(search->dag, task->e, variables);
    Scope box = scope_box(&task->scope, variables);
    Task curved = task_sign(&box, least_eigenvalue(search->dag, hessian.items, variables.count),
                            SIGNS_NONNEGATIVE);
    return is_plausible(search, &curved);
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
    ExprList zero = minimum_is_zero(&minimum) ? minimum_exact_point(dag, &minimum) : NO_HINTS;
    if (zero.count == 0 || !algebra_is_zero(dag, expr_substitute(dag, task->e, variables, zero)))
        return NULL;
    for (ulong smallness = 2; smallness <= SMALLNESS_LIMIT && !search_is_spent(search);
         smallness *= 2) {
        Ball ball = ball_new(dag, variables, zero, expr_fraction(dag, 1, smallness));
        Task near = task_in_ball(task, ball);
        if (seems_convex(search, &near, variables) &&
            remember(search, &near, attempt_on_share(search, &near, "tangent", zero, 40)))
            return beyond_ball(search, task, ball);
    }
    return NULL;
}
