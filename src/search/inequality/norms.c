/* Tactics for norms and square roots. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { ROOT_LIMIT = 3, NORM_ENTRY_LIMIT = 40 };

static bool has_root_factor(Dag *dag, Expr term)
{
    ExprParts factors = expr_factors(dag, term);
    for (size_t i = 0; i < factors.count; i++) {
        Expr base = factors.items[i];
        if (expr_has(base, HAS_VARIABLE) &&
            (base->kind == EXPR_NORM || expr_is_application(base, PRIMITIVE(ABS)) ||
             fmpz_equal_si(fmpq_denref(factors.weights + i), 2)))
            return true;
    }
    return false;
}

static const Proof *after_expanding(Search *search, const Task *task)
{
    const Proof *proof = by_range(search, task);
    if (proof || !search_affords_algebra(search, task->e))
        return proof;
    return algebra_expand(search->dag, task->e) == task->e
               ? prove(search, task)
               : attempt(search, task, "expand", NO_HINTS);
}

/* Squares away roots: the roots with a positive coefficient against the rest, or the rest against
 * those with a negative one. */
const Proof *by_squaring(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList summands = expr_summands(dag, task->e);
    g_autoptr(GPtrArray) rising = g_ptr_array_new(), falling = g_ptr_array_new();
    for (size_t i = 0; i < summands.count; i++) {
        Expr term = summands.items[i];
        if (has_root_factor(dag, term))
            array_push(scope_signs(&task->scope, term) & SIGNS_NEGATIVE ? falling : rising, term);
    }
    if (rising->len + falling->len == 0 || rising->len + falling->len > ROOT_LIMIT ||
        summands.count < 2)
        return NULL;
    Expr larger = falling->len ? expr_sub(dag, task->e, sum_of_array(dag, falling))
                               : sum_of_array(dag, rising);
    return attempt_then(search, task, "square", EXPR_LIST(dag, larger), after_expanding);
}

/* An expression whose square is `square`, without the absolute values of its root. */
static Expr signed_root(Dag *dag, Expr square)
{
    ExprParts factors = expr_factors(dag, square);
    Expr root = expr_sqrt(dag, expr_rational(dag, factors.constant));
    LOCAL_FMPQ(half);
    for (size_t i = 0; i < factors.count; i++) {
        fmpq_div_2exp(half, factors.weights + i, 1);
        root = expr_mul(dag, root, expr_power(dag, factors.items[i], half));
    }
    return root;
}

/* A norm is at least each of its entries. */
const Proof *by_entry_of_norm(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprParts terms = expr_terms(dag, task->e);
    for (size_t i = 0; i < terms.count; i++) {
        ExprParts factors = expr_factors(dag, terms.items[i]);
        bool is_root = factors.count == 1 && fmpq_equal(factors.weights, &(fmpq){1, 2});
        if (fmpq_sgn(terms.weights + i) < 0 || (terms.items[i]->kind != EXPR_NORM && !is_root))
            continue;
        Expr norm = expr_scale(dag, terms.weights + i, terms.items[i]);
        ExprList squares = expr_summands(dag, expr_power_si(dag, norm, 2));
        for (size_t k = 0; k < 2 * squares.count && squares.count <= NORM_ENTRY_LIMIT; k++) {
            Expr entry = signed_root(dag, squares.items[k / 2]);
            Expr part = k % 2 ? expr_add(dag, norm, entry) : expr_sub(dag, norm, entry);
            Task left = task_sign(&task->scope, expr_sub(dag, task->e, part), task->signs);
            if (!expr_is_valid(part) || !is_plausible(search, &left))
                continue;
            Task lemma = task_sign(&task->scope, part, SIGNS_NONNEGATIVE);
            remember(search, &lemma, ATTEMPT(search, &lemma, "square", norm));
            return ATTEMPT(search, task, "sum", part);
        }
    }
    return NULL;
}
