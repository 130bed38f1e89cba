/* The records of delimited text, one at a time, through libcsv. */
#pragma once
#include "case/data/sheet.h"

#include <csv.h>

typedef enum { RECORD_READ, RECORD_END, RECORD_BAD_QUOTE, RECORD_TOO_LONG } RecordStatus;

typedef struct {
    const char *text;
    size_t offset, end; /* of what is still to be read */
    char delimiter;     /* a space stands for any run of spaces */

    /* The last record. `filled` leaves out the empty fields at its end. */
    Field *fields;
    size_t count, filled;
    size_t start; /* its offset */

    struct csv_parser parser;
    char *bytes; /* the fields, end to end */
    size_t byte_count, byte_capacity, field_capacity;
    bool complete;
} Records;

/* Unless `strict`, a stray quote is text. */
Records *records_new(const char *text, size_t offset, size_t end, char delimiter, bool strict);
void records_free(Records *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Records, records_free)

/* Passes over records whose fields are all empty. */
RecordStatus records_next(Records *records);

size_t records_locate(const Records *records, size_t column); /* the offset of a field */
