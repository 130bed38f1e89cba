/* Expressions as functions of one inner expression. Each such form is guessed, and then confirmed
 * by putting the inner expression back. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "series/limit.h"

enum { DESCENT_LIMIT = 6 };

typedef struct {
    Expander *expander;
    Expr inner, argument;
} Abstraction;

/* Sums are flat, so a multiple of the inner one plus a constant is another node. */
static Expr abstract_sum(ExprMap *map, Expr node, void *context)
{
    const Abstraction *abstraction = context;
    Dag *dag = abstraction->expander->dag;
    Expr inner = abstraction->inner;
    if (!is_mixed(node) || !expander_spend(abstraction->expander, 1))
        return node;
    for (size_t i = 0; node->kind == EXPR_SUM && i < node->count; i++) {
        if (node->operands[i] != inner->operands[0] || node->count < inner->count)
            continue;
        LOCAL_FMPQ(ratio);
        fmpq_div(ratio, &node->weights[i], &inner->weights[0]);
        Expr others = expr_sub(dag, node, expr_scale(dag, ratio, inner));
        if (expr_terms(dag, others).count == node->count - inner->count)
            return expr_add(dag, expr_scale(dag, ratio, abstraction->argument),
                            expr_map_apply(map, others));
    }
    return NULL;
}

/* A factor of a product that occurs to the first power, and varies but not with t; or NULL. */
static Expr plain_factor(Expr e)
{
    for (size_t i = 0; e->kind == EXPR_PRODUCT && i < e->count; i++)
        if (fmpq_is_one(&e->weights[i]) && expr_has(e->operands[i], HAS_VARIABLE) &&
            !expr_has(e->operands[i], HAS_SYMBOL))
            return e->operands[i];
    return NULL;
}

static Expr guess_outer(Abstraction *abstraction, Expr e)
{
    Dag *dag = abstraction->expander->dag;
    Expr inner = abstraction->inner, v = abstraction->argument, factor = plain_factor(inner);
    if (factor) /* products are flat too, and t x = v is solved for x */
        return expr_replace(dag, e, factor, expr_mul(dag, v, expr_div(dag, factor, inner)));
    if (inner->kind != EXPR_SUM)
        return expr_replace(dag, e, inner, v);
    g_autoptr(ExprMap) map = expr_map_new(dag, abstract_sum, abstraction);
    return expr_map_apply(map, e);
}

static const Composite *as_function_of(Expander *expander, Expr e, Expr inner)
{
    Dag *dag = expander->dag;
    if (inner == e || !is_mixed(inner) || !expander_spend(expander, e->depth))
        return NULL;
    Expr v = expr_variable(dag, ROLE_SYMBOL, 0, "argument", inner->signs | SIGNS_ZERO);
    Expr outer = guess_outer(&(Abstraction){expander, inner, v}, e);
    if (!expr_is_valid(outer) || expr_has(outer, HAS_RANDOM | HAS_PARAMETER | HAS_EXPECT) ||
        expr_free_variables(dag, (ExprList){&outer, 1}).count != 1 ||
        expr_replace(dag, outer, v, inner) != e)
        return NULL;
    Composite *composite = EXPANDER_NEW(expander, Composite, 1);
    *composite = (Composite){outer, v, inner};
    return composite;
}

/* t x for 2 t^2 x^2 and for t |x|, and the terms that vary of a sum. */
static Expr core_of(Dag *dag, Expr e)
{
    if (e->kind == EXPR_SUM) {
        LOCAL_FMPQ(content);
        return expr_primitive_part(dag, content, expr_sub(dag, e, expr_rational(dag, e->value)),
                                   true);
    }
    if (e->kind != EXPR_PRODUCT)
        return e;
    const fmpq *least = NULL;
    for (size_t i = 0; i < e->count; i++)
        if (expr_has(e->operands[i], HAS_RANDOM | HAS_PARAMETER) && fmpq_sgn(&e->weights[i]) > 0 &&
            (!least || fmpq_cmp(&e->weights[i], least) < 0))
            least = &e->weights[i];
    Expr root = expr_integer(dag, 1);
    LOCAL_FMPQ(exponent);
    for (size_t i = 0; least && i < e->count; i++) {
        fmpq_div(exponent, &e->weights[i], least);
        if (!expr_has(e->operands[i], HAS_VARIABLE))
            continue;
        if (!rational_is_integer(exponent) && e->operands[i]->signs != SIGNS_POSITIVE)
            return e;
        Expr base = e->operands[i];
        if (expr_is_application(base, PRIMITIVE(ABS)))
            base = base->operands[0];
        root = expr_mul(dag, root, expr_power(dag, base, exponent));
    }
    return root;
}

static Expr first_mixed_operand(Expr e)
{
    for (size_t i = 0; e->kind != EXPR_EXPECT && i < e->count; i++)
        if (is_mixed(e->operands[i]))
            return e->operands[i];
    return NULL;
}

