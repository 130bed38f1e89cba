/* Functions of softmax probabilities, whose range is a simplex. Breaking a stick maps a box onto
 * it: p_1 = u_1, p_2 = (1 - u_1) u_2, and so on. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { CLASS_LIMIT = 6 };

/* x, if the term is exp(x) for a variable that the scope leaves free; else NULL. */
static Expr logit_of(const Scope *scope, Expr term)
{
    Expr x = expr_is_application(term, PRIMITIVE(EXP)) ? term->operands[0] : NULL;
    return x && x->kind == EXPR_VARIABLE && x->role != ROLE_RANDOM && !scope_mentions(scope, x)
               ? x
               : NULL;
}

/* The terms of a sum of such exponentials in e, of which the last may be 1; or none. */
static ExprList softmax_terms(const Task *task)
{
    g_autoptr(GPtrArray) nodes = outer_nodes(task->e);
    for (guint i = 0; i < nodes->len; i++) {
        ExprList terms = expr_summands(task->scope.dag, nodes->pdata[i]);
        bool is_softmax = terms.count >= 2 && terms.count <= CLASS_LIMIT;
        for (size_t j = 0; is_softmax && j < terms.count; j++)
            is_softmax = expr_is_one(terms.items[j]) || logit_of(&task->scope, terms.items[j]);
        if (is_softmax)
            return terms;
    }
    return NO_HINTS;
}

/* In lowest terms, with the entries of a matrix and the terms of the whole taken one by one. */
static Expr cancel_node(ExprMap *map, Expr node, void *dag)
{
    return expr_has(node, HAS_SWITCH) ? expr_map_operands(map, node) : algebra_factor(dag, node);
}

const Proof *by_probabilities(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList terms = expr_has(task->e, HAS_EXPECT) ? NO_HINTS : softmax_terms(task);
    if (terms.count == 0 || !search_affords_algebra(search, task->e))
        return NULL;
    size_t last = terms.count - 1;
    ExprList names = scope_fresh_variables(&task->scope, task->e, last);
    Expr *hints = DAG_NEW(dag, Expr, terms.count), shares[CLASS_LIMIT], left = expr_integer(dag, 1);
    for (size_t i = 0; i < last; i++) {
        hints[1 + i] =
            expr_div(dag, terms.items[i], expr_sum(dag, terms.items + i, NULL, terms.count - i));
        shares[i] = expr_mul(dag, left, names.items[i]);
        left = expr_mul(dag, left, expr_sub(dag, expr_integer(dag, 1), names.items[i]));
    }
    Expr logits[CLASS_LIMIT], values[CLASS_LIMIT];
    size_t count = last + !expr_is_one(terms.items[last]);
    for (size_t i = 0; i < count; i++) {
        logits[i] = terms.items[i]->operands[0];
        values[i] = i < last ? expr_log(dag, expr_div(dag, shares[i], left)) : expr_integer(dag, 0);
    }
    g_autoptr(ExprMap) map = expr_map_new(dag, cancel_node, dag);
    hints[0] = expr_map_apply(
        map, expr_substitute(dag, task->e, (ExprList){logits, count}, (ExprList){values, count}));
    return expr_has(hints[0], HAS_SINGULARITY)
               ? NULL
               : attempt(search, task, "substitute", (ExprList){hints, terms.count});
}
