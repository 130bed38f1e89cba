#include "case/data/cells.h"

#include "case/data/marks.h"
#include "case/limits.h"

enum {
    LONGEST_KEYWORD = sizeof "grand total" - 1,
    POLLED_CELLS = 1 << 16,
    MOST_SUMMARIES = 3, /* with more, "Total" or "Mean" is a label like any other */
};

Cells *cells_new(size_t width)
{
    Cells *cells = g_new0(Cells, 1);
    *cells = (Cells){g_new0(Column, width), width, 0, 0};
    return cells;
}

void cells_release(Cells *cells, size_t column)
{
    Column *own = &cells->columns[column];
    for (size_t row = 0; own->mantissas && row < cells->rows; row++)
        fmpz_clear(own->mantissas + row);
    g_clear_pointer(&own->mantissas, g_free);
    g_clear_pointer(&own->exponents, g_free);
    g_clear_pointer(&own->codes, g_free);
}

void cells_free(Cells *cells)
{
    for (size_t i = 0; i < cells->width; i++) {
        Column *column = &cells->columns[i];
        cells_release(cells, i);
        g_clear_pointer(&column->levels, g_ptr_array_unref);
        g_clear_pointer(&column->by_text, g_hash_table_unref);
        g_clear_pointer(&column->by_folded, g_hash_table_unref);
    }
    g_free(cells->columns);
    g_free(cells);
}

/* `words` are in lower case, and end with NULL. */
static inline bool is_one_of(Field field, const char *const *words)
{
    if (field.length == 0 || field.length > LONGEST_KEYWORD ||
        g_ascii_isdigit(field.text[field.length - 1]))
        return false;
    for (; *words; words++)
        if (strlen(*words) == field.length &&
            !g_ascii_strncasecmp(*words, field.text, field.length))
            return true;
    return false;
}

/* A label such as NA may be a level, if the case says that labels are exact. */
static bool is_missing(const Sheet *sheet, const Column *column, Field field)
{
    static const char *const words[] = {"na", "n/a", "#n/a", "nan", "null", "?", NULL};
    if (!column->is_number && !column->is_label)
        return false;
    bool as_typed = !column->is_number && sheet->options.labels == LABELS_EXACT;
    return field.length == 0 || (!as_typed && is_one_of(field, words));
}

static bool fail_missing(const Sheet *sheet, const Column *column, size_t index)
{
    Field field = sheet->fields[index];
    if (field.length == 0)
        sheet_fail(sheet, index, "the cell is empty");
    else
        sheet_fail(sheet, index, "\"%s\" marks a missing value", field_shown(sheet->dag, field));
    return suggest(sheet->error, "fill it in, or add missing = \"drop\" to leave out such rows%s",
                   field.length > 0 && !column->is_number ? "; labels = \"exact\" makes it a label"
                                                          : "");
}

static bool find_code(GHashTable *codes, const char *key, uint32_t *code)
{
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(codes, key));
    *code = found - 1;
    return found > 0;
}

static bool read_label(Column *column, uint32_t *code, const Sheet *sheet, size_t index)
{
    Field field = sheet->fields[index];
    g_autofree char *text = g_strndup(field.text, field.length);
    if (find_code(column->by_text, text, code))
        return true;
    if (!g_utf8_validate(text, -1, NULL)) {
        sheet_fail(sheet, index, "the label is not UTF-8 text");
        return suggest(sheet->error,
                       "add encoding = \"windows-1252\", or the file's own, to csv(...)");
    }
    char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    g_free(text);
    text = composed;
    if (find_code(column->by_text, text, code))
        return true;
    if (g_hash_table_size(column->by_text) >= DATA_COLUMN_LIMIT)
        return sheet_fail(sheet, index, "the column is past the limit of %d labels",
                          DATA_COLUMN_LIMIT);
    g_autofree char *folded = field_folded(field);
    if (sheet->options.labels == LABELS_EXACT || !find_code(column->by_folded, folded, code)) {
        *code = column->levels->len;
        g_ptr_array_add(column->levels, g_strdup(text));
        g_hash_table_insert(column->by_folded, g_steal_pointer(&folded),
                            GUINT_TO_POINTER(*code + 1));
    } else if (sheet->options.labels == LABELS_CAUTIOUS) {
        sheet_fail(sheet, index, "\"%s\" may or may not be the same label as \"%s\"",
                   field_shown(sheet->dag, field),
                   field_shown(sheet->dag, field_of(column->levels->pdata[*code])));
        return suggest(sheet->error,
                       "add labels = \"loose\" if it is, or labels = \"exact\" if not");
    }
    return g_hash_table_insert(column->by_text, g_steal_pointer(&text),
                               GUINT_TO_POINTER(*code + 1));
}

bool column_find_level(const Column *column, const Sheet *sheet, const char *text, uint32_t *code)
{
    g_autofree char *folded = field_folded(field_of(text));
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    return find_code(column->by_text, composed, code) ||
           (sheet->options.labels != LABELS_EXACT && find_code(column->by_folded, folded, code));
}

