/* One cell of a loop's axes: its enclosure, and how it splits. */
#pragma once
#include "enclose/machine.h"

/* On a discrete axis it is the integers in [lo, hi]. */
typedef struct {
    double lo[AXES_LIMIT], hi[AXES_LIMIT];
    size_t split; /* the axis along which it splits */
    bool end;     /* it reaches the end `side` of that axis, and covers the whole of later ones */
    int side;
} Cell;

/* The scratch registers of the rule, which follow the tape's. */
typedef struct {
    Machine *machine;
    const Loop *loop;
    Register temporary, corners, weights; /* the last two for each axis, and the weights one more */
    Register sums, errors;                /* for each total */
    Register end;                         /* the first that is free */
    int64_t work;                         /* instructions run so far */
} CellRule;

CellRule cell_rule(Machine *machine, const Loop *loop);

/* How much of an enclosure's width the box causes, so that no splitting can remove it. */
typedef enum {
    WIDTH_OF_CELL,
    WIDTH_OF_RANGE,      /* none, and `cell_sharpen` applies */
    WIDTH_PARTLY_CAUSED, /* about as much as `CellRule.sums` have */
    WIDTH_CAUSED,
} CellWidth;

/* Sets registers values, values + 1, ... to the cell's part of each total. */
CellWidth cell_enclose(CellRule *rule, const Cell *cell, Register values);

/* Right after that, by Gauss's rule. The width is then WIDTH_PARTLY_CAUSED. */
void cell_sharpen(CellRule *rule, Register values);

/* Right after both: the axis that most needs splitting, for one total and lane. */
size_t cell_worst_axis(CellRule *rule, const Cell *cell, size_t total, size_t lane);

/* Removes an end from `cell`, which reaches it, and returns that as a cell. */
Cell cell_cut_off_end(const Loop *loop, Cell *cell, size_t axis, int side);

/* False if doubles cannot split it. Of an end, `second` is the part that reaches the end, and
 * `first` the rest, whose later axes are still whole. */
bool cell_split(Cell *first, Cell *second, const Loop *loop, const Cell *cell);
