/* Steps that rest on derivatives. */
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "series/series.h"

enum { REMAINDER_ORDER_LIMIT = 12, LIMIT_WORK = 300 };

/* Requires that e is smooth in x between the ends, and continuous up to those that are closed.
 * Gives the open range. */
static bool require_regular(Step *step, Scope *inside, Expr x, const End ends[2])
{
    Scope whole = scope_with_ends(step->scope, x, ends);
    *inside =
        scope_with_ends(step->scope, x, (End[]){{ends[0].value, true}, {ends[1].value, true}});
    return require_continuous(step, &whole, step->e, (ExprList){&x, 1}) &&
           require_smooth(step, inside, step->e, (ExprList){&x, 1});
}

/* The finite limit of e as x goes to an end that is open or infinite; NULL if none is found. */
static Expr limit_at(const Step *step, Expr x, Side side, End end)
{
    Dag *dag = step->dag;
    Expr t = step->scope->model->t;
    Expr inward = expr_integer(dag, side_inward(side));
    Expr path = end.value ? expr_add(dag, end.value, expr_div(dag, inward, t))
                          : expr_neg(dag, expr_mul(dag, inward, t));
    if (x != t && expr_depends_on(step->e, t))
        return NULL;
    *step->scope->work += LIMIT_WORK;
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    Asymptote asymptote = series_asymptote(expander, expr_replace(dag, step->e, x, path));
    return asymptote.defined && asymptote.limit == LIMIT_FINITE ? asymptote.value : NULL;
}

/* Hints: a variable x, a side, and flags: 1 if e has only a limit at that end of the range of x,
 * 2 if e rises strictly. e rises as x moves inward from the end, and has the signs there; or it
 * rises strictly from an end that is not in the range, and is not negative there. */
bool step_monotone(Step *step)
{
    Dag *dag = step->dag;
    slong side, flags;
    if (!step_hint_integer(&side, step, 1, SIDE_LOWER, SIDE_UPPER) ||
        !step_hint_integer(&flags, step, 2, 0, 3) || !is_movable(step->hints.items[0]))
        return false;
    Expr x = step->hints.items[0];
    End ends[2];
    scope_ends(ends, step->scope, x);
    End *end = &ends[side];
    bool by_limit = flags & START_BY_LIMIT, strictly = flags & START_STRICTLY;
    if ((by_limit || strictly) && end->value && !end->open)
        return false;
    if (!by_limit && !(end->value && is_admissible(step->scope, x, end->value)))
        return false;
    Expr start =
        by_limit ? limit_at(step, x, (Side)side, *end) : expr_replace(dag, step->e, x, end->value);
    const char *range = step->account ? ends_text(dag, ends) : NULL;
    end->open = by_limit;
    Scope inside;
    if (!start || !require_regular(step, &inside, x, ends))
        return false;
    Expr slope = expr_derivative(dag, step->e, x);
    Signs rising = signs_of(side_inward((Side)side)) | (strictly ? SIGNS_NONE : SIGNS_ZERO);
    STEP_EXPLAIN(step, "For %s in %s, %s %s %s, as its slope is %s.", expr_text(dag, x), range,
                 expr_text(dag, step->e), side == SIDE_LOWER ? "rises from" : "falls to",
                 expr_text(dag, start), relation_text(dag, slope, rising));
    step_require(step, step->scope, start, strictly ? SIGNS_NONNEGATIVE : step->task.signs);
    step_require(step, &inside, slope, rising);
    return true;
}

/* Hint: a variable with a bounded range. e is concave in it, and has the signs at both ends. */
bool step_concave(Step *step)
{
    Dag *dag = step->dag;
    if (step->hints.count != 1 || !is_movable(step->hints.items[0]))
        return false;
    Expr x = step->hints.items[0];
    End ends[2];
    scope_ends(ends, step->scope, x);
    for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
        if (!ends[side].value || !is_admissible(step->scope, x, ends[side].value))
            return false;
        ends[side].open = false;
        step_require(step, step->scope, expr_replace(dag, step->e, x, ends[side].value),
                     step->task.signs);
    }
    Scope inside;
    if (!require_regular(step, &inside, x, ends))
        return false;
    STEP_EXPLAIN(step, "%s is concave in %s, so it is least at an end of %s.",
                 expr_text(dag, step->e), expr_text(dag, x), ends_text(dag, ends));
    step_require(step, &inside, expr_derivative(dag, expr_derivative(dag, step->e, x), x),
                 SIGNS_NONPOSITIVE);
    return true;
}

/* Requires that the point lies in the box, and gives the scope of that point alone. */
static bool require_inside(Step *step, Scope *there, const Scope *box, ExprList variables,
                           ExprList point)
{
    *there = *box;
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i], value = point.items[i];
        if (!is_movable(x) || !constant_is_defined(box, value) || !is_admissible(box, x, value))
            return false;
        End ends[2];
        scope_ends(ends, box, x);
        for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
            Signs inward = signs_of(side_inward(side)) | (ends[side].open ? 0 : SIGNS_ZERO);
            if (ends[side].value)
                step_require(step, box, expr_sub(step->dag, value, ends[side].value), inward);
        }
        *there = scope_with_ends(there, x, (End[]){{value, false}, {value, false}});
    }
    return true;
}

