/* Tasks on a ball or a box, by the table's branch and bound, which has Taylor models. */
#include "proof/inequality/maximum.h"

#include "search/inequality/cover.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"
#include "search/table/maximum.h"

#include <math.h>

/* How many times the budget its boxes may cost on Arb: a check happens once, and only after a
 * success. The search itself is faster still. Under quadrature it is not. */
enum {
    DECISION_ALLOWANCE = 12,
    BOUND_ALLOWANCE = 8,
    QUADRATURE_ALLOWANCE = 2,
    SEARCH_SPEEDUP = 30
};

static const double BOUND_TOLERANCE = 2e-7, QUADRATURE_TOLERANCE = 2e-5;

/* A rational end at or beyond the end of the variable's range; NULL if that is infinite. */
static Expr rational_end(const Scope *scope, Expr x, Side side)
{
    End ends[2];
    scope_ends(ends, scope, x);
    if (!ends[side].value || expr_is_rational(ends[side].value))
        return ends[side].value;
    double end = approximate(scope, ends[side].value), margin = 1e-9 * fabs(end);
    return shortest_near(scope->dag, end - side_inward(side) * margin, margin / 2);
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
            *is_ball = *is_ball && expr_list_contains(tied, own.items[i]);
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

typedef struct {
    ExprList hints;
    GPtrArray *premises;
    const Maximum *maximum;
} Run;

/* Searches with the task's ceiling as a threshold, or with a `tolerance` > 0 for the supremum. The
 * search is fast, so the work that counts is that of the check. False if it has no proof. */
static bool run_search(Run *run, Search *search, const Task *task, double tolerance)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (!task->scope.facts || !suits_cover(search, variables) ||
        (has_quadrature(&task->scope, task->e) ? search->no_covers || expr_has(task->e, HAS_RANDOM)
                                               : variables.count < 2))
        return false;
    run->hints = region_hints(run->premises, search, task);
    int64_t cost = evaluation_cost(&task->scope, task->e) * (int64_t)(2 + variables.count);
    Maximand maximand;
    LOCAL_ARF(ceiling);
    if (!maximand_of_task(&maximand, ceiling, task, run->hints) || search->budget->work < 4 * cost)
        return false;
    bool is_dear = has_quadrature(&task->scope, task->e);
    int64_t allowance = is_dear         ? QUADRATURE_ALLOWANCE
                        : tolerance > 0 ? BOUND_ALLOWANCE
                                        : DECISION_ALLOWANCE;
    Aim aim = {.threshold = tolerance > 0 ? NULL : ceiling,
               .box_limit = (uint64_t)(allowance * search->budget->work / cost)};
    Effort effort = {.tolerance = fmax(tolerance, 1e-9),
                     .threads = 1,
                     .deadline = search->budget->deadline,
                     .keep_proofs = true};
    run->maximum = find_maximum(dag, &maximand, &aim, &effort);
    bool holds =
        run->maximum->proof && (tolerance > 0 || arf_cmp(run->maximum->value.hi, ceiling) <= 0);
    search_spend(search, (int64_t)run->maximum->boxes * cost /
                             (holds || is_dear ? allowance : SEARCH_SPEEDUP));
    return holds;
}

static const Proof *proof_of_run(Dag *dag, const Run *run)
{
    g_ptr_array_add(run->premises, (gpointer)run->maximum->proof);
    Proof *proof = proof_new(dag, "maximum", run->hints);
    proof_set_premises(dag, proof, (const Proof *const *)run->premises->pdata, run->premises->len);
    return proof;
}

const Proof *by_maximum(Search *search, const Task *task)
{
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    Run run = {.premises = premises};
    return run_search(&run, search, task, 0) ? proof_of_run(search->dag, &run) : NULL;
}

/* The maximand leaves out the constant term of e, so its proof serves any lower constant. */
Bound bound_by_maximum(Search *search, const Scope *scope, Expr e, Expr target)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    Run run = {.premises = premises};
    Task task = task_sign(scope, e, SIGNS_NONNEGATIVE);
    double tolerance = has_quadrature(scope, e) ? QUADRATURE_TOLERANCE : BOUND_TOLERANCE;
    if (!expr_is_rational(target) || !run_search(&run, search, &task, tolerance))
        return (Bound){0};
    double hi = arf_get_d(run.maximum->value.hi, ARF_RND_CEIL),
           lo = arf_get_d(run.maximum->value.lo, ARF_RND_FLOOR);
    double slack = fmax((hi - lo) / 8, tolerance * fabs(hi) / 2);
    Expr value = expr_sub(dag, expr_rational(dag, expr_terms(dag, e).constant),
                          shortest_near(dag, hi + slack, slack / 2));
    if (!expr_is_rational(value))
        return (Bound){0};
    value = rational_min(value, target);
    task.e = expr_sub(dag, e, value);
    return (Bound){value, remember(search, &task, proof_of_run(dag, &run))};
}
