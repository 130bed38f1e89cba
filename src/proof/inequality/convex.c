/* Steps that show convexity. */
#include "algebra/normal.h"
#include "calculus/calculus.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/cases.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/matrix.h"

enum { HESSIAN_ORDER_LIMIT = 128 };

/* direction * e is convex. */
static bool require_convex(Step *step, int direction, Expr e)
{
    Task task = step->task;
    task.e = direction > 0 ? e : expr_neg(step->dag, e);
    if (!expr_is_affine_in(e, task.convex_in))
        step_require_task(step, task);
    return true;
}

/* side * e >= 0. */
static void require_side(Step *step, int side, Expr e)
{
    step_require(step, step->scope, e, signs_of(side) | SIGNS_ZERO);
}

/* For the argument of a convex function that is even, and so rises on either side of 0. */
static bool require_convex_size(Step *step, int side, Expr argument)
{
    if (expr_is_affine_in(argument, step->task.convex_in))
        return true;
    require_side(step, side, argument);
    return require_convex(step, side, argument);
}

/* h(sum of w_i t_i), for w_i, t_i >= 0, is convex if each h(t_i) is: for h = log, and for h a power
 * below 1, which gives a norm. */
static bool require_convex_terms(Step *step, Expr sum, const fmpq *exponent)
{
    Dag *dag = step->dag;
    if (sum->kind != EXPR_SUM || fmpq_sgn(sum->value) < 0)
        return false;
    for (size_t i = 0; i < sum->count; i++) {
        Expr term = expr_scale(dag, sum->weights + i, sum->operands[i]);
        bool varies = expr_depends_on_any(term, step->task.convex_in);
        step_require(step, step->scope, term,
                     exponent || !varies ? SIGNS_NONNEGATIVE : SIGNS_POSITIVE);
        require_convex(step, 1, exponent ? expr_power(dag, term, exponent) : expr_log(dag, term));
    }
    return true;
}

/* On b >= 0, b^p rises and is convex for p > 1, rises and is concave for 0 < p < 1, and falls and
 * is convex for p < 0. On b <= 0 an integer power is +-(-b)^p. */
static bool compose_power(Step *step, int direction, int side, Expr base, const fmpq_t exponent)
{
    bool is_whole = rational_is_integer(exponent);
    bool is_even = is_whole && fmpz_is_even(fmpq_numref(exponent));
    if (fmpq_sgn(exponent) > 0 && fmpq_cmp_si(exponent, 1) < 0)
        return direction < 0 ? require_convex(step, -1, base)
                             : require_convex_terms(step, base, exponent);
    if (is_even && fmpq_sgn(exponent) > 0)
        return direction > 0 && require_convex_size(step, side, base);
    side = is_even ? side : is_whole ? direction : 1;
    if (is_whole)
        require_side(step, side, base);
    return (direction > 0 || (is_whole && !is_even)) &&
           require_convex(step, side * fmpq_sgn(exponent), base);
}

/* One factor varies, and the product of the others has the sign of `side`. */
static bool compose_product(Step *step, int direction, int side, Expr product)
{
    Dag *dag = step->dag;
    if (product->count == 1)
        return compose_power(step, direction, side, product->operands[0], product->weights);
    Expr fixed = expr_integer(dag, 1), varying = NULL;
    for (size_t i = 0; i < product->count; i++) {
        Expr factor = expr_power(dag, product->operands[i], product->weights + i);
        if (!expr_depends_on_any(factor, step->task.convex_in))
            fixed = expr_mul(dag, fixed, factor);
        else
            varying = varying ? expr_mul(dag, varying, factor) : factor;
    }
    if (!varying || expr_is_one(fixed))
        return false;
    require_side(step, side, fixed);
    return require_convex(step, direction * side, varying);
}

