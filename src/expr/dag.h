/* The inside of a DAG, which dag.c and intern.c share. */
#pragma once
#include "expr/node.h"

struct Dag {
    GHashTable *nodes, *derivatives;
    GArray *owned;
    char *free_bytes;
    size_t free_count, node_bytes, calls;
    const Deadline *deadline;
    bool expired;
};

/* The tables of nodes and of remembered derivatives. Destroying the first clears its nodes. */
GHashTable *node_table_new(void);
GHashTable *derivative_table_new(void);
