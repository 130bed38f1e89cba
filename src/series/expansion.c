/* Arithmetic on truncated expansions in one level's base. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "series/expander.h"

/* left * right * base^exponent. The product is formed only if the term is kept. A NULL `left`
 * stands for an unknown slow function: a remainder. */
typedef struct {
    Expr exponent, left, right;
} Summand;

typedef struct {
    Expander *expander;
    bool undecided;
} Sorting;

static int by_falling_exponent(const void *a, const void *b, void *context)
{
    Sorting *sorting = context;
    Signs order = exponents_compare(sorting->expander, ((const Summand *)a)->exponent,
                                    ((const Summand *)b)->exponent);
    sorting->undecided |= order == SIGNS_ANY;
    return (order == SIGNS_NEGATIVE) - (order == SIGNS_POSITIVE);
}

static GArray *summands_new(void) { return g_array_new(false, false, sizeof(Summand)); }

static void push(GArray *summands, Expr exponent, Expr left, Expr right)
{
    g_array_append_vals(summands, &(Summand){exponent, left, right}, 1);
}

static const Expansion *collect(const Ring *ring, GArray *summands)
{
    Expander *expander = ring->expander;
    if (!expander_spend(expander, summands->len))
        return NULL;
    Sorting sorting = {expander, false};
    g_array_sort_with_data(summands, by_falling_exponent, &sorting);

    const Summand *sorted = (const Summand *)summands->data;
    Term *terms = EXPANDER_NEW(expander, Term, MIN(ring->order, summands->len));
    Expansion *result = EXPANDER_NEW(expander, Expansion, 1);
    result->terms = terms;
    g_autofree Expr *products = g_new(Expr, summands->len);
    for (size_t first = 0, end = 0; first < summands->len && !result->remainder; first = end) {
        bool known = result->count < ring->order;
        for (; end < summands->len &&
               (end == first || by_falling_exponent(&sorted[first], &sorted[end], &sorting) == 0);
             end++)
            known &= sorted[end].left != NULL;
        if (!expr_is_valid(sorted[first].exponent))
            return NULL;
        if (!known) {
            result->remainder = sorted[first].exponent;
            break;
        }
        for (size_t i = first; i < end; i++)
            products[i] = expr_mul(expander->dag, sorted[i].left, sorted[i].right);
        Expr sum = expr_sum(expander->dag, products + first, NULL, end - first);
        if (!expr_is_valid(sum))
            return NULL;
        if (!expr_is_zero(sum))
            terms[result->count++] = (Term){sorted[first].exponent, sum};
    }
    return sorting.undecided ? NULL : result;
}

const Expansion *expansion_term(const Ring *ring, Expr coefficient, Expr exponent)
{
    if (!expr_is_valid(coefficient) || !expr_is_valid(exponent))
        return NULL;
    Term *term = EXPANDER_NEW(ring->expander, Term, 1);
    Expansion *result = EXPANDER_NEW(ring->expander, Expansion, 1);
    *term = (Term){exponent, coefficient};
    *result = (Expansion){term, expr_is_zero(coefficient) ? 0 : 1, NULL};
    return result;
}

const Expansion *expansion_sum(const Ring *ring, const Expansion *const *parts, const Expr *factors,
                               size_t count)
{
    g_autoptr(GArray) summands = summands_new();
    for (size_t i = 0; i < count; i++) {
        if (!parts[i])
            return NULL;
        if (expr_is_zero(factors[i]))
            continue;
        for (size_t k = 0; k < parts[i]->count; k++)
            push(summands, parts[i]->terms[k].exponent, factors[i], parts[i]->terms[k].coefficient);
        if (parts[i]->remainder)
            push(summands, parts[i]->remainder, NULL, NULL);
    }
    return collect(ring, summands);
}

const Expansion *expansion_add(const Ring *ring, const Expansion *a, const Expansion *b)
{
    Expr one = ring->expander->one;
    return expansion_sum(ring, (const Expansion *[]){a, b}, (Expr[]){one, one}, 2);
}

const Expansion *expansion_affine(const Ring *ring, Expr shift, Expr factor, const Expansion *a)
{
    Expander *expander = ring->expander;
    if (expr_is_zero(shift) && expr_is_one(factor))
        return a;
    const Expansion *one = expansion_term(ring, expander->one, expander->zero);
    return expansion_sum(ring, (const Expansion *[]){one, a}, (Expr[]){shift, factor}, 2);
}

