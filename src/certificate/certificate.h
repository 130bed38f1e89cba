/* Certificates: a result with its case and its proofs, and their replay. See docs/certificates.md.
 */
#pragma once
#include "proof/entry.h"

enum { CERTIFICATE_FORMAT = 1, CERTIFICATE_MEGABYTES_LIMIT = 1024 };

/* One line of JSON, with its newline, for all that the ledger holds and for the entries, which must
 * have kept their proofs. `overrides` are those the case was read with. A file may hold several
 * such lines. Free with g_free. */
char *certificate_write(Ledger *ledger, const Overrides *overrides, const Entry *const *extrema,
                        size_t extremum_count, double tolerance);

typedef enum {
    REPLAY_ACCEPTED,
    REPLAY_REJECTED,   /* damaged, changed, of a newer format, or with a proof that does not hold */
    REPLAY_UNREADABLE, /* the file could not be read */
    REPLAY_STOPPED,    /* by the deadline */
} Replay;

/* Replays every certificate in `text`, the contents of `file`, with exact arithmetic and Arb. Data
 * files are sought beside `file`, and then where the case was. Appends the statements of each
 * accepted certificate to `report`. Sets `error` unless all are accepted. `deadline` may be NULL.
 */
Replay certificate_check(GString *report, const char *file, const char *text, size_t length,
                         const Deadline *deadline, Error *error);
Replay certificate_check_file(GString *report, const char *file, const Deadline *deadline,
                              Error *error);
