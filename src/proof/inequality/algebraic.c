/* Steps of real algebra. */
#include "proof/inequality/algebraic.h"

#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"

enum {
    POLYNOMIAL_DEGREE_LIMIT = 64,
    POLYNOMIAL_BITS_LIMIT = 40000, /* the degree times the length of a coefficient */
    ELIMINATION_BITS_LIMIT = 6000, /* likewise for the order of a matrix */
    GRAM_ORDER_LIMIT = 256,
    MEAN_WEIGHT_LIMIT = 64,
    FACTORISATION_PRECISION = 256,
};

bool polynomial_from_expr(fmpq_poly_t p, Dag *dag, Expr e, Expr x)
{
    ExprList coefficients = algebra_coefficients(dag, e, x);
    if (coefficients.count == 0 || coefficients.count > POLYNOMIAL_DEGREE_LIMIT + 1)
        return false;
    fmpq_poly_zero(p);
    for (size_t k = 0; k < coefficients.count; k++) {
        Expr c = coefficients.items[k];
        if (!expr_is_rational(c) ||
            fmpq_height_bits(c->value) * coefficients.count > POLYNOMIAL_BITS_LIMIT)
            return false;
        fmpq_poly_set_coeff_fmpq(p, (slong)k, c->value);
    }
    return true;
}

/* Of a polynomial that is not 0, at a rational end or an infinite one. */
static int sign_at(const fmpq_poly_t p, Expr end, Side side)
{
    if (!end) {
        int leading = fmpz_sgn(p->coeffs + fmpq_poly_degree(p));
        return side == SIDE_LOWER && fmpq_poly_degree(p) % 2 ? -leading : leading;
    }
    LOCAL_FMPQ(value);
    fmpq_poly_evaluate_fmpq(value, p, end->value);
    return fmpq_sgn(value);
}

/* Sturm's theorem: the roots of a squarefree polynomial in (lo, hi] are as many as the changes of
 * sign that its chain loses between the two. */
static bool has_root_between(const fmpz_poly_t squarefree, const Expr ends[2])
{
    fmpq_poly_t p, next;
    fmpq_poly_init(p);
    fmpq_poly_init(next);
    fmpq_poly_set_fmpz_poly(p, squarefree);
    fmpq_poly_derivative(next, p);
    int roots = -(sign_at(p, ends[SIDE_UPPER], SIDE_UPPER) == 0), last[2] = {0, 0};
    while (!fmpq_poly_is_zero(p)) {
        for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
            int sign = sign_at(p, ends[side], side);
            roots += sign * last[side] < 0 ? side_inward(side) : 0;
            last[side] = sign ? sign : last[side];
        }
        if (fmpq_poly_is_zero(next))
            break;
        fmpq_poly_rem(p, p, next);
        fmpq_poly_neg(p, p);
        fmpq_poly_swap(p, next);
    }
    fmpq_poly_clear(p);
    fmpq_poly_clear(next);
    return roots > 0;
}

/* The sign just inside the lower end is that of the first derivative that is not 0 there. */
static bool starts_positive(const fmpq_poly_t polynomial, Expr lo)
{
    fmpq_poly_t p;
    fmpq_poly_init(p);
    fmpq_poly_set(p, polynomial);
    while (sign_at(p, lo, SIDE_LOWER) == 0)
        fmpq_poly_derivative(p, p);
    bool is_positive = sign_at(p, lo, SIDE_LOWER) > 0;
    fmpq_poly_clear(p);
    return is_positive;
}

static bool stays_above_zero(const fmpq_poly_t p, const End ends[2], bool strictly)
{
    Expr values[] = {ends[SIDE_LOWER].value, ends[SIDE_UPPER].value};
    bool holds = starts_positive(p, values[SIDE_LOWER]);
    for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++)
        holds = holds && (!strictly || ends[side].open || sign_at(p, values[side], side) > 0);
    fmpz_poly_t integral;
    fmpz_poly_factor_t factors;
    fmpz_poly_init(integral);
    fmpz_poly_factor_init(factors);
    fmpq_poly_get_numerator(integral, p);
    fmpz_poly_factor_squarefree(factors, integral);
    for (slong i = 0; holds && i < factors->num; i++)
        holds =
            (!strictly && factors->exp[i] % 2 == 0) || !has_root_between(factors->p + i, values);
    fmpz_poly_factor_clear(factors);
    fmpz_poly_clear(integral);
    return holds;
}