static bool compose_application(Step *step, int direction, int side, Expr node)
{
    Shape shape = node->primitive->shape;
    Expr argument = node->operands[0];
    if (direction > 0 && node->primitive == PRIMITIVE(LOG))
        return require_convex_terms(step, argument, NULL);
    /* log(1 + erf(u)) rises and is concave, as the normal density is log-concave. */
    Expr u = node->primitive == PRIMITIVE(LOG) ? normal_tail_argument(argument) : NULL;
    if (u && fmpq_sgn(argument->value) > 0)
        return require_convex(step, -fmpq_sgn(argument->weights), u);
    if (!(shape & (direction > 0 ? SHAPE_CONVEX : SHAPE_CONCAVE)))
        return false;
    if (shape & SHAPE_INCREASING)
        return require_convex(step, direction, argument);
    return direction > 0 && shape & SHAPE_EVEN && require_convex_size(step, side, argument);
}

/* A maximum, a norm or a top eigenvalue. */
static bool compose_supremum(Step *step, Expr node)
{
    for (size_t i = 0; i < node->count; i++) {
        Expr operand = node->operands[i];
        if (node->kind == EXPR_MAX || node->kind == EXPR_NORM)
            require_convex(step, 1,
                           node->kind == EXPR_MAX ? operand : expr_abs(step->dag, operand));
        else if (!expr_is_affine_in(operand, step->task.convex_in))
            return false;
    }
    return true;
}

static bool compose(Step *step, int direction, int side, Expr node)
{
    switch (node->kind) {
    case EXPR_PRODUCT:
        return compose_product(step, direction, side, node);
    case EXPR_APPLY:
        return compose_application(step, direction, side, node);
    case EXPR_SELECT:
        return !expr_depends_on_any(node->operands[0], step->task.convex_in) &&
               require_convex(step, direction, node->operands[1]) &&
               require_convex(step, direction, node->operands[2]) &&
               require_convex(step, direction, node->operands[3]);
    case EXPR_EXPECT:
        step->task.scope = scope_without_random(step->scope);
        return require_convex(step, direction, node->operands[0]);
    case EXPR_MAX:
    case EXPR_NORM:
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return direction > 0 && compose_supremum(step, node);
    default:
        return false;
    }
}

/* Hint: 1 or -1, the sign of an argument or a coefficient where that matters. A sum is convex if
 * its terms are, and a rising convex function of a convex one is convex. */
bool step_composition(Step *step)
{
    slong side;
    if (!step_hint_integer(&side, step, 0, -1, 1) || side == 0)
        return false;
    if (expr_is_affine_in(step->e, step->task.convex_in))
        return true;
    ExprParts terms = expr_terms(step->dag, step->e);
    if (terms.count > 1) {
        STEP_EXPLAIN(step, "Each term of %s is convex.", expr_text(step->dag, step->e));
        for (size_t i = 0; i < terms.count; i++)
            require_convex(step, fmpq_sgn(terms.weights + i), terms.items[i]);
        return true;
    }
    STEP_EXPLAIN(step, "%s is convex by composition.", expr_text(step->dag, step->e));
    return compose(step, fmpq_sgn(terms.weights), (int)side, terms.items[0]);
}

/* Hints: convex parts of e. What is left is convex too. */
bool step_convex_sum(Step *step)
{
    for (size_t i = 0; i < step->hints.count; i++) {
        if (!require_defined(step, step->hints.items[i]))
            return false;
        require_convex(step, 1, step->hints.items[i]);
    }
    Expr parts = expr_sum(step->dag, step->hints.items, NULL, step->hints.count);
    Expr rest = expr_sub(step->dag, step->e, parts);
    return expr_is_affine_in(rest, step->task.convex_in) || algebra_is_zero(step->dag, rest) ||
           require_convex(step, 1, rest);
}

/* e is continuous on the box, and inside it smooth, with a positive semidefinite Hessian. A side of
 * no length has no inside, so the box is opened only in one dimension. */
