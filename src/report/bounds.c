/* The table of a document: for each radius, a row of lower bounds over a row of upper ones. */
#include "proof/gloss.h"
#include "report/document.h"
#include "report/phrases.h"

enum {
    GAP = 2,
    LONG_NUMBER = 24, /* characters beyond the digits asked for; such a row is set as a list */
};

typedef struct {
    const Row *row;
    Rounded cells[ENTRY_COUNT]; /* zero where there is no entry */
    bool is_long;
} Line;

typedef struct {
    Page *page;
    const Findings *findings;
    GArray *lines;
    size_t widths[ENTRY_COUNT]; /* 0 for a column that only long rows have, or none */
    size_t radius_width;
    bool used[ENTRY_COUNT];
    bool any_wide; /* some entry is not converged */
} Sheet;

static void line_clear(void *item)
{
    Line *line = item;
    for (EntryKey key = 0; key < ENTRY_COUNT; key++)
        rounded_clear(&line->cells[key]);
}

static size_t cell_width(const Rounded *cell)
{
    return MAX(strlen(cell->lo), strlen(cell->hi) + (cell->narrow ? 0 : strlen(" *")));
}

static void add_line(Sheet *sheet, const Row *row)
{
    Line line = {.row = row};
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        if (!row->entries[key])
            continue;
        line.cells[key] = round_interval(&row->entries[key]->value, sheet->findings->precision);
        line.is_long |= cell_width(&line.cells[key]) > LONG_NUMBER;
        sheet->any_wide |= !line.cells[key].narrow;
        sheet->used[key] = true;
    }
    for (EntryKey key = 0; key < ENTRY_COUNT && !line.is_long; key++) {
        if (row->entries[key]) {
            size_t width = MAX(strlen(entry_names[key]), cell_width(&line.cells[key]));
            sheet->widths[key] = MAX(sheet->widths[key], width);
        }
    }
    g_autofree char *radius = exact_text(row->radius);
    sheet->radius_width = MAX(sheet->radius_width, strlen(radius));
    g_array_append_val(sheet->lines, line);
}

static const char *phrase_radius(Page *page, Expr radius)
{
    return page_number(page, page_keep(page, exact_text(radius)));
}

static const char *phrase_heading(Page *page, EntryKey key)
{
    const Layout *layout = page->layout;
    return layout->entry_heading ? layout->entry_heading(key)
                                 : page_text(page, "%s", entry_names[key]);
}

static void add_end(Grid *grid, Page *page, const Rounded *cell, bool upper)
{
    if (!cell->lo) {
        grid_add(grid, "", TONE_PLAIN);
        return;
    }
    const char *number = page_number(page, upper ? cell->hi : cell->lo);
    if (cell->narrow)
        grid_add(grid, number, TONE_PLAIN);
    else
        grid_add(grid, upper ? page_phrase(page, "%s *", number) : number, TONE_DOUBT);
}

static void write_block(const Sheet *sheet, const EntryKey *keys, size_t count)
{
    Page *page = sheet->page;
    g_auto(Grid) grid = grid_new(GRID_BOUNDS, count + 2, count + 1);
    grid_add(&grid, page_variable(page, "R"), TONE_STRONG);
    grid_add(&grid, "", TONE_STRONG);
    for (size_t i = 0; i < count; i++)
        grid_add(&grid, phrase_heading(page, keys[i]), TONE_STRONG);
    for (size_t row = 0; row < sheet->lines->len; row++) {
        const Line *line = &g_array_index(sheet->lines, Line, row);
        for (int upper = 0; upper < 2 && !line->is_long; upper++) {
            grid_add(&grid, upper ? "" : phrase_radius(page, line->row->radius), TONE_PLAIN);
            grid_add(&grid, upper ? "upper" : "lower", TONE_FAINT);
            for (size_t i = 0; i < count; i++)
                add_end(&grid, page, &line->cells[keys[i]], upper);
        }
    }
    page->layout->grid(page, &grid);
}

/* As many columns side by side as the line takes. */
static void write_blocks(const Sheet *sheet)
{
    const size_t margin = sheet->radius_width + (size_t)2 * GAP + strlen("lower");
    EntryKey keys[ENTRY_COUNT];
    size_t count = 0, width = margin;
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        if (sheet->widths[key] == 0)
            continue;
        if (count > 0 && width + GAP + sheet->widths[key] > sheet->page->layout->line_width) {
            write_block(sheet, keys, count);
            count = 0;
            width = margin;
        }
        keys[count++] = key;
        width += GAP + sheet->widths[key];
    }
    if (count > 0)
        write_block(sheet, keys, count);
}

static void write_long_lines(const Sheet *sheet)
{
    Page *page = sheet->page;
    g_auto(Grid) grid = grid_new(GRID_LIST, 4, 3);
    grid_add(&grid, page_variable(page, "R"), TONE_STRONG);
    grid_add(&grid, "entry", TONE_STRONG);
    grid_add(&grid, "", TONE_STRONG);
    grid_add(&grid, "bound", TONE_STRONG);
    for (size_t row = 0; row < sheet->lines->len; row++) {
        const Line *line = &g_array_index(sheet->lines, Line, row);
        for (EntryKey key = 0; key < ENTRY_COUNT && line->is_long; key++) {
            for (int upper = 0; upper < 2 && line->cells[key].lo; upper++) {
                grid_add(&grid, upper ? "" : phrase_radius(page, line->row->radius), TONE_PLAIN);
                grid_add(&grid, upper ? "" : phrase_heading(page, key), TONE_PLAIN);
                grid_add(&grid, page_text(page, upper ? "≤" : "≥"), TONE_FAINT);
                add_end(&grid, page, &line->cells[key], upper);
            }
        }
    }
    if (grid_rows(&grid) > 1)
        page->layout->grid(page, &grid);
}

