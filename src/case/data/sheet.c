#include "case/data/sheet.h"

#include "case/limits.h"

enum { SHOWN_CHARACTERS = 40 };

void sheet_close(Sheet *sheet)
{
    if (sheet->state)
        sheet->free_state(g_steal_pointer(&sheet->state));
}

Place sheet_place(const Sheet *sheet, size_t offset)
{
    Source *source = DAG_NEW(sheet->dag, Source, 1);
    *source = (Source){sheet->path, sheet->text};
    return (Place){source, offset, offset};
}

void *sheet_fail(const Sheet *sheet, size_t column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Place place = sheet_place(sheet, sheet->locate(sheet, column));
    if (!*sheet->header[column])
        return fail_at(sheet->error, place, "row %zu, column %zu: %s", sheet->row, column + 1,
                       message);
    return fail_at(sheet->error, place, "row %zu, column \"%s\": %s", sheet->row,
                   field_shown(sheet->dag, field_of(sheet->header[column])), message);
}

/* The length of the blank at the start or the end of the field, or 0. */
static size_t blank_length(Field field, bool at_end)
{
    static const char *const wide_blanks[] = {"\u00A0", "\u202F", "\u200B", "\uFEFF", "\u3000"};
    if (field.length == 0)
        return 0;
    char c = field.text[at_end ? field.length - 1 : 0];
    if ((unsigned char)c < 0x80)
        return g_ascii_isspace(c);
    for (size_t i = 0; i < G_N_ELEMENTS(wide_blanks); i++) {
        size_t length = strlen(wide_blanks[i]);
        if (length <= field.length &&
            memcmp(field.text + (at_end ? field.length - length : 0), wide_blanks[i], length) == 0)
            return length;
    }
    return 0;
}

Field field_trimmed(const char *text, size_t length)
{
    Field field = {text, length};
    if (length > 0 && g_ascii_isgraph(text[0]) && g_ascii_isgraph(text[length - 1]))
        return field;
    for (size_t blank; (blank = blank_length(field, false)) > 0;)
        field = (Field){field.text + blank, field.length - blank};
    for (size_t blank; (blank = blank_length(field, true)) > 0;)
        field.length -= blank;
    return field;
}

const char *field_shown(Dag *dag, Field field)
{
    g_autofree char *valid =
        g_utf8_make_valid(field.text, (gssize)MIN(field.length, (size_t)8 * SHOWN_CHARACTERS));
    for (char *c = valid; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    if (g_utf8_strlen(valid, -1) <= SHOWN_CHARACTERS)
        return dag_printf(dag, "%s", valid);
    *g_utf8_offset_to_pointer(valid, SHOWN_CHARACTERS) = '\0';
    return dag_printf(dag, "%s...", valid);
}

NumeralStatus field_numeral(fmpz_t mantissa, slong *exponent, Field field)
{
    char mark = memchr(field.text, ',', field.length) ? ',' : '.';
    return numeral_read(mantissa, exponent, field.text, field.length, mark, DATA_DIGITS_LIMIT);
}

char *field_folded(Field field)
{
    LOCAL_FMPZ(mantissa);
    slong exponent = 0;
    if (field_numeral(mantissa, &exponent, field) == NUMERAL_READ) {
        char digits[DATA_DIGITS_LIMIT + 3];
        return g_strdup_printf("%se%ld", fmpz_get_str(digits, 10, mantissa), exponent);
    }
    g_autofree char *valid = g_utf8_make_valid(field.text, (gssize)field.length);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    char *plain = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC), *end = plain;
    for (const char *c = plain; *c; c++)
        if (!g_ascii_isspace(*c) && *c != '_' && *c != '.')
            *end++ = *c;
    *end = '\0';
    return plain;
}
