/* One round of branch and bound: divides some open boxes, and bounds their parts. */
#pragma once
#include "search/table/crew.h"
#include "search/table/frontier.h"

typedef struct {
    Crew *crew;
    GArray *opens;
    GArray *nodes; /* of the split tree; NULL if it is not kept */
    uint64_t boxes;
    arf_t closed; /* >= the bound on every box that is no longer open */
    arf_t stuck;  /* the highest bound on a box that could not be divided, or -inf */

    /* Of the last round's boxes, the one with the best estimate, and the one with the top bound. */
    BoxBound *promising, *highest;
} Progress;

void progress_init(Progress *progress, Crew *crew, bool keep_tree);
void progress_clear(Progress *progress);

/* Bounds the whole region, as the first round. */
void round_start(Progress *progress, const arf_t threshold);

/* Replaces the last `count` open boxes by those of their parts whose bound is above `threshold`.
 * The work is cut into fixed tasks whose results are merged in order, so threads change nothing. If
 * the deadline passes, some boxes stay as they are. */
void round_run(Progress *progress, size_t count, const arf_t threshold, unsigned threads);
