#include "calculus/assumption.h"
#include "algebra/normal.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum {
    PARTS_DEPTH = 3,         /* levels of operands whose signs are asked for */
    DEDUCTION_DEPTH = 4,     /* levels of parts that a fact is passed down to */
    WIDE_SUM = 8,            /* terms: a longer sum rarely has one sign */
    RECENT_LIMIT = 64,       /* older facts count only for their own value */
    ALGEBRA_NODES_LIMIT = 60 /* for shifting, completing squares and factoring */
};

/* A list of facts being extended, and how many more levels of parts may be looked into. */
typedef struct {
    Calculus *calculus;
    const Assumption *known;
    unsigned depth;
} Deduction;

static const Assumption *deduce(Deduction from, Expr value, Signs signs);

/* For value = k |u| + c or k u^2 + c. */
static const Assumption *deduce_of_size(Deduction from, Expr value, Signs signs)
{
    Dag *dag = from.calculus->dag;
    ExprParts terms = expr_terms(dag, value);
    if (terms.count != 1)
        return from.known;
    Expr size = terms.items[0];
    LOCAL_FMPQ(level);
    fmpq_div(level, terms.constant, terms.weights);
    fmpq_neg(level, level);
    Expr bound = expr_rational(dag, level);
    signs = fmpq_sgn(terms.weights) < 0 ? signs_negate(signs) : signs; /* now of size - bound */

    if (size->kind == EXPR_PRODUCT && size->count == 1 && fmpq_cmp_si(size->weights, 2) == 0)
        bound = expr_sqrt(dag, bound);
    else if (!expr_is_application(size, PRIMITIVE(ABS)))
        return from.known;
    if (!expr_is_valid(bound))
        return from.known;
    Expr u = size->operands[0];
    if (signs_within(signs_add(signs, bound->signs), SIGNS_POSITIVE))
        return deduce(from, u, SIGNS_NONZERO);
    if (!signs_within(signs, SIGNS_NONPOSITIVE))
        return from.known;
    Signs below = signs_add(signs, SIGNS_NONPOSITIVE);
    from.known = deduce(from, expr_sub(dag, u, bound), below);
    return deduce(from, expr_add(dag, u, bound), signs_negate(below));
}

static const Assumption *deduce(Deduction from, Expr value, Signs signs)
{
    Dag *dag = from.calculus->dag;
    if (!expr_is_valid(value) || !expr_has(value, HAS_VARIABLE) || from.depth-- == 0)
        return from.known;
    signs &= value->signs;
    Assumption *fact = DAG_NEW(dag, Assumption, 1);
    *fact = (Assumption){value, signs, from.known};
    from.known = fact;
    if (signs & SIGNS_ZERO)
        return deduce_of_size(from, value, signs);
    if (value->kind == EXPR_NORM)
        return deduce(from, expr_power_si(dag, value, 2), SIGNS_POSITIVE);
    for (size_t i = 0; value->kind == EXPR_PRODUCT && i < value->count; i++)
        from.known = deduce(from, value->operands[i], SIGNS_NONZERO);
    return deduce_of_size(from, value, signs);
}

const Assumption *assume(Calculus *calculus, const Assumption *known, Expr value, Signs signs)
{
    return deduce((Deduction){calculus, known, DEDUCTION_DEPTH}, value, signs);
}

const Assumption *assume_domain(Calculus *calculus, const Assumption *known, Domain domain)
{
    for (size_t i = 0; i < domain.count; i++)
        known = assume(calculus, known, domain.items[i].value, domain.items[i].signs);
    return known;
}

static const fmpq *weight_in(ExprParts terms, Expr item)
{
    for (size_t i = 0; i < terms.count; i++) {
        if (terms.items[i] == item)
            return terms.weights + i;
    }
    return NULL;
}

/* Writes e = k value + rest, with k chosen to cancel a term that they share. */
static Signs signs_by_fact(Calculus *calculus, const Assumption *fact, Expr e, ExprParts terms)
{
    Dag *dag = calculus->dag;
    if (e == fact->value)
        return fact->signs;
    if (!(e->variables & fact->value->variables))
        return SIGNS_ANY;
    ExprParts own = expr_terms(dag, fact->value);
    for (size_t i = 0; i < own.count && own.count <= terms.count + WIDE_SUM; i++) {
        const fmpq *weight = weight_in(terms, own.items[i]);
        if (!weight || !expr_has(own.items[i], HAS_VARIABLE))
            continue;
        LOCAL_FMPQ(k);
        fmpq_div(k, weight, own.weights + i);
        Expr rest = expr_sub(dag, e, expr_scale(dag, k, fact->value));
        if (!expr_is_valid(rest))
            return SIGNS_ANY;
        Signs rest_signs =
            expr_has(rest, HAS_VARIABLE) ? rest->signs : calculus_signs(calculus, rest);
        return signs_add(signs_multiply(signs_of(fmpq_sgn(k)), fact->signs), rest_signs);
    }
    return SIGNS_ANY;
}

static Signs signs_to_depth(Calculus *calculus, const Assumption *known, Expr e, unsigned depth);

static Signs select_signs(Calculus *calculus, const Assumption *known, Expr e, unsigned depth)
{
    Expr test = e->operands[0];
    Signs possible = signs_to_depth(calculus, known, test, depth), signs = SIGNS_NONE;
    for (unsigned i = 0; i < 3; i++) {
        if (possible & 1U << i)
            signs |= signs_to_depth(calculus, assume(calculus, known, test, 1U << i),
                                    e->operands[i + 1], depth);
    }
    return signs;
}

