#include "law/rows.h"

#include "expr/transform.h"
#include "law/table.h"

void table_cell(fmpq_t cell, const Table *table, size_t row, size_t column)
{
    numerators_get(fmpq_numref(cell), &table->numerators[column], row);
    fmpz_set(fmpq_denref(cell), &table->denominators[column]);
    fmpq_canonicalise(cell);
}

ExprList table_row(Dag *dag, const Table *table, size_t row)
{
    Expr *cells = DAG_NEW(dag, Expr, table->columns);
    LOCAL_FMPQ(cell);
    for (size_t column = 0; column < table->columns; column++) {
        table_cell(cell, table, row, column);
        cells[column] = expr_rational(dag, cell);
    }
    return (ExprList){cells, table->columns};
}

const Law *laws_table_of(Dag *dag, Laws laws, Expr e)
{
    const Law *table = NULL;
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    for (size_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->role != ROLE_RANDOM)
            continue;
        const Law *law = laws_find(laws, variables.items[i], NULL);
        if (!law || law->kind != LAW_TABLE || (table && law != table))
            return NULL;
        table = law;
    }
    return table;
}

size_t laws_most_rows(Laws laws)
{
    size_t rows = 0;
    for (size_t i = 0; i < laws.count; i++)
        if (laws.items[i].kind == LAW_TABLE)
            rows = MAX(rows, laws.items[i].table->rows);
    return rows;
}
