/* The inequality of the arithmetic and geometric means. */
#include "expr/transform.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"
#include "search/inequality/system.h"

enum { DEGREE_LIMIT = 32 };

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
    Expr name = scope_fresh_variable(&task->scope, task->e);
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
    ExprList weights = basic_solution(dag, system);
    fmpq_mat_clear(system);
    LOCAL_FMPQ(unit);
    for (size_t j = 0; j < weights.count; j++)
        fmpq_gcd(unit, unit, weights.items[j]->value);
    for (size_t j = 0; j < weights.count; j++) {
        if (expr_is_zero(weights.items[j]))
            continue;
        array_push(hints, positive->pdata[j]);
        array_push(hints, expr_div(dag, weights.items[j], expr_rational(dag, unit)));
    }
    return attempt(search, task, "means", expr_list_of(dag, hints));
}
