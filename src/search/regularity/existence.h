/* The search for a point at which something that a statement speaks of is not finite. */
#pragma once
#include "proof/ledger.h"

/* Whether it refuted the statement. */
bool find_nonexistence(Ledger *ledger, const Statement *statement);
