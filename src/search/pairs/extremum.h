/* The search for L below alpha = 1. */
#pragma once
#include "proof/entry.h"
#include "search/effort.h"

/* NULL unless the gradient is shown to be continuous on the ball. */
const Entry *find_extremum_by_pairs(Ledger *ledger, Expr radius, const Effort *effort);
