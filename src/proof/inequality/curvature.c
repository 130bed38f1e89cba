/* The minimum of a convex function, from its curvature next to a point that is nearly stationary.
 */
#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/matrix.h"

enum {
    PREC = RANGE_PRECISION,
    FACTORISATION_PRECISION = 128,
    ORDER_LIMIT = 128,
    VALUE_BITS = 28,
    CURVATURE_BITS = 12
};

typedef struct {
    const Step *step;
    ExprList variables, point;
    const fmpq *curvature, *radius;
} Neighbourhood;

/* Encloses the outputs at the point, or on the box around it, if they are smooth and finite. */
static Interval *enclose_near(const Neighbourhood *near, ExprList outputs, bool on_box)
{
    const Scope *scope = near->step->scope;
    Interval *box = interval_vec_new(near->point.count), *values = interval_vec_new(outputs.count);
    LOCAL_INTERVAL(reach);
    interval_set_fmpq(&reach, near->radius, PREC);
    arf_neg(reach.lo, reach.hi);
    for (size_t i = 0; i < near->point.count; i++) {
        interval_set_fmpq(box + i, near->point.items[i]->value, PREC);
        if (on_box)
            interval_add(box + i, box + i, &reach, PREC);
    }
    g_autoptr(Encloser) encloser =
        encloser_new(scope->dag, scope->model->laws, near->variables, outputs);
    encloser_set_deadline(encloser, scope->deadline);
    encloser_set_accuracy(encloser, on_box ? CURVATURE_BITS : VALUE_BITS);
    bool is_smooth = encloser_run(encloser, values, box, PREC) == REGULARITY_SMOOTH;
    interval_vec_free(box, near->point.count);
    for (size_t i = 0; i < outputs.count; i++)
        is_smooth = is_smooth && interval_is_finite(values + i);
    if (is_smooth)
        return values;
    interval_vec_free(values, outputs.count);
    return NULL;
}

static bool is_curved_enough(const Neighbourhood *near)
{
    slong order = (slong)near->variables.count;
    Dag *dag = near->step->dag;
    Expr e = near->step->e;
    ExprList outputs =
        expr_list_join(dag, second_derivatives(dag, e, near->variables), (ExprList){&e, 1});
    /* Formal derivatives of a mean are true ones if all have finite enclosures. */
    if (has_quadrature(near->step->scope, e) && !near->step->scope->smooth_means)
        outputs = expr_list_join(dag, outputs, expr_gradient(dag, e, near->variables));
    Interval *hessian = enclose_near(near, outputs, true);
    if (!hessian)
        return false;
    LOCAL_ARB(shift);
    arb_set_fmpq(shift, near->curvature, PREC);
    arb_mat_t excess;
    arb_mat_init(excess, order, order);
    for (slong k = 0; k < order * order; k++)
        interval_get_arb(arb_mat_entry(excess, k / order, k % order), hessian + k, PREC);
    for (slong i = 0; i < order; i++)
        arb_sub(arb_mat_entry(excess, i, i), arb_mat_entry(excess, i, i), shift, PREC);
    bool is_definite = arb_mat_ldl(excess, excess, FACTORISATION_PRECISION);
    arb_mat_clear(excess);
    interval_vec_free(hessian, outputs.count);
    return is_definite;
}

/* Whether |g| <= m r, and e(c) - |g|^2 / 2m > 0. */
static bool is_level_enough(const Neighbourhood *near)
{
    size_t count = near->variables.count;
    ExprList outputs = expr_list_join(
        near->step->dag, expr_gradient(near->step->dag, near->step->e, near->variables),
        (ExprList){&near->step->e, 1});
    Interval *values = enclose_near(near, outputs, false);
    if (!values)
        return false;
    LOCAL_ARB(square);
    LOCAL_ARB(x);
    LOCAL_ARB(limit);
    LOCAL_FMPQ(factor);
    for (size_t i = 0; i < count; i++) {
        interval_get_arb(x, values + i, PREC);
        arb_addmul(square, x, x, PREC);
    }
    fmpq_mul(factor, near->curvature, near->radius);
    fmpq_mul(factor, factor, factor);
    arb_set_fmpq(limit, factor, PREC);
    bool holds = arb_lt(square, limit);
    fmpq_mul_2exp(factor, near->curvature, 1);
    arb_set_fmpq(limit, factor, PREC);
    interval_get_arb(x, values + count, PREC);
    arb_mul(limit, limit, x, PREC);
    interval_vec_free(values, outputs.count);
    return holds && arb_lt(square, limit);
}

/* The neighbourhood lies strictly inside the box. */
static bool require_within(Step *step, const Scope *box, const Neighbourhood *near)
{
    Dag *dag = step->dag;
    for (size_t i = 0; i < near->variables.count; i++) {
        Expr x = near->variables.items[i];
        if (!is_movable(x))
            return false;
        End ends[2];
        scope_ends(ends, box, x);
        for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
            if (!ends[side].value)
                continue;
            Expr room = expr_mul(dag, expr_integer(dag, side_inward(side)),
                                 expr_sub(dag, near->point.items[i], ends[side].value));
            step_require(step, box, expr_sub(dag, room, expr_rational(dag, near->radius)),
                         SIGNS_POSITIVE);
        }
    }
    return true;
}

/* Hints: rationals m, r > 0, and a rational point c with a coordinate for each variable of e. e is
 * convex on the box around the scope, and its Hessian is at least m I within r of c. With g its
 * gradient at c, on each ray from c it is then at least e(c) - |g| t + m t^2 / 2 up to t = r, and
 * if |g| <= m r it rises beyond. */
bool step_curvature(Step *step)
{
    Dag *dag = step->dag;
    ExprList variables = variables_of(dag, step->e);
    if (variables.count == 0 || variables.count > ORDER_LIMIT ||
        step->hints.count != variables.count + 2 || !expr_list_is_rational(step->hints) ||
        step->hints.items[0]->signs != SIGNS_POSITIVE ||
        step->hints.items[1]->signs != SIGNS_POSITIVE)
        return false;
    Neighbourhood near = {step,
                          variables,
                          {step->hints.items + 2, variables.count},
                          step->hints.items[0]->value,
                          step->hints.items[1]->value};
    STEP_EXPLAIN(step,
                 "%s is convex. At %s it is positive and nearly stationary, and within %s of that "
                 "point its curvature is at least %s.",
                 expr_text(dag, step->e), expr_list_text(dag, near.point),
                 expr_text(dag, step->hints.items[1]), expr_text(dag, step->hints.items[0]));
    Task convexity = task_convex(step->scope, step->e, variables);
    if (!require_within(step, &convexity.scope, &near))
        return false;
    step_require_task(step, convexity);
    return is_level_enough(&near) && is_curved_enough(&near);
}
