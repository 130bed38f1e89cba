/* Likelihoods with a log-concave density, which are convex in location/scale and 1/scale. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "search/inequality/newton.h"
#include "search/inequality/shape.h"

enum { SCALE_LIMIT = 3 };

/* The exponentials and softpluses of a multiple of one variable. */
static GPtrArray *scales_in(Expr e)
{
    GPtrArray *scales = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len && scales->len < SCALE_LIMIT; i++) {
        Expr node = nodes->pdata[i];
        if ((expr_is_application(node, PRIMITIVE(EXP)) ||
             expr_is_application(node, PRIMITIVE(SOFTPLUS))) &&
            !expr_has(node, HAS_RANDOM) && affine_variable(node->operands[0]))
            array_push(scales, node);
    }
    return scales;
}

/* The hints of "reparametrise" for k = scale^power, and k x in place of each other variable x. */
static ExprList rescaling_hints(const Scope *scope, Expr e, Expr scale, slong power)
{
    Dag *dag = scope->dag;
    ExprList variables = variables_of(dag, e);
    size_t count = variables.count;
    ExprList names = scope_fresh_variables(scope, e, count);
    Expr s = affine_variable(scale->operands[0]), k = expr_power_si(dag, scale, power);
    Expr *parts = DAG_NEW(dag, Expr, 3 * count), *formulas = parts + count,
         *values = formulas + count;
    parts[0] = scale;
    formulas[0] = expr_power_si(dag, names.items[0], power);
    values[0] = k;
    if (scale->primitive == PRIMITIVE(EXP)) { /* then s itself has a formula */
        LOCAL_FMPQ(slope);
        Expr offset = affine_offset(slope, dag, s, scale->operands[0]);
        parts[0] = s;
        formulas[0] = expr_add(dag, expr_scale(dag, slope, expr_log(dag, formulas[0])), offset);
    }
    for (size_t i = 0, next = 1; i < count; i++) {
        if (variables.items[i] == s)
            continue;
        parts[next] = variables.items[i];
        formulas[next] = expr_div(dag, names.items[next], names.items[0]);
        values[next++] = expr_mul(dag, k, variables.items[i]);
    }
    return (ExprList){parts, 3 * count};
}

static Bound bound_after(Search *search, const Scope *scope, Expr e, ExprList hints,
                         double tolerance)
{
    Task task = task_sign(scope, e, SIGNS_NONNEGATIVE), changed;
    if (!search_affords_algebra(search, e) ||
        !last_premise(&changed, &task, "reparametrise", hints))
        return (Bound){0};
    Task convexity = task_convex(&changed.scope, changed.e, variables_of(search->dag, changed.e));
    ExprList point;
    Bound bound = on_share(search, &convexity, prove, 2)
                      ? bound_by_newton(search, &changed.scope, changed.e, tolerance, &point)
                      : (Bound){0};
    return bound.proof ? bound_by_step(search, scope, e, bound.value, "reparametrise", hints)
                       : bound;
}

Bound bound_by_rescaling(Search *search, const Scope *scope, Expr e, double tolerance)
{
    g_autoptr(GPtrArray) scales = scales_in(e);
    Bound bound = {0};
    for (guint i = 0; i < 2 * scales->len && !bound.proof && variables_of(search->dag, e).count > 1;
         i++)
        bound =
            bound_after(search, scope, e,
                        rescaling_hints(scope, e, scales->pdata[i / 2], i % 2 ? -1 : 1), tolerance);
    return bound;
}
