/* The order in which statements and searches are tried. */
#pragma once
#include "search/strategy.h"

typedef struct Agenda Agenda;

/* For the statements marked in `wanted`, and those that may help. `turn` is the ledger's deadline,
 * which is set anew for each search. With `cross_check`, searches also run on settled statements,
 * to expose contradictions. Keeps all the pointers. */
Agenda *agenda_new(Ledger *ledger, Deadline *turn, const bool *wanted, const Effort *effort,
                   bool cross_check);
void agenda_free(Agenda *agenda);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Agenda, agenda_free)

/* Tries each search once. */
void agenda_run(Agenda *agenda, Deadline deadline);

/* Tries again those that were cut short. Returns whether the ledger has gained a proof. */
bool agenda_retry(Agenda *agenda, Deadline deadline);

/* Notes on each open statement why it is. Returns whether more time might have given more. */
bool agenda_close(Agenda *agenda);
