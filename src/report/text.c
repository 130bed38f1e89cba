/* The report for a terminal of 80 columns. */
#include "report/document.h"

enum {
    WIDTH = 80,
    INDENT = 2,
    GAP = 2,
    NAME_WIDTH = 19,     /* verdicts line up from group to group */
    LEAST_FLEXIBLE = 16, /* a column is never wrapped to less */
};

static const char *const colours[] = {
    [TONE_FAINT] = "\033[2m", [TONE_STRONG] = "\033[1m", [TONE_GOOD] = "\033[32m",
    [TONE_BAD] = "\033[31m",  [TONE_DOUBT] = "\033[33m",
};

static size_t character_width(const char *c)
{
    gunichar character = g_utf8_get_char(c);
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

static size_t text_width(const char *text)
{
    size_t width = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c))
        width += character_width(c);
    return width;
}

/* How good a place the start of `at` is to end a line, `depth` brackets deep; 0 for no place. */
static int break_quality(const char *at, int depth)
{
    if (*at != ' ')
        return at[-1] == '*';
    if (at[-1] == '=' || at[1] == '=' || depth > 0)
        return 2;
    return 3;
}

/* Takes as much of `*text` as fits, up to the best break in the last two thirds of the line. */
static char *take_line(const char **text, size_t width)
{
    const char *start = *text, *end = start, *best = NULL;
    int depth = 0, best_quality = 1;
    for (size_t used = 0; *end && (used += character_width(end)) <= width;) {
        depth += (*end == '[' || *end == '(') - (*end == ']' || *end == ')');
        end = g_utf8_next_char(end);
        int quality = MIN(break_quality(end, depth), 3 * used < width ? 1 : 3);
        if (quality >= best_quality) {
            best = end;
            best_quality = quality;
        }
    }
    if (*end && best)
        end = best;
    *text = end + strspn(end, " ");
    return g_strchomp(g_strndup(start, (gsize)(end - start)));
}

static void write_toned(Page *page, Tone tone, const char *text)
{
    if (page->colour && colours[tone] && *text)
        g_string_append_printf(page->out, "%s%s\033[0m", colours[tone], text);
    else
        g_string_append(page->out, text);
}

static void write_spaces(Page *page, size_t count)
{
    g_string_append_printf(page->out, "%*s", (int)count, "");
}

/* The first line starts where the output stands, `first` columns in. */
static void write_wrapped(Page *page, Tone tone, const char *text, size_t first, size_t later)
{
    for (size_t indent = first;; indent = later) {
        g_autofree char *line = take_line(&text, WIDTH - indent);
        write_toned(page, tone, line);
        g_string_append_c(page->out, '\n');
        if (!*text)
            return;
        write_spaces(page, later);
    }
}

static void write_heading(Page *page, int level, const char *text)
{
    g_string_append(page->out, level > 1 ? "\n" : "");
    write_wrapped(page, TONE_STRONG, text, 0, 0);
    if (level == 1) {
        g_autofree char *rule = g_strnfill(MIN(text_width(text), WIDTH), '=');
        write_wrapped(page, TONE_FAINT, rule, 0, 0);
    }
}

static void write_paragraph(Page *page, Tone tone, const char *text)
{
    write_spaces(page, INDENT);
    write_wrapped(page, tone, text, INDENT, (size_t)2 * INDENT);
}

static void write_item(Page *page, size_t index, G_GNUC_UNUSED size_t count, const char *text)
{
    size_t start = page->out->len;
    g_string_append_printf(page->out, "%4zu. ", index + 1);
    write_wrapped(page, TONE_PLAIN, text, page->out->len - start, page->out->len - start);
}

static size_t gap_of(const Grid *grid) { return grid->kind == GRID_MATRIX ? 1 : GAP; }

static void measure_columns(size_t *widths, const Grid *grid)
{
    if (grid->kind == GRID_VERDICTS) {
        widths[0] = NAME_WIDTH;
        widths[1] = strlen(verdict_names[VERDICT_UNKNOWN]);
    }
    size_t taken = INDENT;
    for (size_t column = 0; column < grid->columns; column++) {
        for (size_t row = 0; row < grid_rows(grid); row++)
            widths[column] = MAX(widths[column], text_width(grid_cell(grid, row, column)->markup));
        taken += column == grid->flexible ? 0 : widths[column] + gap_of(grid);
    }
    size_t room = taken + LEAST_FLEXIBLE < WIDTH ? WIDTH - taken : LEAST_FLEXIBLE;
    widths[grid->flexible] = MIN(widths[grid->flexible], room);
}

static void write_row(Page *page, const Grid *grid, size_t row, const size_t *widths)
{
    const char *rest = grid_cell(grid, row, grid->flexible)->markup;
    for (bool first = true; first || *rest; first = false) {
        g_autofree char *part = take_line(&rest, widths[grid->flexible]);
        size_t padding = INDENT;
        for (size_t column = 0; column < grid->columns; column++) {
            const Cell *cell = grid_cell(grid, row, column);
            const char *text = column == grid->flexible ? part : first ? cell->markup : "";
            if (*text) {
                write_spaces(page, padding);
                write_toned(page, cell->tone, text);
                padding = 0;
            }
            padding += widths[column] - text_width(text) + gap_of(grid);
        }
        g_string_append_c(page->out, '\n');
    }
}

static void write_grid(Page *page, const Grid *grid)
{
    size_t widths[GRID_COLUMNS_LIMIT] = {0};
    measure_columns(widths, grid);
    if (page->grid_end == page->out->len)
        g_string_append_c(page->out, '\n');
    for (size_t row = 0; row < grid_rows(grid); row++)
        write_row(page, grid, row, widths);
    page->grid_end = page->out->len;
}

static const Layout layout = {
    .notation = &notation_text,
    .math = {"", "", ""},
    .numeral = {"", "", ""},
    .formula_limit = 64,
    .line_width = WIDTH,
    .terse_matrix = true,
    .heading = write_heading,
    .paragraph = write_paragraph,
    .item = write_item,
    .grid = write_grid,
};

const Format format_text = {"text", NULL, document_add, document_end, &layout};
