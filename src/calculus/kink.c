/* Let u(h) = F(point + h direction). If F is continuous at the point, u(h) - u(0) tends to 0. If it
 * has a gradient there, second differences of u are o(h). If that gradient differs from those
 * nearby by O(h^alpha), they are O(h^(1 + alpha)). */
#include "calculus/kink.h"
#include "calculus/expectation.h"
#include "calculus/requirement.h"
#include "calculus/singular.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "series/series.h"

typedef struct {
    Calculus *calculus;
    Expr t;
    Expr part; /* F, up to terms with a Lipschitz gradient near the point */
    Domain domain;
    ExprList point, direction;
    Expander *expander;
} Line;

ExprList point_along(Dag *dag, ExprList point, ExprList direction, Expr step)
{
    Expr *moved = DAG_NEW(dag, Expr, point.count);
    for (size_t i = 0; i < point.count; i++)
        moved[i] = expr_add(dag, point.items[i], expr_mul(dag, step, direction.items[i]));
    return (ExprList){moved, point.count};
}

static Expr value_at(const Line *line, Expr step)
{
    Calculus *calculus = line->calculus;
    ExprList place = point_along(calculus->dag, line->point, line->direction, step);
    return with_closed_means(
        calculus, expr_substitute(calculus->dag, line->part, calculus->parameters, place));
}

/* Whether F has its formula at these steps, for large t. */
static bool has_formula(const Line *line, Expr step)
{
    Calculus *calculus = line->calculus;
    ExprList place = point_along(calculus->dag, line->point, line->direction, step);
    Domain there = domain_substitute(calculus->dag, line->domain, calculus->parameters, place);
    return series_domain_holds(line->expander, domain_settle(calculus, NULL, there));
}

static bool is_unbounded(const Line *line, Expr e)
{
    LimitKind limit = series_asymptote(line->expander, e).limit;
    return limit == LIMIT_PLUS_INF || limit == LIMIT_MINUS_INF;
}

static bool stays_off_zero(const Line *line, Expr e)
{
    Asymptote asymptote = series_asymptote(line->expander, e);
    return asymptote.limit == LIMIT_FINITE
               ? holds_given(line->calculus, NULL, asymptote.value, SIGNS_NONZERO)
               : asymptote.limit != LIMIT_UNKNOWN;
}

static Kink kink_by_differences(const Line *line, Expr step, Expr alpha)
{
    Dag *dag = line->calculus->dag;
    Expr u[5]; /* at -2, -1, 0, 1 and 2 steps */
    for (slong k = -2; k <= 2; k++) {
        Expr multiple = expr_mul(dag, expr_integer(dag, k), step);
        u[k + 2] = has_formula(line, multiple) ? value_at(line, multiple) : expr_failed(dag);
    }
    if (stays_off_zero(line, expr_sub(dag, u[1], u[2])) ||
        stays_off_zero(line, expr_sub(dag, u[3], u[2])))
        return KINK_JUMP;
    Kink found = KINK_NONE;
    for (size_t i = 0; i < 3 && found < KINK_CORNER; i++) {
        Expr bend = expr_div(dag, expr_sum(dag, u + i, (fmpq[]){{1, 1}, {-2, 1}, {1, 1}}, 3), step);
        if (stays_off_zero(line, bend))
            found = KINK_CORNER;
        else if (is_unbounded(line, expr_mul(dag, bend, expr_pow(dag, line->t, alpha))))
            found = KINK_STEEP;
    }
    return found;
}

/* Compares the slopes at two steps of order 1/t, between which an oscillation turns. */
static Kink kink_by_slopes(const Line *line, const Expr steps[2], Expr alpha)
{
    Dag *dag = line->calculus->dag;
    Expr h = calculus_symbol(line->calculus, "step", 0, SIGNS_POSITIVE), u = value_at(line, h);
    if (expr_has(u, HAS_SWITCH | HAS_EXPECT) || line->domain.count > 0)
        return KINK_NONE;
    Expr slope = expr_derivative(dag, u, h);
    Expr change =
        expr_sub(dag, expr_replace(dag, slope, h, steps[0]), expr_replace(dag, slope, h, steps[1]));
    if (is_unbounded(line, expr_mul(dag, change, expr_pow(dag, line->t, alpha))))
        return KINK_STEEP;
    Expr distance = expr_abs(dag, expr_sub(dag, steps[0], steps[1]));
    return is_unbounded(line, expr_div(dag, change, expr_pow(dag, distance, alpha)))
               ? KINK_NOT_HOLDER
               : KINK_NONE;
}

static bool oscillates(Expr node)
{
    return node->kind == EXPR_APPLY && node->primitive->shape & SHAPE_PERIODIC &&
           expr_has(node, HAS_SINGULARITY);
}

/* Along steps 1/(4 pi t + phase) for integers t, on which sin(1/h) and sin(1/(2h)) are constant. */
static Kink kink_on_sequences(Line line, Expr alpha)
{
    Dag *dag = line.calculus->dag;
    g_autoptr(Expander) expander = expander_new(dag, line.t, true);
    line.expander = expander;
    Expr turns = expr_mul(dag, expr_mul(dag, expr_integer(dag, 4), expr_pi(dag)), line.t), steps[2];
    for (slong i = 0; i < 2; i++)
        steps[i] = expr_power_si(dag, expr_add(dag, turns, expr_integer(dag, i + 1)), -1);
    Kink by_differences = kink_by_differences(&line, steps[0], alpha);
    return by_differences ? by_differences : kink_by_slopes(&line, steps, alpha);
}

Kink check_kink(Derived *derived, ExprList point, ExprList direction, Expr alpha)
{
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    const Quantity *objective = derived_objective(derived);
    size_t count = calculus->parameters.count;
    if (objective->obstacle || objective->off_switches || !are_constants(calculus, point, count) ||
        !are_constants(calculus, direction, count))
        return KINK_NONE;
    Expr t = derived_model(derived)->t,
         part = singular_part(calculus, objective->values.items[0], point);
    if (!expr_is_valid(part) || expr_is_rational(part))
        return KINK_NONE;
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    Line line = {calculus, t, part, objective->domain, point, direction, expander};
    Kink found = kink_by_differences(&line, expr_power_si(dag, t, -1), alpha);
    return found || !has_node_where((ExprList){&part, 1}, oscillates)
               ? found
               : kink_on_sequences(line, alpha);
}
