/* Logarithms of sums, such as log-sum-exp. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "search/inequality/probe.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

enum { LOGARITHM_LIMIT = 100 };

/* The first summand of e that is a multiple of such a logarithm with one of `signs`; or NULL. */
static Expr logarithm_in(Dag *dag, Expr e, Signs signs)
{
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i];
        if (expr_is_application(term, PRIMITIVE(LOG)) && term->operands[0]->kind == EXPR_SUM &&
            expr_has(term, HAS_VARIABLE) && signs_of(fmpq_sgn(terms.weights + i)) & signs)
            return expr_scale(dag, terms.weights + i, term);
    }
    return NULL;
}

const Proof *by_logarithm(Search *search, const Task *task)
{
    Expr term = logarithm_in(search->dag, task->e, SIGNS_ANY);
    return term && !logarithm_in(search->dag, expr_sub(search->dag, task->e, term), SIGNS_ANY)
               ? ATTEMPT(search, task, "logarithm", term)
               : NULL;
}

/* The hints of "mixture" that make it an equality at the point. The largest share takes up what
 * rounding leaves over. */
static ExprList shares_at(const Scope *scope, Expr term, ExprList variables, ExprList point)
{
    Dag *dag = scope->dag;
    Expr sum = expr_terms(dag, term).items[0]->operands[0], left = expr_integer(dag, 1);
    ExprList parts = expr_summands(dag, sum);
    Expr *hints = DAG_NEW(dag, Expr, 1 + parts.count);
    size_t largest = 1;
    hints[0] = term;
    for (size_t i = 1; i <= parts.count; i++) {
        Expr share = expr_substitute(dag, expr_div(dag, parts.items[i - 1], sum), variables, point);
        hints[i] = simplest_near(dag, approximate(scope, share), 1e-6);
        if (!expr_is_rational(hints[i]))
            return NO_HINTS;
        largest = fmpq_cmp(hints[i]->value, hints[largest]->value) > 0 ? i : largest;
        left = expr_sub(dag, left, hints[i]);
    }
    hints[largest] = expr_add(dag, hints[largest], left);
    return (ExprList){hints, 1 + parts.count};
}

static const Proof *by_tangents_at(Search *search, const Task *task, ExprList variables,
                                   ExprList point, int left)
{
    Expr term = logarithm_in(search->dag, task->e, SIGNS_POSITIVE);
    if (!term)
        return prove(search, task);
    ExprList hints = shares_at(&task->scope, term, variables, point);
    Task rest;
    return left > 0 && search_affords_algebra(search, term) &&
                   last_premise(&rest, task, "mixture", hints) &&
                   remember(search, &rest,
                            by_tangents_at(search, &rest, variables, point, left - 1))
               ? attempt(search, task, "mixture", hints)
               : NULL;
}

/* Each log-sum-exp gives way to its tangent plane at the minimum of e. */
const Proof *by_mixtures(Search *search, const Task *task)
{
    Expr term = logarithm_in(search->dag, task->e, SIGNS_POSITIVE);
    if (!term || expr_terms(search->dag, term).items[0]->operands[0]->count < 2 ||
        expr_has(task->e, HAS_RANDOM))
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    return by_tangents_at(search, task, minimum.variables,
                          minimum_point(search->dag, &minimum, 1e-10), LOGARITHM_LIMIT);
}