/* Lets the constructors work the signs out, on symbols that have those of the operands. */
static Signs signs_by_parts(Calculus *calculus, const Assumption *known, Expr e, unsigned depth)
{
    if (e->kind == EXPR_SELECT)
        return select_signs(calculus, known, e, depth);
    if (e->count == 0 || (e->kind == EXPR_SUM && e->count > WIDE_SUM && e->signs == SIGNS_ANY) ||
        e->kind == EXPR_EXPECT || expr_has(e, HAS_PENDING))
        return SIGNS_ANY;
    g_autofree Expr *symbols = g_new(Expr, e->count);
    bool narrows = false;
    for (size_t i = 0; i < e->count; i++) {
        Signs signs = signs_to_depth(calculus, known, e->operands[i], depth);
        if (signs == SIGNS_NONE)
            return SIGNS_NONE;
        narrows = narrows || signs != e->operands[i]->signs;
        symbols[i] = calculus_symbol(calculus, "operand", i, signs);
    }
    Expr pattern = narrows ? expr_rebuild(calculus->dag, e, symbols) : e;
    return expr_is_valid(pattern) ? pattern->signs : SIGNS_ANY;
}

static Signs signs_to_depth(Calculus *calculus, const Assumption *known, Expr e, unsigned depth)
{
    if (!expr_is_valid(e))
        return SIGNS_ANY;
    if (!expr_has(e, HAS_VARIABLE))
        return calculus_signs(calculus, e);
    Signs signs = e->signs;
    ExprParts terms = expr_terms(calculus->dag, e);
    unsigned seen = 0;
    for (const Assumption *fact = known; fact; fact = fact->next) {
        if (fact->value == e || seen++ < RECENT_LIMIT)
            signs &= signs_by_fact(calculus, fact, e, terms);
    }
    if (depth > 0 && !signs_are_single(signs))
        signs &= signs_by_parts(calculus, known, e, depth - 1);
    Expr like = depth > 0 ? of_like_sign(calculus->dag, e) : NULL;
    if (like && !signs_are_single(signs))
        signs &= signs_to_depth(calculus, known, like, depth - 1);
    return signs;
}

/* With each variable that a fact bounds written as the bound plus a symbol of known sign. */
static Expr shifted(Calculus *calculus, const Assumption *known, Expr e)
{
    Dag *dag = calculus->dag;
    size_t index = 0;
    for (const Assumption *fact = known; fact && index < RECENT_LIMIT; fact = fact->next) {
        ExprParts terms = expr_terms(dag, fact->value);
        Expr variable = terms.count == 1 ? terms.items[0] : NULL;
        if (!variable || variable->kind != EXPR_VARIABLE || variable->signs != SIGNS_ANY ||
            !signs_keep_a_side(fact->signs) || fact->signs == SIGNS_NONE)
            continue;
        Expr gap = fact->signs == SIGNS_ZERO
                       ? expr_integer(dag, 0)
                       : calculus_symbol(calculus, "gap", index++, fact->signs);
        Expr solution = expr_div(dag, expr_sub(dag, gap, expr_rational(dag, terms.constant)),
                                 expr_rational(dag, terms.weights));
        e = expr_replace(dag, e, variable, solution);
    }
    return e;
}

/* a x^2 + b x + c is a square of the sign of a, plus c - b^2/(4a). */
static Signs signs_by_squares(Calculus *calculus, Expr e)
{
    Dag *dag = calculus->dag;
    Signs squares = SIGNS_ZERO;
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    for (size_t i = 0; i < variables.count && signs_keep_a_side(squares); i++) {
        Expr c[3];
        if (!terms_polynomial(c, dag, e, variables.items[i], 2) || !expr_is_rational(c[2]) ||
            expr_is_zero(c[2]))
            continue;
        squares |= c[2]->signs;
        e = algebra_expand(dag, expr_sub(dag, c[0],
                                         expr_div(dag, expr_mul(dag, c[1], c[1]),
                                                  expr_mul(dag, expr_integer(dag, 4), c[2]))));
    }
    return squares == SIGNS_ZERO ? SIGNS_ANY : signs_add(squares, calculus_signs(calculus, e));
}

static bool is_quotient(Expr node)
{
    for (size_t i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++) {
        if (fmpq_sgn(node->weights + i) < 0)
            return true;
    }
    return false;
}

Signs signs_given(Calculus *calculus, const Assumption *known, Expr e)
{
    Signs signs = signs_to_depth(calculus, known, e, PARTS_DEPTH);
    if (!signs_are_single(signs))
        signs &= calculus_signs(calculus, e);
    if (signs_are_single(signs) || !expr_has(e, HAS_VARIABLE) || !is_small(e, ALGEBRA_NODES_LIMIT))
        return signs;
    if (known)
        signs &= calculus_signs(calculus, shifted(calculus, known, e));
    if (e->kind != EXPR_SUM || e->depth < 2 || expr_has(e, HAS_SWITCH | HAS_EXPECT | HAS_PENDING))
        return signs;
    bool is_regular = !expr_has(e, HAS_SINGULARITY);
    if (is_regular && !signs_are_single(signs))
        signs &= signs_by_squares(calculus, e);
    bool may_factor = (known && is_regular) || has_node_where((ExprList){&e, 1}, is_quotient);
    if (may_factor && !signs_are_single(signs))
        signs &= signs_to_depth(calculus, known, factored_if_cheap(calculus->dag, e), PARTS_DEPTH);
    return signs;
}
