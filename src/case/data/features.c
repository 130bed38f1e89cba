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

static bool set_indicator(Table *table, size_t index, const Column *column, const Feature *feature)
{
    LOCAL_FMPZ(value);
    fmpz_one(value);
    Numerators *numerators = table_start_column(table, index, 1, value);
    for (size_t row = 0; numerators && row < table->rows; row++) {
        fmpz_set_si(value,
                    (column->codes[row] == feature->code) != (feature->pick.kind == PICK_UNEQUAL));
        numerators_set(numerators, row, value);
    }
    return numerators;
}

/* The denominator is the least power of ten that serves every cell. `room` is in bits. */
static bool set_numbers(Table *table, size_t index, const Column *column, uint64_t *room)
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
    size_t bits = 0;
    for (size_t row = 0; row < table->rows; row++) {
        /* 10^n <= 2^(10 n / 3) */
        size_t own = fmpz_bits(column->mantissas + row) +
                     (size_t)(column->exponents[row] - least) * 10 / 3 + 1;
        bits = MAX(bits, own);
    }
    *room -= MIN(*room, (uint64_t)bits * table->rows);
    Numerators *numerators =
        *room > 0 ? table_start_column(table, index, bits, powers - least) : NULL;
    LOCAL_FMPZ(value);
    for (size_t row = 0; numerators && row < table->rows; row++) {
        fmpz_mul(value, column->mantissas + row, powers + (column->exponents[row] - least));
        numerators_set(numerators, row, value);
    }
    _fmpz_vec_clear(powers, most - least + 1);
    return numerators;
}

/* Frees each column's cells after their last use, so that the data is in memory about once. */
static Table *make_table(const Sheet *sheet, Cells *cells, const Feature *features, size_t count)
{
    g_autofree size_t *last_use = g_new0(size_t, cells->width);
    for (size_t i = 0; i < count; i++)
        last_use[features[i].pick.column] = i;
    Table *table = table_new(sheet->dag, cells->rows, count);
    uint64_t room = ((uint64_t)DATA_TABLE_MEGABYTES_LIMIT << 20) * CHAR_BIT;
    for (size_t i = 0; i < count; i++) {
        size_t column = features[i].pick.column;
        if (features[i].pick.kind == PICK_NUMBER
                ? !set_numbers(table, i, &cells->columns[column], &room)
                : !set_indicator(table, i, &cells->columns[column], &features[i]))
            return fail_at(sheet->error, features[i].pick.syntax->place,
                           "the exact cells of %s do not fit in memory, or in the limit of %d MB",
                           sheet->path, DATA_TABLE_MEGABYTES_LIMIT);
        if (last_use[column] == i)
            cells_release(cells, column);
    }
    return table;
}

/* What the cells of a feature are multiplied by; NULL on bad input. */
static Expr finish_column(const Sheet *sheet, Table *table, size_t index, const Pick *pick)
{
    if (!pick->standardized)
        return expr_integer(sheet->dag, 1);
    Expr factor = table_standardize(sheet->dag, table, index);
    if (factor && expr_is_valid(factor))
        return factor;
    if (factor)
        return fail_at(sheet->error, pick->syntax->place,
                       "time or memory ran out while this was standardized");
    fail_at(sheet->error, pick->syntax->place,
            "the column \"%s\" is constant, and cannot be standardized",
            field_shown(sheet->dag, field_of(sheet->header[pick->column])));
    return suggest(sheet->error, "leave it out, or list it outside standardize(...)");
}

/* Declares one name, whose features are `first` to `end`, and sets their `variables`. If the name
 * stands for multiples of them, they are called NAME_scaled. */
static bool declare(const RandomLine *line, const Sheet *sheet, Table *table, Expr *variables,
                    const Feature *features, size_t first, size_t end)
{
    Reader *reader = line->reader;
    const Declarator *name = &line->names[features[first].pick.owner];
    size_t count = end - first;
    if (name->has_shape && (name->rows != count || name->columns != 1))
        return fail_at(reader->error, name->name->place, "'%s' takes %zu columns of %s",
                       name->name->text, count, sheet->path);
    Syntax shown = *name->name;
    Signs *signs = DAG_NEW(reader->dag, Signs, count);
    Expr *factors = DAG_NEW(reader->dag, Expr, count);
    for (size_t i = 0; i < count; i++) {
        factors[i] = finish_column(sheet, table, first + i, &features[first + i].pick);
        if (!factors[i])
            return false;
        signs[i] = table->numerators[first + i].signs;
        if (!expr_is_one(factors[i]) && shown.text == name->name->text)
            shown.text = dag_printf(reader->dag, "%s_scaled", shown.text);
    }
    Value *value = random_variables(reader, &shown, count, 1, signs);
    for (size_t i = 0; value && i < count; i++) {
        variables[first + i] = value->items[i].value;
        value->items[i].value = expr_mul(reader->dag, factors[i], variables[first + i]);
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
    Expr *variables = DAG_NEW(reader->dag, Expr, list->len);
    Table *table = NULL;
    for (size_t owner = 0, first = 0, end = 0; owner < line->count; owner++, first = end) {
        while (end < list->len && features[end].pick.owner == owner)
            end++;
        const Syntax *name = line->names[owner].name;
        if (end == first)
            return fail_at(reader->error, name->place, "no column of %s is left for '%s'",
                           sheet->path, name->text);
        if (!table)
            table = make_table(sheet, cells, features, list->len);
        if (!table || !declare(line, sheet, table, variables, features, first, end))
            return false;
    }
    Law law = {.kind = LAW_TABLE, .variables = {variables, list->len}, .table = table};
    g_array_append_val(reader->laws, law);
    return true;
}
