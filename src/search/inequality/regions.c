/* Balls and boxes, and what it takes to reach infinity, or a point of equality, from them. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/inequality/maximum.h"
#include "search/inequality/probe.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"
#include "search/table/maximum.h"

#include <math.h>

/* A check may take this many times the budget: it happens once, and only after a success. */
enum { REPLAY_ALLOWANCE = 4 };

static Expr squared_distance(Dag *dag, ExprList variables, ExprList centre)
{
    g_autofree Expr *offsets = g_new(Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        offsets[i] = expr_sub(dag, variables.items[i], centre.items[i]);
    return expr_dot(dag, offsets, offsets, variables.count);
}

/* A rational end at or beyond the end of the variable's range; NULL if that is infinite. */
static Expr rational_end(const Scope *scope, Expr x, Side side)
{
    End ends[2];
    scope_ends(ends, scope, x);
    if (!ends[side].value || expr_is_rational(ends[side].value))
        return ends[side].value;
    double inward = side_inward(side), end = inward * approximate(scope, ends[side].value);
    Expr below = short_below(scope->dag, end - 1e-12 * fabs(end), 1e-9 * fabs(end));
    return side == SIDE_LOWER ? below : expr_neg(scope->dag, below);
}

/* The variables of the newest fact that is a ball around those of e; else those of e. */
static ExprList region_variables(const Task *task, bool *is_ball)
{
    Dag *dag = task->scope.dag;
    ExprList own = variables_of(dag, task->e);
    for (const Fact *fact = task->scope.facts; fact; fact = fact->next) {
        ExprList tied = variables_of(dag, fact->value);
        *is_ball = tied.count > 1 && is_polynomial(fact->value);
        for (size_t i = 0; i < own.count; i++)
            *is_ball = *is_ball && list_contains(tied, own.items[i]);
        if (*is_ball)
            return tied;
    }
    return own;
}

/* The hints of "maximum" for a bounded scope, with the proofs that it lies in their region. */
static ExprList region_hints(GPtrArray *proofs, Search *search, const Task *task)
{
    Dag *dag = search->dag;
    bool is_ball = false;
    ExprList variables = region_variables(task, &is_ball);
    size_t count = variables.count;
    Expr *hints = DAG_NEW(dag, Expr, 1 + 3 * count), room = expr_integer(dag, 1);
    for (size_t i = 0; i < count; i++) {
        Expr x = hints[1 + i] = variables.items[i];
        Expr ends[] = {rational_end(&task->scope, x, SIDE_LOWER),
                       rational_end(&task->scope, x, SIDE_UPPER)};
        if (!ends[0] || !ends[1])
            return NO_HINTS;
        Expr centre = hints[1 + count + i] = expr_sum(dag, ends, (fmpq[]){{1, 2}, {1, 2}}, 2);
        Expr radius = hints[1 + 2 * count + i] = expr_sub(dag, ends[1], centre);
        room = expr_sub(dag, room,
                        expr_power_si(dag, expr_div(dag, expr_sub(dag, x, centre), radius), 2));
        for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
            Task inside = task_sign(&task->scope, expr_sub(dag, x, ends[side]),
                                    signs_of(side_inward(side)) | SIGNS_ZERO);
            g_ptr_array_add(proofs, (gpointer)by_range(search, &inside));
        }
    }
    Task inside = task_sign(&task->scope, room, SIGNS_NONNEGATIVE);
    const Proof *in_ball = is_ball ? by_range(search, &inside) : NULL;
    if (in_ball) {
        g_ptr_array_set_size(proofs, 0);
        g_ptr_array_add(proofs, (gpointer)in_ball);
    }
    hints[0] = expr_integer(dag, in_ball != NULL);
    return g_ptr_array_find(proofs, NULL, NULL) ? NO_HINTS : (ExprList){hints, 1 + 3 * count};
}

/* The table's branch and bound, which has Taylor models and knows balls. Its search is fast, so the
 * work that counts is that of the check. */
const Proof *by_maximum(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || !suits_cover(search, variables) || !task->scope.facts ||
        has_quadrature(&task->scope, task->e))
        return NULL;
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    ExprList hints = region_hints(premises, search, task);
    int64_t cost = evaluation_cost(&task->scope, task->e) * (int64_t)(2 + variables.count);
    Maximand maximand;
    LOCAL_ARF(ceiling);
    if (!maximand_of_task(&maximand, ceiling, task, hints) || search->budget->work < 10 * cost)
        return NULL;
    Aim aim = {.threshold = ceiling,
               .box_limit = (uint64_t)(REPLAY_ALLOWANCE * search->budget->work / cost)};
    Effort effort = {
        .tolerance = 1e-9, .threads = 1, .deadline = search->budget->deadline, .keep_proofs = true};
    const Maximum *maximum = find_maximum(dag, &maximand, &aim, &effort);
    bool holds = maximum->proof && arf_cmp(maximum->value.hi, ceiling) <= 0;
    search_spend(search, (int64_t)maximum->boxes * cost / (holds ? REPLAY_ALLOWANCE : 30));
    if (!holds)
        return NULL;
    g_ptr_array_add(premises, (gpointer)maximum->proof);
    Proof *proof = proof_new(dag, "maximum", hints);
    proof_set_premises(dag, proof, (const Proof *const *)premises->pdata, premises->len);
    return proof;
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
    proof = proof ? proof : by_maximum(search, task);
    return proof ? proof : by_cover(search, task);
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
        int64_t held_back = search_reserve(search, search->budget->work / 4);
        search->no_covers = true;
        Expr k = prove_bound(search, &task->scope, flattened, SIDE_LOWER, INFINITY).value;
        search->no_covers = false;
        search_release(search, held_back);
        if (!k)
            continue;
        double radius = sqrt(fmax(-fmpq_get_d(k->value), 0) * (double)flatness) + 0.01;
        Expr square = expr_power_si(dag, short_below(dag, -radius, radius / 8), 2);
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
               ? then_inside(search, task, coercion.room, inside)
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
        int64_t held_back = search_reserve(search, search->budget->work / 6);
        const Proof *proof = remember(search, &near, attempt(search, &near, "tangent", zero));
        search_release(search, held_back);
        if (proof)
            return then_inside(search, task, beyond, on_bounded_scope);
    }
    return NULL;
}
