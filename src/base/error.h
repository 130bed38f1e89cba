/* Errors in users' input, with their place. */
#pragma once
#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. Owns its strings. The first error set is the one kept. */
typedef struct {
    char *message;       /* NULL while there is no error */
    char *file;          /* or NULL */
    size_t line, column; /* from 1, the column in characters; 0 if there is none */
    char *source_line;   /* or NULL */
    char *fix;           /* the likely fix, or NULL */
} Error;

/* Both return false, so that a failing function can end in `return error_set(...)`. */
bool error_set(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The place is byte `offset` of `text`, the contents of `file`. */
bool error_set_at(Error *error, const char *file, const char *text, size_t offset,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

/* "file:line:column: error: message", then the line, a caret and the fix. Free with g_free. */
char *error_render(const Error *error);
void error_clear(Error *error);
