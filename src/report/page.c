#include "report/page.h"

Page page_open(const Layout *layout, GString *out, bool colour)
{
    return (Page){layout, out, colour, g_ptr_array_new_with_free_func(g_free), 0};
}

void page_close(Page *page) { g_ptr_array_unref(page->strings); }

const char *page_keep(Page *page, char *string)
{
    g_ptr_array_add(page->strings, string);
    return string;
}

static const char *keep_string(Page *page, GString *string)
{
    return page_keep(page, g_string_free(string, false));
}

/* A file name need not be UTF-8, and a control character could steer a terminal. */
static void write_text(Page *page, GString *out, const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    g_autoptr(GString) printable = g_string_new(NULL);
    for (const char *c = valid; *c; c = g_utf8_next_char(c)) {
        gunichar character = g_utf8_get_char(c);
        g_string_append_unichar(printable, g_unichar_iscntrl(character) ? ' ' : character);
    }
    const Layout *layout = page->layout;
    (layout->text ? layout->text : layout->notation->text)(out, printable->str);
}

const char *page_text(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GString *markup = g_string_new(NULL);
    write_text(page, markup, text, -1);
    return keep_string(page, markup);
}

const char *page_prose(Page *page, const char *text)
{
    const Layout *layout = page->layout;
    if (!layout->raised.open)
        return page_text(page, "%s", text);
    /* Any caret, but an underscore only after a lone letter: l0_l1 is a name. */
    g_autoptr(GRegex) script = g_regex_new(
        "(\\^|(?<=\\b\\w)_)(?|\\(([^()]*)\\)|(\\d+(?:\\.\\d+)?|\\pL+\\b(?!\\()))", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) parts = g_regex_split(script, valid, 0);
    GString *markup = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        if (i % 3 == 1)
            continue; /* parts come as text, sign, script */
        const Fence *fence = i % 3 == 0             ? NULL
                             : *parts[i - 1] == '^' ? &layout->raised
                                                    : &layout->lowered;
        g_string_append(markup, fence ? fence->open : "");
        write_text(page, markup, parts[i], -1);
        g_string_append(markup, fence ? fence->close : "");
    }
    return keep_string(page, markup);
}

const char *page_phrase(Page *page, const char *pattern, ...)
{
    va_list phrases;
    va_start(phrases, pattern);
    GString *markup = g_string_new(NULL);
    for (const char *slot; (slot = strstr(pattern, "%s")); pattern = slot + 2) {
        write_text(page, markup, pattern, slot - pattern);
        g_string_append(markup, va_arg(phrases, const char *));
    }
    va_end(phrases);
    write_text(page, markup, pattern, -1);
    return keep_string(page, markup);
}

const char *page_join(Page *page, const char *first, const char *between, const char *second)
{
    if (!*first || !*second)
        return *first ? first : second;
    return page_phrase(page, "%s%s%s", first, page_text(page, "%s", between), second);
}

static const char *fenced(Page *page, const Fence *fence, void (*write)(GString *, const char *),
                          const char *argument)
{
    GString *markup = g_string_new(fence->open);
    write(markup, argument);
    return keep_string(page, g_string_append(markup, fence->close));
}

const char *page_number(Page *page, const char *decimal)
{
    return fenced(page, &page->layout->numeral, page->layout->notation->number, decimal);
}

const char *page_variable(Page *page, const char *name)
{
    if (page->layout->notation == &notation_text)
        return page_text(page, "%s", name); /* a lone name needs no code span */
    return fenced(page, &page->layout->math, page->layout->notation->variable, name);
}

const char *page_math(Page *page, ExprList list)
{
    const Layout *layout = page->layout;
    GString *markup = g_string_new(layout->math.open);
    expr_list_write(markup, list, layout->notation, layout->formula_limit);
    return keep_string(page, g_string_append(markup, layout->math.close));
}

const char *page_expr(Page *page, Expr e) { return page_math(page, (ExprList){&e, 1}); }

bool page_fits(const Page *page, Expr e)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return expr_list_write(text, (ExprList){&e, 1}, page->layout->notation,
                           page->layout->formula_limit);
}

Grid grid_new(GridKind kind, size_t columns, size_t flexible)
{
    return (Grid){kind, columns, flexible, g_array_new(false, false, sizeof(Cell))};
}

void grid_clear(Grid *grid) { g_array_unref(grid->cells); }

void grid_add(Grid *grid, const char *markup, Tone tone)
{
    Cell cell = {markup, tone};
    g_array_append_val(grid->cells, cell);
}
