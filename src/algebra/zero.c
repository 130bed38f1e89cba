/* The test for identities. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { REDUCTION_ROUNDS = 5, ANGLE_TERM_LIMIT = 4, ANGLE_MULTIPLE_BITS = 3 };

static bool is_trigonometric(Expr e)
{
    return e->kind == EXPR_APPLY && e->primitive->shape & SHAPE_PERIODIC;
}

/* Whether a power of the atom can be written without it. */
static bool is_algebraic(Expr atom)
{
    return atom->kind == EXPR_PRODUCT || atom->kind == EXPR_NORM ||
           expr_is_application(atom, PRIMITIVE(ABS)) || expr_is_application(atom, PRIMITIVE(COS));
}

/* cos^k = cos^(k mod 2) (1 - sin^2)^(k div 2), outside the arguments of functions. */
static Expr lower_cosines(ExprMap *map, Expr node, void *context)
{
    (void)map;
    Dag *dag = context;
    if (node->kind != EXPR_PRODUCT)
        return node->kind == EXPR_SUM ? NULL : node;
    Expr result = node;
    for (size_t i = 0; i < node->count; i++) {
        Expr cosine = node->operands[i];
        if (!expr_is_application(cosine, PRIMITIVE(COS)) || !rational_is_integer(node->weights + i))
            continue;
        slong pairs = fmpz_get_si(fmpq_numref(node->weights + i)) / 2;
        Expr sine = expr_apply(dag, PRIMITIVE(SIN), cosine->operands[0]);
        Expr square = expr_sub(dag, expr_integer(dag, 1), expr_mul(dag, sine, sine));
        result = expr_mul(dag, result, expr_power_si(dag, cosine, -2 * pairs));
        result = expr_mul(dag, result, expr_power_si(dag, square, pairs));
    }
    return result;
}

/* e = 0 if its numerator is. Writing the numerator back applies the relations of roots, absolute
 * values and norms, which may leave something to multiply out again. */
static bool numerator_vanishes(Dag *dag, Expr e)
{
    for (int round = 0; round < REDUCTION_ROUNDS && expr_is_valid(e); round++) {
        g_autoptr(Fractions) fractions = fractions_new(dag, (ExprList){&e, 1}, ATOMS_ELEMENTARY);
        if (!fractions || fmpq_mpoly_is_zero(fractions->numerators, fractions->context))
            return fractions != NULL;
        bool has_relation = false;
        for (size_t j = 0; j < fractions->atoms.count; j++) {
            has_relation |=
                is_algebraic(fractions->atoms.items[j]) &&
                fmpq_mpoly_degree_si(fractions->numerators, (slong)j, fractions->context) > 1;
        }
        if (!has_relation)
            return false;
        g_autoptr(ExprMap) lowering = expr_map_new(dag, lower_cosines, dag);
        e = expr_map_apply(lowering, fractions_to_expr(dag, fractions, fractions->numerators));
    }
    return false;
}

/* The addition theorem, for a sum of a few small integer multiples; NULL for other angles. */
static Expr split_angle(ExprMap *map, Dag *dag, Expr node)
{
    Expr angle = node->operands[0];
    if (angle->kind != EXPR_SUM || angle->count > ANGLE_TERM_LIMIT ||
        !rational_is_integer(angle->weights) ||
        fmpq_height_bits(angle->weights) > ANGLE_MULTIPLE_BITS)
        return NULL;
    Expr a = angle->operands[0], b = expr_sub(dag, angle, a); /* by parity, a has a weight >= 1 */
    Expr sin_b = expr_map_apply(map, expr_apply(dag, PRIMITIVE(SIN), b));
    Expr cos_b = expr_map_apply(map, expr_apply(dag, PRIMITIVE(COS), b));
    return expr_add(dag, expr_mul(dag, expr_apply(dag, node->primitive, a), cos_b),
                    expr_mul(dag, node->primitive->derivative(dag, a), sin_b));
}

/* Gives equal arguments one form, so that equal function values become one atom. */
static Expr normalise_arguments(ExprMap *map, Expr node, void *context)
{
    Dag *dag = context;
    if (node->kind == EXPR_SUM || node->kind == EXPR_EXPECT || node->count == 0)
        return node->kind == EXPR_SUM ? NULL : node;
    g_autofree Expr *operands = g_new(Expr, node->count);
    for (size_t i = 0; i < node->count; i++) {
        operands[i] = expr_map_apply(map, node->operands[i]);
        if (node->kind == EXPR_PRODUCT && rational_is_integer(node->weights + i))
            continue;
        Expr expanded = algebra_expand(dag, operands[i]);
        operands[i] = expr_is_valid(expanded) ? expanded : operands[i];
    }
    Expr rebuilt = expr_rebuild(dag, node, operands);
    Expr split = is_trigonometric(rebuilt) ? split_angle(map, dag, rebuilt) : NULL;
    return split ? split : rebuilt;
}

Expr algebra_under_one_expectation(Dag *dag, Expr e)
{
    ExprParts terms = expr_terms(dag, e);
    g_autofree Expr *bodies = g_new(Expr, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        bodies[i] =
            terms.items[i]->kind == EXPR_EXPECT ? terms.items[i]->operands[0] : terms.items[i];
    return expr_add(dag, expr_sum(dag, bodies, terms.weights, terms.count),
                    expr_rational(dag, terms.constant));
}

bool algebra_is_zero(Dag *dag, Expr e)
{
    if (!expr_is_valid(e) || expr_is_rational(e) || !(e->signs & SIGNS_ZERO))
        return expr_is_zero(e);
    if (expr_is_zero(algebra_expand(dag, e)) || numerator_vanishes(dag, e))
        return true;
    g_autoptr(ExprMap) map = expr_map_new(dag, normalise_arguments, dag);
    Expr normalised = expr_map_apply(map, e);
    if (normalised != e && numerator_vanishes(dag, normalised))
        return true;
    if (!expr_has(e, HAS_EXPECT) || expr_has(e, HAS_RANDOM))
        return false;
    Expr integrand = algebra_under_one_expectation(dag, e);
    return integrand != e && algebra_is_zero(dag, integrand);
}

bool algebra_equal(Dag *dag, Expr a, Expr b) { return algebra_is_zero(dag, expr_sub(dag, a, b)); }
