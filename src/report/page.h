/* What the formats for reading share: headings, paragraphs and grids of marked-up phrases. */
#pragma once
#include "expr/print_notation.h"
#include "report/report.h"

typedef enum { TONE_PLAIN, TONE_FAINT, TONE_STRONG, TONE_GOOD, TONE_BAD, TONE_DOUBT } Tone;

typedef struct {
    const char *markup;
    Tone tone;
} Cell;

typedef enum { GRID_VERDICTS, GRID_BOUNDS, GRID_LIST, GRID_MATRIX } GridKind;

enum { GRID_COLUMNS_LIMIT = STATEMENT_CONDITION + 1 }; /* the matrix is the widest */

/* Cells row by row. All kinds but GRID_VERDICTS start with a row of headings. */
typedef struct {
    GridKind kind;
    size_t columns;
    size_t flexible; /* the column that may wrap */
    GArray *cells;
} Grid;

typedef struct {
    const Layout *layout;
    GString *out;
    bool colour;
    GPtrArray *strings; /* owns the phrases */
    size_t grid_end;    /* the length of `out` after the last grid, for a layout that needs it */
} Page;

struct Layout {
    const Notation *notation;
    Fence math, numeral;   /* around a formula, and around a lone number */
    Fence raised, lowered; /* around scripts in prose; {0} to leave them as typed */
    void (*text)(GString *out, const char *utf8); /* escapes; NULL for the notation's way */
    size_t formula_limit;                         /* in symbols */
    size_t line_width;                            /* in digits, at which a table is split */
    bool terse_matrix;                            /* it names files if the titles would wrap */
    bool all_formulas;                            /* the gradient and G as well as F */

    void (*heading)(Page *page, int level, const char *markup); /* level 1 or 2 */
    void (*paragraph)(Page *page, Tone tone, const char *markup);
    void (*item)(Page *page, size_t index, size_t count, const char *markup); /* of a list */
    void (*grid)(Page *page, const Grid *grid);

    /* These may be NULL. The first stands in for the grid of verdicts. */
    void (*propositions)(Page *page, const Findings *findings, const GPtrArray *statements);
    void (*figures)(Page *page, const Findings *findings);
    const char *(*entry_heading)(EntryKey key);
};

Page page_open(const Layout *layout, GString *out, bool colour);
void page_close(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_close)

/* Phrases in the layout's markup, which the page owns. */
const char *page_text(Page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *page_prose(Page *page, const char *text); /* ours, with scripts such as M_k^(1+α) */
const char *page_number(Page *page, const char *decimal);
const char *page_variable(Page *page, const char *name);
const char *page_math(Page *page, ExprList list);
const char *page_expr(Page *page, Expr e);
bool page_fits(const Page *page, Expr e); /* whether it is written whole */

/* `pattern` is text, in which each %s stands for a phrase. */
const char *page_phrase(Page *page, const char *pattern, ...) G_GNUC_PRINTF(2, 3);

/* Joins two phrases by some text; either may be empty, and then the other stands alone. */
const char *page_join(Page *page, const char *first, const char *between, const char *second);
const char *page_keep(Page *page, char *string);

Grid grid_new(GridKind kind, size_t columns, size_t flexible);
void grid_clear(Grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)
void grid_add(Grid *grid, const char *markup, Tone tone);

static inline size_t grid_rows(const Grid *grid) { return grid->cells->len / grid->columns; }

static inline const Cell *grid_cell(const Grid *grid, size_t row, size_t column)
{
    return &g_array_index(grid->cells, Cell, row * grid->columns + column);
}
