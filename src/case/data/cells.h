/* The cells of the columns that a case uses, as exact numbers or as labels. */
#pragma once
#include "case/data/sheet.h"

/* Set `is_number` or `is_label`, or both, and leave the rest zero. */
typedef struct {
    bool is_number, is_label;
    fmpz *mantissas; /* cell i is mantissas[i] 10^exponents[i] */
    int16_t *exponents;
    uint32_t *codes;       /* cell i is levels[codes[i]] */
    GPtrArray *levels;     /* in the order first seen */
    GHashTable *by_text;   /* 1 + the code of each spelling */
    GHashTable *by_folded; /* 1 + the first code of each folded form */
} Column;

typedef struct {
    Column *columns; /* one for each of the sheet's */
    size_t width, rows, capacity;
} Cells;

Cells *cells_new(size_t width);
void cells_free(Cells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cells, cells_free)

void cells_release(Cells *cells, size_t column); /* frees its rows, and keeps its levels */

/* Reads every row. False, with the sheet's error set, on bad input or if there is no row. */
bool cells_read(Cells *cells, Sheet *sheet, const Deadline *deadline);

/* The code of the level with this spelling, or else (unless labels are exact) this folded form. */
bool column_find_level(const Column *column, const Sheet *sheet, const char *text, uint32_t *code);
