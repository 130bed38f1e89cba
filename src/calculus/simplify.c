#include "calculus/simplify.h"
#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "calculus/tidy.h"
#include "expr/primitive.h"
#include "expr/transform.h"

/* Trees of selects are tried for a few small values with few tests: their size is exponential. */
enum { NODES_LIMIT = 300, TESTS_LIMIT = 3, VALUES_LIMIT = 16 };

/* Whether the product has a positive power of primitive(test). */
static bool has_power_of(Dag *dag, ExprParts factors, const Primitive *primitive, Expr test)
{
    Expr base = primitive ? expr_apply(dag, primitive, test) : test;
    for (size_t i = 0; i < factors.count; i++) {
        if (factors.items[i] == base && fmpq_sgn(factors.weights + i) > 0)
            return true;
    }
    return false;
}

/* Whether the factor is sign(u), and another one is 0 where u is. */
static bool is_idle_sign(Dag *dag, ExprParts factors, size_t index)
{
    Expr factor = factors.items[index];
    return factor->kind == EXPR_SELECT && factor == expr_sign(dag, factor->operands[0]) &&
           (has_power_of(dag, factors, PRIMITIVE(ABS), factor->operands[0]) ||
            has_power_of(dag, factors, NULL, factor->operands[0]));
}

/* Whether the factor is a select that is 1 wherever a relu among the factors is not 0. */
static bool is_idle_step(Dag *dag, ExprParts factors, size_t index)
{
    Expr factor = factors.items[index];
    if (factor->kind != EXPR_SELECT || fmpq_sgn(factors.weights + index) < 0)
        return false;
    Expr test = factor->operands[0];
    return (expr_is_one(factor->operands[3]) &&
            has_power_of(dag, factors, PRIMITIVE(RELU), test)) ||
           (expr_is_one(factor->operands[1]) &&
            has_power_of(dag, factors, PRIMITIVE(RELU), expr_neg(dag, test)));
}

Expr up_to_sign(Dag *dag, Expr e)
{
    ExprParts factors = expr_factors(dag, e);
    for (size_t i = 0; i < factors.count; i++) {
        if (fmpq_is_one(factors.weights + i) && is_idle_sign(dag, factors, i))
            return expr_div(dag, e, factors.items[i]);
    }
    return e;
}

/* What a product may be multiplied by, for this factor's sake, without a change of value. */
static Expr correction(Dag *dag, ExprParts factors, size_t index)
{
    Expr factor = factors.items[index];
    const fmpq *exponent = factors.weights + index;
    bool is_whole = rational_is_integer(exponent) && fmpq_sgn(exponent) > 0;
    if (is_idle_step(dag, factors, index) ||
        (is_whole && fmpz_is_even(fmpq_numref(exponent)) && is_idle_sign(dag, factors, index)))
        return expr_power_si(dag, expr_power(dag, factor, exponent), -1);
    for (size_t i = 0;
         is_whole && expr_is_application(factor, PRIMITIVE(SINH)) && i < factors.count; i++) {
        Expr cosh = factors.items[i];
        if (expr_is_application(cosh, PRIMITIVE(COSH)) &&
            cosh->operands[0] == factor->operands[0] && fmpq_sgn(factors.weights + i) < 0) {
            Expr tanh = expr_apply(dag, PRIMITIVE(TANH), cosh->operands[0]);
            return expr_power(dag, expr_div(dag, expr_mul(dag, tanh, cosh), factor), exponent);
        }
    }
    return NULL;
}

static Expr simplify_product(ExprMap *map, Expr node, void *context)
{
    Dag *dag = context;
    Expr e = expr_map_operands(map, node);
    if (node->kind != EXPR_PRODUCT)
        return e;
    ExprParts factors = expr_factors(dag, e);
    for (size_t i = 0; i < factors.count; i++) {
        Expr factor = correction(dag, factors, i);
        e = factor ? expr_mul(dag, e, factor) : e;
    }
    return e;
}

static bool is_plain(Expr e)
{
    return expr_is_valid(e) && !expr_has(e, HAS_SWITCH | HAS_SINGULARITY);
}

/* As one tree of selects, in which `last` is asked only after the other tests. */
static Expr as_tree(Calculus *calculus, const Assumption *known, Expr e, Expr last)
{
    Dag *dag = calculus->dag;
    ExprList tests = pieces_tests(dag, e);
    if (tests.count == 0 || tests.count > TESTS_LIMIT)
        return tidy(dag, e);
    bool waits = tests.items[0] == last && tests.count > 1 && !expr_has(tests.items[1], HAS_SWITCH);
    Expr test = tests.items[waits ? 1 : 0];
    Signs possible = signs_given(calculus, known, test);
    Expr branches[3] = {NULL}, taken = NULL;
    for (unsigned i = 0; i < 3; i++) {
        if (possible & 1U << i)
            taken = branches[i] = as_tree(calculus, assume(calculus, known, test, 1U << i),
                                          pieces_take(dag, e, test, 1U << i), last);
    }
    if (!taken)
        return e;
    Expr below = branches[0] ? branches[0] : taken, above = taken;
    if (is_plain(below) && is_plain(above) && algebra_equal(dag, below, above))
        below = above = size_of(below) < size_of(above) ? below : above;
    Expr tie = branches[1] ? branches[1] : below;
    for (size_t i = 0; i < 2 && tie != below && tie != above; i++) {
        Expr side = i ? above : below;
        if (!expr_has(side, HAS_SINGULARITY) &&
            pieces_vanishes_on(calculus, known, expr_sub(dag, tie, side), test))
            tie = side;
    }
    return expr_select(dag, test, below, tie, above);
}

static bool is_select(Expr e) { return e->kind == EXPR_SELECT; }

/* abs, relu and max show convexity and signs, so they give way only to a formula without a switch.
 */
static Expr with_fewer_switches(Calculus *calculus, Expr e)
{
    if (!expr_has(e, HAS_SWITCH) || expr_has(e, HAS_RANDOM | HAS_EXPECT) ||
        !is_small(e, NODES_LIMIT))
        return e;
    Expr best = e = pieces_simplify(calculus, NULL, e);
    ExprList tests = pieces_tests(calculus->dag, e);
    bool may_stay_a_tree = has_node_where((ExprList){&e, 1}, is_select);
    for (size_t i = 0; tests.count <= TESTS_LIMIT && i < tests.count && expr_has(best, HAS_SWITCH);
         i++) {
        Expr tree = as_tree(calculus, NULL, e, tests.items[i]);
        bool is_shorter =
            may_stay_a_tree && size_of(tree) < size_of(best) && signs_within(tree->signs, e->signs);
        if (expr_is_valid(tree) && (tree->traits | e->traits) == e->traits &&
            (is_shorter || !expr_has(tree, HAS_SWITCH)))
            best = tree;
    }
    return best;
}

ExprList simplified(Calculus *calculus, ExprList values)
{
    Dag *dag = calculus->dag;
    g_autoptr(ExprMap) map = expr_map_new(dag, simplify_product, dag);
    Expr *results = DAG_NEW(dag, Expr, values.count);
    for (size_t i = 0; i < values.count; i++) {
        results[i] = expr_map_apply(map, values.items[i]);
        if (values.count <= VALUES_LIMIT)
            results[i] = with_fewer_switches(calculus, results[i]);
    }
    return (ExprList){results, values.count};
}
