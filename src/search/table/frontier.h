/* The boxes that are still open, and the tree of splits that led to them. */
#pragma once
#include "proof/table/box.h"

typedef struct {
    arf_struct hi; /* the bound on it */
    uint32_t node; /* its place in the tree */
    Split split;   /* how it is to be divided */
    double box[];
} Open;

/* An array of Open, which does not clear them. */
GArray *opens_new(const BoxShape *shape, size_t reserved);
void opens_free(GArray *opens); /* this does */

static inline Open *open_at(GArray *opens, size_t index)
{
    return (Open *)(void *)(opens->data + index * g_array_get_element_size(opens));
}

/* The index of the first with the highest bound. There must be one. */
size_t opens_top(GArray *opens);

/* Moves about `count` of those with the highest bounds, or the lowest, to the end, and returns how
 * many: at least one. */
size_t opens_gather(GArray *opens, size_t count, bool highest);

/* The parts of a node are consecutive. */
typedef struct {
    uint32_t first_part;
    float hi; /* about the bound on it, if it was divided; rounded up */
    Split split;
    uint8_t part_count;
} Node;

/* The tree as it was when it had `count` nodes, parents first, as cover.h has it. A node
 * whose own bound is below `hi` is a leaf. */
GByteArray *tree_bytes(const GArray *nodes, size_t count, const arf_t hi);
