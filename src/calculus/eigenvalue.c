#include "calculus/eigenvalue.h"
#include "expr/transform.h"

static bool is_varying_eigenvalue(Expr e) { return expr_is_eigenvalue(e) && varies(e); }

/* The only row that has an entry in column `row`, off the diagonal; `row` itself if there is none,
 * and the order if there are several. */
static size_t partner_of(Expr matrix, size_t row)
{
    size_t order = matrix->index, partner = row;
    for (size_t j = 0; j < order; j++) {
        if (j != row && !expr_is_zero(matrix->operands[row * order + j]))
            partner = partner == row ? j : order;
    }
    return partner;
}

/* The eigenvalues of [[a, b], [b, d]] are (a + d)/2 ± |((a - d)/2, b)|. */
static Expr by_blocks(Dag *dag, Expr matrix)
{
    size_t order = matrix->index;
    Expr largest = NULL;
    for (size_t i = 0; i < order; i++) {
        size_t j = partner_of(matrix, i);
        if (j == order)
            return matrix;
        if (j < i)
            continue;
        Expr diagonal[] = {matrix->operands[i * order + i], matrix->operands[j * order + j]};
        Expr centre = expr_sum(dag, diagonal, (fmpq[]){{1, 2}, {1, 2}}, 2);
        Expr offset[] = {expr_sub(dag, diagonal[0], centre), matrix->operands[i * order + j]};
        Expr own = expr_add(dag, matrix->kind == EXPR_SPECTRAL ? expr_abs(dag, centre) : centre,
                            expr_norm(dag, offset, i == j ? 1 : 2));
        largest = largest ? expr_max(dag, largest, own) : own;
    }
    return largest;
}

static Expr write_out(ExprMap *map, Expr node, void *context)
{
    Dag *dag = context;
    if (!expr_has(node, HAS_SWITCH) || !varies(node))
        return node;
    Expr e = expr_map_operands(map, node);
    if (is_varying_eigenvalue(e))
        return by_blocks(dag, e);
    /* The norm of a matrix is the root of that of its Gram matrix, and has gradient 0 at 0. */
    for (size_t i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++) {
        if (node->operands[i]->kind == EXPR_SPECTRAL &&
            fmpq_equal(node->weights + i, (fmpq[]){{1, 2}}))
            e = expr_if(dag, expr_map_apply(map, node->operands[i]), SIGNS_ZERO,
                        expr_integer(dag, 0), e);
    }
    return e;
}

bool has_eigenvalue(ExprList values) { return has_node_where(values, is_varying_eigenvalue); }

Expr with_eigenvalues_written_out(Dag *dag, Expr e)
{
    if (!expr_has(e, HAS_SWITCH) || !has_eigenvalue((ExprList){&e, 1}))
        return e;
    g_autoptr(ExprMap) map = expr_map_new(dag, write_out, dag);
    return expr_map_apply(map, e);
}
