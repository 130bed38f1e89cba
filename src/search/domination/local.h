/* The searches for the rules that compare a gradient at two points. */
#pragma once
#include "proof/ledger.h"

void find_holder(Ledger *ledger, const Statement *holder);
bool find_shift(Ledger *ledger, const Statement *bounded_variance);
void find_local_constant(Ledger *ledger, const Statement *a5);
