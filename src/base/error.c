#include "base/error.h"

#include <string.h>

enum { EXCERPT_CHARACTERS = 160 }; /* of a longer line, only the part about the caret is shown */

bool error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!error->message)
        error->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return false;
}

static void locate(Error *error, const char *text, size_t offset)
{
    const char *start = text;
    error->line = 1;
    for (const char *c = text; c < text + offset; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            error->line++;
            start = c + 1;
        }
    }
    g_autofree char *before = g_utf8_make_valid(start, text + offset - start);
    error->column = (size_t)g_utf8_strlen(before, -1) + 1;
    error->source_line = g_utf8_make_valid(start, (gssize)strcspn(start, "\r\n"));
}

bool error_set_at(Error *error, const char *file, const char *text, size_t offset,
                  const char *format, ...)
{
    if (error->message)
        return false;
    va_list arguments;
    va_start(arguments, format);
    error->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error->file = g_strdup(file);
    locate(error, text, offset);
    return false;
}

static void append_excerpt(GString *out, const char *line, size_t column)
{
    size_t first = column > EXCERPT_CHARACTERS ? column - EXCERPT_CHARACTERS / 2 : 1;
    g_autoptr(GString) caret = g_string_new("  ");
    g_string_append(out, "  ");
    for (size_t at = 1; *line && at < first + EXCERPT_CHARACTERS; at++) {
        gunichar c = g_utf8_get_char(line);
        line = g_utf8_next_char(line);
        if (at >= first)
            g_string_append_unichar(out, g_unichar_iscntrl(c) ? ' ' : c);
        if (at >= first && at < column && !g_unichar_iszerowidth(c))
            g_string_append(caret, g_unichar_iswide(c) ? "  " : " ");
    }
    g_string_append_c(out, '\n');
    if (column)
        g_string_append_printf(out, "%s^\n", caret->str);
}

char *error_render(const Error *error)
{
    GString *out = g_string_new(NULL);
    if (error->file)
        g_string_append_printf(out, "%s:", error->file);
    if (error->line)
        g_string_append_printf(out, "%zu:", error->line);
    if (error->column)
        g_string_append_printf(out, "%zu:", error->column);
    g_string_append_printf(out, "%serror: %s\n", out->len ? " " : "", error->message);
    if (error->source_line)
        append_excerpt(out, error->source_line, error->column);
    if (error->fix)
        g_string_append_printf(out, "  fix: %s\n", error->fix);
    return g_string_free(out, FALSE);
}

void error_clear(Error *error)
{
    g_free(error->message);
    g_free(error->file);
    g_free(error->source_line);
    g_free(error->fix);
    *error = (Error){0};
}
