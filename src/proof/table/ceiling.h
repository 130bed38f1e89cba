/* Bounds on the entries that hold on all of space. They settle an entry whose supremum is reached
 * on a plateau, which no cover by boxes can. */
#pragma once
#include "proof/entry.h"

/* Sets `ceiling` >= the entry's maximand wherever that exists, from the ledger's verdicts and the
 * form of g; or to +inf. */
void global_ceiling(arf_t ceiling, const Ledger *ledger, EntryKey key);
