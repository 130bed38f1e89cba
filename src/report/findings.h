/* What one command found out about one case. */
#pragma once
#include "decide/box.h"
#include "decide/result.h"
#include "report/rounding.h"
#include "search/refutation/counterexample.h"

typedef struct {
    const Statement *statement;
    const Conclusion *conclusion; /* for constants of any size */
    const Counterexample *found;  /* or NULL */
} WitnessSearch;

typedef struct {
    const char *file;
    const char *const *lines; /* what was checked, ended by NULL */
    const char *objection;    /* NULL if all was accepted */
} CertificateCheck;

typedef struct {
    const Model *model; /* NULL for a certificate */

    /* One of these is set. */
    const Result *result;
    const BoxResult *box;
    const WitnessSearch *witness;
    const CertificateCheck *check;

    bool table_only;
    Precision precision;
    double spare_seconds;       /* of the time limit, for drawing figures */
    const char *const *explain; /* names, ended by NULL; or NULL */
    const char *command;        /* the arguments that reproduce it */
} Findings;

typedef enum { OUTCOME_MET, OUTCOME_UNDECIDED, OUTCOME_CONTRADICTED } Outcome; /* ever worse */

Outcome findings_outcome(const Findings *findings);
Outcome statement_outcome(const Result *result, const Statement *statement);

/* `holder` repeats `lipschitz` at alpha = 1, and is shown only if it was asked for instead. */
bool statement_is_shown(const Result *result, const Statement *statement);

typedef struct {
    const char *key; /* "F", "grad", "hess", "G" */
    const Enclosure *enclosure;
    int rank; /* how many indices it takes */
} BoxPart;

enum { BOX_PART_COUNT = 4 };
BoxPart box_part(const BoxResult *box, size_t index);
char *box_part_label(const BoxResult *box, BoxPart part, size_t item); /* "hess[1,2]"; g_free */

const char *findings_title(const Findings *findings); /* the file's name, if it has no title */

/* Free these with g_free. */
char *findings_digest(const Findings *findings);       /* SHA-256 of the case */
char *findings_reproduction(const Findings *findings); /* version, arguments and short digests */

extern const char *const verdict_names[];
