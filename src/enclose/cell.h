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

/* The scratch registers for enclosing cells, which follow the tape's. */
typedef struct {
    Machine *machine;
    const Loop *loop;
    Register temporary;  /* CELL_TEMPORARIES of them */
    Register weights;    /* the cell's volume, and one more for each axis */
    Register errors;     /* for each total */
    Register deviations; /* for each axis and total */
    Register end;        /* the first that is free */
    int64_t work;        /* instructions run so far */
} CellRule;

enum { CELL_TEMPORARIES = 4 };

CellRule cell_rule(Machine *machine, const Loop *loop);

/* Runs the block, and counts its work. */
void cell_run(CellRule *rule, const Block *block);

/* Sets each axis to the cell, and the first weight to the volume, without any end. */
void cell_set_ranges(CellRule *rule, const Cell *cell);

/* How much of an enclosure's width the box causes, so that no splitting can remove it. */
typedef enum {
    WIDTH_OF_CELL,
    WIDTH_OF_RANGE,      /* none, and enclose/quadrature.h applies */
    WIDTH_PARTLY_CAUSED, /* after that */
    WIDTH_CAUSED,
} CellWidth;

/* Sets registers values, values + 1, ... to the cell's part of each total. */
CellWidth cell_enclose(CellRule *rule, const Cell *cell, Register values);

/* Right after that, for WIDTH_OF_CELL: the axis that most needs splitting, for one total and lane.
 */
size_t cell_worst_axis(CellRule *rule, const Cell *cell, size_t total, size_t lane);

/* Narrows a cell of WIDTH_PARTLY_CAUSED, along the axis that it splits on, to a part that holds all
 * kinks of one total in one lane. That takes at most `steps` halvings, which are far cheaper than
 * splits. False, leaving it as it is, if there is no kink or no half is free of them. */
bool cell_narrow_to_kinks(CellRule *rule, Cell *cell, size_t total, size_t lane, int steps);

/* Removes an end from `cell`, which reaches it, and returns that as a cell. */
Cell cell_cut_off_end(const Loop *loop, Cell *cell, size_t axis, int side);

/* False if doubles cannot split it. Of an end, `second` is the part that reaches the end, and
 * `first` the rest, whose later axes are still whole. */
bool cell_split(Cell *first, Cell *second, const Loop *loop, const Cell *cell);
