/* Boxes of a problem, and the ways to divide them. Doubles serve as exact dyadic numbers here. */
#pragma once
#include "proof/table/problem.h"

/* The points with lo[i] <= x[i] <= hi[i] at which the test of each switch has one of its `signs`.
 * It is a view of `box_bytes` bytes, which may be copied. */
typedef struct {
    double *lo, *hi;
    uint8_t *signs;
} Box;

/* A node of a split tree, as one byte: a leaf, a coordinate to halve, or a switch to decide. */
typedef uint8_t Split;
enum {
    SPLIT_NONE = 0,
    SPLIT_COORDINATE = 1,
    SPLIT_SWITCH = SPLIT_COORDINATE + DIMENSION_LIMIT,
    SWITCH_LIMIT = 128,
    PARTS_LIMIT = 3,
};

typedef struct {
    const Problem *problem;
    size_t dimension, switch_count;
    uint8_t signs[SWITCH_LIMIT]; /* outside these, the objective is not defined */
} BoxShape;

size_t box_bytes(const BoxShape *shape); /* a multiple of 8 */
Box box_at(const BoxShape *shape, void *bytes);

void box_set_whole(const BoxShape *shape, Box box);

/* How many parts `split` divides the box into; 0 if it is a leaf or does not apply. */
size_t box_part_count(const BoxShape *shape, Box box, Split split);

/* Sets `part` to contain every point of the problem's region in that part of `box`. Returns false
 * if there is none. */
bool box_set_part(const BoxShape *shape, Box part, Box box, Split split, size_t index);
