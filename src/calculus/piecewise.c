/* Means of piecewise functions, piece by piece against a density.
 *
 * The support is cut at the roots of the tests. When the order of two cuts or the sign of a slope
 * is not known, the whole integral is taken again for each answer, which gives one tree of selects.
 */
#include "algebra/normal.h"
#include "calculus/antiderivative.h"
#include "calculus/conditional.h"
#include "calculus/pieces.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { CUTS_LIMIT = 1500, EXPANSION_GROWTH = 3 };

typedef struct {
    Integrator integrator;
    Expr gap; /* set, on failure, to a difference of two cuts whose sign would have to be known */
    bool split_slopes;
    bool split_ties; /* whether a piece of length 0 must be left out, not integrated */
    int work;
} Cutter;

static Expr integrate_pieces(Cutter *cutter, Expr e, Support span);

/* 1 if a >= b, -1 if a <= b, and 0 if that is not known. */
static int order_of(Cutter *cutter, Expr a, Expr b)
{
    Calculus *calculus = cutter->integrator.calculus;
    Expr gap = expr_sub(calculus->dag, a, b);
    Signs signs = signs_given(calculus, cutter->integrator.known, gap);
    bool is_tie_open = cutter->split_ties && signs & SIGNS_ZERO && signs != SIGNS_ZERO;
    if (signs_keep_a_side(signs) && !is_tie_open)
        return signs & SIGNS_NEGATIVE ? -1 : 1;
    cutter->gap = gap;
    return 0;
}

/* `test` has the sign `above` beyond its root, and the opposite one before. */
static Expr integrate_about(Cutter *cutter, Expr e, Support span, Expr test, Expr root, Signs above)
{
    Dag *dag = cutter->integrator.calculus->dag;
    Expr before = pieces_take(dag, e, test, signs_negate(above)),
         beyond = pieces_take(dag, e, test, above);
    int to_lo = span.lo ? order_of(cutter, span.lo, root) : -1;
    if (to_lo >= 0)
        return to_lo ? integrate_pieces(cutter, beyond, span) : NULL;
    int to_hi = span.hi ? order_of(cutter, root, span.hi) : -1;
    if (to_hi >= 0)
        return to_hi ? integrate_pieces(cutter, before, span) : NULL;
    Expr left = integrate_pieces(cutter, before, (Support){span.lo, root});
    Expr right = left ? integrate_pieces(cutter, beyond, (Support){root, span.hi}) : NULL;
    return right ? expr_add(dag, left, right) : NULL;
}

/* `e` with each switch on `test` made on `same_sign` instead. */
static Expr with_test(Dag *dag, Expr e, Expr test, Expr same_sign)
{
    return expr_select(dag, same_sign, pieces_take(dag, e, test, SIGNS_NEGATIVE),
                       pieces_take(dag, e, test, SIGNS_ZERO),
                       pieces_take(dag, e, test, SIGNS_POSITIVE));
}

/* For a test k u^2 - c with c/k >= 0: one of the same sign, k (|u| - sqrt(c/k)). Else NULL. */
static Expr without_square(Dag *dag, Expr test, Expr z)
{
    ExprParts terms = expr_terms(dag, test);
    for (size_t i = 0; i < terms.count; i++) {
        Expr square = terms.items[i], weight = expr_rational(dag, terms.weights + i);
        if (square->kind != EXPR_PRODUCT || square->count != 1 ||
            fmpq_cmp_si(square->weights, 2) != 0)
            continue;
        Expr level = expr_sub(dag, square, expr_div(dag, test, weight));
        if (!expr_depends_on(level, z) && signs_within(level->signs, SIGNS_NONNEGATIVE))
            return expr_mul(
                dag, weight,
                expr_sub(dag, expr_abs(dag, square->operands[0]), expr_sqrt(dag, level)));
    }
    return NULL;
}

/* For a test c[0] + c[1] z whose slope is 0. */
static Expr integrate_level(Cutter *cutter, Expr e, Support span, Expr test, const Expr c[2])
{
    Integrator *integrator = &cutter->integrator;
    Calculus *calculus = integrator->calculus;
    Signs signs = signs_given(calculus, integrator->known, c[0]);
    if (signs == SIGNS_NONE ||
        (!signs_are_single(signs) && pieces_vanishes_on(calculus, NULL, c[0], c[1])))
        signs = SIGNS_ZERO;
    if (signs_are_single(signs))
        return integrate_pieces(cutter, pieces_take(calculus->dag, e, test, signs), span);
    integrator->undecided = c[0];
    return NULL;
}

static Expr integrate_across(Cutter *cutter, Expr e, Support span, Expr test)
{
    Integrator *integrator = &cutter->integrator;
    Dag *dag = integrator->calculus->dag;
    Expr c[2];
    if (!terms_polynomial(c, dag, test, integrator->variable, 1)) {
        Expr simpler = without_square(dag, test, integrator->variable);
        return simpler ? integrate_pieces(cutter, with_test(dag, e, test, simpler), span) : NULL;
    }
    Signs slope = signs_given(integrator->calculus, integrator->known, c[1]);
    if (slope == SIGNS_ZERO || slope == SIGNS_NONE)
        return integrate_level(cutter, e, span, test, c);
    if (slope != SIGNS_POSITIVE && slope != SIGNS_NEGATIVE) {
        integrator->undecided = c[1];
        return NULL;
    }
    return integrate_about(cutter, e, span, test, affine_root(dag, c), slope);
}

