#include "case/source.h"

#include <errno.h>
#include <sys/stat.h>

enum { BRIEF_BYTES = 60, READ_BYTES = 1 << 16 };

/* Turns \r\n and \r into \n. */
static char *copy_with_plain_line_ends(Dag *dag, const char *bytes, size_t *length)
{
    char *text = dag_alloc(dag, *length + 1);
    size_t used = 0;
    for (size_t i = 0; i < *length; i++) {
        if (bytes[i] != '\r')
            text[used++] = bytes[i];
        else if (i + 1 == *length || bytes[i + 1] != '\n')
            text[used++] = '\n';
    }
    *length = used;
    return text;
}

size_t byte_order_mark_length(const char *bytes, size_t length)
{
    static const char mark[] = "\uFEFF";
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
}

const Source *source_new(Dag *dag, const char *name, const char *bytes, size_t length, Error *error)
{
    size_t mark = byte_order_mark_length(bytes, length);
    length -= mark;
    char *text = copy_with_plain_line_ends(dag, bytes + mark, &length);
    Source *source = DAG_NEW(dag, Source, 1);
    *source = (Source){dag_printf(dag, "%s", name), text};

    const char *end = NULL;
    if (g_utf8_validate_len(text, length, &end))
        return source;
    size_t offset = (size_t)(end - text);
    text[offset] = '\0';
    fail_at(error, (Place){source, offset, offset}, "this is not UTF-8 text");
    return suggest(error, "save the file with the encoding UTF-8");
}

char *source_read_file(const char *path, const char *kind, size_t megabytes, size_t *length,
                       Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set(error, "cannot read the %s file %s: %s", kind, path, g_strerror(errno));
        return NULL;
    }
    /* A pipe has the size 0, so the limit is also held while reading. */
    struct stat status = {0};
    fstat(fileno(file), &status);
    g_autofree char *bytes = NULL;
    size_t limit = megabytes << 20, capacity = 0;
    int failure = 0;
    *length = (uint64_t)status.st_size > limit ? limit + 1 : 0;
    while (!failure && *length == capacity && *length <= limit) {
        capacity = MIN(MAX(2 * capacity, (size_t)status.st_size + READ_BYTES), limit + 1);
        char *larger = g_try_realloc(bytes, capacity + 1);
        if (!larger) {
            failure = ENOMEM;
            break;
        }
        bytes = larger;
        *length += fread(bytes + *length, 1, capacity - *length, file);
        bytes[*length] = '\0';
        failure = ferror(file) ? errno : 0;
    }
    fclose(file);
    if (failure)
        error_set(error, "cannot read the %s file %s: %s", kind, path, g_strerror(failure));
    else if (*length > limit)
        error_set(error, "the %s file %s is past the size limit of %zu MB", kind, path, megabytes);
    else
        return g_steal_pointer(&bytes);
    return NULL;
}

static const char *one_line(Dag *dag, Place place, size_t most)
{
    g_autoptr(GString) line = g_string_new(NULL);
    bool in_comment = false, in_string = false;
    for (size_t i = place.start; i < place.end; i++) {
        char c = place.source->text[i];
        bool starts_character = ((unsigned char)c & 0xC0) != 0x80;
        if (line->len >= most && starts_character) {
            g_string_append(line, "...");
            break;
        }
        in_string = c != '\n' && in_string != (c == '"');
        in_comment = c != '\n' && (in_comment || (c == '#' && !in_string));
        if (!in_comment && !g_ascii_isspace(c))
            g_string_append_c(line, c);
        else if (line->len > 0 && line->str[line->len - 1] != ' ')
            g_string_append_c(line, ' ');
    }
    return dag_printf(dag, "%s", line->str);
}

const char *place_line(Dag *dag, Place place) { return one_line(dag, place, SIZE_MAX); }
const char *place_brief(Dag *dag, Place place) { return one_line(dag, place, BRIEF_BYTES); }

void *fail_at(Error *error, Place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set_at(error, place.source->name, place.source->text, place.start, "%s", message);
    return NULL;
}

void *suggest(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!error->fix)
        error->fix = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return NULL;
}
