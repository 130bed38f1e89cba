/* What a replay has checked, in words. */
#pragma once
#include "certificate/objects.h"
#include "proof/entry.h"

/* Appends the case, the ledger's verdicts, the theorems, and the table that the extrema give.
 * `description` is the certificate's "case". */
void account_append(GString *report, Ledger *ledger, const json_t *description,
                    const Entry *const *extrema, size_t count, slong digits);
