#include "proof/table/unroll.h"

#include "expr/transform.h"
#include "law/rows.h"

enum { NODE_LIMIT = 200000 };

static ExprList bodies_of(Dag *dag, ExprList means)
{
    Expr *bodies = DAG_NEW(dag, Expr, means.count);
    for (size_t k = 0; k < means.count; k++)
        bodies[k] = means.items[k]->operands[0];
    return (ExprList){bodies, means.count};
}

static ExprList sums_over_rows(Dag *dag, const Law *law, ExprList bodies)
{
    const Table *table = law->table;
    g_autofree Expr *terms = g_new(Expr, bodies.count * table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        ExprList row = expr_substitute_all(dag, bodies, law->variables, table_row(dag, table, i));
        for (size_t k = 0; k < bodies.count; k++)
            terms[k * table->rows + i] = row.items[k];
    }
    Expr *sums = DAG_NEW(dag, Expr, bodies.count);
    Expr count = expr_integer(dag, table->weights ? 1 : (slong)table->rows);
    for (size_t k = 0; k < bodies.count; k++)
        sums[k] = expr_div(dag, expr_sum(dag, terms + k * table->rows, table->weights, table->rows),
                           count);
    return (ExprList){sums, bodies.count};
}

Expr unroll_rows(Dag *dag, Laws laws, Expr e)
{
    if (laws.count != 1 || laws.items->kind != LAW_TABLE || !expr_has(e, HAS_EXPECT))
        return e;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, expr_is_expectation);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        if (expr_is_expectation(nodes->pdata[i]))
            g_ptr_array_add(found, nodes->pdata[i]);
    }
    ExprList means = expr_list_of(dag, found), bodies = bodies_of(dag, means);
    g_autoptr(GPtrArray) inner = expr_nodes(bodies, NULL);
    if (inner->len * laws.items->table->rows > NODE_LIMIT)
        return e;
    Expr written = expr_substitute(dag, e, means, sums_over_rows(dag, laws.items, bodies));
    return expr_is_valid(written) ? written : e;
}