/* Hint: the variable of which e is a polynomial. It changes sign only at a root of odd order. */
bool step_roots(Step *step)
{
    if (step->hints.count != 1 || step->hints.items[0]->kind != EXPR_VARIABLE)
        return false;
    Expr x = step->hints.items[0];
    End ends[2];
    scope_ends(ends, step->scope, x);
    for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
        if (ends[side].value && !expr_is_rational(ends[side].value))
            ends[side] = (End){0};
    }
    if (ends[0].value && ends[1].value && fmpq_cmp(ends[0].value->value, ends[1].value->value) >= 0)
        return false;
    STEP_EXPLAIN(step, "By Sturm's theorem, %s for %s in %s.",
                 relation_text(step->dag, step->e, step->task.signs), expr_text(step->dag, x),
                 ends_text(step->dag, ends));
    fmpq_poly_t p;
    fmpq_poly_init(p);
    bool holds = polynomial_from_expr(p, step->dag, step->e, x) && !fmpq_poly_is_zero(p) &&
                 stays_above_zero(p, ends, step->task.signs == SIGNS_POSITIVE);
    fmpq_poly_clear(p);
    return holds;
}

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

/* Hint: a term w log(a) of e = w log(a) + r. Then e has the sign of w (a - exp(-r / w)). */
bool step_logarithm(Step *step)
{
    Dag *dag = step->dag;
    if (step->hints.count != 1 || !require_defined(step, step->hints.items[0]))
        return false;
    ExprParts term = expr_terms(dag, step->hints.items[0]);
    if (term.count != 1 || !fmpq_is_zero(term.constant) ||
        !expr_is_application(term.items[0], PRIMITIVE(LOG)))
        return false;
    Expr weight = expr_rational(dag, term.weights);
    Expr level = expr_exp(dag, expr_div(dag, expr_sub(dag, step->hints.items[0], step->e), weight));
    Expr a = term.items[0]->operands[0];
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
    ExprParts term = step->hints.count ? expr_terms(dag, step->hints.items[0]) : (ExprParts){0};
    if (term.count != 1 || !fmpq_is_zero(term.constant) || fmpq_sgn(term.weights) < 0 ||
        !expr_is_application(term.items[0], PRIMITIVE(LOG)) ||
        !require_defined(step, term.items[0]))
        return false;
    ExprParts parts = expr_terms(dag, term.items[0]->operands[0]);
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
    STEP_EXPLAIN(step, "By Jensen's inequality, %s ≥ %s.", expr_text(dag, term.items[0]),
                 expr_text(dag, minorant));
    Expr rest = expr_sub(dag, step->e, step->hints.items[0]);
    step_require(step, step->scope, expr_add(dag, rest, expr_scale(dag, term.weights, minorant)),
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

static bool is_definite_on_arb(const fmpq_mat_t matrix)
{
    slong order = fmpq_mat_nrows(matrix);
    arb_mat_t balls;
    arb_mat_init(balls, order, order);
    arb_mat_set_fmpq_mat(balls, matrix, FACTORISATION_PRECISION);
    bool is_definite = arb_mat_ldl(balls, balls, FACTORISATION_PRECISION);
    arb_mat_clear(balls);
    return is_definite;
}

/* Symmetric elimination on the upper triangle: no pivot is negative, and a zero has a zero row. */
static bool eliminates(fmpq_mat_t a)
{
    slong order = fmpq_mat_nrows(a);
    LOCAL_FMPQ(factor);
    for (slong k = 0; k < order; k++) {
        const fmpq *pivot = fmpq_mat_entry(a, k, k);
        if (fmpq_sgn(pivot) < 0 || fmpq_height_bits(pivot) > ELIMINATION_BITS_LIMIT)
            return false;
        for (slong i = k + 1; i < order; i++) {
            if (fmpq_is_zero(fmpq_mat_entry(a, k, i)))
                continue;
            if (fmpq_is_zero(pivot))
                return false;
            fmpq_div(factor, fmpq_mat_entry(a, k, i), pivot);
            for (slong j = i; j < order; j++)
                fmpq_submul(fmpq_mat_entry(a, i, j), factor, fmpq_mat_entry(a, k, j));
        }
    }
    return true;
}

bool matrix_is_semidefinite(const fmpq_mat_t matrix)
{
    if (is_definite_on_arb(matrix))
        return true;
    fmpq_mat_t copy;
    fmpq_mat_init_set(copy, matrix);
    bool holds = eliminates(copy);
    fmpq_mat_clear(copy);
    return holds;
}

Expr quadratic_form(Dag *dag, const Expr *symmetric, ExprList vector)
{
    size_t order = vector.count, count = 0;
    g_autofree Expr *terms = g_new(Expr, order * order + 1);
    for (size_t i = 0; i < order; i++) {
        for (size_t j = i; j < order; j++) {
            Expr factors[] = {expr_integer(dag, i == j ? 1 : 2), symmetric[i * order + j],
                              vector.items[i], vector.items[j]};
            terms[count++] = expr_product(dag, factors, NULL, G_N_ELEMENTS(factors));
        }
    }
    return expr_sum(dag, terms, NULL, count);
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
