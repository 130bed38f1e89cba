/* Delimited files: finds the delimiter and the header, and holds each row to the header's width. */
#include "case/data/records.h"

#include "case/limits.h"

enum { SAMPLE_RECORDS = 100, SAMPLE_BYTES = 8 << 20 };

/* One way to read the top of the file. */
typedef struct {
    char delimiter;
    size_t header, width; /* its offset, and its fields up to the last with a name */
    size_t names_found;   /* of those that are wanted */
    size_t rows_that_fit; /* below the header */
} Layout;

typedef struct {
    size_t start, filled, count, names_found;
} Sample;

static size_t count_names(const Records *records, GHashTable *wanted)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; g_hash_table_size(wanted) > 0 && i < records->filled; i++) {
        g_autofree char *folded = field_folded(records->fields[i]);
        void *name = g_hash_table_lookup(wanted, folded);
        if (name)
            g_hash_table_add(found, name);
    }
    return g_hash_table_size(found);
}

static bool fits(size_t filled, size_t count, size_t width)
{
    return filled <= width && count >= width;
}

/* The header has the most of the wanted names; failing that, the most rows fit below it. */
static bool is_better(Layout a, Layout b)
{
    if (a.names_found != b.names_found)
        return a.names_found > b.names_found;
    if (a.names_found == 0 && (a.width > 1) != (b.width > 1))
        return a.width > 1 ? a.rows_that_fit > 0 : b.rows_that_fit == 0 && a.rows_that_fit > 0;
    return a.rows_that_fit > b.rows_that_fit;
}

static Layout layout_with(const Sheet *sheet, size_t start, char delimiter, GHashTable *wanted)
{
    g_autoptr(Records) records = records_new(sheet->text, start, sheet->length, delimiter, false);
    Sample samples[SAMPLE_RECORDS];
    size_t count = 0;
    bool has_all = false;
    for (; count < SAMPLE_RECORDS && records->offset - start < SAMPLE_BYTES &&
           records_next(records) == RECORD_READ;
         count++) {
        size_t found = has_all ? 0 : count_names(records, wanted);
        has_all |= found == g_hash_table_size(wanted);
        samples[count] = (Sample){records->start, records->filled, records->count, found};
    }
    Layout best = {delimiter, start, 0, 0, 0};
    bool is_first = sheet->options.has_skip || sheet->options.header == HEADER_ABSENT;
    for (size_t i = 0; i < (is_first ? MIN(count, 1) : count); i++) {
        Layout layout = {delimiter, samples[i].start, samples[i].filled, samples[i].names_found, 0};
        for (size_t j = i + 1; j < count; j++)
            layout.rows_that_fit += fits(samples[j].filled, samples[j].count, layout.width);
        if (i == 0 || is_better(layout, best))
            best = layout;
    }
    return best;
}

/* Of layouts that are equally good, that with the earlier delimiter wins. */
static Layout find_layout(const Sheet *sheet, size_t start, const GPtrArray *names)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; sheet->options.header != HEADER_ABSENT && i < names->len; i++)
        g_hash_table_add(wanted, field_folded(field_of(names->pdata[i])));
    if (sheet->options.delimiter)
        return layout_with(sheet, start, sheet->options.delimiter, wanted);
    Layout best = layout_with(sheet, start, '\t', wanted);
    for (const char *delimiter = ";,| "; *delimiter; delimiter++) {
        Layout layout = layout_with(sheet, start, *delimiter, wanted);
        if (is_better(layout, best))
            best = layout;
    }
    return best;
}

static size_t count_numbers(const Records *records)
{
    LOCAL_FMPZ(mantissa);
    slong exponent = 0;
    size_t count = 0;
    for (size_t i = 0; i < records->filled; i++)
        count += field_numeral(mantissa, &exponent, records->fields[i]) != NUMERAL_MALFORMED;
    return count;
}

static size_t next_line(const Sheet *sheet, size_t offset)
{
    offset += strcspn(sheet->text + offset, "\r\n");
    bool is_pair = sheet->text[offset] == '\r' && sheet->text[offset + 1] == '\n';
    return MIN(offset + 1 + is_pair, sheet->length);
}

/* A title is passed over unasked only if it cannot be a row: it has text, and fewer fields. */
static bool check_titles(const Sheet *sheet, size_t start, Layout layout)
{
    g_autoptr(Records) records =
        records_new(sheet->text, start, layout.header, layout.delimiter, false);
    while (records_next(records) == RECORD_READ) {
        size_t numbers = count_numbers(records);
        bool is_comment = records->fields[0].length > 0 && records->fields[0].text[0] == '#';
        if (is_comment || (records->filled < layout.width && 2 * numbers <= records->filled))
            continue;
        size_t lines = 0;
        for (size_t offset = 0; offset < layout.header; offset = next_line(sheet, offset))
            lines++;
        fail_at(sheet->error, sheet_place(sheet, records->start),
                "this line is above the header, which seems to be line %zu, but may be data",
                lines + 1);
        return suggest(sheet->error, "add skip = %zu to csv(...) to pass over it", lines);
    }
    return true;
}

