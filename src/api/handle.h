/* The inside of a `Verify`. */
#pragma once
#include "api/options.h"
#include "report/findings.h"

#include <fenv.h>

struct Verify {
    Options options;
    VerifyProgress *progress;
    void *progress_context;
    bool keep_proofs;
    atomic_bool cancelled;
    Deadline deadline;

    char *file, *source; /* of the case; NULL if there is none */
    Model *model;        /* NULL if it has to be read again */
    Overrides overrides; /* that the model was read with; its DAG owns the strings */
    bool unused;         /* nothing has been built in the model's DAG, on which results depend */
    bool outdated;       /* an option has changed what the case says */
    double load_seconds;

    bool has_proofs;
    CertificateCheck check;
    Findings findings;               /* without a command if there are none */
    GPtrArray *strings, *enclosures; /* that were handed out */
    char *error;
};

/* Takes the error for `verify_error`, and returns false. */
bool handle_fail(Verify *verify, Error *error);

/* Owns `string` until the next load or run. */
const char *handle_keep(Verify *verify, char *string);

void handle_forget_results(Verify *verify);

/* The names of both lists, which may be NULL; NULL if there are none. The DAG owns the copy. */
const char *const *join_names(Dag *dag, const char *const *first, const char *const *second);

/* Forgets the last results and starts the clock, with an unused model; false on bad input. */
bool handle_begin(Verify *verify, Error *error);

/* Ends a run, which has failed if `error` is set. */
VerifyStatus handle_end(Verify *verify, Error *error);

/* To the end of the block, floating point has its default rounding and no traps. */
static inline void restore_environment(const fenv_t *saved) { fesetenv(saved); }
#define DEFAULT_FLOATING_POINT                                                                     \
    __attribute__((cleanup(restore_environment))) fenv_t callers_environment;                      \
    fegetenv(&callers_environment);                                                                \
    fesetenv(FE_DFL_ENV)
