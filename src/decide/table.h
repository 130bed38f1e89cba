/* Which extrema the table needs, and how they share the time. */
#pragma once
#include "decide/result.h"

/* Sets the extrema of `result` that the keys marked in `wanted` need. `turn` is the ledger's
 * deadline, which is set anew for each search. Returns whether one was cut short. */
bool decide_extrema(Result *result, Deadline *turn, const bool wanted[ENTRY_COUNT],
                    const Effort *effort);

/* Sets the rows of `result` from its extrema and its verdicts. */
void fill_rows(Result *result, const bool wanted[ENTRY_COUNT]);
