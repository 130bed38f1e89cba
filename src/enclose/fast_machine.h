/* The state of the fast back end, shared by its kernels and its approximate evaluation. */
#pragma once
#include "enclose/fast.h"
#include "enclose/machine.h"

/* The rows of an enumeration. A cell differs from its double by at most the column's `slack` times
 * the size of that, and is NaN if it is out of range. */
typedef struct {
    double *cells, *slack;
} FastRows;

typedef struct {
    Register target;
    double lo, hi;
    Regularity regularity;
} FastConstant;

struct FastTape {
    Tape *tape;
    GArray *constants;
    FastRows *rows; /* for each enumeration; empty unless it has a table */
};

struct FastEncloser {
    Machine machine;
    MachineType type;
    const FastTape *tape;
    Lanes *lanes;
    bool rounds_outward;
};

/* Fills in the functions that compute. */
KERNEL_DECLARE(void, fast_machine_functions, (MachineType * type));
