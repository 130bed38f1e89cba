/* The form that an expression takes on a cell. */
#include "proof/domination/cell.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/domination/terms.h"
#include "proof/inequality/cases.h"

enum { MEAN_TERM_LIMIT = 400 };

Expr cell_abs(Cell *cell, Expr e)
{
    Dag *dag = cell_scope(cell)->dag;
    if (cell_has_signs(cell, e, SIGNS_NONNEGATIVE))
        return e;
    return cell_has_signs(cell, e, SIGNS_NONPOSITIVE) ? expr_neg(dag, e) : expr_abs(dag, e);
}

/* log cosh u = |u| + softplus(-2 |u|) - log 2. */
static Expr log_cosh(Cell *cell, Expr u)
{
    Dag *dag = cell_scope(cell)->dag;
    Expr size = cell_abs(cell, u);
    Expr rest = expr_apply(dag, PRIMITIVE(SOFTPLUS), expr_mul(dag, expr_integer(dag, -2), size));
    return expr_sub(dag, expr_add(dag, size, rest), expr_log(dag, expr_integer(dag, 2)));
}

/* A number, where the calculus can give one. */
static Expr mean_of(Cell *cell, Expr body)
{
    Dag *dag = cell_scope(cell)->dag;
    Expr mean = expr_expect(dag, body);
    if (expr_has(mean, HAS_VARIABLE) || mean == body)
        return mean;
    const Quantity *exact = derived_resolve(cell_derived(cell), EXPR_LIST(dag, mean), (Domain){0});
    return quantity_is_global(exact) ? exact->values.items[0] : mean;
}

/* A mean over a table is a finite sum, so it splits wherever it is defined. */
static Expr split_mean(Cell *cell, Expr node)
{
    Dag *dag = cell_scope(cell)->dag;
    Expr body = node->operands[0];
    if (!cell_table_of(cell, body) || signs_within(body->signs, SIGNS_NONNEGATIVE))
        return node;
    ExprParts terms = expr_terms(dag, expand_within(dag, body, MEAN_TERM_LIMIT));
    g_autofree Expr *means = g_new(Expr, terms.count + 1);
    for (size_t i = 0; i < terms.count; i++) {
        Separated random = separate_factors(dag, terms.items[i], HAS_RANDOM);
        means[i] = expr_mul(dag, random.without, mean_of(cell, random.with));
    }
    return expr_add(dag, expr_sum(dag, means, terms.weights, terms.count),
                    expr_rational(dag, terms.constant));
}

static Expr simplify_node(ExprMap *map, Expr node, void *context)
{
    Cell *cell = context;
    if (!expr_has(node, HAS_VARIABLE) || (node->kind == EXPR_EXPECT && !cell_may_average(cell)))
        return node;
    if (expr_is_application(node, PRIMITIVE(LOG)) &&
        expr_is_application(node->operands[0], PRIMITIVE(COSH)))
        return log_cosh(cell, expr_map_apply(map, node->operands[0]->operands[0]));

    Expr mapped = expr_as_exponentials(cell_scope(cell)->dag, expr_map_operands(map, node));
    return mapped->kind == EXPR_EXPECT ? split_mean(cell, mapped) : mapped;
}

Expr cell_simplify(Cell *cell, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(cell_scope(cell)->dag, simplify_node, cell);
    Expr simplified = expr_map_apply(map, scope_resolve(cell_scope(cell), e));
    return expr_is_valid(simplified) ? simplified : e;
}
