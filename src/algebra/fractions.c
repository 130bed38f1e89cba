/* Rational functions of atoms, on FLINT's sparse polynomials, with a cap on every operation. */
#include "algebra/atoms.h"
#include "expr/transform.h"

enum {
    ATOM_LIMIT = 2048,
    TERM_LIMIT = 30000,
    WORK_LIMIT = 6000000, /* in products of terms, weighted by their words */
    DEGREE_LIMIT = 4096,
    GCD_TERM_LIMIT = 1500,
    GCD_DEGREE_LIMIT = 256,
};

typedef struct {
    fmpq_mpoly_t numerator, denominator;
} Fraction;

typedef struct {
    const fmpq_mpoly_ctx_struct *context;
    slong work;
} Ring;

static void fraction_init(Fraction *x, const Ring *ring)
{
    fmpq_mpoly_init(x->numerator, ring->context);
    fmpq_mpoly_init(x->denominator, ring->context);
    fmpq_mpoly_one(x->denominator, ring->context);
}

static void fraction_clear(Fraction *x, const Ring *ring)
{
    fmpq_mpoly_clear(x->numerator, ring->context);
    fmpq_mpoly_clear(x->denominator, ring->context);
}

static slong length(const fmpq_mpoly_t p) { return p->zpoly->length; }

static slong coefficient_words(const fmpq_mpoly_t p)
{
    return (ABS(fmpz_mpoly_max_bits(p->zpoly)) + (slong)fmpq_height_bits(p->content)) / FLINT_BITS;
}

static bool charge(Ring *ring, slong pairs, const fmpq_mpoly_t a, const fmpq_mpoly_t b)
{
    slong words =
        1 + fmpq_mpoly_ctx_nvars(ring->context) / 16 + coefficient_words(a) + coefficient_words(b);
    ring->work += pairs * words;
    return ring->work <= WORK_LIMIT;
}

static bool multiply(Ring *ring, fmpq_mpoly_t z, const fmpq_mpoly_t a, const fmpq_mpoly_t b)
{
    if (!charge(ring, length(a) * length(b), a, b))
        return false;
    fmpq_mpoly_mul(z, a, b, ring->context);
    return length(z) <= TERM_LIMIT;
}

static bool multiply_by_power(Ring *ring, fmpq_mpoly_t z, const fmpq_mpoly_t base, slong exponent)
{
    if (fmpq_mpoly_is_one(base, ring->context))
        return true;
    if (exponent > DEGREE_LIMIT ||
        exponent * fmpq_mpoly_total_degree_si(base, ring->context) > DEGREE_LIMIT)
        return false;
    bool fits = true;
    for (slong i = 0; fits && i < exponent; i++)
        fits = multiply(ring, z, z, base);
    return fits;
}

static bool suits_gcd(const Ring *ring, const fmpq_mpoly_t p)
{
    return length(p) <= GCD_TERM_LIMIT &&
           fmpq_mpoly_total_degree_si(p, ring->context) <= GCD_DEGREE_LIMIT;
}

/* Divides both by their gcd, unless that would be costly: the quotient a / b stays the same. */
static void cancel(Ring *ring, fmpq_mpoly_t a, fmpq_mpoly_t b)
{
    const fmpq_mpoly_ctx_struct *context = ring->context;
    bool is_easy = length(a) == 1 || length(b) == 1 || (suits_gcd(ring, a) && suits_gcd(ring, b));
    if (fmpq_mpoly_is_fmpq(b, context) || !is_easy ||
        !charge(ring, 50 * (length(a) + length(b)), a, b))
        return;
    fmpq_mpoly_t divisor;
    fmpq_mpoly_init(divisor, context);
    if (fmpq_mpoly_gcd(divisor, a, b, context) && !fmpq_mpoly_is_fmpq(divisor, context)) {
        fmpq_mpoly_divides(a, a, divisor, context);
        fmpq_mpoly_divides(b, b, divisor, context);
    }
    fmpq_mpoly_clear(divisor, context);
}

/* z += x, over the least common denominator. Overwrites x. */
static bool add(Ring *ring, Fraction *z, Fraction *x)
{
    bool fits = true;
    if (!fmpq_mpoly_equal(z->denominator, x->denominator, ring->context)) {
        fmpq_mpoly_t own;
        fmpq_mpoly_init(own, ring->context);
        fmpq_mpoly_set(own, z->denominator, ring->context);
        cancel(ring, own, x->denominator);
        fits = multiply(ring, x->numerator, x->numerator, own) &&
               multiply(ring, z->numerator, z->numerator, x->denominator) &&
               multiply(ring, z->denominator, z->denominator, x->denominator);
        fmpq_mpoly_clear(own, ring->context);
    }
    if (!fits ||
        !charge(ring, length(z->numerator) + length(x->numerator), z->numerator, x->numerator))
        return false;
    fmpq_mpoly_add(z->numerator, z->numerator, x->numerator, ring->context);
    return length(z->numerator) <= TERM_LIMIT;
}

/* Adds terms first..last-1 of the sum to z, which is 0, by halves: that keeps long sums cheap. */
static bool add_terms(Ring *ring, Fraction *z, Expr sum, size_t first, size_t last,
                      GHashTable *values)
{
    if (last - first == 1) {
        const Fraction *term = g_hash_table_lookup(values, sum->operands[first]);
        fmpq_mpoly_scalar_mul_fmpq(z->numerator, term->numerator, sum->weights + first,
                                   ring->context);
        fmpq_mpoly_set(z->denominator, term->denominator, ring->context);
        return true;
    }
    Fraction rest;
    fraction_init(&rest, ring);
    size_t middle = first + (last - first) / 2;
    bool fits = add_terms(ring, z, sum, first, middle, values) &&
                add_terms(ring, &rest, sum, middle, last, values) && add(ring, z, &rest);
    fraction_clear(&rest, ring);
    return fits;
}