/* An exponent that bounds the whole expansion; NULL if that is exactly 0. */
static Expr top_exponent(const Expansion *a)
{
    return a->count ? a->terms[0].exponent : a->remainder;
}

const Expansion *expansion_mul(const Ring *ring, const Expansion *a, const Expansion *b)
{
    Dag *dag = ring->expander->dag;
    if (!a || !b)
        return NULL;
    g_autoptr(GArray) summands = summands_new();
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            Term x = a->terms[i], y = b->terms[j];
            push(summands, expr_add(dag, x.exponent, y.exponent), x.coefficient, y.coefficient);
        }
    }
    if (a->remainder && top_exponent(b))
        push(summands, expr_add(dag, a->remainder, top_exponent(b)), NULL, NULL);
    if (b->remainder && top_exponent(a))
        push(summands, expr_add(dag, b->remainder, top_exponent(a)), NULL, NULL);
    return collect(ring, summands);
}

/* The sum of coefficients[n] small^n for n < order, plus a slow multiple of small^order. */
static const Expansion *compose(const Ring *ring, const Expr *coefficients, const Expansion *small)
{
    Expander *expander = ring->expander;
    if (!small)
        return NULL;
    if (!top_exponent(small))
        return expansion_term(ring, coefficients[0], expander->zero);
    g_autofree const Expansion **powers = g_new(const Expansion *, ring->order + 1);
    g_autofree Expr *factors = g_memdup2(coefficients, (ring->order + 1) * sizeof(Expr));
    powers[0] = expansion_term(ring, expander->one, expander->zero);
    for (size_t n = 1; n < ring->order; n++) {
        /* The first n terms of the sum come before this power, if nothing cancels. */
        Ring shorter = {expander, ring->level, ring->order - n};
        powers[n] = expansion_mul(&shorter, powers[n - 1], small);
    }
    Expr order = expr_integer(expander->dag, (slong)ring->order);
    Expansion rest = {.remainder = expr_mul(expander->dag, order, top_exponent(small))};
    powers[ring->order] = &rest;
    factors[ring->order] = expander->one;
    return expansion_sum(ring, powers, factors, ring->order + 1);
}

static Expr *coefficients_new(const Ring *ring) { return g_new0(Expr, ring->order + 1); }

/* Writes `a` as lead * (1 + small), where the leading coefficient is sharp, and returns `small`. */
static const Expansion *split_leading(Term *lead, const Ring *ring, const Expansion *a)
{
    Expander *expander = ring->expander;
    for (size_t i = 0; a && i < a->count; i++) {
        const Estimate *estimate = estimate_of(expander, a->terms[i].coefficient);
        if (estimate && estimate->zero)
            continue;
        if (!estimate_is_sharp(expander, estimate))
            return NULL;
        *lead = a->terms[i];
        Expansion rest = {a->terms + i + 1, a->count - i - 1, a->remainder};
        return expansion_mul(ring, &rest,
                             expansion_term(ring,
                                            expr_power_si(expander->dag, lead->coefficient, -1),
                                            expr_neg(expander->dag, lead->exponent)));
    }
    return NULL;
}

static const Expansion *natural_power(const Ring *ring, const Expansion *a, ulong n)
{
    if (n == 1)
        return a;
    const Expansion *half = natural_power(ring, a, n / 2);
    const Expansion *square = expansion_mul(ring, half, half);
    return n % 2 ? expansion_mul(ring, square, a) : square;
}

const Expansion *expansion_power(const Ring *ring, const Expansion *a, const fmpq_t exponent)
{
    Dag *dag = ring->expander->dag;
    if (rational_is_integer(exponent) && fmpq_sgn(exponent) > 0)
        return natural_power(ring, a, fmpz_get_ui(fmpq_numref(exponent)));

    Term lead;
    const Expansion *small = split_leading(&lead, ring, a);
    if (!small)
        return NULL;
    Expr q = expr_rational(dag, exponent);
    g_autofree Expr *binomials = coefficients_new(ring);
    binomials[0] = ring->expander->one;
    for (size_t n = 1; n < ring->order; n++)
        binomials[n] = expr_mul(dag, expr_mul(dag, binomials[n - 1], expr_fraction(dag, 1, n)),
                                expr_sub(dag, q, expr_integer(dag, (slong)n - 1)));
    return expansion_mul(ring, compose(ring, binomials, small),
                         expansion_term(ring, expr_power(dag, lead.coefficient, exponent),
                                        expr_mul(dag, q, lead.exponent)));
}

