#include "case/indicators.h"

#include "case/limits.h"
#include "law/table.h"

enum { COPIED_CELLS_LIMIT = 1 << 24, CELLS_PER_OPERATION = 32 };

/* A column of integers, whose cell plus `shift` is the index. */
typedef struct {
    Law *law;
    size_t column;
    slong shift;
} Labels;

/* Only the last law can grow, as variables are numbered law by law; and only until the model is
 * finished. */
static bool find_labels(Labels *labels, Reader *reader, Expr index, size_t count)
{
    ExprParts terms = expr_terms(reader->dag, index);
    if (reader->model.laws.items || terms.count != 1 || !fmpq_is_one(terms.weights) ||
        !expr_get_integer(&labels->shift, expr_rational(reader->dag, terms.constant),
                          -CASE_INTEGER_LIMIT, CASE_INTEGER_LIMIT))
        return false;
    Law *last = labels->law = &g_array_index(reader->laws, Law, reader->laws->len - 1);
    return laws_find(reader_laws(reader), terms.items[0], &labels->column) == last &&
           last->kind == LAW_TABLE && reader->random_count + count <= CASE_RANDOM_LIMIT &&
           last->table->rows * (last->table->columns + count) <= COPIED_CELLS_LIMIT;
}

/* A copy with room for `extra` columns; NULL if memory runs out. */
static Table *widened(Dag *dag, const Table *table, size_t extra)
{
    Table *wide = table_new(dag, table->rows, table->columns + extra);
    LOCAL_FMPZ(cell);
    for (size_t column = 0; column < table->columns; column++) {
        const Numerators *old = &table->numerators[column];
        Numerators *copy =
            table_start_column(wide, column, (size_t)old->bits, table->denominators + column);
        if (!copy)
            return NULL;
        for (size_t row = 0; row < table->rows; row++) {
            numerators_get(cell, old, row);
            numerators_set(copy, row, cell);
        }
    }
    wide->weights = table->weights ? _fmpq_vec_init((slong)table->rows) : NULL;
    for (size_t row = 0; table->weights && row < table->rows; row++)
        fmpq_set(wide->weights + row, table->weights + row);
    return wide;
}

static bool set_indicator(Table *table, size_t column, const Labels *labels, slong index)
{
    LOCAL_FMPZ(cell);
    fmpz_one(cell);
    Numerators *numerators = table_start_column(table, column, 1, cell);
    for (size_t row = 0; numerators && row < table->rows; row++) {
        numerators_get(cell, &table->numerators[labels->column], row);
        fmpz_set_si(cell, fmpz_equal_si(cell, index - labels->shift));
        numerators_set(numerators, row, cell);
    }
    return numerators;
}

/* The variables of the new columns, which reports call y_is[1], y_is[2], ...; empty on failure. */
static ExprList add_columns(Reader *reader, const Site *site, const Labels *labels, size_t count)
{
    Dag *dag = reader->dag;
    Law *law = labels->law;
    size_t old = law->table->columns;
    Table *table = site_spend(site, law->table->rows * (old + count) / CELLS_PER_OPERATION)
                       ? widened(dag, law->table, count)
                       : NULL;
    g_autofree char *stem =
        g_strdelimit(g_strdup(law->variables.items[labels->column]->name), "[,]", '_');
    Expr *variables = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++) {
        if (!table || !set_indicator(table, old + i, labels, (slong)i + 1))
            return (ExprList){0};
        const char *name = dag_printf(dag, "%s_is[%ld]", stem, (slong)i + 1 - labels->shift);
        variables[i] = expr_variable(dag, ROLE_RANDOM, reader->random_count + i, name,
                                     table->numerators[old + i].signs);
    }
    reader->random_count += count;
    law->table = table;
    law->variables = expr_list_join(dag, law->variables, (ExprList){variables, count});
    return (ExprList){variables, count};
}

void indicators_of(Reader *reader, const Site *site, Expr *indicators, Expr index, size_t count)
{
    Dag *dag = reader->dag;
    Expr zero = expr_integer(dag, 0), one = expr_integer(dag, 1);
    ExprList *columns = g_hash_table_lookup(reader->indicators, index);
    Labels labels = {0};
    if (!columns && find_labels(&labels, reader, index, count)) {
        columns = DAG_NEW(dag, ExprList, 1);
        *columns = add_columns(reader, site, &labels, count);
        g_hash_table_insert(reader->indicators, (void *)index, columns);
    }
    bool has_columns = columns && (columns->count == 0 || columns->count >= count);
    for (size_t i = 0; i < count; i++) {
        if (!has_columns)
            indicators[i] = expr_if(dag, expr_sub(dag, index, expr_integer(dag, (slong)i + 1)),
                                    SIGNS_ZERO, one, zero);
        else
            indicators[i] = columns->count > 0 ? columns->items[i] : expr_failed(dag);
    }
}
