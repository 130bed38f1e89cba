/* Classical inequalities and arguments, in several variables. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/parts.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

#include <math.h>

enum { CORNER_DIMENSION_LIMIT = 6, FUNCTION_LIMIT = 6, DEGREE_LIMIT = 32 };

static bool is_tied(const Scope *scope, Expr x)
{
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        if (!affine_variable(fact->value) && expr_depends_on(fact->value, x))
            return true;
    }
    return false;
}

/* What is affine in a variable is least at an end of its range. A half-line comes first, as it
 * does not double the work. */
const Proof *by_ends(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    Expr bounded = NULL;
    size_t count = 0;
    for (size_t i = 0; i < variables.count && task->scope.facts; i++) {
        Expr x = variables.items[i];
        End ends[2];
        scope_ends(ends, &task->scope, x);
        bool is_closed = (ends[0].value || ends[1].value) &&
                         (task->signs & SIGNS_ZERO || !(ends[0].open || ends[1].open));
        if (!is_closed || x->signs != SIGNS_ANY || !is_movable(x) || is_tied(&task->scope, x) ||
            !expr_is_affine_in(task->e, (ExprList){&x, 1}))
            continue;
        if (!ends[0].value || !ends[1].value)
            return decisively(search,
                              ATTEMPT(search, task, "monotone", x,
                                      expr_integer(dag, ends[0].value ? SIDE_LOWER : SIDE_UPPER),
                                      expr_integer(dag, 0)));
        bounded = x;
        count++;
    }
    return bounded && count <= CORNER_DIMENSION_LIMIT
               ? decisively(search, ATTEMPT(search, task, "concave", bounded))
               : NULL;
}

const Proof *by_monotonicity(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || variables.count > CORNER_DIMENSION_LIMIT ||
        search->derivatives > 2 || expr_has(task->e, HAS_EXPECT))
        return NULL;
    for (size_t k = 0; k < 2 * variables.count; k++) {
        Expr x = variables.items[k / 2], zero = expr_integer(dag, 0);
        End ends[2];
        scope_ends(ends, &task->scope, x);
        ExprList hints = EXPR_LIST(dag, x, expr_integer(dag, (slong)(k % 2)), zero);
        bool is_free = !ends[0].value && !ends[1].value;
        if (is_free && k % 2 == 0 && is_movable(x) &&
            signs_within(sampled_signs(search, &task->scope,
                                       expr_mul(dag, x, expr_derivative(dag, task->e, x))),
                         SIGNS_NONNEGATIVE))
            return ATTEMPT(search, task, "cases", x, expr_integer(dag, SIGNS_NONPOSITIVE),
                           expr_integer(dag, SIGNS_NONNEGATIVE));
        if (!ends[k % 2].value || !is_promising(search, task, "monotone", hints))
            continue;
        search->derivatives++;
        const Proof *proof = attempt(search, task, "monotone", hints);
        search->derivatives--;
        return proof;
    }
    return NULL;
}

/* Expands a function about the argument of another value of it, or about 0. */
const Proof *by_remainder(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) nodes = outer_nodes(task->e), calls = g_ptr_array_new();
    for (guint i = nodes->len; i-- > 0;) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_APPLY && !node->primitive->pieces && expr_has(node, HAS_VARIABLE))
            array_push(calls, node);
    }
    for (slong order = 1; order <= 2 && calls->len <= FUNCTION_LIMIT; order++) {
        for (guint k = 0; k < calls->len * calls->len; k++) {
            Expr node = calls->pdata[k / calls->len], other = calls->pdata[k % calls->len];
            Expr centre = node == other ? expr_integer(dag, 0) : other->operands[0];
            ExprList hints = EXPR_LIST(dag, node, centre, expr_integer(dag, order));
            if (node->primitive != other->primitive ||
                !is_promising(search, task, "remainder", hints))
                continue;
            int64_t held_back = search_reserve(search, search->budget->work / 2);
            const Proof *proof = attempt(search, task, "remainder", hints);
            search_release(search, held_back);
            if (proof)
                return proof;
        }
    }
    return NULL;
}

/* The summand of e that is a positive multiple of an even power of x; the power goes to `degree`.
 */
static Expr pure_power(ulong *degree, Dag *dag, ExprList summands, Expr x)
{
    for (size_t i = 0; i < summands.count; i++) {
        ExprParts factors = expr_factors(dag, summands.items[i]);
        if (factors.count == 1 && factors.items[0] == x && fmpq_sgn(factors.constant) > 0 &&
            is_natural(degree, factors.weights, DEGREE_LIMIT) && *degree % 2 == 0)
            return summands.items[i];
    }
    return NULL;
}

/* Even powers of the factors of the monomial P add up to at least k |P|^g. With that in their place
 * e may be a function of P. */
