/* Branch and bound on one plan. */
#pragma once
#include "search/table/maximum.h"
#include "search/table/record.h"

typedef struct {
    arf_t hi;
    GByteArray *tree; /* that shows it, with this accuracy; NULL unless proofs are kept */
    Accuracy accuracy;
    const char *reason; /* why it stopped short, or NULL */
    uint64_t boxes;
} Cover;

/* Improves the record, and sets `cover`, whose `hi` the caller initialises. */
void branch_and_bound(Cover *cover, const Plan *plan, const Record *record, const Aim *aim,
                      const Effort *effort);
