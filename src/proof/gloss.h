/* What the built-in statements and the table's entries say, in words for readers. */
#pragma once
#include "proof/entry.h"

typedef struct {
    const char *key;
    const char *initials; /* over a column of the matrix */
    const char *label;    /* a few words, where the key is only a number; else NULL */
    const char *text;     /* a clause, in Unicode */
    const char *latex;    /* the same clause */
} Gloss;

extern const Gloss statement_glosses[STATEMENT_CONDITION];

typedef struct {
    const char *text, *latex; /* a definition, and a symbol to head a column */
} EntryGloss;

extern const EntryGloss entry_glosses[ENTRY_COUNT];

/* The name of the number that a conclusion's `best` encloses. */
const char *best_name(const Statement *statement, const Conclusion *conclusion);
