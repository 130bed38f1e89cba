/* What a certificate claims. It is formed when writing, and held against the proofs on replay. */
#pragma once
#include "certificate/objects.h"
#include "proof/ledger.h"

/* New references. {"lo", "hi"} as decimals, rounded outward. */
json_t *summarise_interval(const Interval *value, slong digits);

/* The verdict, constants, best constant and witness of each settled statement, by name. */
json_t *summarise_verdicts(Ledger *ledger, slong digits);

/* Reads {"lo", "hi"}, rounded inward, so that the result claims no less than the text. */
bool read_interval(Interval *value, const json_t *summary);

/* Whether all that `claimed` states follows from the ledger. A later release may get more from the
 * same proofs: a narrower `best`, or better constants. */
bool summary_follows(Ledger *ledger, json_t *claimed, slong digits, Error *error);

/* The SHA-256 of the certificate without its "seal". Free with g_free. */
char *certificate_seal(json_t *certificate);
