/* Which extrema the table needs, and how they share the time. */
#pragma once
#include "decide/result.h"

/* Fills the rows and extrema of `result` for the keys marked in `wanted`. `turn` is the ledger's
 * deadline, which is set anew for each search. Returns whether one was cut short. */
bool decide_table(Result *result, Deadline *turn, const bool wanted[ENTRY_COUNT],
                  const Effort *effort);
