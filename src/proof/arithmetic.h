/* The entries of the table that are arithmetic on other entries. */
#pragma once
#include "proof/entry.h"

/* Whether the entry's own proof, of whichever kind, shows its bounds on Arb alone. */
bool entry_is_proved(Ledger *ledger, const Entry *entry);

/* An extremum that an entry is made from: its key, and what is added to the radius. */
typedef struct {
    EntryKey key;
    slong margin;
} Ingredient;

/* An extremum is its own one ingredient. */
const Ingredient *entry_ingredients(EntryKey key, size_t *count);

/* The verdicts that an entry presupposes. */
const StatementKind *entry_hypotheses(EntryKey key, size_t *count);
bool entry_applies(const Ledger *ledger, EntryKey key); /* whether all are proved */

/* The entry for any key, from the extrema; several for one key and radius are intersected. NULL if
 * a hypothesis or an ingredient is missing. */
const Entry *entry_combine(Ledger *ledger, EntryKey key, Expr radius, const Entry *const *extrema,
                           size_t count);