bool step_hessian(Step *step)
{
    Dag *dag = step->dag;
    Expr *used = DAG_NEW(dag, Expr, step->task.convex_in.count);
    size_t order = 0;
    for (size_t i = 0; i < step->task.convex_in.count; i++) {
        Expr x = step->task.convex_in.items[i];
        if (expr_depends_on(step->e, x))
            used[order++] = x;
    }
    if (order == 0 || order > HESSIAN_ORDER_LIMIT)
        return false;
    ExprList variables = {used, order};
    Scope inside = *step->scope;
    if (order == 1) {
        End ends[2];
        scope_ends(ends, step->scope, used[0]);
        ends[SIDE_LOWER].open = ends[SIDE_UPPER].open = true;
        inside = scope_with_ends(step->scope, used[0], ends);
    }
    if (!require_continuous(step, step->scope, step->e, variables) ||
        !require_smooth(step, &inside, step->e, variables))
        return false;
    const Expr *hessian = second_derivatives(dag, step->e, variables).items;
    STEP_EXPLAIN(step, "The second derivative of %s is %s.", expr_text(dag, step->e),
                 order == 1 ? relation_text(dag, hessian[0], SIGNS_NONNEGATIVE)
                            : "positive semidefinite");
    step_require(step, &inside, least_eigenvalue(dag, hessian, order), SIGNS_NONNEGATIVE);
    return true;
}

/* Hints: as for `step_substitute`, with affine values, and a pattern that is free of the variables
 * and convex in the fresh ones. */
bool step_ridge(Step *step)
{
    Scope scope;
    ExprList names;
    if (!step_read_pattern(step, &scope, &names) ||
        expr_depends_on_any(step->hints.items[0], step->task.convex_in))
        return false;
    for (size_t i = 1; i < step->hints.count; i++) {
        if (!expr_is_affine_in(step->hints.items[i], step->task.convex_in))
            return false;
    }
    step_require_task(step, task_convex(&scope, step->hints.items[0], names));
    return true;
}

/* The formula of e between `ends`, of which it requires that it is convex up to the closed ones
 * among `reach`; NULL if the step fails. */
static Expr require_piece(Step *step, Expr x, const End ends[2], const End reach[2])
{
    ExprList variable = step->task.convex_in;
    Scope between = scope_with_ends(step->scope, x, ends);
    Scope closed = scope_with_ends(step->scope, x, reach);
    Expr piece = scope_resolve(&between, step->e);
    if (!require_pattern_defined(step, &between, piece, (ExprList){0}, (ExprList){0}) ||
        !require_continuous(step, &closed, piece, variable) ||
        !require_smooth(step, &between, piece, variable) ||
        !require_continuous(step, &closed, expr_derivative(step->dag, piece, x), variable))
        return NULL;
    step_require_task(step, task_convex(&closed, piece, variable));
    return piece;
}

/* At the cut, e and both pieces have one value, and the slope does not fall. */
static void require_joint(Step *step, Expr x, Expr cut, Expr left, Expr right)
{
    Dag *dag = step->dag;
    Expr jump = expr_sub(dag, right, left);
    Expr gaps[] = {jump, expr_sub(dag, step->e, left), expr_derivative(dag, jump, x)};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++)
        step_require(step, step->scope, expr_replace(dag, gaps[i], x, cut),
                     i < 2 ? SIGNS_ZERO : SIGNS_NONNEGATIVE);
}

/* Hints: rising constants that cut the range of the one variable into pieces, on each of which e
 * has a smooth convex formula. */
bool step_breakpoint(Step *step)
{
    Expr x = step->task.convex_in.items[0], left = NULL;
    if (step->task.convex_in.count != 1 || x->signs != SIGNS_ANY || !is_movable(x) ||
        expr_has(step->e, HAS_EXPECT))
        return false;
    End range[2];
    scope_ends(range, step->scope, x);
    End from = range[SIDE_LOWER];
    for (size_t i = 0; i <= step->hints.count; i++) {
        bool is_last = i == step->hints.count;
        End to = is_last ? range[SIDE_UPPER] : (End){step->hints.items[i], true};
        if (!is_last && !constant_is_defined(step->scope, to.value))
            return false;
        if (from.value && to.value)
            step_require(step, step->scope, expr_sub(step->dag, to.value, from.value),
                         SIGNS_POSITIVE);
        End reach[] = {{from.value, i == 0 && from.open}, {to.value, is_last && to.open}};
        Expr right = require_piece(step, x, (End[]){from, to}, reach);
        if (!right)
            return false;
        if (left)
            require_joint(step, x, from.value, left, right);
        left = right;
        from = to;
    }
    STEP_EXPLAIN(step, "%s is continuous, convex between %s, and its slope does not fall there.",
                 expr_text(step->dag, step->e), expr_list_text(step->dag, step->hints));
    return true;
}
