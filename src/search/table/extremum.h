/* The search for one entry of the table. */
#pragma once
#include "proof/entry.h"
#include "search/effort.h"

/* Encloses an entry with a key before ENTRY_DRIFT to the tolerance, or as well as time allows.
 * `known` has the entries found so far, and the ledger any verdicts: both may save work. */
const Entry *find_extremum(Ledger *ledger, EntryKey key, Expr radius, const Entry *const *known,
                           size_t known_count, const Effort *effort);
