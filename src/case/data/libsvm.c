/* LIBSVM files: a label and then index:value pairs on each line. What is left out is 0. */
#include "case/data/sheet.h"

#include "case/limits.h"

typedef struct {
    size_t offset, start; /* of the next line, and of this one */
    size_t first_index;   /* 0 if any line has that index, else 1 */
    Field *fields;
} Lines;

static const Field zero = {"0", 1};

static void lines_free(void *state)
{
    g_free(((Lines *)state)->fields);
    g_free(state);
}

/* The next word of this line; empty at its end or its comment. */
static Field next_word(const Sheet *sheet, Lines *lines)
{
    lines->offset += strspn(sheet->text + lines->offset, " \t");
    Field word = {sheet->text + lines->offset, strcspn(sheet->text + lines->offset, " \t\r\n#")};
    lines->offset += word.length;
    return word;
}

/* The label of the next line that has one; empty at the end of the file. */
static Field next_label(const Sheet *sheet, Lines *lines)
{
    for (;;) {
        Field word = next_word(sheet, lines);
        lines->start = lines->offset - word.length;
        if (word.length > 0 || lines->offset >= sheet->length)
            return word;
        lines->offset += strcspn(sheet->text + lines->offset, "\r\n");
        lines->offset += strspn(sheet->text + lines->offset, "\r\n");
    }
}

/* False at the end of the line, and on an error. A query's number, qid:3, is no feature. */
static bool next_pair(const Sheet *sheet, Lines *lines, size_t *index, Field *value)
{
    Field word = next_word(sheet, lines);
    if (word.length > 4 && memcmp(word.text, "qid:", 4) == 0)
        word = next_word(sheet, lines);
    if (word.length == 0)
        return false;
    size_t digits = 0;
    for (*index = 0; g_ascii_isdigit(word.text[digits]); digits++)
        *index = MIN(10 * *index + (size_t)(word.text[digits] - '0'), DATA_COLUMN_LIMIT + 1);
    if (digits > 0 && word.text[digits] == ':' && *index <= DATA_COLUMN_LIMIT) {
        *value = (Field){word.text + digits + 1, word.length - digits - 1};
        return true;
    }
    Place place = sheet_place(sheet, (size_t)(word.text - sheet->text));
    if (digits > 0 && word.text[digits] == ':')
        return fail_at(sheet->error, place, "this index is past the limit of %d columns",
                       DATA_COLUMN_LIMIT);
    fail_at(sheet->error, place, "expected index:value, not \"%s\"", field_shown(sheet->dag, word));
    return suggest(sheet->error, "a LIBSVM line is \"+1 1:0.5 3:-2\"; csv(...) reads a table");
}

static bool next_row(Sheet *sheet)
{
    Lines *lines = sheet->state;
    lines->fields[0] = next_label(sheet, lines);
    if (lines->fields[0].length == 0)
        return false;
    sheet->row++;
    for (size_t column = 1; column < sheet->width; column++)
        lines->fields[column] = zero;
    size_t index = 0;
    for (Field value; next_pair(sheet, lines, &index, &value);) {
        size_t column = index - lines->first_index + 1;
        bool repeated = lines->fields[column].text != zero.text;
        lines->fields[column] = value;
        if (repeated)
            return sheet_fail(sheet, column, "the index is given twice");
    }
    return true;
}

static size_t locate(const Sheet *sheet, size_t column)
{
    const Lines *lines = sheet->state;
    const char *text = lines->fields[column].text;
    return text == zero.text ? lines->start : (size_t)(text - sheet->text);
}

/* Reads all indices, to find their range, and counts the rows. */
static bool count_features(Sheet *sheet, Lines *lines, size_t *features)
{
    size_t end = 0, index = 0;
    while (!sheet->error->message && next_label(sheet, lines).length > 0) {
        sheet->known_rows++;
        for (Field value; next_pair(sheet, lines, &index, &value);) {
            lines->first_index = MIN(lines->first_index, index);
            end = MAX(end, index + 1);
        }
    }
    lines->offset = 0;
    *features = MAX(end, lines->first_index) - lines->first_index;
    return !sheet->error->message;
}

bool sheet_open_libsvm(Sheet *sheet)
{
    Lines *lines = sheet->state = g_new0(Lines, 1);
    lines->first_index = 1;
    sheet->free_state = lines_free;
    sheet->next = next_row;
    sheet->locate = locate;
    size_t features = 0;
    if (!count_features(sheet, lines, &features))
        return false;
    if (sheet->options.features > 0 && features > sheet->options.features)
        return error_set(sheet->error, "%s has %zu features, not %zu", sheet->path, features,
                         sheet->options.features);
    sheet->width = 1 + MAX(features, sheet->options.features);
    sheet->fields = lines->fields = g_new(Field, sheet->width);
    sheet->header = DAG_NEW(sheet->dag, const char *, sheet->width);
    sheet->header[0] = "label";
    for (size_t column = 1; column < sheet->width; column++)
        sheet->header[column] = dag_printf(sheet->dag, "%zu", column - 1 + lines->first_index);
    return true;
}
