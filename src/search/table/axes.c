#include "search/table/axes.h"

#include "expr/transform.h"

enum { AXES_DIMENSION_LIMIT = 40, ENTRY_BITS_LIMIT = 200 };

typedef struct {
    size_t dimension, rank;
    fmpq *vectors; /* one more than the rank, for the candidate */
} Basis;

/* A step of Gram-Schmidt on the candidate, which is then reset. Its first entry becomes 1. */
static void extend(Basis *basis)
{
    size_t n = basis->dimension;
    fmpq *candidate = basis->vectors + basis->rank * n;
    LOCAL_FMPQ(share);
    LOCAL_FMPQ(square);
    for (size_t j = 0; j < basis->rank; j++) {
        const fmpq *vector = basis->vectors + j * n;
        _fmpq_vec_dot(share, candidate, vector, (slong)n);
        _fmpq_vec_dot(square, vector, vector, (slong)n);
        fmpq_div(share, share, square);
        for (size_t i = 0; i < n; i++)
            fmpq_submul(candidate + i, share, vector + i);
    }
    fmpq_zero(share);
    for (size_t i = 0; i < n; i++) {
        if (fmpq_is_zero(share))
            fmpq_set(share, candidate + i);
        if (!fmpq_is_zero(share))
            fmpq_div(candidate + i, candidate + i, share);
    }
    basis->rank += !fmpq_is_zero(share);
}

/* The linear part of a sum, or each coordinate that a node uses other than by squaring it. Returns
 * whether that was a form in several coordinates. */
static bool add_forms(Basis *basis, const Problem *problem, Expr node)
{
    size_t count = 0;
    bool is_square =
        node->kind == EXPR_PRODUCT && node->count == 1 && fmpq_cmp_ui(node->weights, 2) == 0;
    for (size_t i = 0; i < node->count && basis->rank < basis->dimension && !is_square; i++) {
        int coordinate = problem_coordinate(problem, node->operands[i]);
        if (coordinate < 0)
            continue;
        fmpq *entry = basis->vectors + basis->rank * basis->dimension + coordinate;
        if (node->kind == EXPR_SUM) {
            fmpq_set(entry, node->weights + i);
            count++;
        } else {
            fmpq_one(entry);
            extend(basis);
        }
    }
    if (count > 0)
        extend(basis);
    return count > 1;
}

ExprList suggest_axes(Dag *dag, const Problem *problem, Expr e, size_t *form_count)
{
    size_t n = problem->variables.count;
    if (n < 2 || n > AXES_DIMENSION_LIMIT || problem->balls[n - 1] != 0)
        return (ExprList){0};
    Basis basis = {n, 0, _fmpq_vec_init((slong)(n * (n + 1)))};
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    bool is_oblique = false;
    for (guint i = 0; i < nodes->len && basis.rank < n; i++)
        is_oblique |= add_forms(&basis, problem, nodes->pdata[i]);
    *form_count = basis.rank;

    bool helps = is_oblique && basis.rank < n;
    for (size_t i = 0; helps && i < n && basis.rank < n; i++) {
        fmpq_one(basis.vectors + basis.rank * n + i);
        extend(&basis);
    }
    Expr *entries = DAG_NEW(dag, Expr, helps ? n * n : 0);
    for (size_t i = 0; helps && i < n * n; i++) {
        entries[i] = expr_rational(dag, basis.vectors + i);
        helps = fmpq_height_bits(basis.vectors + i) <= ENTRY_BITS_LIMIT;
    }
    _fmpq_vec_clear(basis.vectors, (slong)(n * (n + 1)));
    return (ExprList){entries, helps ? n * n : 0};
}