/* Hints: a point, with a coordinate for each variable of e. On the box around the scope e is
 * continuous and convex, and at the point it is smooth, so it lies above its tangent plane. */
bool step_tangent(Step *step)
{
    Dag *dag = step->dag;
    ExprList variables = variables_of(dag, step->e), point = step->hints;
    if (variables.count == 0 || point.count != variables.count)
        return false;
    Task convexity = task_convex(step->scope, step->e, variables);
    Scope there;
    if (!require_inside(step, &there, &convexity.scope, variables, point) ||
        !require_continuous(step, &convexity.scope, step->e, variables) ||
        !require_smooth(step, &there, step->e, variables))
        return false;
    ExprList gradient = expr_gradient(dag, step->e, variables);
    ExprList slopes = expr_substitute_all(dag, gradient, variables, point);
    g_autofree Expr *offsets = g_new(Expr, point.count);
    for (size_t i = 0; i < point.count; i++)
        offsets[i] = expr_sub(dag, variables.items[i], point.items[i]);
    Expr plane = expr_add(dag, expr_substitute(dag, step->e, variables, point),
                          expr_dot(dag, slopes.items, offsets, point.count));
    STEP_EXPLAIN(step, "%s is convex, so it is at least its tangent at %s, which is %s.",
                 expr_text(dag, step->e), expr_list_text(dag, point), expr_text(dag, plane));
    step_require(step, step->scope, plane, step->task.signs);
    step_require_task(step, convexity);
    return true;
}

/* Hints: a node h(a) for a function h that is analytic on the whole line, a centre b, an order n.
 * h(a) is the Taylor polynomial about b plus u (a - b)^n / n!, where u is a value of the n-th
 * derivative between a and b. */
bool step_remainder(Step *step)
{
    Dag *dag = step->dag;
    slong order;
    if (!step_hint_integer(&order, step, 2, 1, REMAINDER_ORDER_LIMIT) ||
        expr_has(step->e, HAS_EXPECT))
        return false;
    Expr node = step->hints.items[0], centre = step->hints.items[1];
    ExprList fresh = scope_fresh_variables(step->scope, step->e, 2);
    if (node->kind != EXPR_APPLY || node->primitive->pieces ||
        node->primitive->domain != SIGNS_ANY || expr_depends_on_any(node, fresh) ||
        expr_depends_on_any(centre, fresh) || !require_defined(step, node) ||
        !require_defined(step, centre))
        return false;
    Expr name = fresh.items[0], between = fresh.items[1];
    Expr distance = expr_sub(dag, node->operands[0], centre);
    Expr derivative = expr_apply(dag, node->primitive, between);
    Expr series = expr_integer(dag, 0), power = expr_integer(dag, 1);
    for (slong k = 1; k <= order; k++) {
        Expr coefficient = expr_replace(dag, derivative, between, centre);
        series = expr_add(dag, series, expr_mul(dag, coefficient, power));
        power = expr_mul(dag, power, expr_div(dag, distance, expr_integer(dag, k)));
        derivative = expr_derivative(dag, derivative, between);
    }
    series = expr_add(dag, series, expr_mul(dag, name, power));

    LOCAL_INTERVAL(hull);
    g_autoptr(Ranger) ranger = ranger_new(step->scope);
    interval_hull(&hull, ranger_interval(ranger, node->operands[0]),
                  ranger_interval(ranger, centre));
    ranger_set_box(ranger, (ExprList){&between, 1}, &hull);
    Scope scope = scope_with_name(step->scope, ranger, name, derivative);
    STEP_EXPLAIN(step, "By Taylor's theorem, %s = %s, where %s is a value of a derivative.",
                 expr_text(dag, node), expr_text(dag, series), expr_text(dag, name));
    step_require(step, &scope, expr_replace(dag, step->e, node, series), step->task.signs);
    return true;
}

/* Hint: a node erf(a), where a has one sign s. As erfc is log-concave with slope below -1 at 0,
 * erf(a) = s (1 - u exp(-s a)) for some u in [0, 1]. */
bool step_saturation(Step *step)
{
    Dag *dag = step->dag;
    Expr node = step->hints.count == 1 ? step->hints.items[0] : NULL;
    ExprList fresh = scope_fresh_variables(step->scope, step->e, 1);
    if (!node || !expr_is_application(node, PRIMITIVE(ERF)) || expr_has(step->e, HAS_EXPECT) ||
        expr_depends_on_any(node, fresh))
        return false;
    Signs signs = scope_signs(step->scope, node->operands[0]);
    Expr one = expr_integer(dag, 1), s = expr_integer(dag, signs & SIGNS_NEGATIVE ? -1 : 1);
    Expr decay = expr_exp(dag, expr_neg(dag, expr_mul(dag, s, node->operands[0])));
    Expr value = expr_mul(dag, s, expr_sub(dag, one, expr_mul(dag, fresh.items[0], decay)));
    Scope scope = scope_with_ends(step->scope, fresh.items[0],
                                  (End[]){{expr_integer(dag, 0), false}, {one, false}});
    STEP_EXPLAIN(step, "%s = %s, with %s in [0, 1].", expr_text(dag, node), expr_text(dag, value),
                 expr_text(dag, fresh.items[0]));
    step_require(step, &scope, expr_replace(dag, step->e, node, value), step->task.signs);
    return !has_both_sides(signs);
}
