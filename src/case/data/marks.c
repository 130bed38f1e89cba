#include "case/data/marks.h"

#include "case/limits.h"

/* As in 1,234 and -12.500. */
static bool may_separate_thousands(Field field, char mark)
{
    const char *at = memchr(field.text, mark, field.length), *first = at;
    const char *end = field.text + field.length;
    while (first > field.text && g_ascii_isdigit(first[-1]))
        first--;
    return end - at == 4 && g_ascii_isdigit(at[1]) && g_ascii_isdigit(at[2]) &&
           g_ascii_isdigit(at[3]) && at > first && at - first <= 3 && *first != '0';
}

static bool note_mark(Marks *marks, const Sheet *sheet, size_t column, char mark)
{
    Field field = sheet->fields[column];
    if (!marks->decimal)
        *marks = (Marks){mark,       false,  sheet->locate(sheet, column),
                         sheet->row, column, field_shown(sheet->dag, field)};
    if (marks->decimal != mark) {
        sheet_fail(sheet, column, "\"%s\" does not have the decimal mark of \"%s\" in row %zu",
                   field_shown(sheet->dag, field), marks->example, marks->row);
        return suggest(sheet->error, "if one mark separates thousands, add thousands = \",\" or "
                                     "thousands = \".\" to csv(...)");
    }
    marks->is_certain = marks->is_certain || !may_separate_thousands(field, mark);
    return true;
}

/* The length of the separator at `at`. A space stands for the no-break ones too. */
static size_t separator_length(const char *at, size_t left, const char *separator)
{
    const char *const spellings[] = {separator, "\u00A0", "\u202F", "\u2009"};
    for (size_t i = 0; i < (*separator == ' ' ? G_N_ELEMENTS(spellings) : 1); i++)
        if (strlen(spellings[i]) <= left && memcmp(at, spellings[i], strlen(spellings[i])) == 0)
            return strlen(spellings[i]);
    return 0;
}

/* Leaves out each separator that comes between a digit and exactly three more, ahead of the decimal
 * mark. Any other stays, and makes the cell no number. */
static GString *without_thousands(Field field, const char *separator, char decimal)
{
    GString *plain = g_string_sized_new(field.length);
    bool in_fraction = false;
    for (size_t i = 0; i < field.length; i++) {
        size_t next = i + separator_length(field.text + i, field.length - i, separator), digits = 0;
        while (next > i && next + digits < field.length &&
               g_ascii_isdigit(field.text[next + digits]))
            digits++;
        bool after_zero = plain->len > 0 && plain->str[strcspn(plain->str, "0123456789")] == '0';
        if (digits == 3 && i > 0 && g_ascii_isdigit(field.text[i - 1]) && !in_fraction &&
            !after_zero)
            i = next;
        in_fraction |= field.text[i] == decimal;
        g_string_append_c(plain, field.text[i]);
    }
    return plain;
}

static bool fail_not_a_number(const Sheet *sheet, size_t column)
{
    Field field = sheet->fields[column];
    const char *shown = field_shown(sheet->dag, field);
    const char *name = field_shown(sheet->dag, field_of(sheet->header[column]));
    sheet_fail(sheet, column, "\"%s\" is not a number", shown);
    const char *unsigned_text = shown + strspn(shown, "+-");
    if (g_ascii_isdigit(*unsigned_text) &&
        !unsigned_text[strspn(unsigned_text, "0123456789., '’\u00A0\u202F")])
        return suggest(sheet->error, "say how digits are grouped: add thousands = \",\" to "
                                     "csv(...), or \".\", or \" \"");
    if (strpbrk(shown, "0123456789") && !g_ascii_isalpha(*shown) && *shown != '#')
        return suggest(sheet->error, "write the number alone, without a unit or brackets, and "
                                     "with its sign in front");
    bool is_failed_formula = *shown == '#' || g_ascii_strcasecmp(unsigned_text, "inf") == 0;
    if (sheet->row > 1 || is_failed_formula)
        return suggest(sheet->error, "correct the cell; or empty it, and add missing = \"drop\"");
    return suggest(sheet->error,
                   "for labels write \"%s\" == \"%s\" or onehot(\"%s\"); leave the column out with "
                   "rest except [\"%s\"]; or delete this row, if it holds units",
                   name, shown, name, name);
}

bool marks_read_number(Marks *marks, fmpz_t mantissa, slong *exponent, const Sheet *sheet,
                       size_t column)
{
    Field field = sheet->fields[column];
    char mark = sheet->options.decimal;
    g_autoptr(GString) plain = NULL;
    if (*sheet->options.thousands && field.length <= (size_t)4 * DATA_DIGITS_LIMIT) {
        plain = without_thousands(field, sheet->options.thousands, mark);
        field = (Field){plain->str, plain->len};
    }
    if (!mark)
        mark = marks->decimal == ',' ? ',' : '.';
    NumeralStatus status =
        numeral_read(mantissa, exponent, field.text, field.length, mark, DATA_DIGITS_LIMIT);
    if (status == NUMERAL_MALFORMED && !sheet->options.decimal) {
        mark = mark == ',' ? '.' : ',';
        status =
            numeral_read(mantissa, exponent, field.text, field.length, mark, DATA_DIGITS_LIMIT);
    }
    if (status == NUMERAL_MALFORMED)
        return fail_not_a_number(sheet, column);
    if (status == NUMERAL_TOO_LARGE)
        return sheet_fail(sheet, column,
                          "the number is past the limit of %d for digits and for "
                          "the exponent",
                          DATA_DIGITS_LIMIT);
    if (sheet->options.decimal || (marks->is_certain && marks->decimal == mark) ||
        !memchr(field.text, mark, field.length))
        return true;
    return note_mark(marks, sheet, column, mark);
}

/* A point is in doubt only among semicolons, which come with the decimal comma. A comma in a file
 * of one column may be a delimiter. */
bool marks_are_clear(const Marks *marks, const Sheet *sheet)
{
    bool may_delimit = marks->decimal == ',' && sheet->width == 1;
    bool may_group = !marks->is_certain &&
                     (marks->decimal == ',' || (marks->decimal && sheet->options.delimiter == ';'));
    if (!may_delimit && !may_group)
        return true;
    fail_at(sheet->error, sheet_place(sheet, marks->offset),
            "row %zu, column %zu: in \"%s\", the '%c' may be the decimal mark or may separate %s",
            marks->row, marks->column + 1, marks->example, marks->decimal,
            may_group ? "thousands" : "cells");
    if (!may_group)
        return suggest(sheet->error, "add decimal = \",\" to csv(...), or name every column");
    return suggest(sheet->error, "add decimal = \"%c\" or thousands = \"%c\" to csv(...)",
                   marks->decimal, marks->decimal);
}