static const Composite *deepest_composite(Expander *expander, Expr e, Expr node, int depth)
{
    if (!node || depth == 0)
        return NULL;
    const Composite *found = deepest_composite(expander, e, first_mixed_operand(node), depth - 1);
    Expr core = found ? NULL : core_of(expander->dag, node);
    if (!found)
        found = as_function_of(expander, e, core);
    return found || node == core ? found : as_function_of(expander, e, node);
}

static const void *compute_composite(Expander *expander, Expr e)
{
    return deepest_composite(expander, e, first_mixed_operand(e), DESCENT_LIMIT);
}

const Composite *composite_of(Expander *expander, Expr e)
{
    return expander_recall(expander, MEMO_COMPOSITE, e, compute_composite);
}

/* Whether the leading term of this power is not just that power of the leading terms inside. */
static bool is_curved(Expr base, const fmpq_t exponent)
{
    return is_mixed(base) && (fmpq_sgn(exponent) < 0 || base->kind == EXPR_SELECT ||
                              (base->kind == EXPR_APPLY && !base->primitive->pieces));
}

/* Whether `divisor` is a factor of `e`, with each of its own factors to no higher a power. */
static bool divides(Dag *dag, Expr divisor, Expr e)
{
    ExprParts small = expr_factors(dag, divisor), large = expr_factors(dag, e);
    size_t met = 0;
    for (size_t i = 0; i < small.count; i++) {
        for (size_t j = 0; j < large.count; j++) {
            int sign = fmpq_sgn(&small.weights[i]);
            met += small.items[i] == large.items[j] &&
                   sign * fmpq_cmp(&large.weights[j], &small.weights[i]) >= 0;
        }
    }
    return met == small.count;
}

/* Multiplies `taken->outer` by each factor that is a function of its inner expression, and returns
 * how many of those are curved. */
static size_t take_factors(Composite *taken, Expr *rest, Expander *expander, Expr product)
{
    Dag *dag = expander->dag;
    size_t curved = 0;
    *rest = expander->one;
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i], power = expr_power(dag, base, &product->weights[i]);
        const Composite *own =
            is_mixed(base) ? as_function_of(expander, power, taken->inner) : NULL;
        curved += own && is_curved(base, &product->weights[i]);
        if (own)
            taken->outer = expr_mul(dag, taken->outer, own->outer);
        else
            *rest = expr_mul(dag, *rest, power);
    }
    while (expander_spend(expander, 1) && divides(dag, taken->inner, *rest)) {
        *rest = expr_div(dag, *rest, taken->inner);
        taken->outer = expr_mul(dag, taken->outer, taken->argument);
    }
    return curved;
}

const Composite *composite_factor(Expr *rest, Expander *expander, Expr product)
{
    Composite *best = EXPANDER_NEW(expander, Composite, 1);
    size_t most = 0;
    for (size_t i = 0; i < product->count; i++) {
        if (!is_curved(product->operands[i], &product->weights[i]))
            continue;
        const Composite *own = composite_of(
            expander, expr_power(expander->dag, product->operands[i], &product->weights[i]));
        if (!own || own->inner == best->inner)
            continue;
        Composite taken = {expander->one, own->argument, own->inner};
        Expr others;
        size_t curved = take_factors(&taken, &others, expander, product);
        if (curved > most) {
            most = curved;
            *best = taken;
            *rest = others;
        }
    }
    return most > 0 ? best : NULL;
}

/* e / factor, if that is a factor of each branch of `e`; else NULL. */
static Expr without_factor(Dag *dag, Expr e, Expr factor, int depth)
{
    if (e->kind != EXPR_SELECT || depth == 0)
        return expr_is_zero(e) ? e : divides(dag, factor, e) ? expr_div(dag, e, factor) : NULL;
    Expr operands[4] = {e->operands[0]};
    for (size_t i = 1; i < e->count; i++) {
        operands[i] = without_factor(dag, e->operands[i], factor, depth - 1);
        if (!operands[i])
            return NULL;
    }
    return expr_rebuild(dag, e, operands);
}

Expr select_factored(Dag *dag, Expr select)
{
    Expr branch = select;
    while (branch->kind == EXPR_SELECT)
        branch = branch->operands[expr_is_zero(branch->operands[1]) ? 3 : 1];
    ExprParts factors = expr_factors(dag, branch);
    Expr common = expr_integer(dag, 1);
    for (size_t i = 0; i < factors.count && select->kind == EXPR_SELECT; i++) {
        Expr factor = expr_power(dag, factors.items[i], &factors.weights[i]);
        bool is_plain = !is_mixed(factor) && expr_has(factor, HAS_VARIABLE) &&
                        !expr_has(factor, HAS_SINGULARITY);
        Expr quotient = is_plain ? without_factor(dag, select, factor, DESCENT_LIMIT) : NULL;
        if (quotient) {
            common = expr_mul(dag, common, factor);
            select = quotient;
        }
    }
    return expr_mul(dag, common, select);
}
