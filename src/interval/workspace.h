/* The intermediate results of interval arithmetic on Arb, which are released together. */
#pragma once
#include "interval/directed.h"

enum { WORKSPACE_BLOCK = 64 };

/* It points into itself, and so must not be moved. */
typedef struct {
    slong prec;
    arf_struct *next, *end; /* what is free of the current block */
    bool has_memory;        /* a number may have to be cleared, or a block freed */
    GSList *blocks;         /* besides the first; the current one comes first */
    arf_struct first[WORKSPACE_BLOCK];
} Workspace;

void workspace_init(Workspace *workspace, slong prec);
void workspace_set_prec(Workspace *workspace, slong prec); /* raised to a least one */

/* Ends the life of all its numbers. It then holds no memory, and may be used again. */
void workspace_clear(Workspace *workspace);

#define LOCAL_WORKSPACE(name, prec)                                                                \
    __attribute__((cleanup(workspace_clear))) Workspace name;                                      \
    workspace_init(&(name), prec)

/* The same, and quicker if no number is long. */
static inline void workspace_release(Workspace *workspace)
{
    if (workspace->has_memory)
        workspace_clear(workspace);
    workspace->next = workspace->first;
}

void workspace_grow(Workspace *workspace);

/* A new number, 0. Unless it is then set to a double, pass it to `workspace_note`. */
static inline arf_struct *workspace_take(Workspace *workspace)
{
    if (workspace->next == workspace->end)
        workspace_grow(workspace);
    arf_init(workspace->next);
    return workspace->next++;
}

static inline void workspace_note(Workspace *workspace, const arf_t number)
{
    if (arf_has_memory(number))
        workspace->has_memory = true;
}
