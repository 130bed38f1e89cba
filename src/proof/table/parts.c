#include "proof/table/parts.h"

static bool is_matrix(Expr e) { return e->kind == EXPR_SPECTRAL || e->kind == EXPR_LAMBDA_MAX; }

MatrixPart matrix_part(Dag *dag, Expr objective)
{
    ExprParts terms = expr_terms(dag, objective);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i];
        if (!is_matrix(term) || fmpq_sgn(terms.weights + i) < 0)
            continue;
        Expr weight = expr_rational(dag, terms.weights + i);
        return (MatrixPart){term, weight, expr_sub(dag, objective, expr_mul(dag, weight, term))};
    }
    return (MatrixPart){.rest = objective};
}

static Expr submatrix(Dag *dag, Expr matrix, const size_t *rows, size_t count)
{
    g_autofree Expr *entries = g_new(Expr, count * count);
    for (size_t i = 0; i < count * count; i++)
        entries[i] = matrix->operands[rows[i / count] * matrix->index + rows[i % count]];
    return (matrix->kind == EXPR_SPECTRAL ? expr_spectral : expr_lambda_max)(dag, entries, count);
}

/* Lists `first` and the rows that nonzero entries link to it, and marks them. */
static size_t collect_block(size_t *rows, bool *seen, Expr matrix, size_t first)
{
    size_t count = 0, order = matrix->index;
    rows[count++] = first;
    seen[first] = true;
    for (size_t next = 0; next < count; next++) {
        for (size_t row = 0; row < order; row++) {
            if (!seen[row] && !expr_is_zero(matrix->operands[rows[next] * order + row])) {
                rows[count++] = row;
                seen[row] = true;
            }
        }
    }
    return count;
}

/* The distinct blocks, as nodes of the matrix's kind. Their rows go to `kept`. */
static GPtrArray *distinct_blocks(size_t *kept, size_t *kept_count, Dag *dag, Expr matrix)
{
    GPtrArray *blocks = g_ptr_array_new();
    g_autofree bool *seen = g_new0(bool, matrix->index);
    for (size_t first = 0; first < matrix->index; first++) {
        if (seen[first])
            continue;
        size_t count = collect_block(kept + *kept_count, seen, matrix, first);
        Expr block =
            count == matrix->index ? matrix : submatrix(dag, matrix, kept + *kept_count, count);
        if (g_ptr_array_find(blocks, block, NULL))
            continue;
        g_ptr_array_add(blocks, (gpointer)block);
        *kept_count += count;
    }
    return blocks;
}

static Expr with_matrix(Dag *dag, MatrixPart part, Expr matrix)
{
    return expr_add(dag, expr_mul(dag, part.weight, matrix), part.rest);
}

ExprList objective_parts(Dag *dag, Expr objective)
{
    MatrixPart part = matrix_part(dag, objective);
    if (!part.matrix)
        return EXPR_LIST(dag, objective);
    size_t count = 0;
    g_autofree size_t *rows = g_new(size_t, part.matrix->index);
    g_autoptr(GPtrArray) blocks = distinct_blocks(rows, &count, dag, part.matrix);
    Expr *parts = DAG_NEW(dag, Expr, blocks->len);
    for (guint i = 0; i < blocks->len; i++)
        parts[i] = with_matrix(dag, part, blocks->pdata[i]);
    return (ExprList){parts, blocks->len};
}

Expr objective_without_repeats(Dag *dag, Expr objective)
{
    MatrixPart part = matrix_part(dag, objective);
    if (!part.matrix)
        return objective;
    size_t count = 0;
    g_autofree size_t *rows = g_new(size_t, part.matrix->index);
    g_autoptr(GPtrArray) blocks = distinct_blocks(rows, &count, dag, part.matrix);
    if (count == part.matrix->index)
        return objective;
    return with_matrix(dag, part, submatrix(dag, part.matrix, rows, count));
}

Maximand maximand_part(const Maximand *whole, Expr part)
{
    Maximand maximand = *whole;
    maximand.objective = part;
    if (part != whole->objective)
        maximand.invariant = NULL;
    return maximand;
}