static bool evaluate_sum(Ring *ring, Fraction *z, Expr sum, GHashTable *values)
{
    Fraction constant;
    fraction_init(&constant, ring);
    fmpq_mpoly_set_fmpq(constant.numerator, sum->value, ring->context);
    bool fits = add_terms(ring, z, sum, 0, sum->count, values) && add(ring, z, &constant);
    fraction_clear(&constant, ring);
    return fits;
}

static bool evaluate_product(Ring *ring, Fraction *z, Expr product, GHashTable *values)
{
    fmpq_mpoly_one(z->numerator, ring->context);
    for (size_t i = 0; i < product->count; i++) {
        const Fraction *base = g_hash_table_lookup(values, product->operands[i]);
        slong exponent = fmpz_get_si(fmpq_numref(product->weights + i));
        bool inverts = exponent < 0;
        if (!multiply_by_power(ring, inverts ? z->denominator : z->numerator, base->numerator,
                               ABS(exponent)) ||
            !multiply_by_power(ring, inverts ? z->numerator : z->denominator, base->denominator,
                               ABS(exponent)))
            return false;
    }
    return !fmpq_mpoly_is_zero(z->denominator, ring->context);
}

static bool evaluate(Ring *ring, Fraction *z, Expr node, GHashTable *values)
{
    switch (node->kind) {
    case EXPR_RATIONAL:
        fmpq_mpoly_set_fmpq(z->numerator, node->value, ring->context);
        return true;
    case EXPR_VARIABLE:
        fmpq_mpoly_gen(z->numerator, (slong)node->index, ring->context);
        return true;
    case EXPR_SUM:
        return evaluate_sum(ring, z, node, values);
    case EXPR_PRODUCT:
        return evaluate_product(ring, z, node, values);
    default:
        return false;
    }
}

static bool evaluate_all(Fractions *fractions, ExprList abstracted)
{
    Ring ring = {fractions->context, 0};
    g_autoptr(GPtrArray) nodes = expr_nodes(abstracted, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_autofree Fraction *store = g_new(Fraction, nodes->len);
    bool fits = true;
    guint done = 0;
    for (; fits && done < nodes->len; done++) {
        Fraction *value = &store[done];
        fraction_init(value, &ring);
        fits = evaluate(&ring, value, nodes->pdata[done], values);
        if (fits)
            cancel(&ring, value->numerator, value->denominator);
        g_hash_table_insert(values, nodes->pdata[done], value);
    }
    for (size_t i = 0; fits && i < abstracted.count; i++) {
        const Fraction *value = g_hash_table_lookup(values, abstracted.items[i]);
        fmpq_mpoly_set(fractions->numerators + i, value->numerator, ring.context);
        fmpq_mpoly_set(fractions->denominators + i, value->denominator, ring.context);
    }
    for (guint i = 0; i < done; i++)
        fraction_clear(&store[i], &ring);
    return fits;
}

Fractions *fractions_new(Dag *dag, ExprList roots, AtomChoice choice)
{
    ExprList atoms;
    ExprList abstracted = atoms_abstract(dag, &atoms, roots, choice);
    if (atoms.count > ATOM_LIMIT)
        return NULL;
    Fractions *fractions = g_new(Fractions, 1);
    fmpq_mpoly_ctx_init(fractions->context, MAX((slong)atoms.count, 1), ORD_LEX);
    fractions->atoms = atoms;
    fractions->count = roots.count;
    fractions->numerators = g_new(fmpq_mpoly_struct, roots.count);
    fractions->denominators = g_new(fmpq_mpoly_struct, roots.count);
    for (size_t i = 0; i < roots.count; i++) {
        fmpq_mpoly_init(fractions->numerators + i, fractions->context);
        fmpq_mpoly_init(fractions->denominators + i, fractions->context);
    }
    if (evaluate_all(fractions, abstracted))
        return fractions;
    fractions_free(fractions);
    return NULL;
}

void fractions_free(Fractions *fractions)
{
    if (!fractions)
        return;
    for (size_t i = 0; i < fractions->count; i++) {
        fmpq_mpoly_clear(fractions->numerators + i, fractions->context);
        fmpq_mpoly_clear(fractions->denominators + i, fractions->context);
    }
    fmpq_mpoly_ctx_clear(fractions->context);
    g_free(fractions->numerators);
    g_free(fractions->denominators);
    g_free(fractions);
}

Expr fractions_to_expr(Dag *dag, const Fractions *fractions, const fmpq_mpoly_t polynomial)
{
    size_t count = (size_t)length(polynomial), atoms = fractions->atoms.count;
    g_autofree Expr *monomials = g_new(Expr, count + 1);
    g_autofree slong *degrees = g_new(slong, atoms + 1);
    g_autofree fmpq *exponents = g_new(fmpq, atoms + 1);
    fmpq *coefficients = _fmpq_vec_init((slong)count + 1);
    for (size_t i = 0; i < count; i++) {
        fmpq_mpoly_get_term_coeff_fmpq(coefficients + i, polynomial, (slong)i, fractions->context);
        fmpq_mpoly_get_term_exp_si(degrees, polynomial, (slong)i, fractions->context);
        for (size_t j = 0; j < atoms; j++)
            exponents[j] = (fmpq){degrees[j], 1};
        monomials[i] = expr_product(dag, fractions->atoms.items, exponents, atoms);
    }
    Expr sum = expr_sum(dag, monomials, coefficients, count);
    _fmpq_vec_clear(coefficients, (slong)count + 1);
    return sum;
}
