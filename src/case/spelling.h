/* What a user probably meant by a word that is not known. */
#pragma once
#include "base/error.h"

/* Starts as {word}. After the offers, `nearest` is a candidate that is close to it, or NULL. */
typedef struct {
    const char *word, *nearest;
    size_t distance;
} Spelling;

void spelling_offer(Spelling *spelling, const char *candidate);

/* What other languages call things. `fix` is a whole sentence; the list ends with {0}. */
typedef struct {
    const char *words; /* in lower case, with spaces between */
    const char *fix;
} Synonym;

const char *synonym_fix(const Synonym *synonyms, const char *word); /* or NULL */

/* Gives the error a fix: that of a synonym (the list may be NULL), or else the nearest candidate,
 * or else `otherwise` (which may be NULL). Returns NULL. */
void *spelling_suggest(Error *error, const Spelling *spelling, const Synonym *synonyms,
                       const char *otherwise);
