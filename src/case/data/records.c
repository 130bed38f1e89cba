#include "case/data/records.h"

#include "case/limits.h"

enum { PARSER_BLOCK_BYTES = 1 << 16 };

Records *records_new(const char *text, size_t offset, size_t end, char delimiter, bool strict)
{
    Records *records = g_new0(Records, 1);
    *records = (Records){.text = text, .offset = offset, .end = end, .delimiter = delimiter};
    csv_init(&records->parser, strict ? CSV_STRICT | CSV_STRICT_FINI : 0);
    csv_set_delim(&records->parser, (unsigned char)delimiter);
    csv_set_blk_size(&records->parser, PARSER_BLOCK_BYTES);
    return records;
}

void records_free(Records *records)
{
    csv_free(&records->parser);
    g_free(records->fields);
    g_free(records->bytes);
    g_free(records);
}

/* The bytes may still move, so a field holds only its length until the record is complete. */
static void end_field(void *text, size_t length, void *context)
{
    Records *records = context;
    if (length == 0 && records->delimiter == ' ')
        return;
    if (records->count == records->field_capacity) {
        records->field_capacity = 2 * records->count + 16;
        records->fields = g_renew(Field, records->fields, records->field_capacity);
    }
    if (records->byte_count + length >= records->byte_capacity) {
        records->byte_capacity = 2 * (records->byte_count + length) + 256;
        records->bytes = g_realloc(records->bytes, records->byte_capacity);
    }
    if (length > 0)
        memcpy(records->bytes + records->byte_count, text, length);
    records->byte_count += length;
    records->fields[records->count++].length = length;
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    Records *records = context;
    const char *text = records->bytes;
    for (size_t i = 0; i < records->count; i++) {
        size_t length = records->fields[i].length;
        records->fields[i] = field_trimmed(text, length);
        text += length;
        if (records->fields[i].length > 0)
            records->filled = i + 1;
    }
    records->complete = true;
}

/* libcsv gets one line at a time, so it ends at most one record, whose place is then known. */
static RecordStatus read_record(Records *records)
{
    records->count = records->filled = records->byte_count = 0;
    records->complete = false;
    records->offset += strspn(records->text + records->offset, "\r\n");
    records->start = records->offset;
    while (!records->complete && records->offset < records->end) {
        const char *line = records->text + records->offset;
        size_t length = MIN(strcspn(line, "\r\n") + 1, records->end - records->offset);
        records->offset += length;
        if (records->offset - records->start > (size_t)DATA_ROW_MEGABYTES_LIMIT << 20)
            return RECORD_TOO_LONG;
        if (csv_parse(&records->parser, line, length, end_field, end_record, records) != length)
            return RECORD_BAD_QUOTE;
        if (!records->complete && line == records->text + records->start &&
            strspn(line, " \t\r\n") >= length)
            records->start = records->offset;
    }
    if (!records->complete && csv_fini(&records->parser, end_field, end_record, records) != 0)
        return RECORD_BAD_QUOTE;
    return records->complete ? RECORD_READ : RECORD_END;
}

RecordStatus records_next(Records *records)
{
    RecordStatus status;
    do
        status = read_record(records);
    while (status == RECORD_READ && records->filled == 0);
    return status;
}

size_t records_locate(const Records *records, size_t column)
{
    const char *text = records->text;
    size_t at = records->start + strspn(text + records->start, " ");
    for (bool quoted = false; column > 0 && at + 1 < records->offset; at++) {
        quoted ^= text[at] == '"';
        bool in_run = records->delimiter == ' ' && text[at + 1] == ' ';
        column -= !quoted && text[at] == records->delimiter && !in_run;
    }
    return at;
}
