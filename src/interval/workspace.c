#include "interval/workspace.h"

/* The error bounds of interval/span_functions.h need some precision. */
enum { LEAST_PREC = 16 };

void workspace_set_prec(Workspace *workspace, slong prec)
{
    workspace->prec = MAX(prec, LEAST_PREC);
}

void workspace_init(Workspace *workspace, slong prec)
{
    workspace_set_prec(workspace, prec);
    workspace->next = workspace->first;
    workspace->end = workspace->first + WORKSPACE_BLOCK;
    workspace->has_memory = false;
    workspace->blocks = NULL;
}

void workspace_grow(Workspace *workspace)
{
    workspace->next = g_new(arf_struct, WORKSPACE_BLOCK);
    workspace->end = workspace->next + WORKSPACE_BLOCK;
    workspace->has_memory = true;
    workspace->blocks = g_slist_prepend(workspace->blocks, workspace->next);
}

static void clear_numbers(arf_struct *numbers, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        if (arf_has_memory(&numbers[i]))
            arf_clear(&numbers[i]);
    }
}

void workspace_clear(Workspace *workspace)
{
    ptrdiff_t used = WORKSPACE_BLOCK - (workspace->end - workspace->next);
    for (GSList *link = workspace->blocks; link; link = link->next, used = WORKSPACE_BLOCK)
        clear_numbers(link->data, used);
    clear_numbers(workspace->first, used);
    g_slist_free_full(workspace->blocks, g_free);
    workspace_init(workspace, workspace->prec);
}
