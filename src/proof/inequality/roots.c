/* The sign of a polynomial in one variable, by counting its real roots. */
#include "algebra/normal.h"
#include "expr/print.h"
#include "proof/inequality/step.h"

enum {
    POLYNOMIAL_DEGREE_LIMIT = 64,
    POLYNOMIAL_BITS_LIMIT = 40000, /* the degree times the length of a coefficient */
};

/* Whether `e` is a polynomial in `x` with rational coefficients, and small enough for exact work.
 */
static bool polynomial_from_expr(fmpq_poly_t p, Dag *dag, Expr e, Expr x)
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
