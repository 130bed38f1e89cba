/* Entries of the table: extrema over balls. */
#pragma once
#include "proof/ledger.h"

typedef enum {
    ENTRY_L,
    ENTRY_G,
    ENTRY_GRAD,
    ENTRY_VARIANCE,
    ENTRY_F_MIN,
    ENTRY_F_MAX,
    ENTRY_DRIFT, /* this and the rest are arithmetic on other entries */
    ENTRY_GRADIENT_SUM,
    ENTRY_ESCAPE,
    ENTRY_COUNT,
} EntryKey;

extern const char *const entry_names[ENTRY_COUNT]; /* "L", "G", "grad", ... */

typedef struct {
    EntryKey key;
    Expr radius;
    Interval value;     /* contains the true value; lo = hi = inf if that is proved */
    ExprList at, to;    /* the rational point, or pair, that attains the inner end; may be empty */
    const char *reason; /* why it is infinite, unbounded or not converged; or NULL */
    const Proof *proof; /* NULL unless a certificate was asked for */
    uint64_t boxes;     /* how many were bounded */
} Entry;

/* An entry that says nothing yet. The DAG owns it. */
Entry *entry_new(Dag *dag, EntryKey key, Expr radius);

/* Whether `entry->proof` shows, on Arb alone, that the true value lies in `entry->value`.
 * For the keys before ENTRY_DRIFT. */
bool check_entry(Ledger *ledger, const Entry *entry);
