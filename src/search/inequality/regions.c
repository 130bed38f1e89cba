/* What it takes for boxes to reach infinity, or a point of equality. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

#include <math.h>

static Expr squared_distance(Dag *dag, ExprList variables, ExprList centre)
{
    g_autofree Expr *offsets = g_new(Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        offsets[i] = expr_sub(dag, variables.items[i], centre.items[i]);
    return expr_dot(dag, offsets, offsets, variables.count);
}

/* The case `room` < 0 is proved already, and the other goes to the tactic. */
static const Proof *then_inside(Search *search, const Task *task, Expr room, Tactic *tactic)
{
    Dag *dag = search->dag;
    ExprList hints = EXPR_LIST(dag, room, expr_integer(dag, SIGNS_NEGATIVE),
                               expr_integer(dag, SIGNS_NONNEGATIVE));
    return attempt_then(search, task, "cases", hints, tactic);
}

static const Proof *on_bounded_scope(Search *search, const Task *task)
{
    const Proof *proof = on_share(search, task, around_zero, 70);
    return proof ? proof : by_cover(search, task);
}

/* From e >= k + m |x - c|^2, which other tactics can show, e is positive outside a ball. */
const Proof *by_ball_and_outside(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || !suits_cover(search, variables) || expr_has(task->e, HAS_RANDOM) ||
        has_tame_tails(search, task, variables))
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    if (minimum.value < 0 || !isfinite(minimum.value))
        return NULL;
    Expr distance = squared_distance(dag, variables, minimum_point(dag, &minimum, 0.3));
    for (ulong flatness = 4; flatness <= 1024; flatness *= 16) {
        Expr slope = expr_fraction(dag, 1, flatness);
        Expr flattened = expr_sub(dag, task->e, expr_mul(dag, slope, distance));
        int64_t held_back = search_reserve(search, search->budget->work / 4);
        search->no_covers = true;
        Expr k = prove_bound(search, &task->scope, flattened, SIDE_LOWER, INFINITY).value;
        search->no_covers = false;
        search_release(search, held_back);
        if (!k)
            continue;
        Expr reach = short_below(dag, fmpq_get_d(k->value) * (double)flatness - 0.01, 0.1);
        Expr room = expr_neg(dag, expr_add(dag, reach, distance));
        Expr above = expr_sub(dag, flattened, k);
        Task known = *task, outside = *task;
        known.scope = scope_assume(&task->scope, above, SIGNS_NONNEGATIVE);
        outside.scope = scope_assume(&known.scope, room, SIGNS_NEGATIVE);
        remember(search, &outside, ATTEMPT(search, &outside, "sum", above));
        if (!remember(search, &known, then_inside(search, &known, room, on_bounded_scope)))
            return NULL;
        return ATTEMPT(search, task, "lemma", above, expr_integer(dag, SIGNS_NONNEGATIVE));
    }
    return NULL;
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
        int64_t held_back = search_reserve(search, search->budget->work / 6);
        const Proof *proof = remember(search, &near, attempt(search, &near, "tangent", zero));
        search_release(search, held_back);
        if (proof)
            return then_inside(search, task, beyond, on_bounded_scope);
    }
    return NULL;
}
