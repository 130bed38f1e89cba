/* Minimising over one variable in closed form: e is a part that is not negative, plus what is left
 * at the best value of that variable. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { DIMENSION_LIMIT = 12 };

/* e = weight * gap + rest, with weight >= 0 and gap >= 0. */
typedef struct {
    Expr weight, gap, rest;
} Elimination;

/* a x^2 + b x + c = a (x + b / 2a)^2 + c - b^2 / 4a. */
static bool completes_square(Elimination *result, Dag *dag, Expr e, Expr x)
{
    Expr zero = expr_integer(dag, 0), slope = expr_derivative(dag, e, x);
    Expr twice_a = expr_derivative(dag, slope, x);
    if (expr_is_zero(twice_a) || !expr_is_valid(twice_a) || expr_depends_on(twice_a, x))
        return false;
    Expr shift = expr_div(dag, expr_replace(dag, slope, x, zero), twice_a);
    result->weight = expr_div(dag, twice_a, expr_integer(dag, 2));
    result->gap = expr_power_si(dag, expr_add(dag, x, shift), 2);
    result->rest = expr_replace(dag, e, x, expr_neg(dag, shift));
    return true;
}

/* With v = r x + log(k / s): k exp(r x) - s r x + c = s (exp(v) - 1 - v) + s (1 + log(k / s)) + c.
 */
static bool takes_tangent(Elimination *result, Search *search, const Task *task, Expr x)
{
    Dag *dag = search->dag;
    Expr zero = expr_integer(dag, 0), one = expr_integer(dag, 1);
    Expr slope = expr_derivative(dag, task->e, x), curvature = expr_derivative(dag, slope, x);
    if (!search_affords_algebra(search, curvature) || expr_is_zero(curvature))
        return false;
    Expr r = algebra_factor(dag, expr_div(dag, expr_derivative(dag, curvature, x), curvature));
    if (!expr_is_rational(r) || expr_is_zero(r))
        return false;
    Expr k = expr_div(dag, expr_replace(dag, curvature, x, zero), expr_mul(dag, r, r));
    Expr s =
        algebra_expand(dag, expr_sub(dag, k, expr_div(dag, expr_replace(dag, slope, x, zero), r)));
    Expr c = algebra_expand(dag, expr_sub(dag, expr_replace(dag, task->e, x, zero), k));
    Expr offset = expr_sub(dag, expr_log(dag, k), expr_log(dag, s));
    Expr v = expr_add(dag, expr_mul(dag, r, x), offset);
    result->weight = s;
    result->gap = expr_sub(dag, expr_exp(dag, v), expr_add(dag, one, v));
    result->rest = expr_add(dag, expr_mul(dag, s, expr_add(dag, one, offset)), c);

    Task gap = task_sign(&task->scope, result->gap, SIGNS_NONNEGATIVE);
    Expr name = scope_fresh_variable(&task->scope, gap.e);
    Expr pattern = expr_sub(dag, expr_exp(dag, name), expr_add(dag, one, name));
    return remember(search, &gap, ATTEMPT(search, &gap, "substitute", pattern, v));
}

static const Proof *by_splitting(Search *search, const Task *task, Elimination parts)
{
    Dag *dag = search->dag;
    Task rest = task_sign(&task->scope, parts.rest, task->signs), whole = rest;
    Expr part = expr_is_valid(rest.e) && is_plausible(search, &rest)
                    ? proved_product(search, &task->scope, parts.weight, parts.gap)
                    : NULL;
    if (!part)
        return NULL;
    whole.e = expr_add(dag, part, parts.rest);
    const Proof *proof = remember(search, &whole, ATTEMPT(search, &whole, "sum", part));
    return proof && whole.e != task->e ? ATTEMPT(search, task, "rewrite", whole.e) : proof;
}

const Proof *by_elimination(Search *search, const Task *task)
{
    ExprList variables = variables_of(search->dag, task->e);
    if (variables.count < 2 || variables.count > DIMENSION_LIMIT || expr_has(task->e, HAS_EXPECT))
        return NULL;
    for (size_t k = 0; k < 2 * variables.count; k++) {
        Expr x = variables.items[k % variables.count];
        Elimination parts;
        if (!is_movable(x) || scope_mentions(&task->scope, x) ||
            !search_spend(search, 4 * (int64_t)size_of(task->e)))
            continue;
        if (k < variables.count ? completes_square(&parts, search->dag, task->e, x)
                                : takes_tangent(&parts, search, task, x))
            return by_splitting(search, task, parts);
    }
    return NULL;
}
