/* A data file as a header and rows of text fields, whatever its format. */
#pragma once
#include "case/numeral.h"
#include "case/source.h"

typedef struct {
    const char *text; /* without surrounding blanks; no 0 need follow */
    size_t length;
} Field;

/* What settles the ambiguities of a file. Zero leaves each to be worked out, or asked about. */
typedef struct {
    char delimiter, decimal;
    const char *thousands, *encoding; /* or "" */
    bool has_skip, has_footer;
    size_t skip, footer; /* lines above the header, and rows at the end, that are no data */
    enum { HEADER_PRESUMED, HEADER_PRESENT, HEADER_ABSENT } header;
    enum { LABELS_CAUTIOUS, LABELS_EXACT, LABELS_LOOSE } labels;
    bool drop_missing;
    size_t features; /* of a LIBSVM file */
} DataOptions;

typedef struct Sheet Sheet;
struct Sheet {
    Dag *dag;
    Error *error;
    DataOptions options;
    const char *path;
    const char *text; /* followed by a 0 */
    size_t length;

    /* Set when it is opened. */
    const char **header; /* "" for a column without a name */
    size_t width;
    size_t known_rows;                                   /* or 0 */
    bool (*next)(Sheet *sheet);                          /* false at the end, and on an error */
    size_t (*locate)(const Sheet *sheet, size_t column); /* the offset of a field of this row */
    void *state;
    GDestroyNotify free_state;

    /* The current row. */
    const Field *fields;
    size_t row; /* from 1 */
};

/* `wanted` are the names that the header should have. False, with the error set, on bad input. */
bool sheet_open_csv(Sheet *sheet, const GPtrArray *wanted);
bool sheet_open_libsvm(Sheet *sheet); /* its columns are "label", "1", "2", ... */
void sheet_close(Sheet *sheet);

/* For `fail_at`. The DAG owns its source. */
Place sheet_place(const Sheet *sheet, size_t offset);

/* Starts a message with the row and the column: "row 3, column "age": ...". Returns NULL. */
void *sheet_fail(const Sheet *sheet, size_t column, const char *format, ...) G_GNUC_PRINTF(3, 4);

Field field_trimmed(const char *text, size_t length);
const char *field_shown(Dag *dag, Field field); /* valid UTF-8, and short */

/* As `numeral_read`, with a point or a comma as the decimal mark. */
NumeralStatus field_numeral(fmpz_t mantissa, slong *exponent, Field field);

/* One form for texts that differ only in letter case, spaces, underscores, full stops, the encoding
 * of accents, or how a number is written. Free with g_free. */
char *field_folded(Field field);
static inline Field field_of(const char *text) { return (Field){text, strlen(text)}; }
