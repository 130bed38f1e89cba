/* Steps of real algebra: squares, logarithms and means. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/matrix.h"

enum { GRAM_ORDER_LIMIT = 256, MEAN_WEIGHT_LIMIT = 64 };

/* Hint: a part a of e = a + b. Then a >= 0 and a^2 >= b^2 are enough, and a^2 > b^2 for e > 0. */
bool step_square(Step *step)
{
    Dag *dag = step->dag;
    if (step->hints.count != 1 || !require_defined(step, step->hints.items[0]))
        return false;
    Expr a = step->hints.items[0], b = expr_sub(dag, a, step->e);
    STEP_EXPLAIN(step, "Compare the squares of %s and %s.", expr_text(dag, a), expr_text(dag, b));
    step_require(step, step->scope, a, SIGNS_NONNEGATIVE);
    step_require(step, step->scope,
                 expr_sub(dag, expr_power_si(dag, a, 2), expr_power_si(dag, b, 2)),
                 step->task.signs);
    return true;
}

/* Whether the first hint is w log(a), and defined. */
static bool read_logarithm(Expr *w, Expr *a, Step *step)
{
    ExprParts term =
        step->hints.count ? expr_terms(step->dag, step->hints.items[0]) : (ExprParts){0};
    if (term.count != 1 || !fmpq_is_zero(term.constant) ||
        !expr_is_application(term.items[0], PRIMITIVE(LOG)))
        return false;
    *w = expr_rational(step->dag, term.weights);
    *a = term.items[0]->operands[0];
    return require_defined(step, term.items[0]);
}

/* Hint: a term w log(a) of e = w log(a) + r. Then e has the sign of w (a - exp(-r / w)). */
bool step_logarithm(Step *step)
{
    Dag *dag = step->dag;
    Expr weight, a;
    if (step->hints.count != 1 || !read_logarithm(&weight, &a, step))
        return false;
    Expr level = expr_exp(dag, expr_div(dag, expr_sub(dag, step->hints.items[0], step->e), weight));
    STEP_EXPLAIN(step, "Take exponentials, and compare %s with %s.", expr_text(dag, a),
                 expr_text(dag, level));
    step_require(step, step->scope, expr_mul(dag, weight, expr_sub(dag, a, level)),
                 step->task.signs);
    return true;
}

/* Hints: a term w log(t_1 + ... + t_n) of e with w > 0, where a constant t comes last, and rational
 * shares p_i >= 0 with sum 1. As log is concave, log(sum of t_i) >= sum of p_i log(t_i / p_i). */
bool step_mixture(Step *step)
{
    Dag *dag = step->dag;
    Expr weight, sum;
    if (!read_logarithm(&weight, &sum, step) || weight->signs != SIGNS_POSITIVE)
        return false;
    ExprParts parts = expr_terms(dag, sum);
    if (step->hints.count != 1 + parts.count + !fmpq_is_zero(parts.constant))
        return false;
    Expr total = expr_integer(dag, 0), minorant = total;
    for (size_t i = 0; i + 1 < step->hints.count; i++) {
        Expr share = step->hints.items[i + 1];
        Expr t = i < parts.count ? expr_scale(dag, parts.weights + i, parts.items[i])
                                 : expr_rational(dag, parts.constant);
        if (!expr_is_rational(share) || share->signs == SIGNS_NEGATIVE)
            return false;
        step_require(step, step->scope, t, SIGNS_POSITIVE);
        total = expr_add(dag, total, share);
        if (!expr_is_zero(share))
            minorant = expr_add(
                dag, minorant,
                expr_mul(dag, share, expr_sub(dag, expr_log(dag, t), expr_log(dag, share))));
    }
    STEP_EXPLAIN(step, "By Jensen's inequality, log(%s) ≥ %s.", expr_text(dag, sum),
                 expr_text(dag, minorant));
    Expr rest = expr_sub(dag, step->e, step->hints.items[0]);
    step_require(step, step->scope, expr_add(dag, rest, expr_mul(dag, weight, minorant)),
                 step->task.signs);
    return expr_is_one(total);
}

/* Hints: b, then pairs of a term a_i >= 0 and a whole weight n_i, with sum n. By AM-GM, the sum of
 * the a_i is at least the n-th root of the product of (a_i n / n_i)^n_i, and that is at least b. */
bool step_means(Step *step)
{
    Dag *dag = step->dag;
    if (step->hints.count < 3 || !require_defined(step, step->hints.items[0]))
        return false;
    Expr b = step->hints.items[0], sum = expr_integer(dag, 0), product = expr_integer(dag, 1);
    slong total = 0, weight;
    for (size_t i = 1; i < step->hints.count; i += 2) {
        Expr a = step->hints.items[i];
        if (!step_hint_integer(&weight, step, i + 1, 1, MEAN_WEIGHT_LIMIT) ||
            !require_defined(step, a))
            return false;
        step_require(step, step->scope, a, SIGNS_NONNEGATIVE);
        Expr share = expr_div(dag, a, expr_integer(dag, weight));
        product = expr_mul(dag, product, expr_power_si(dag, share, weight));
        sum = expr_add(dag, sum, a);
        total += weight;
    }
    product = expr_mul(dag, product, expr_power_si(dag, expr_integer(dag, total), total));
    STEP_EXPLAIN(step, "By AM-GM, %s ≥ %s.", expr_text(dag, sum), expr_text(dag, b));
    step_require(step, step->scope, expr_sub(dag, product, expr_power_si(dag, b, total)),
                 SIGNS_NONNEGATIVE);
    step_require(step, step->scope, expr_add(dag, expr_sub(dag, step->e, sum), b),
                 step->task.signs);
    return true;
}

/* Hints: n, then n expressions m, then a rational matrix Q of order n, of which the upper triangle
 * is read. e = m' Q m, and Q is positive semidefinite. */
bool step_gram(Step *step)
{
    slong order;
    if (step->task.signs != SIGNS_NONNEGATIVE ||
        !step_hint_integer(&order, step, 0, 1, GRAM_ORDER_LIMIT) ||
        step->hints.count != (size_t)(1 + order + order * order))
        return false;
    ExprList basis = {step->hints.items + 1, (size_t)order};
    const Expr *entries = basis.items + order;
    fmpq_mat_t gram;
    fmpq_mat_init(gram, order, order);
    bool holds = true;
    for (slong i = 0; holds && i < order; i++) {
        holds = require_defined(step, basis.items[i]);
        for (slong j = 0; holds && j < order; j++) {
            Expr entry = entries[MIN(i, j) * order + MAX(i, j)];
            holds = expr_is_rational(entry);
            fmpq_set(fmpq_mat_entry(gram, i, j), entry->value);
        }
    }
    holds = holds && matrix_is_semidefinite(gram) &&
            algebra_equal(step->dag, step->e, quadratic_form(step->dag, entries, basis));
    fmpq_mat_clear(gram);
    STEP_EXPLAIN(step, "%s is a positive semidefinite quadratic form in %s.",
                 expr_text(step->dag, step->e), expr_list_text(step->dag, basis));
    return holds;
}
