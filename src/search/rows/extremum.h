/* Table entries from the structure of the loss, at any number of parameters. */
#pragma once
#include "proof/entry.h"
#include "search/effort.h"

/* NULL if the model has no such structure. Its `reason` is NULL just if it has converged. */
const Entry *find_extremum_by_rows(Ledger *ledger, EntryKey key, Expr radius, const Effort *effort);

/* Whether the model has a table of rows, or more parameters than boxes can cover; and whether it
 * has both, so that no other structure is left for boxes to find. */
bool is_large_model(const Model *model);
bool is_beyond_boxes(const Model *model);
