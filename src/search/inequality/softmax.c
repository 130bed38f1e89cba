/* Functions of softmax probabilities, whose range is a simplex. Breaking a stick maps a box onto
 * it: p_1 = u_1, p_2 = (1 - u_1) u_2, and so on. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "search/inequality/cover.h"
#include "search/inequality/shape.h"

enum { CLASS_LIMIT = 6 };

/* The terms of a sum of exponentials in a denominator of e; or none. The last may be constant. */
static ExprList softmax_terms(const Task *task)
{
    Dag *dag = task->scope.dag;
    g_autoptr(GPtrArray) nodes = outer_nodes(task->e);
    for (guint i = 0; i < nodes->len; i++) {
        Expr product = nodes->pdata[i];
        for (size_t j = 0; product->kind == EXPR_PRODUCT && j < product->count; j++) {
            Expr sum = product->operands[j];
            bool is_softmax = sum->kind == EXPR_SUM && sum->signs == SIGNS_POSITIVE &&
                              sum->count < CLASS_LIMIT + (size_t)fmpq_is_zero(sum->value) &&
                              fmpq_sgn(product->weights + j) < 0;
            for (size_t k = 0; is_softmax && k < sum->count; k++)
                is_softmax = expr_is_application(sum->operands[k], PRIMITIVE(EXP));
            if (is_softmax)
                return expr_summands(dag, sum);
        }
    }
    return NO_HINTS;
}

/* e in terms of the odds: log(terms[i] / the last term) gets the name logits[i], and one variable
 * gives way to each. NULL if too few are free. */
static Expr in_logits(const Task *task, ExprList terms, ExprList logits)
{
    Dag *dag = task->scope.dag;
    ExprList own = variables_of(dag, task->e);
    Expr *items = DAG_NEW(dag, Expr, terms.count); /* equations, and then e */
    for (size_t i = 0; i < logits.count; i++)
        items[i] =
            expr_sub(dag, expr_log(dag, expr_div(dag, terms.items[i], terms.items[logits.count])),
                     logits.items[i]);
    items[logits.count] = task->e;
    ExprList state = {items, terms.count};
    for (size_t i = 0; i < logits.count; i++) {
        Expr x = NULL, slope = NULL;
        for (size_t j = 0; j < own.count && !x; j++) {
            slope = expr_derivative(dag, state.items[i], own.items[j]);
            if (expr_is_rational(slope) && !expr_is_zero(slope) && is_movable(own.items[j]) &&
                !scope_mentions(&task->scope, own.items[j]))
                x = own.items[j];
        }
        if (!x)
            return NULL;
        state = expr_substitute_all(
            dag, state, (ExprList){&x, 1},
            EXPR_LIST(dag, expr_sub(dag, x, expr_div(dag, state.items[i], slope))));
    }
    return state.items[logits.count];
}

static bool has_power_of_sum(Expr product)
{
    for (size_t i = 0; product->kind == EXPR_PRODUCT && i < product->count; i++) {
        if (product->operands[i]->kind == EXPR_SUM && fmpq_cmp_si(product->weights + i, 1) > 0)
            return true;
    }
    return false;
}

/* In lowest terms, but for a constant. Squares and the entries of a matrix stay apart. */
static Expr cancel_node(ExprMap *map, Expr node, void *dag)
{
    bool stays_apart = expr_has(node, HAS_SWITCH);
    for (size_t i = 0; node->kind == EXPR_SUM && i < node->count; i++)
        stays_apart = stays_apart || has_power_of_sum(node->operands[i]);
    if (stays_apart)
        return expr_map_operands(map, node);
    Expr constant = expr_rational(dag, expr_terms(dag, node).constant);
    return expr_add(dag, algebra_factor(dag, expr_sub(dag, node, constant)), constant);
}

/* The hints of "substitute" that put e on a box; or none. */
static ExprList simplex_hints(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList terms = expr_has(task->e, HAS_EXPECT) ? NO_HINTS : softmax_terms(task);
    if (terms.count == 0 || !search_affords_algebra(search, task->e))
        return NO_HINTS;
    size_t count = terms.count - 1;
    ExprList names = scope_fresh_variables(&task->scope, task->e, 2 * count),
             logits = {names.items + count, count};
    Expr e = in_logits(task, terms, logits);
    if (!e)
        return NO_HINTS;
    Expr *hints = DAG_NEW(dag, Expr, terms.count), values[CLASS_LIMIT], left = expr_integer(dag, 1);
    for (size_t i = count; i-- > 0;) {
        hints[1 + i] =
            expr_div(dag, terms.items[i], expr_sum(dag, terms.items + i, NULL, terms.count - i));
        left = expr_mul(dag, left, expr_sub(dag, expr_integer(dag, 1), names.items[i]));
        values[i] = expr_log(dag, expr_div(dag, names.items[i], left));
    }
    g_autoptr(ExprMap) map = expr_map_new(dag, cancel_node, dag);
    e = expr_substitute(dag, expr_map_apply(map, e), logits, (ExprList){values, count});
    hints[0] = expr_map_apply(map, expr_map_apply(map, e)); /* a sigmoid of a logarithm takes two */
    return expr_has(hints[0], HAS_SINGULARITY) ? NO_HINTS : (ExprList){hints, terms.count};
}

const Proof *by_probabilities(Search *search, const Task *task)
{
    ExprList hints = simplex_hints(search, task);
    return hints.count ? attempt(search, task, "substitute", hints) : NULL;
}

Bound bound_on_simplex(Search *search, const Scope *scope, Expr e, Expr target)
{
    Dag *dag = search->dag;
    Task task = task_sign(scope, e, SIGNS_NONNEGATIVE), box;
    ExprList hints = simplex_hints(search, &task);
    Bound bound = hints.count && last_premise(&box, &task, "substitute", hints)
                      ? bound_by_maximum(search, &box.scope, box.e, target)
                      : (Bound){0};
    if (!bound.proof)
        return bound;
    hints = expr_list_join(dag, EXPR_LIST(dag, expr_sub(dag, box.e, bound.value)),
                           (ExprList){hints.items + 1, hints.count - 1});
    return bound_by_step(search, scope, e, bound.value, "substitute", hints);
}
