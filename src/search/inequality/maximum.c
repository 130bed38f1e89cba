/* Tasks on a ball or a box, by the table's branch and bound. */
#include "proof/inequality/maximum.h"

#include "search/inequality/cover.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"
#include "search/table/maximum.h"

#include <math.h>

/* A check may take this many times the budget: it happens once, and only after a success. */
enum { REPLAY_ALLOWANCE = 12 };

/* A box of the search costs this much less than one of the check. */
enum { SEARCH_SPEEDUP = 30 };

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

/* It has Taylor models and knows balls. Its search is fast, so the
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
    if (!maximand_of_task(&maximand, ceiling, task, hints) || search->budget->work < 4 * cost)
        return NULL;
    Aim aim = {.threshold = ceiling,
               .box_limit = (uint64_t)(REPLAY_ALLOWANCE * search->budget->work / cost)};
    Effort effort = {
        .tolerance = 1e-9, .threads = 1, .deadline = search->budget->deadline, .keep_proofs = true};
    const Maximum *maximum = find_maximum(dag, &maximand, &aim, &effort);
    bool holds = maximum->proof && arf_cmp(maximum->value.hi, ceiling) <= 0;
    search_spend(search,
                 (int64_t)maximum->boxes * cost / (holds ? REPLAY_ALLOWANCE : SEARCH_SPEEDUP));
    if (!holds)
        return NULL;
    g_ptr_array_add(premises, (gpointer)maximum->proof);
    Proof *proof = proof_new(dag, "maximum", hints);
    proof_set_premises(dag, proof, (const Proof *const *)premises->pdata, premises->len);
    return proof;
}
