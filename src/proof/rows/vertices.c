#include "proof/rows/vertices.h"

#include "expr/primitive.h"
#include "expr/transform.h"

enum { ENTRY_LIMIT = 4096 };

/* The e_k, with 0 for a constant term; or none. */
static ExprList exponents_in(Dag *dag, Expr logarithm, ExprList symbols)
{
    Expr sum = expr_is_application(logarithm, PRIMITIVE(LOG)) ? logarithm->operands[0] : NULL;
    if (!sum || sum->kind != EXPR_SUM || fmpq_sgn(sum->value) < 0)
        return (ExprList){0};
    Expr *exponents = DAG_NEW(dag, Expr, sum->count + 1);
    for (size_t k = 0; k < sum->count; k++) {
        Expr term = sum->operands[k];
        if (fmpq_sgn(sum->weights + k) < 0 || !expr_is_application(term, PRIMITIVE(EXP)) ||
            !expr_is_affine_in(term->operands[0], symbols))
            return (ExprList){0};
        exponents[k] = term->operands[0];
    }
    exponents[sum->count] = expr_integer(dag, 0);
    return (ExprList){exponents, sum->count + !fmpq_is_zero(sum->value)};
}

ExprList gradient_vertices(const Ridge *ridge)
{
    Dag *dag = ridge->rows.model->dag;
    ExprParts terms = expr_terms(dag, ridge->outer);
    ExprList vertices = {0};
    for (size_t i = 0; i < terms.count && vertices.count == 0; i++) {
        ExprList exponents = exponents_in(dag, terms.items[i], ridge->symbols);
        if (exponents.count == 0 || exponents.count * ridge->symbols.count > ENTRY_LIMIT)
            continue;
        Expr rest = expr_sub(dag, ridge->outer, expr_scale(dag, terms.weights + i, terms.items[i]));
        if (!expr_is_affine_in(rest, ridge->symbols))
            break;
        for (size_t k = 0; k < exponents.count; k++) {
            Expr vertex =
                expr_add(dag, rest, expr_scale(dag, terms.weights + i, exponents.items[k]));
            vertices = expr_list_join(dag, vertices, expr_gradient(dag, vertex, ridge->symbols));
        }
    }
    return vertices;
}
