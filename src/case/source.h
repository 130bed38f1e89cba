/* Text that users wrote, places in it, and errors at those places. */
#pragma once
#include "base/error.h"
#include "expr/expr.h"

typedef struct {
    const char *name; /* of the file, or of the option that gave the text */
    const char *text; /* valid UTF-8, without a byte order mark; lines end in \n */
} Source;

typedef struct {
    const Source *source;
    size_t start, end; /* byte offsets */
} Place;

size_t byte_order_mark_length(const char *bytes, size_t length); /* 0 if they start with none */

/* The DAG owns the result. NULL, with `error` set, unless the bytes are UTF-8 text. */
const Source *source_new(Dag *dag, const char *name, const char *bytes, size_t length,
                         Error *error);

/* The contents of a file, with a 0 appended; free with g_free. NULL, with `error` set, if it cannot
 * be read or has more than `megabytes`. `kind` is "case" or "data". */
char *source_read_file(const char *path, const char *kind, size_t megabytes, size_t *length,
                       Error *error);

/* The text on one line, without comments. The brief form is cut short if it is long. */
const char *place_line(Dag *dag, Place place);
const char *place_brief(Dag *dag, Place place);

/* Each returns NULL, so that a failing function can end in `return fail_at(...)`. `suggest` gives
 * the error its likely fix, unless it has one. */
void *fail_at(Error *error, Place place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void *suggest(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
