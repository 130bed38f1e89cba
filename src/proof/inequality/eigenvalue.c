/* Steps that remove a top eigenvalue or a spectral norm. The first hint is that node. */
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/matrix.h"
#include "proof/inequality/step.h"

enum { MINORS_ORDER_LIMIT = 4 };

static Expr hinted_node(const Step *step)
{
    Expr node = step->hints.count ? step->hints.items[0] : NULL;
    return node && expr_is_eigenvalue(node) ? node : NULL;
}

/* e = rest + weight * node. */
typedef struct {
    Expr node, weight, rest;
} Split;

static bool split_off(Split *split, const Step *step, Signs weight_signs)
{
    Dag *dag = step->dag;
    ExprParts terms = expr_terms(dag, step->e);
    split->node = hinted_node(step);
    for (size_t i = 0; i < terms.count; i++) {
        if (terms.items[i] != split->node)
            continue;
        split->weight = expr_rational(dag, terms.weights + i);
        split->rest = expr_sub(dag, step->e, expr_mul(dag, split->weight, split->node));
        return split->weight->signs == weight_signs;
    }
    return false;
}

/* For a negative weight, e is the least eigenvalue of rest I + weight A; with a spectral norm, of
 * that and rest I - weight A. Requires what `require` makes of each. */
static bool require_of_matrices(Step *step, void (*require)(Step *, const Expr *, size_t order))
{
    Dag *dag = step->dag;
    Split split;
    if (!split_off(&split, step, SIGNS_NEGATIVE))
        return false;
    size_t order = split.node->index;
    g_autofree Expr *matrix = g_new(Expr, order * order);
    for (int copy = 0; copy < (split.node->kind == EXPR_SPECTRAL ? 2 : 1); copy++) {
        Expr weight = copy ? expr_neg(dag, split.weight) : split.weight;
        for (size_t i = 0; i < order * order; i++) {
            matrix[i] = expr_mul(dag, weight, split.node->operands[i]);
            matrix[i] = i % (order + 1) ? matrix[i] : expr_add(dag, matrix[i], split.rest);
        }
        require(step, matrix, order);
    }
    return true;
}

static void require_form(Step *step, const Expr *matrix, size_t order)
{
    ExprList vector = scope_fresh_variables(step->scope, step->e, order);
    Expr form = quadratic_form(step->dag, matrix, vector);
    STEP_EXPLAIN(step, "The bound on the eigenvalues means that %s for every vector %s.",
                 relation_text(step->dag, form, SIGNS_NONNEGATIVE),
                 expr_list_text(step->dag, vector));
    step_require(step, step->scope, form, SIGNS_NONNEGATIVE);
}

/* A matrix is positive semidefinite if its quadratic form is not negative. */
bool step_form(Step *step)
{
    return step->task.signs == SIGNS_NONNEGATIVE && require_of_matrices(step, require_form);
}

/* Of the rows and columns whose bits are set, by Laplace's expansion. */
static Expr minor(Dag *dag, const Expr *matrix, size_t order, unsigned rows, unsigned columns)
{
    if (!rows)
        return expr_integer(dag, 1);
    size_t row = (size_t)g_bit_nth_lsf(rows, -1);
    Expr sum = expr_integer(dag, 0);
    for (size_t column = order; column-- > 0;) {
        if (!(columns & 1U << column))
            continue;
        Expr cofactor = minor(dag, matrix, order, rows & (rows - 1), columns & ~(1U << column));
        sum = expr_sub(dag, expr_mul(dag, matrix[row * order + column], cofactor), sum);
    }
    return sum;
}

static void require_minors(Step *step, const Expr *matrix, size_t order)
{
    for (unsigned rows = 1; rows < 1U << order; rows++)
        step_require(step, step->scope, minor(step->dag, matrix, order, rows, rows),
                     step->task.signs);
}

/* A matrix is positive semidefinite, or definite, if its principal minors have those signs. */
bool step_minors(Step *step)
{
    STEP_EXPLAIN(step, "Test the bound on the eigenvalues by the principal minors.");
    return hinted_node(step) && hinted_node(step)->index <= MINORS_ORDER_LIMIT &&
           require_of_matrices(step, require_minors);
}

static void require_discs(Step *step, const Expr *matrix, size_t order)
{
    Dag *dag = step->dag;
    g_autofree Expr *row = g_new(Expr, order);
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j < order; j++)
            row[j] = i == j ? matrix[i * order + j]
                            : expr_neg(dag, expr_abs(dag, matrix[i * order + j]));
        step_require(step, step->scope, expr_sum(dag, row, NULL, order), step->task.signs);
    }
}

/* The least eigenvalue is at least some diagonal entry less the sizes of the others in its row. */
bool step_discs(Step *step)
{
    STEP_EXPLAIN(step, "Each eigenvalue lies in one of Gershgorin's discs.");
    return require_of_matrices(step, require_discs);
}

/* Further hints: a rational vector v. The top eigenvalue is at least v' A v / v' v, and the
 * spectral norm at least the size of that. */
bool step_rayleigh(Step *step)
{
    Dag *dag = step->dag;
    Split split;
    if (!split_off(&split, step, SIGNS_POSITIVE) || step->hints.count != split.node->index + 1)
        return false;
    ExprList v = {step->hints.items + 1, split.node->index};
    for (size_t i = 0; i < v.count; i++) {
        if (!expr_is_rational(v.items[i]))
            return false;
    }
    Expr quotient = expr_div(dag, quadratic_form(dag, split.node->operands, v),
                             expr_dot(dag, v.items, v.items, v.count));
    if (split.node->kind == EXPR_SPECTRAL)
        quotient = expr_abs(dag, quotient);
    STEP_EXPLAIN(step, "In the direction %s the matrix gives at least %s.", expr_list_text(dag, v),
                 expr_text(dag, quotient));
    step_require(step, step->scope,
                 expr_add(dag, split.rest, expr_mul(dag, split.weight, quotient)),
                 step->task.signs);
    return true;
}

/* The eigenvalues of [[a, b], [b, d]] are (a + d)/2 +- |((a - d)/2, b)|. */
bool step_order_two(Step *step)
{
    Dag *dag = step->dag;
    Expr node = hinted_node(step);
    if (!node || node->index != 2)
        return false;
    Expr diagonal[] = {node->operands[0], node->operands[3]};
    Expr middle = expr_sum(dag, diagonal, (fmpq[]){{1, 2}, {1, 2}}, 2);
    Expr spread =
        expr_norm(dag, (Expr[]){expr_sub(dag, diagonal[0], middle), node->operands[1]}, 2);
    Expr value =
        expr_add(dag, node->kind == EXPR_SPECTRAL ? expr_abs(dag, middle) : middle, spread);
    step_require(step, step->scope, expr_replace(dag, step->e, node, value), step->task.signs);
    return true;
}
