/* Numbers in cells, and whether a point or a comma is their decimal mark. */
#pragma once
#include "case/data/sheet.h"

/* What the cells so far have shown. Starts as {0}. */
typedef struct {
    char decimal;               /* the mark that they use, or 0 */
    bool is_certain;            /* in some cell it cannot separate thousands */
    size_t offset, row, column; /* of the first cell that has it */
    const char *example;
} Marks;

/* Reads the cell of the current row. False, with the sheet's error set, if it is no number. */
bool marks_read_number(Marks *marks, fmpz_t mantissa, slong *exponent, const Sheet *sheet,
                       size_t column);

/* After the last cell: false, with the error set, if all of them could be read in another way. */
bool marks_are_clear(const Marks *marks, const Sheet *sheet);
