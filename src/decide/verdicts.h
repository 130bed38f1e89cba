/* The order in which statements and searches are tried. */
#pragma once
#include "search/strategy.h"

/* Settles what it can of the statements marked in `wanted`, and of those that may help. `turn` is
 * the ledger's deadline, which is set anew for each search. Returns whether one was cut short.
 * With `cross_check`, searches also run on settled statements, to expose contradictions. */
bool decide_verdicts(Ledger *ledger, Deadline *turn, const bool *wanted, const Effort *effort,
                     bool cross_check);
