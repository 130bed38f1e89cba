/* The representation of `Comparisons`, shared by the files that implement comparison.h. */
#pragma once
#include "proof/domination/comparison.h"

/* The factors of `ratio` multiply to at most `bound` wherever `large` is not 0. That is so
 * wherever `small` is not 0. */
typedef struct {
    Monomial ratio, small, large;
    Majorant bound;
} Comparison;

struct Comparisons {
    Cell *cell;
    GHashTable *by_atom; /* atom -> GPtrArray of the comparisons whose ratio has it */
    GHashTable *described;
    GPtrArray *positive_means;
};
