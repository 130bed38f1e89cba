/* Inequalities in one variable. The range is cut at the zeros of e, and boxes cover what lies
 * between. */
#include "search/inequality/line.h"

#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "search/inequality/points.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"

Line line_of(Search *search, const Task *task)
{
    Line line = {search, task, variables_of(search->dag, task->e).items[0], .ends = {{0}}};
    scope_ends(line.ends, &task->scope, line.x);
    return line;
}

const Proof *line_cut(const Line *line, Expr cut, Signs first, Signs second, Tactic *last)
{
    return attempt_cases(line->search, line->task, expr_sub(line->search->dag, line->x, cut), first,
                         second, last);
}

bool line_is_delicate(const Line *line, Expr point)
{
    const Scope *scope = &line->task->scope;
    Expr value = expr_replace(scope->dag, line->task->e, line->x, point);
    LOCAL_INTERVAL(range);
    search_spend(line->search, evaluation_cost(scope, line->task->e) + (int64_t)size_of(value));
    return !expr_is_valid(value) ||
           enclose_range(&range, scope->dag, scope->model->laws, value, 2L * RANGE_PRECISION) <
               REGULARITY_DEFINED ||
           interval_signs(&range) & SIGNS_ZERO;
}

bool line_has_inside(const Line *line, Expr point)
{
    Signs signs = scope_signs(&line->task->scope, expr_sub(line->search->dag, line->x, point));
    return has_both_sides(signs) && point != line->ends[SIDE_LOWER].value &&
           point != line->ends[SIDE_UPPER].value;
}

/* A zero or a pole of e inside the range, at a landmark or a simple number; or NULL. */
static Expr inner_zero(const Line *line)
{
    Search *search = line->search;
    ExprList landmarks = landmarks_of(search->dag, line->task->e, line->x);
    for (size_t i = 0; i <= landmarks.count; i++) {
        Expr point = i < landmarks.count ? landmarks.items[i] : expr_integer(search->dag, 1);
        if (line_has_inside(line, point) && line_is_delicate(line, point))
            return point;
    }
    return NULL;
}

/* The same where the numerical minimum is, which is dearer to find. */
static Expr zero_at_minimum(const Line *line)
{
    Minimum minimum = search_minimum(line->search, &line->task->scope, line->task->e);
    ExprList point =
        minimum_is_zero(&minimum) ? minimum_exact_point(line->search->dag, &minimum) : NO_HINTS;
    return point.count && line_has_inside(line, point.items[0]) &&
                   line_is_delicate(line, point.items[0])
               ? point.items[0]
               : NULL;
}

static bool is_algebraic(Expr e)
{
    g_autoptr(GPtrArray) nodes = outer_nodes(e);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->count && !node->weights)
            return false;
    }
    return true;
}

static const Proof *by_roots(Search *search, const Task *task)
{
    ExprList variables = variables_of(search->dag, task->e);
    return variables.count == 1 && is_polynomial(task->e) && search_affords_algebra(search, task->e)
               ? attempt(search, task, "roots", variables)
               : by_range(search, task);
}

/* A function of one function value is a problem of its own, and often an algebraic one. */
static const Proof *by_one_atom(const Line *line)
{
    Dag *dag = line->search->dag;
    const Task *task = line->task;
    Expr name = scope_fresh_variable(&task->scope, task->e);
    ExprList forms = inner_forms(dag, task->e);
    for (size_t i = 0; i < forms.count; i++) {
        Expr pattern = abstracted(dag, task->e, forms.items[i], name);
        if (forms.items[i] != line->x && !expr_depends_on(pattern, line->x))
            return attempt_on_share(line->search, task, "substitute",
                                    EXPR_LIST(dag, pattern, forms.items[i]), 50);
    }
    return NULL;
}

static const Proof *by_cutting_at(const Line *line, Expr zero)
{
    Search *search = line->search;
    Dag *dag = search->dag;
    if (expr_is_valid(expr_replace(dag, line->task->e, line->x, zero)))
        return line_cut(line, zero, SIGNS_NONPOSITIVE, SIGNS_NONNEGATIVE, prove);
    return ATTEMPT(search, line->task, "cases", expr_sub(dag, line->x, zero),
                   expr_integer(dag, SIGNS_NEGATIVE), expr_integer(dag, SIGNS_POSITIVE),
                   expr_integer(dag, SIGNS_ZERO));
}

static const Proof *by_pieces(const Line *line)
{
    Expr zero = inner_zero(line);
    if (zero)
        return by_cutting_at(line, zero);
    Side first = line->ends[SIDE_LOWER].value ? SIDE_LOWER : SIDE_UPPER;
    const Proof *proof = NULL;
    if (line_end_is_hard(line, first))
        proof = by_hard_end(line, first);
    else if (line_end_is_hard(line, !first))
        proof = by_hard_end(line, !first);
    else
        proof = on_share(line->search, line->task, by_cover, 80);
    zero = proof || !(line->task->signs & SIGNS_ZERO) ? NULL : zero_at_minimum(line);
    return zero ? by_cutting_at(line, zero) : proof;
}

const Proof *on_line(Search *search, const Task *task)
{
    ExprList variables = variables_of(search->dag, task->e);
    if (variables.count != 1 || !is_movable(variables.items[0]))
        return NULL;
    if (has_quadrature(&task->scope, task->e))
        return by_descent(search, task);
    Line line = line_of(search, task);
    const Proof *proof = on_share(search, task, by_cases, 90);
    if (!proof && is_polynomial(task->e))
        proof = by_roots(search, task);
    else if (!proof && is_algebraic(task->e) && search_affords_algebra(search, task->e))
        proof = attempt_then(search, task, "fraction", NO_HINTS, by_roots);
    proof = proof ? proof : by_one_atom(&line);
    return proof ? proof : by_pieces(&line);
}