static bool grow(void *array, size_t bytes)
{
    void *larger = g_try_realloc(*(void **)array, bytes);
    if (larger)
        *(void **)array = larger;
    return larger;
}

static bool add_row(Cells *cells, const Sheet *sheet)
{
    if (cells->rows == cells->capacity) {
        cells->capacity += cells->capacity / 2 + 16;
        for (Column *column = cells->columns; column < cells->columns + cells->width; column++) {
            if ((column->is_number &&
                 !(grow(&column->mantissas, cells->capacity * sizeof(fmpz)) &&
                   grow(&column->exponents, cells->capacity * sizeof(int16_t)))) ||
                (column->is_label && !grow(&column->codes, cells->capacity * sizeof(uint32_t))))
                return error_set(sheet->error, "there is not enough memory for %s", sheet->path);
        }
    }
    for (Column *column = cells->columns; column < cells->columns + cells->width; column++)
        if (column->is_number)
            fmpz_init(column->mantissas + cells->rows);
    cells->rows++;
    return true;
}

static bool read_row(Cells *cells, Marks *marks, const Sheet *sheet)
{
    for (size_t i = 0; i < cells->width; i++)
        if (is_missing(sheet, &cells->columns[i], sheet->fields[i]))
            return sheet->options.drop_missing || fail_missing(sheet, &cells->columns[i], i);
    size_t row = cells->rows;
    if (!add_row(cells, sheet))
        return false;
    for (size_t i = 0; i < cells->width; i++) {
        Column *column = &cells->columns[i];
        slong exponent = 0;
        if (column->is_label && !read_label(column, column->codes + row, sheet, i))
            return false;
        if (!column->is_number)
            continue;
        if (!marks_read_number(marks, column->mantissas + row, &exponent, sheet, i))
            return false;
        column->exponents[row] = (int16_t)exponent;
    }
    return true;
}

/* Rows that a spreadsheet may have added below the data. */
typedef struct {
    size_t count, last_row, offset;
} Summaries;

static void note_summary(Summaries *summaries, const Sheet *sheet)
{
    static const char *const words[] = {"total", "totals", "total:",  "grand total",
                                        "sum",   "mean",   "average", NULL};
    for (size_t i = 0; i < sheet->width; i++) {
        if (is_one_of(sheet->fields[i], words)) {
            *summaries = (Summaries){summaries->count + 1, sheet->row, sheet->locate(sheet, i)};
            return;
        }
    }
}

static bool check_summaries(const Summaries *summaries, const Sheet *sheet)
{
    if (sheet->options.has_footer || summaries->count > MOST_SUMMARIES ||
        summaries->last_row != sheet->row)
        return true;
    fail_at(sheet->error, sheet_place(sheet, summaries->offset),
            "row %zu, the last, may be a summary and no data", sheet->row);
    return suggest(sheet->error,
                   "add footer = %zu to csv(...) to leave it out, or footer = 0 to keep it",
                   summaries->count);
}

/* A summary often has empty cells or text. Returns false. */
static bool blame_summary(const Summaries *summaries, const Sheet *sheet)
{
    if (summaries->last_row != sheet->row || summaries->count > MOST_SUMMARIES)
        return false;
    g_clear_pointer(&sheet->error->fix, g_free);
    return suggest(sheet->error, "correct the cell; if this is a summary below the data, add "
                                 "footer = 1 to csv(...), or as many rows as there are");
}

/* Returns how many columns are used. */
static size_t prepare(Cells *cells)
{
    size_t used = 0;
    for (Column *column = cells->columns; column < cells->columns + cells->width; column++) {
        used += (size_t)column->is_number + (size_t)column->is_label;
        if (column->is_label) {
            column->levels = g_ptr_array_new_with_free_func(g_free);
            column->by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
            column->by_folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        }
    }
    return used;
}

bool cells_read(Cells *cells, Sheet *sheet, const Deadline *deadline)
{
    size_t used = prepare(cells), poll = POLLED_CELLS / cells->width + 1;
    Marks marks = {0};
    Summaries summaries = {0};
    while (sheet->next(sheet)) {
        size_t rows = MAX(sheet->row, sheet->known_rows);
        if (rows > DATA_ROW_LIMIT)
            return error_set(sheet->error, "%s is past the limit of %d rows", sheet->path,
                             DATA_ROW_LIMIT);
        if (rows * used > DATA_CELL_LIMIT)
            return error_set(sheet->error, "%s is past the limit of %d cells", sheet->path,
                             DATA_CELL_LIMIT);
        if (sheet->row % poll == 0 && deadline_passed(deadline))
            return error_set(sheet->error, "the time limit was reached at row %zu of %s",
                             sheet->row, sheet->path);
        note_summary(&summaries, sheet);
        if (!read_row(cells, &marks, sheet))
            return blame_summary(&summaries, sheet);
    }
    if (cells->rows == 0)
        error_set(sheet->error, "%s has no %srows", sheet->path, sheet->row > 0 ? "complete " : "");
    return !sheet->error->message && marks_are_clear(&marks, sheet) &&
           check_summaries(&summaries, sheet);
}