const Expansion *expansion_log(const Ring *ring, const Expansion *a)
{
    Dag *dag = ring->expander->dag;
    Term lead;
    const Expansion *small = split_leading(&lead, ring, a);
    if (!small)
        return NULL;
    g_autofree Expr *coefficients = coefficients_new(ring);
    coefficients[0] = expr_add(dag, expr_log(dag, lead.coefficient),
                               expr_mul(dag, lead.exponent, ring->level->logarithm));
    for (size_t n = 1; n < ring->order; n++)
        coefficients[n] = expr_fraction(dag, n % 2 ? 1 : -1, n);
    return compose(ring, coefficients, small);
}

/* Writes a slow `a` as center + small, and returns `small`, whose exponents are negative. */
static const Expansion *split_center(Expr *center, const Ring *ring, const Expansion *a)
{
    Expander *expander = ring->expander;
    if (!a || (a->remainder &&
               exponents_compare(expander, a->remainder, expander->zero) != SIGNS_NEGATIVE))
        return NULL;
    *center = expander->zero;
    size_t i = 0;
    for (; i < a->count; i++) {
        Signs sign = exponents_compare(expander, a->terms[i].exponent, expander->zero);
        if (sign == SIGNS_NEGATIVE)
            break;
        const Estimate *estimate = estimate_of(expander, a->terms[i].coefficient);
        if (estimate && estimate->zero)
            continue;
        if (sign != SIGNS_ZERO)
            return NULL;
        *center = a->terms[i].coefficient;
    }
    Expansion *small = EXPANDER_NEW(expander, Expansion, 1);
    *small = (Expansion){i < a->count ? &a->terms[i] : NULL, a->count - i, a->remainder};
    return small;
}

/* The limit of center / logarithm, if that is a finite constant. */
static Expr exponent_of_base(const Ring *ring, Expr center)
{
    Expander *expander = ring->expander;
    const Estimate *top = estimate_of(expander, center);
    const Estimate *bottom = estimate_of(expander, ring->level->logarithm);
    if (!top || !estimate_is_sharp(expander, bottom))
        return NULL;
    Signs order = scales_compare(expander, top->scale, bottom->scale);
    if (order == SIGNS_NEGATIVE)
        return expander->zero;
    Expr quotient = expr_div(expander->dag, top->coefficient, bottom->coefficient);
    return order == SIGNS_ZERO && !expr_has(quotient, HAS_SYMBOL) ? quotient : NULL;
}

/* exp(center + small) = base^k exp(center - k logarithm) exp(small), and the middle is slow. */
const Expansion *expansion_exp(const Ring *ring, const Expansion *a)
{
    Dag *dag = ring->expander->dag;
    Expr center;
    const Expansion *small = split_center(&center, ring, a);
    Expr k = small ? exponent_of_base(ring, center) : NULL;
    if (!k)
        return NULL;
    g_autofree Expr *coefficients = coefficients_new(ring);
    coefficients[0] = ring->expander->one;
    for (size_t n = 1; n < ring->order; n++)
        coefficients[n] = expr_mul(dag, coefficients[n - 1], expr_fraction(dag, 1, n));
    Expr slow = expr_exp(dag, expr_sub(dag, center, expr_mul(dag, k, ring->level->logarithm)));
    return expansion_mul(ring, compose(ring, coefficients, small), expansion_term(ring, slow, k));
}

const Expansion *expansion_taylor(const Ring *ring, const Primitive *primitive, const Expansion *a)
{
    Dag *dag = ring->expander->dag;
    Expr center;
    const Expansion *small = split_center(&center, ring, a);
    if (!small || !expander_spend(ring->expander, ring->order * ring->order))
        return NULL;
    Expr x = expr_variable(dag, ROLE_SYMBOL, 0, "x", SIGNS_ANY);
    Expr scaled_derivative = expr_apply(dag, primitive, x);
    g_autofree Expr *coefficients = coefficients_new(ring);
    coefficients[0] = expr_apply(dag, primitive, center);
    for (size_t n = 1; n < ring->order; n++) {
        scaled_derivative =
            expr_mul(dag, expr_derivative(dag, scaled_derivative, x), expr_fraction(dag, 1, n));
        coefficients[n] = expr_replace(dag, scaled_derivative, x, center);
    }
    return compose(ring, coefficients, small);
}
