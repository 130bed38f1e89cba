/* The searches for the statements that compare the gradient at two points. */
#pragma once
#include "proof/ledger.h"

void find_holder(Ledger *ledger, const Statement *holder);
void find_local_constant(Ledger *ledger, const Statement *a5);
