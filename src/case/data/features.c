#include "case/data/features.h"

#include "case/limits.h"
#include "law/table.h"

enum { LISTED_LEVELS = 8 };

/* One column of the table: a pick, or one level of a `onehot`. */
typedef struct {
    Pick pick;
    uint32_t code;
} Feature;

static bool fail_unknown_level(const Sheet *sheet, const Column *column, const Pick *pick)
{
    fail_at(sheet->error, pick->syntax->children[1]->place,
            "no row of %s has \"%s\" in this column", sheet->path, pick->label);
    g_autoptr(GString) levels = g_string_new(NULL);
    for (guint i = 0; i < MIN(column->levels->len, LISTED_LEVELS); i++)
        g_string_append_printf(levels, "%s\"%s\"", i > 0 ? ", " : "",
                               field_shown(sheet->dag, field_of(column->levels->pdata[i])));
    return suggest(sheet->error, "it has %s%s", levels->str,
                   column->levels->len > LISTED_LEVELS ? ", ..." : "");
}

static GArray *list_features(const Sheet *sheet, const Cells *cells, const GArray *picks)
{
    g_autoptr(GArray) features = g_array_new(false, false, sizeof(Feature));
    for (guint i = 0; i < picks->len; i++) {
        Feature feature = {g_array_index(picks, Pick, i), 0};
        const Column *column = &cells->columns[feature.pick.column];
        if (feature.pick.label &&
            !column_find_level(column, sheet, feature.pick.label, &feature.code)) {
            fail_unknown_level(sheet, column, &feature.pick);
            return NULL;
        }
        if (feature.pick.kind != PICK_ONEHOT)
            g_array_append_val(features, feature);
        else
            for (feature.code = 1; feature.code < column->levels->len; feature.code++)
                g_array_append_val(features, feature);
        if (features->len > CASE_RANDOM_LIMIT || features->len * cells->rows > DATA_CELL_LIMIT)
            return fail_at(sheet->error, feature.pick.syntax->place,
                           "this goes past the limit of %d random variables or that of %d cells",
                           CASE_RANDOM_LIMIT, DATA_CELL_LIMIT);
    }
    return g_steal_pointer(&features);
}

static void set_indicator(Table *table, size_t index, const Column *column, const Feature *feature)
{
    LOCAL_FMPZ(one);
    fmpz_one(one);
    fmpz *numerators = _fmpz_vec_init((slong)table->rows);
    for (size_t row = 0; row < table->rows; row++)
        fmpz_set_si(numerators + row,
                    (column->codes[row] == feature->code) != (feature->pick.kind == PICK_UNEQUAL));
    table_set_column(table, index, numerators, one);
}

/* The denominator is the least power of ten that serves every cell. */
static void set_numbers(Table *table, size_t index, const Column *column)
{
    slong least = 0, most = 0;
    for (size_t row = 0; row < table->rows; row++) {
        least = MIN(least, column->exponents[row]);
        most = MAX(most, column->exponents[row]);
    }
    fmpz *powers = _fmpz_vec_init(most - least + 1);
    fmpz_one(powers);
    for (slong i = 1; i <= most - least; i++)
        fmpz_mul_ui(powers + i, powers + i - 1, 10);
    fmpz *numerators = _fmpz_vec_init((slong)table->rows);
    for (size_t row = 0; row < table->rows; row++)
        fmpz_mul(numerators + row, column->mantissas + row,
                 powers + (column->exponents[row] - least));
    table_set_column(table, index, numerators, powers - least);
    _fmpz_vec_clear(powers, most - least + 1);
}

/* Frees each column's cells after their last use, so that the data is in memory about once. */
static Table *make_table(Dag *dag, Cells *cells, const Feature *features, size_t count)
{
    g_autofree size_t *last_use = g_new0(size_t, cells->width);
    for (size_t i = 0; i < count; i++)
        last_use[features[i].pick.column] = i;
    Table *table = table_new(dag, cells->rows, count);
    for (size_t i = 0; i < count; i++) {
        size_t column = features[i].pick.column;
        if (features[i].pick.kind == PICK_NUMBER)
            set_numbers(table, i, &cells->columns[column]);
        else
            set_indicator(table, i, &cells->columns[column], &features[i]);
        if (last_use[column] == i)
            cells_release(cells, column);
    }
    return table;
}

/* (column - mean) variance^(-1/2); NULL if the column is constant. */
static Expr standardized(Dag *dag, const Table *table, size_t index, Expr column)
{
    LOCAL_FMPQ(mean);
    LOCAL_FMPQ(variance);
    table_column_moments(mean, variance, table, index);
    if (fmpq_is_zero(variance))
        return NULL;
    fmpq_inv(variance, variance);
    return expr_mul(dag, expr_sub(dag, column, expr_rational(dag, mean)),
                    expr_sqrt(dag, expr_rational(dag, variance)));
}

/* Declares one name, whose features are `first` to `end`. Where it is standardized, the random
 * variables are the columns as read, and are called NAME_raw. */
static bool declare(const RandomLine *line, const Sheet *sheet, const Law *law,
                    const Feature *features, size_t first, size_t end)
{
    Reader *reader = line->reader;
    const Declarator *name = &line->names[features[first].pick.owner];
    size_t count = end - first;
    if (name->has_shape && (name->rows != count || name->columns != 1))
        return fail_at(reader->error, name->name->place, "'%s' takes %zu columns of %s",
                       name->name->text, count, sheet->path);
    Syntax raw = *name->name;
    g_autofree Signs *signs = g_new(Signs, count);
    for (size_t i = first; i < end; i++) {
        signs[i - first] = table_column_signs(law->table, i);
        if (features[i].pick.standardized && raw.text == name->name->text)
            raw.text = dag_printf(reader->dag, "%s_raw", raw.text);
    }
    Value *value = random_variables(reader, &raw, count, 1, signs);
    for (size_t i = first; value && i < end; i++) {
        Expr *item = &value->items[i - first].value;
        ((Expr *)law->variables.items)[i] = *item;
        if (features[i].pick.standardized)
            *item = standardized(reader->dag, law->table, i, *item);
        if (!*item) {
            const char *header =
                field_shown(reader->dag, field_of(sheet->header[features[i].pick.column]));
            fail_at(reader->error, features[i].pick.syntax->place,
                    "the column \"%s\" is constant, and cannot be standardized", header);
            return suggest(reader->error, "leave it out, or list it outside standardize(...)");
        }
    }
    return random_declare(reader, name->name, value);
}

bool features_declare(const RandomLine *line, const Sheet *sheet, Cells *cells, const GArray *picks)
{
    Reader *reader = line->reader;
    g_autoptr(GArray) list = list_features(sheet, cells, picks);
    if (!list)
        return false;
    const Feature *features = (const Feature *)(void *)list->data;
    Law law = {.kind = LAW_TABLE, .variables = {DAG_NEW(reader->dag, Expr, list->len), list->len}};
    for (size_t owner = 0, first = 0, end = 0; owner < line->count; owner++, first = end) {
        while (end < list->len && features[end].pick.owner == owner)
            end++;
        const Syntax *name = line->names[owner].name;
        if (end == first)
            return fail_at(reader->error, name->place, "no column of %s is left for '%s'",
                           sheet->path, name->text);
        if (!law.table)
            law.table = make_table(reader->dag, cells, features, list->len);
        if (!declare(line, sheet, &law, features, first, end))
            return false;
    }
    g_array_append_val(reader->laws, law);
    return true;
}
