#include "proof/domination/outcomes.h"

#include "expr/transform.h"
#include "law/rows.h"
#include "law/table.h"

/* The stored numerators of a row in these columns. */
static GBytes *key_of(const Table *table, size_t row, const GArray *columns)
{
    GByteArray *bytes = g_byte_array_new();
    for (guint i = 0; i < columns->len; i++) {
        const Numerators *column = &table->numerators[g_array_index(columns, size_t, i)];
        g_byte_array_append(bytes, (const guint8 *)(column->words + row * column->width),
                            (guint)(column->width * sizeof(ulong)));
    }
    return g_byte_array_free_to_bytes(bytes);
}

static void merge_rows(Outcomes *outcomes, Dag *dag, const GArray *columns)
{
    const Table *table = outcomes->table;
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_autofree size_t *rows = g_new(size_t, table->rows);
    fmpq *masses = _fmpq_vec_init((slong)table->rows);
    LOCAL_FMPQ(uniform);
    fmpq_set_ui(uniform, 1, table->rows);
    size_t count = 0;
    for (size_t row = 0; row < table->rows; row++) {
        GBytes *key = key_of(table, row, columns);
        fmpq *mass = g_hash_table_lookup(places, key);
        if (!mass) {
            mass = masses + count;
            rows[count++] = row;
        }
        g_hash_table_insert(places, key, mass);
        fmpq_add(mass, mass, table->weights ? table->weights + row : uniform);
    }
    const fmpq *least = masses;
    for (size_t i = 1; i < count; i++)
        least = fmpq_cmp(masses + i, least) < 0 ? masses + i : least;
    outcomes->rows = dag_adopt(dag, g_steal_pointer(&rows), g_free);
    outcomes->count = count;
    outcomes->least_probability = expr_rational(dag, least);
    _fmpq_vec_clear(masses, (slong)table->rows);
}

bool outcomes_of(Outcomes *outcomes, Dag *dag, Laws laws, ExprList items)
{
    *outcomes = (Outcomes){.count = 1, .least_probability = expr_integer(dag, 1)};
    ExprList variables = expr_free_variables(dag, items);
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(size_t));
    const Law *law = NULL;
    for (size_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->role != ROLE_RANDOM)
            continue;
        size_t column = 0;
        const Law *own = laws_find(laws, variables.items[i], &column);
        if (!own || (law && own != law))
            return false;
        law = own;
        g_array_append_val(columns, column);
    }
    if (!law)
        return true;
    outcomes->variables = law->variables;
    outcomes->table = law->kind == LAW_FINITE
                          ? table_of_outcomes(dag, law->outcomes, law->probabilities)
                          : law->table;
    if (outcomes->table)
        merge_rows(outcomes, dag, columns);
    return outcomes->table != NULL;
}

ExprList outcomes_substitute(Dag *dag, const Outcomes *outcomes, size_t index, ExprList items)
{
    if (!outcomes->table)
        return items;
    return expr_substitute_all(dag, items, outcomes->variables,
                               table_row(dag, outcomes->table, outcomes->rows[index]));
}
