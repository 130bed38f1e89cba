#include "calculus/zeros.h"
#include "calculus/pieces.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { DEGREE_LIMIT = 16, SLOPES_LIMIT = 2, SLOPE_NODES_LIMIT = 60, THIN_DEPTH = 4, PROBES = 3 };

/* Rational values of the variables' signs: 0 for number 0, and otherwise in no special position,
 * with sizes from 11/32 to 63/32. */
static ExprList probe_point(Dag *dag, ExprList variables, size_t number)
{
    Expr *values = DAG_NEW(dag, Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++) {
        Signs signs = variables.items[i]->signs;
        bool is_negative =
            signs & SIGNS_NEGATIVE && (!(signs & SIGNS_POSITIVE) || (i * number + i / 3) % 3 == 1);
        slong size =
            number > 0 || !(signs & SIGNS_ZERO) ? (slong)(11 + (37 * i + 17 * number) % 53) : 0;
        values[i] = expr_fraction(dag, is_negative ? -size : size, 32);
    }
    return (ExprList){values, variables.count};
}

bool is_nonzero_at_a_probe(Calculus *calculus, Expr e, ExprList variables, size_t first)
{
    Dag *dag = calculus->dag;
    for (size_t number = first; number < first + PROBES; number++) {
        Expr value = expr_substitute(dag, e, variables, probe_point(dag, variables, number));
        if (holds_given(calculus, NULL, value, SIGNS_NONZERO))
            return true;
    }
    return false;
}

static bool is_nonzero_to_depth(Calculus *calculus, const Assumption *known, Expr e,
                                unsigned depth);

/* With the other variables fixed, a polynomial that is not zero has finitely many roots; and any
 * function has the slope 0 at almost all of its zeros. */
static bool is_nonzero_by_density(Calculus *calculus, const Assumption *known, Expr e,
                                  unsigned depth)
{
    Dag *dag = calculus->dag;
    Expr other = NULL;
    for (size_t i = calculus->laws.count; i-- > 0;) {
        const Law *law = calculus->laws.items + i;
        Expr z = law->variables.items[0], c[DEGREE_LIMIT + 1];
        if (!law_has_density(law) || !calculus_is_innermost(calculus, e, law))
            continue;
        if (!terms_polynomial(c, dag, e, z, DEGREE_LIMIT)) {
            other = other ? other : z;
            continue;
        }
        for (size_t k = DEGREE_LIMIT + 1; k-- > 0;) {
            if (!expr_is_zero(c[k]) && is_nonzero_to_depth(calculus, known, c[k], depth))
                return true;
        }
        return false;
    }
    return other && depth > 0 && is_small(e, SLOPE_NODES_LIMIT) &&
           is_nonzero_to_depth(calculus, known, expr_derivative(dag, e, other), depth - 1);
}

static bool is_nonzero_to_depth(Calculus *calculus, const Assumption *known, Expr e, unsigned depth)
{
    if (holds_given(calculus, known, e, SIGNS_NONZERO))
        return true;
    if (calculus_is_finitely_valued(calculus, e))
        return false;
    bool by_one_operand = e->kind == EXPR_NORM || expr_is_application(e, PRIMITIVE(ABS)) ||
                          (e->kind == EXPR_SUM && signs_keep_a_side(e->signs));
    if (by_one_operand || e->kind == EXPR_PRODUCT) {
        for (size_t i = 0; i < e->count; i++) {
            if (is_nonzero_to_depth(calculus, known, e->operands[i], depth) == by_one_operand)
                return by_one_operand;
        }
        return !by_one_operand;
    }
    return is_nonzero_by_density(calculus, known, e, depth);
}

bool is_almost_surely_nonzero(Calculus *calculus, const Assumption *known, Expr e)
{
    return is_nonzero_to_depth(calculus, known, e, SLOPES_LIMIT);
}

static bool is_thin_to_depth(Calculus *calculus, Expr e, unsigned depth);

/* An analytic function is zero on a null set unless it is zero everywhere. */
static bool is_thin_analytic(Calculus *calculus, Expr e)
{
    Dag *dag = calculus->dag;
    ExprList variables = moving_variables(dag, e);
    if (is_nonzero_at_a_probe(calculus, e, variables, 0))
        return true;
    for (size_t i = 0; i < variables.count; i++) {
        if (!(expr_derivative(dag, e, variables.items[i])->signs & SIGNS_ZERO))
            return true;
    }
    return false;
}

static bool is_thin_by_pieces(Calculus *calculus, Expr e, unsigned depth)
{
    Dag *dag = calculus->dag;
    ExprParts terms = expr_terms(dag, e);
    if (terms.count == 1 && terms.items[0]->kind == EXPR_NORM) {
        Expr level =
            expr_div(dag, expr_rational(dag, terms.constant), expr_rational(dag, terms.weights));
        return is_thin_to_depth(
            calculus,
            expr_sub(dag, expr_power_si(dag, terms.items[0], 2), expr_power_si(dag, level, 2)),
            depth);
    }
    ExprList tests = pieces_tests(dag, e);
    return tests.count > 0 && is_thin_to_depth(calculus, tests.items[0], depth) &&
           is_thin_to_depth(calculus, pieces_take(dag, e, tests.items[0], SIGNS_NEGATIVE), depth) &&
           is_thin_to_depth(calculus, pieces_take(dag, e, tests.items[0], SIGNS_POSITIVE), depth);
}

static bool is_thin_to_depth(Calculus *calculus, Expr e, unsigned depth)
{
    if (!expr_is_valid(e) || expr_has(e, HAS_EXPECT) || depth == 0)
        return false;
    if (!(e->signs & SIGNS_ZERO))
        return true;
    if (e->kind == EXPR_PRODUCT) {
        for (size_t i = 0; i < e->count; i++) {
            if (!is_thin_to_depth(calculus, e->operands[i], depth - 1))
                return false;
        }
        return true;
    }
    if (expr_has(e, HAS_SWITCH))
        return is_thin_by_pieces(calculus, e, depth - 1);
    return !expr_has(e, HAS_SINGULARITY) && is_thin_analytic(calculus, e);
}

bool is_thin(Calculus *calculus, Expr e) { return is_thin_to_depth(calculus, e, THIN_DEPTH); }

bool is_locally_finite(Calculus *calculus, Expr seam)
{
    for (const Law *law = calculus->laws.items; law < calculus->laws.items + calculus->laws.count;
         law++) {
        Expr c[2];
        if (law->kind == LAW_NAMED && law->distribution->discrete &&
            calculus_uses(calculus, seam, law) && !expr_has(seam, HAS_SINGULARITY) &&
            terms_polynomial(c, calculus->dag, seam, law->variables.items[0], 1) &&
            expr_is_rational(c[1]) && !expr_is_zero(c[1]) &&
            calculus_is_finitely_valued(calculus, c[0]))
            return true;
    }
    return calculus_is_finitely_valued(calculus, seam);
}