static const Proof *by_means_of(Search *search, const Task *task, Expr monomial)
{
    Dag *dag = search->dag;
    ExprList summands = expr_summands(dag, task->e);
    size_t count = monomial->count;
    Expr *hints = DAG_NEW(dag, Expr, 1 + 2 * count), rest = task->e, total = expr_integer(dag, 0);
    LOCAL_FMPQ(unit);
    for (size_t i = 0; i < count; i++) {
        ulong degree;
        Expr power = hints[1 + 2 * i] = pure_power(&degree, dag, summands, monomial->operands[i]);
        if (!power || fmpq_sgn(monomial->weights + i) < 0)
            return NULL;
        hints[2 + 2 * i] = expr_scale(dag, monomial->weights + i, expr_fraction(dag, 1, degree));
        fmpq_gcd(unit, unit, hints[2 + 2 * i]->value);
        total = expr_add(dag, total, hints[2 + 2 * i]);
        rest = expr_sub(dag, rest, power);
    }
    Expr name = scope_fresh_variables(&task->scope, task->e, 1).items[0];
    Expr mean = expr_pow(dag, expr_abs(dag, name), expr_power_si(dag, total, -1));
    for (size_t i = 0; i < count; i++) {
        Expr share = expr_div(dag, hints[2 + 2 * i], total);
        Expr coefficient = expr_rational(dag, expr_factors(dag, hints[1 + 2 * i]).constant);
        mean = expr_mul(dag, mean, expr_pow(dag, expr_div(dag, coefficient, share), share));
        hints[2 + 2 * i] = expr_div(dag, hints[2 + 2 * i], expr_rational(dag, unit));
    }
    hints[0] = expr_replace(dag, mean, name, monomial);
    Task left = task_sign(&task->scope, expr_add(dag, rest, hints[0]), task->signs);
    Expr pattern = expr_add(dag, abstracted(dag, rest, monomial, name), mean);
    return remember(search, &left, ATTEMPT(search, &left, "substitute", pattern, monomial))
               ? attempt(search, task, "means", (ExprList){hints, 1 + 2 * count})
               : NULL;
}

const Proof *by_means(Search *search, const Task *task)
{
    g_autoptr(GPtrArray) nodes = outer_nodes(task->e);
    const Proof *proof = NULL;
    for (guint i = 0; i < nodes->len && !proof && !search_is_spent(search); i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_PRODUCT && node->count > 1 && is_polynomial(node))
            proof = by_means_of(search, task, node);
    }
    return proof;
}

/* Sets column j to the exponents of the monomial, and 1. */
static void set_exponents(fmpq_mat_t system, slong j, Dag *dag, Expr monomial, ExprList variables)
{
    ExprParts factors = expr_factors(dag, monomial);
    for (size_t i = 0; i < variables.count; i++) {
        for (size_t k = 0; k < factors.count; k++) {
            if (factors.items[k] == variables.items[i])
                fmpq_set(fmpq_mat_entry(system, (slong)i, j), factors.weights + k);
        }
    }
    fmpq_one(fmpq_mat_entry(system, (slong)variables.count, j));
}

/* A polynomial with one term that may be negative, whose exponents are a mean of the others'. */
const Proof *by_circuit(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList summands = expr_summands(dag, task->e), variables = variables_of(dag, task->e);
    if (summands.count > variables.count + 2 || !is_polynomial(task->e))
        return NULL;
    g_autoptr(GPtrArray) positive = g_ptr_array_new(), hints = g_ptr_array_new();
    for (size_t i = 0; i < summands.count; i++)
        array_push(scope_signs(&task->scope, summands.items[i]) & SIGNS_NEGATIVE ? hints : positive,
                   summands.items[i]);
    if (hints->len != 1)
        return NULL;
    slong columns = positive->len;
    fmpq_mat_t system;
    fmpq_mat_init(system, (slong)variables.count + 1, columns + 1);
    for (slong j = 0; j <= columns; j++)
        set_exponents(system, j, dag, j < columns ? positive->pdata[j] : hints->pdata[0],
                      variables);
    hints->pdata[0] = (gpointer)expr_neg(dag, hints->pdata[0]);
    bool is_solved = fmpq_mat_rref(system, system) == columns;
    LOCAL_FMPQ(unit);
    for (slong j = 0; is_solved && j < columns; j++)
        fmpq_gcd(unit, unit, fmpq_mat_entry(system, j, columns));
    for (slong j = 0; is_solved && j < columns; j++) {
        Expr weight = expr_rational(dag, fmpq_mat_entry(system, j, columns));
        if (expr_is_zero(weight))
            continue;
        array_push(hints, positive->pdata[j]);
        array_push(hints, expr_div(dag, weight, expr_rational(dag, unit)));
    }
    fmpq_mat_clear(system);
    return attempt(search, task, "means", list_of_array(dag, hints));
}

/* A convex function whose minimum is at a simple point. */
const Proof *by_tangent(Search *search, const Task *task)
{
    if (expr_has(task->e, HAS_RANDOM | HAS_EXPECT) || search->derivatives > 0)
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    if (!isfinite(minimum.value))
        return NULL;
    search->derivatives++;
    const Proof *proof =
        attempt(search, task, "tangent", minimum_point(search->dag, &minimum, 1e-5));
    search->derivatives--;
    return proof;
}
