/* What an entry of the table is the supremum of. */
#pragma once
#include "proof/entry.h"
#include "proof/table/maximand.h"

/* If `domain` holds on the ball, the entry is the maximand's supremum; for F_min, minus that. */
typedef struct {
    const char *obstacle; /* why there is no maximand; or NULL */
    Maximand maximand;    /* with an obstacle, it has only the ball */
    Domain domain;
    const char *missing; /* a moment that it needs and is not given; or NULL */
} Subject;

/* For the keys before ENTRY_DRIFT, and a positive rational radius. */
Subject entry_subject(Ledger *ledger, EntryKey key, Expr radius);

/* Whether one of a quantity's switches is a constant, so that its formula is right nowhere. */
bool switches_everywhere(Domain switches);

/* Sets `floor` to what the maximand cannot be below: 0 for norms and moments, else -inf. */
void natural_floor(arf_t floor, EntryKey key);

/* The first requirement of the subject that is not shown to hold at `point`, if it is shown to fail
 * there and the point is in the ball. Otherwise NULL. */
const Requirement *failure_at(Dag *dag, const Subject *subject, ExprList point);

/* Whether that failure makes the entry +inf. */
bool failure_is_infinite(Ledger *ledger, EntryKey key, const Requirement *failure);
