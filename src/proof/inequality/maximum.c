#include "proof/inequality/maximum.h"

#include "calculus/calculus.h"
#include "proof/inequality/defined.h"

enum { STRICTNESS_BITS = 50 };

bool maximand_of_task(Maximand *maximand, arf_t ceiling, const Task *task, ExprList hints)
{
    Dag *dag = task->scope.dag;
    size_t count = hints.count / 3;
    if (count == 0 || hints.count != 1 + 3 * count)
        return false;
    ExprList variables = {hints.items + 1, count}, centre = {variables.items + count, count};
    ExprList radii = {centre.items + count, count};
    for (size_t i = 0; i < count; i++) {
        Expr x = variables.items[i];
        if (!is_movable(x) || x->signs != SIGNS_ANY ||
            expr_list_contains((ExprList){variables.items, i}, x) ||
            !expr_is_rational(centre.items[i]) || !expr_is_rational(radii.items[i]) ||
            radii.items[i]->signs != SIGNS_POSITIVE)
            return false;
    }
    const fmpq *constant = expr_terms(dag, task->e).constant;
    bool is_ball = expr_is_one(hints.items[0]);
    *maximand = (Maximand){task->scope.model->laws,
                           expr_sub(dag, expr_rational(dag, constant), task->e),
                           variables,
                           centre,
                           radii,
                           .ball_count = is_ball,
                           .ball_size = is_ball ? count : 0};
    arf_set_fmpq(ceiling, constant, RANGE_PRECISION, ARF_RND_FLOOR);
    if (task->signs == SIGNS_POSITIVE) {
        LOCAL_ARF(margin);
        arf_set_si(margin, arf_is_zero(ceiling));
        arf_add(margin, margin, ceiling, RANGE_PRECISION, ARF_RND_UP);
        arf_abs(margin, margin);
        arf_mul_2exp_si(margin, margin, -STRICTNESS_BITS);
        arf_sub(ceiling, ceiling, margin, RANGE_PRECISION, ARF_RND_FLOOR);
    }
    return true;
}

bool step_maximum(Step *step)
{
    Dag *dag = step->dag;
    Maximand maximand;
    LOCAL_ARF(ceiling);
    if (!maximand_of_task(&maximand, ceiling, &step->task, step->hints))
        return false;
    Expr one = expr_integer(dag, 1), room = one;
    for (size_t i = 0; i < maximand.variables.count; i++) {
        Expr offset = expr_sub(dag, maximand.variables.items[i], maximand.center.items[i]);
        Expr radius = maximand.radii.items[i];
        room = expr_sub(dag, room, expr_power_si(dag, expr_div(dag, offset, radius), 2));
        if (maximand.ball_count)
            continue;
        step_require(step, step->scope, expr_add(dag, radius, offset), SIGNS_NONNEGATIVE);
        step_require(step, step->scope, expr_sub(dag, radius, offset), SIGNS_NONNEGATIVE);
    }
    if (maximand.ball_count)
        step_require(step, step->scope, room, SIGNS_NONNEGATIVE);
    const Proof *proof = step->proof;
    STEP_EXPLAIN(step, "Branch and bound on the %s shows that %s.",
                 maximand.ball_count ? "ball" : "box",
                 relation_text(dag, step->e, step->task.signs));
    return proof->premise_count == step->premises->len + 1 &&
           proof->premises[step->premises->len] &&
           check_maximum(dag, &maximand, ceiling, proof->premises[step->premises->len],
                         step->scope->deadline);
}
