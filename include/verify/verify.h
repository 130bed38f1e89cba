/* libverify: certified checks of the assumptions behind stochastic gradient descent.
 *
 * No function prints, exits or aborts on bad input, and each leaves the floating-point environment
 * as it found it. One thread uses a handle at a time, apart from `verify_cancel`; separate handles
 * may run on separate threads. Text is UTF-8. Whatever a handle returns belongs to it, and lasts
 * until its next load or run. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct Verify Verify;
typedef struct VerifyEnclosure VerifyEnclosure;
typedef struct VerifyReport VerifyReport;

/* The program's exit statuses. */
typedef enum {
    VERIFY_OK = 0,
    VERIFY_CONTRADICTED = 1, /* a claim or an `expect` is false, or a certificate is rejected */
    VERIFY_BAD_INPUT = 2,    /* see `verify_error` */
    VERIFY_UNDECIDED = 3, /* one is undecided, an entry is not converged, or no witness is found */
} VerifyStatus;

typedef enum { VERIFY_UNKNOWN, VERIFY_PROVED, VERIFY_REFUTED } VerifyVerdict;

const char *verify_version(void);

/* Handles */

Verify *verify_new(void);
void verify_free(Verify *verify); /* accepts NULL */

/* Why the last call failed, in lines that end in a newline; NULL if it did not. */
const char *verify_error(const Verify *verify);

/* Frees the caches that FLINT keeps for this thread. Call it before a thread ends. */
void verify_thread_cleanup(void);

/* Options */

typedef struct {
    const char *name, *argument, *help; /* without an argument, its values are "yes" and "no" */
} VerifyOption;

const VerifyOption *verify_option(size_t index); /* NULL past the last */

/* Sets an option as `--name value` does, or resets it if `value` is NULL. Each "set" adds to the
 * earlier ones. Values in the case language are checked by the next load or run. */
bool verify_set(Verify *verify, const char *name, const char *value);

/* Called now and then on the running thread. `gap` is the relative width that is left, or NaN. */
typedef void VerifyProgress(void *context, const char *task, double gap);
void verify_on_progress(Verify *verify, VerifyProgress *progress, void *context);

/* Stops the current run, which returns what it has; if there is none, the next. Any thread may
 * call it, and so may a signal handler. */
void verify_cancel(Verify *verify);

/* Cases */

/* Both replace the handle's case, and on failure leave it without one. `name` stands for the file
 * in messages, and data files are found relative to it. Loading counts towards the first run's
 * time. Options may change afterwards: a run then reads the case's text again. */
bool verify_load_file(Verify *verify, const char *path);
bool verify_load_string(Verify *verify, const char *name, const char *text);

/* The path of a data file that the case has read; NULL past the last. */
const char *verify_data_file(const Verify *verify, size_t index);

/* Runs: each replaces the handle's results */

VerifyStatus verify_run(Verify *verify);       /* verdicts, claims and the table */
VerifyStatus verify_run_table(Verify *verify); /* the table alone */

/* Encloses F, its gradient and Hessian, and G over a box such as "0:1,-2:2"; "1,2" is a point. */
VerifyStatus verify_run_box(Verify *verify, const char *box);

/* Looks for a point at which `statement` fails with `constants`, such as "L0=10,L1=1e6". */
VerifyStatus verify_run_witness(Verify *verify, const char *statement, const char *constants);

/* Certificates */

/* Whether runs keep the proofs of table entries, which costs memory. They do not at first. */
void verify_keep_proofs(Verify *verify, bool keep);

/* The certificate of the last run, as one line; a file may hold several. NULL unless that was
 * `verify_run` or `verify_run_table` and kept its proofs. */
const char *verify_certificate(Verify *verify);

/* A run that needs no case: replays the certificates in a file. Unless it returns VERIFY_OK,
 * `verify_error` says why. It has no time limit unless "time" is set. */
VerifyStatus verify_run_check(Verify *verify, const char *path);

/* Results: where there is no such result, each returns 0, NULL or VERIFY_UNKNOWN */

size_t verify_dimension(const Verify *verify);

const char *verify_statement(const Verify *verify, size_t index); /* its name */
VerifyVerdict verify_verdict(const Verify *verify, const char *statement);
const char *verify_reason(Verify *verify, const char *statement);

/* A constant with which the statement is proved; and the best one, inf F for A1, or S for P2. */
const VerifyEnclosure *verify_constant(Verify *verify, const char *statement, const char *name);
const VerifyEnclosure *verify_best(Verify *verify, const char *statement);

const char *verify_radius(Verify *verify, size_t row);
const VerifyEnclosure *verify_entry(Verify *verify, size_t row, const char *key);

/* Of a box: "F", "G", "grad", or "hess" row by row. Of a witness: "lhs", "rhs", "at" or "to". */
const VerifyEnclosure *verify_value(Verify *verify, const char *name, size_t index);

/* Enclosures: lo <= the true value <= hi, in each form. See verify/arb.h for the exact ends. */

const char *verify_lo_text(const VerifyEnclosure *enclosure);
const char *verify_hi_text(const VerifyEnclosure *enclosure);
double verify_lo(const VerifyEnclosure *enclosure); /* at most DBL_MAX, unless proved infinite */
double verify_hi(const VerifyEnclosure *enclosure);
bool verify_converged(const VerifyEnclosure *enclosure); /* judged on the text */

/* Reports */

const char *verify_format(size_t index); /* the names of the formats; NULL past the last */

/* The whole report on the last run; NULL if there was none, or there is no such format. */
const char *verify_render(Verify *verify, const char *format);

typedef enum {
    VERIFY_REPORT_SEVERAL = 1,  /* it ends with a matrix of models against assumptions */
    VERIFY_REPORT_TERMINAL = 2, /* text has colour, and JSON of one case is indented */
} VerifyReportFlags;

/* A report on several runs, piece by piece; NULL if there is no such format. `add` and `end`
 * return the next piece, which may be empty and lasts until the report's next call. */
VerifyReport *verify_report_new(const char *format, unsigned flags);
const char *verify_report_add(VerifyReport *report, const Verify *verify);
const char *verify_report_end(VerifyReport *report);
void verify_report_free(VerifyReport *report); /* accepts NULL */

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
