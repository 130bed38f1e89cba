/* Implications between the built-in statements. A proof's one hint is the number of its row. */
#pragma once
#include "proof/ledger.h"

typedef enum { ALPHA_ANY, ALPHA_ONE, ALPHA_BELOW_ONE } AlphaRange;

typedef struct {
    StatementKind premises[3];
    unsigned premise_count;
    StatementKind conclusion;
    AlphaRange alpha;
    bool pointwise; /* where the conclusion fails, so does the first premise */
    const char *argument;
    void (*add_constants)(Conclusion *conclusion, Ledger *ledger); /* or NULL */
} Implication;

extern const Implication implications[];
extern const size_t implication_count;

/* Proves the conclusion of a row whose premises are proved. */
extern const Rule rule_implication;

/* Refutes a premise of a row whose conclusion is refuted and whose other premises are proved. */
extern const Rule rule_contraposition;

/* Refutes what mentions F_lb once A1 is refuted, and F_star once F is unbounded below. */
extern const Rule rule_no_lower_bound;