/* The end of the text without its last `footer` rows. */
static size_t end_of_rows(const Sheet *sheet, char delimiter)
{
    size_t end = sheet->length;
    for (size_t rows = 0; rows < sheet->options.footer && end > 0; rows++) {
        while (end > 0 &&
               (g_ascii_isspace(sheet->text[end - 1]) || sheet->text[end - 1] == delimiter))
            end--;
        while (end > 0 && sheet->text[end - 1] != '\n' && sheet->text[end - 1] != '\r')
            end--;
    }
    return end;
}

static bool next_record(Sheet *sheet)
{
    Records *records = sheet->state;
    RecordStatus status = records_next(records);
    if (status == RECORD_BAD_QUOTE) {
        fail_at(sheet->error, sheet_place(sheet, records->start),
                "a quote in this row is out of place or never closed");
        suggest(sheet->error, "quote the whole cell, and double each quote inside it");
    } else if (status == RECORD_TOO_LONG) {
        fail_at(sheet->error, sheet_place(sheet, records->start),
                "this row is past the size limit of %d MB, or has a quote that is never closed",
                DATA_ROW_MEGABYTES_LIMIT);
    }
    return status == RECORD_READ;
}

static bool next_row(Sheet *sheet)
{
    const Records *records = sheet->state;
    if (!next_record(sheet))
        return false;
    sheet->row++;
    sheet->fields = records->fields;
    if (fits(records->filled, records->count, sheet->width))
        return true;
    bool is_long = records->filled > sheet->width;
    size_t count = is_long ? records->filled : records->count;
    fail_at(sheet->error, sheet_place(sheet, records->start),
            "row %zu has %zu cell%s, but the %s has %zu", sheet->row, count, count == 1 ? "" : "s",
            sheet->options.header == HEADER_ABSENT ? "first row" : "header", sheet->width);
    if (is_long)
        return suggest(sheet->error, "name every column, and quote cells that hold the delimiter; "
                                     "csv(..., delimiter = \";\") sets another");
    return suggest(sheet->error, "complete the row; csv(..., footer = 1) leaves out a last line");
}

static size_t locate(const Sheet *sheet, size_t column)
{
    return records_locate(sheet->state, column);
}

static bool read_header(Sheet *sheet, Layout layout)
{
    Records *records = sheet->state;
    sheet->width = layout.width;
    sheet->header = DAG_NEW(sheet->dag, const char *, layout.width);
    for (size_t i = 0; i < layout.width; i++)
        sheet->header[i] = "";
    if (sheet->options.header == HEADER_ABSENT)
        return true;
    if (!next_record(sheet))
        return sheet->error->message ? false
                                     : error_set(sheet->error, "%s has no rows", sheet->path);
    if (sheet->options.header == HEADER_PRESUMED && layout.names_found == 0 &&
        count_numbers(records) > 0) {
        fail_at(sheet->error, sheet_place(sheet, records->start),
                "this line should be the header, but has numbers");
        return suggest(sheet->error, "add header = \"no\" to csv(...), and write column(1) for the "
                                     "first column; or add header = \"yes\"");
    }
    for (size_t i = 0; i < MIN(layout.width, records->count); i++)
        sheet->header[i] =
            dag_printf(sheet->dag, "%.*s", (int)records->fields[i].length, records->fields[i].text);
    return true;
}

bool sheet_open_csv(Sheet *sheet, const GPtrArray *wanted)
{
    size_t start = 0;
    for (size_t line = 0; line < sheet->options.skip && start < sheet->length; line++)
        start = next_line(sheet, start);
    Layout layout = find_layout(sheet, start, wanted);
    if (layout.width > DATA_COLUMN_LIMIT)
        return error_set(sheet->error, "%s is past the limit of %d columns", sheet->path,
                         DATA_COLUMN_LIMIT);
    if (!check_titles(sheet, start, layout))
        return false;
    sheet->options.delimiter = layout.delimiter;
    sheet->state = records_new(sheet->text, layout.header, end_of_rows(sheet, layout.delimiter),
                               layout.delimiter, true);
    sheet->free_state = (GDestroyNotify)records_free;
    sheet->next = next_row;
    sheet->locate = locate;
    return read_header(sheet, layout);
}
