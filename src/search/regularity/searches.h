/* The parts of `find_regularity`. Each says whether it settled the statement. */
#pragma once
#include "proof/ledger.h"
#include "search/effort.h"

/* draws.c */
bool find_bounded_draw(Ledger *ledger, const Statement *statement, const Effort *effort);
bool find_bounded_slopes(Ledger *ledger, const Statement *statement, const Effort *effort);

/* existence.c: a point at which something that the statement speaks of is not finite. */
bool find_nonexistence(Ledger *ledger, const Statement *statement);

/* irregular.c: a kink of F, a bias of g or a pole of G. */
bool find_irregularity(Ledger *ledger, const Statement *statement);