static Expr integrate_pieces(Cutter *cutter, Expr e, Support span)
{
    Integrator *integrator = &cutter->integrator;
    Dag *dag = integrator->calculus->dag;
    if (--cutter->work < 0 || !expr_is_valid(e))
        return NULL;
    ExprList tests = pieces_tests(dag, e);
    for (size_t i = 0; i < tests.count; i++) {
        if (expr_depends_on(tests.items[i], integrator->variable))
            return integrate_across(cutter, e, span, tests.items[i]);
    }
    return integral_over(integrator, e, span);
}

/* The ends of neighbouring pieces cancel only once they are multiplied out. */
static Expr with_ends_cancelled(Dag *dag, Expr sum)
{
    Expr expanded = algebra_expand(dag, sum);
    return expr_is_valid(expanded) && size_of(expanded) <= EXPANSION_GROWTH * size_of(sum)
               ? expanded
               : sum;
}

static Expr integrate_given(Cutter *cutter, const Assumption *known, Expr e, Support span);

/* Unless `zero_apart`, the formula for a negative test serves at 0 too. */
static Expr integrate_by_cases(Cutter *cutter, Expr e, Support span, Expr test, bool zero_apart)
{
    Calculus *calculus = cutter->integrator.calculus;
    const Assumption *known = cutter->integrator.known;
    if (!expr_has(test, HAS_VARIABLE))
        return NULL;
    Signs possible = signs_given(calculus, known, test);
    Expr branches[3] = {NULL}, taken = NULL;
    for (unsigned i = 0; i < 3; i++) {
        Signs sign = 1U << i;
        if (!(possible & sign) || (!zero_apart && sign == SIGNS_ZERO))
            continue;
        sign |= !zero_apart && sign == SIGNS_NEGATIVE ? SIGNS_ZERO : SIGNS_NONE;
        taken = branches[i] = integrate_given(cutter, assume(calculus, known, test, sign), e, span);
        if (!taken)
            return NULL;
    }
    branches[0] = branches[0] ? branches[0] : taken;
    return taken ? expr_select(calculus->dag, test, branches[0],
                               branches[1] ? branches[1] : branches[0], taken)
                 : NULL;
}

/* A slope such as a - 1 is a symbol meanwhile: multiplied out, it would not cancel its inverse. */
static Expr integrate_by_slope(Cutter *cutter, Expr e, Support span, Expr slope)
{
    Calculus *calculus = cutter->integrator.calculus;
    Dag *dag = calculus->dag;
    Expr x = slope->kind == EXPR_SUM ? slope->operands[0] : NULL, c[2];
    if (!x || x->kind != EXPR_VARIABLE || x->role != ROLE_PARAMETER || slope->count > 1 ||
        !terms_polynomial(c, dag, slope, x, 1))
        return integrate_by_cases(cutter, e, span, slope, true);
    Expr symbol = calculus_symbol(calculus, "slope", x->index, SIGNS_ANY);
    c[0] = expr_sub(dag, c[0], symbol);
    Expr integral = integrate_by_cases(cutter, expr_replace(dag, e, x, affine_root(dag, c)), span,
                                       symbol, true);
    return integral ? expr_replace(dag, integral, symbol, slope) : NULL;
}

static Expr integrate_given(Cutter *cutter, const Assumption *known, Expr e, Support span)
{
    Integrator *integrator = &cutter->integrator;
    integrator->known = known;
    integrator->undecided = cutter->gap = NULL;
    Expr integral = integrate_pieces(cutter, e, span);
    if (integral || cutter->work < 0)
        return integral ? with_ends_cancelled(integrator->calculus->dag, integral) : NULL;
    if (cutter->gap)
        return integrate_by_cases(cutter, e, span, cutter->gap, cutter->split_ties);
    return integrator->undecided && cutter->split_slopes
               ? integrate_by_slope(cutter, e, span, integrator->undecided)
               : NULL;
}

/* Such a branch may have a pole just where its piece is empty, and the pole times the length need
 * not be 0: the integral of 1/x from 0 to x is 1. */
static bool has_partial_branch(Calculus *calculus, const Assumption *known, Expr e, Expr z)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind != EXPR_SELECT || !expr_depends_on(node->operands[0], z))
            continue;
        for (size_t j = 1; j < node->count; j++) {
            if (!domain_follows(calculus, known, domain_of(calculus->dag, node->operands[j])))
                return true;
        }
    }
    return false;
}

Expr piecewise_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                    bool split_slopes)
{
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0];
    Expr weighted = expr_mul(dag, e, law_density(dag, law, z));
    Cutter cutter = {.integrator = {calculus, known, z, NULL},
                     .split_slopes = split_slopes,
                     .split_ties = has_partial_branch(calculus, known, e, z),
                     .work = CUTS_LIMIT};
    return integrate_given(&cutter, known, weighted, law_support(dag, law));
}
