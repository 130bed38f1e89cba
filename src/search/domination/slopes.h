/* The search for proofs by the rule of proof/domination/slopes.h. */
#pragma once
#include "search/domination/answer.h"

/* A proof for the ledger and the constants that it gives; {0} if the statement or the loss is not
 * of that kind, or none was found. */
Answer find_by_slopes(Ledger *ledger, const Statement *statement);
