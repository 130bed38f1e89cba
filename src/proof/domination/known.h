/* Inequalities between F, its derivatives, g and theta that follow from the ledger and the loss. */
#pragma once
#include "proof/ledger.h"

/* `excess` is defined and <= 0 at every theta. It may hold F_star. */
typedef struct {
    Expr excess;
    const char *text; /* NULL if it is too plain to mention */
} Known;

const Known *known_inequalities(Ledger *ledger, size_t *count); /* the DAG owns them */