/* The places that give one reason. */
typedef struct {
    const char *reason;
    GString *radii[ENTRY_COUNT];
} Note;

static Note *note_for(GArray *notes, const char *reason)
{
    for (size_t i = 0; i < notes->len; i++)
        if (g_str_equal(g_array_index(notes, Note, i).reason, reason))
            return &g_array_index(notes, Note, i);
    g_array_append_val(notes, (Note){.reason = reason});
    return &g_array_index(notes, Note, notes->len - 1);
}

/* "L, G at R = 2, 4; drift at R = 1, 2, 4: reason". Frees the note's lists. */
static void write_note(Page *page, Note *note)
{
    const char *places = "";
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        g_autoptr(GString) radii = g_steal_pointer(&note->radii[key]);
        if (!radii)
            continue;
        const char *names = phrase_heading(page, key);
        for (EntryKey other = key + 1; other < ENTRY_COUNT; other++) {
            if (note->radii[other] && g_string_equal(note->radii[other], radii)) {
                names = page_join(page, names, ", ", phrase_heading(page, other));
                g_string_free(g_steal_pointer(&note->radii[other]), true);
            }
        }
        places = page_join(page, places, "; ",
                           page_join(page, names, " at R = ", page_text(page, "%s", radii->str)));
    }
    page->layout->paragraph(page, TONE_PLAIN,
                            page_join(page, places, ": ", page_prose(page, note->reason)));
}

static void write_reasons(Page *page, const Result *result)
{
    g_autoptr(GArray) notes = g_array_new(false, false, sizeof(Note));
    for (size_t row = 0; row < result->row_count; row++) {
        g_autofree char *radius = exact_text(result->rows[row].radius);
        for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
            const Entry *entry = result->rows[row].entries[key];
            if (!entry || !entry->reason)
                continue;
            GString **radii = &note_for(notes, entry->reason)->radii[key];
            if (*radii)
                g_string_append_printf(*radii, ", %s", radius);
            else
                *radii = g_string_new(radius);
        }
    }
    for (size_t i = 0; i < notes->len; i++)
        write_note(page, &g_array_index(notes, Note, i));
}

static void write_legend(const Sheet *sheet)
{
    Page *page = sheet->page;
    const char *legend = "";
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        bool plain = page->layout->entry_heading && key > ENTRY_G && key < ENTRY_DRIFT;
        if (sheet->used[key] && !plain)
            legend = page_join(page, legend, "; ",
                               page_join(page, phrase_heading(page, key), ": ",
                                         page_prose(page, entry_glosses[key].text)));
    }
    if (*legend)
        page->layout->paragraph(page, TONE_FAINT, page_phrase(page, "%s.", legend));
}

static const char *phrase_center(Page *page, ExprList center)
{
    for (size_t i = 0; i < center.count; i++)
        if (!expr_is_zero(center.items[i]))
            return page_math(page, center);
    return "0";
}

void write_table(Page *page, const Findings *findings)
{
    const Result *result = findings->result;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
    g_array_set_clear_func(lines, line_clear);
    Sheet sheet = {.page = page, .findings = findings, .lines = lines};
    for (size_t row = 0; row < result->row_count; row++)
        add_line(&sheet, &result->rows[row]);
    if (!memchr(sheet.used, true, sizeof sheet.used))
        return;

    page->layout->heading(page, 2,
                          page_phrase(page, "Bounds on the ball of radius R about %s",
                                      phrase_center(page, result->model->center)));
    write_blocks(&sheet);
    write_long_lines(&sheet);
    write_reasons(page, result);
    if (sheet.any_wide)
        page->layout->paragraph(page, TONE_DOUBT, page_text(page, "* Valid, but not converged."));
    if (page->layout->all_formulas)
        write_legend(&sheet);
}

void write_entry_explanation(Page *page, const Findings *findings, EntryKey key)
{
    const Result *result = findings->result;
    page->layout->heading(page, 2,
                          page_text(page, "%s is %s", entry_names[key], entry_glosses[key].text));
    for (size_t row = 0; row < result->row_count; row++) {
        const Entry *entry = result->rows[row].entries[key];
        if (!entry)
            continue;
        const char *line = page_phrase(page, "R = %s: %s", phrase_radius(page, entry->radius),
                                       phrase_interval(page, &entry->value, findings->precision));
        const char *place =
            phrase_witness(page, &(Statement){0}, &(Witness){.at = entry->at, .to = entry->to});
        if (*place)
            line = page_phrase(page, "%s; the %s bound is attained %s", line,
                               key == ENTRY_F_MIN ? "upper" : "lower", place);
        if (entry->boxes > 0)
            line = page_join(page, line, "; ",
                             page_text(page, "boxes bounded: %" G_GUINT64_FORMAT, entry->boxes));
        page->layout->paragraph(page, TONE_PLAIN, page_phrase(page, "%s.", line));
    }
}
