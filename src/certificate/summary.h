/* What a certificate claims. It is formed when writing, and again on replay to be compared. */
#pragma once
#include "certificate/objects.h"
#include "proof/ledger.h"

/* New references. {"lo", "hi"} as decimals, rounded outward. */
json_t *summarise_interval(const Interval *value, slong digits);

/* The verdict, constants, best constant and witness of each settled statement, by name. */
json_t *summarise_verdicts(Ledger *ledger, slong digits);

/* The SHA-256 of the certificate without its "seal". Free with g_free. */
char *certificate_seal(json_t *certificate);
