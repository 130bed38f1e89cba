/* Arguments from derivatives, in several variables. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { CORNER_DIMENSION_LIMIT = 6, FUNCTION_LIMIT = 6, DERIVATIVE_LIMIT = 2 };

/* What is affine in a variable is least at an end of its range. A half-line comes first, as it
 * does not double the work. */
const Proof *by_ends(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    Expr bounded = NULL;
    size_t count = 0;
    for (size_t i = 0; i < variables.count && task->scope.facts; i++) {
        Expr x = variables.items[i];
        End ends[2];
        scope_ends(ends, &task->scope, x);
        bool is_closed = (ends[0].value || ends[1].value) &&
                         (task->signs & SIGNS_ZERO || !(ends[0].open || ends[1].open));
        if (!is_closed || x->signs != SIGNS_ANY || !is_movable(x) ||
            scope_ties(&task->scope, (ExprList){&x, 1}).values.count ||
            !expr_is_affine_in(task->e, (ExprList){&x, 1}))
            continue;
        if (!ends[0].value || !ends[1].value)
            return decisively(search,
                              ATTEMPT(search, task, "monotone", x,
                                      expr_integer(dag, ends[0].value ? SIDE_LOWER : SIDE_UPPER),
                                      expr_integer(dag, 0)));
        bounded = x;
        count++;
    }
    return bounded && count <= CORNER_DIMENSION_LIMIT
               ? decisively(search, ATTEMPT(search, task, "concave", bounded))
               : NULL;
}

const Proof *by_monotonicity(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || variables.count > CORNER_DIMENSION_LIMIT ||
        search->derivatives > DERIVATIVE_LIMIT || expr_has(task->e, HAS_EXPECT))
        return NULL;
    for (size_t k = 0; k < 2 * variables.count; k++) {
        Expr x = variables.items[k / 2], zero = expr_integer(dag, 0);
        End ends[2];
        scope_ends(ends, &task->scope, x);
        ExprList hints = EXPR_LIST(dag, x, expr_integer(dag, (slong)(k % 2)), zero);
        bool is_free = !ends[0].value && !ends[1].value;
        if (is_free && k % 2 == 0 && is_movable(x) &&
            signs_within(sampled_signs(search, &task->scope,
                                       expr_mul(dag, x, expr_derivative(dag, task->e, x))),
                         SIGNS_NONNEGATIVE))
            return attempt_cases(search, task, x, SIGNS_NONPOSITIVE, SIGNS_NONNEGATIVE, prove);
        if (!ends[k % 2].value || !is_promising(search, task, "monotone", hints))
            continue;
        search->derivatives++;
        const Proof *proof = attempt(search, task, "monotone", hints);
        search->derivatives--;
        return proof;
    }
    return NULL;
}

/* Expands a function about the argument of another value of it, or about 0. */
const Proof *by_remainder(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) nodes = outer_nodes(task->e), calls = g_ptr_array_new();
    for (guint i = nodes->len; i-- > 0;) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_APPLY && !node->primitive->pieces && expr_has(node, HAS_VARIABLE))
            array_push(calls, node);
    }
    for (slong order = 1; order <= 2 && calls->len <= FUNCTION_LIMIT; order++) {
        for (guint k = 0; k < calls->len * calls->len; k++) {
            Expr node = calls->pdata[k / calls->len], other = calls->pdata[k % calls->len];
            Expr centre = node == other ? expr_integer(dag, 0) : other->operands[0];
            ExprList hints = EXPR_LIST(dag, node, centre, expr_integer(dag, order));
            if (node->primitive != other->primitive ||
                !is_promising(search, task, "remainder", hints))
                continue;
            const Proof *proof = attempt_on_share(search, task, "remainder", hints, 50);
            if (proof)
                return proof;
        }
    }
    return NULL;
}

/* A convex function whose minimum is at a simple point. */
const Proof *by_tangent(Search *search, const Task *task)
{
    if (expr_has(task->e, HAS_RANDOM | HAS_EXPECT) || search->derivatives > 0)
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    search->derivatives++;
    const Proof *proof =
        attempt(search, task, "tangent", minimum_exact_point(search->dag, &minimum));
    search->derivatives--;
    return proof;
}
