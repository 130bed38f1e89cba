/* What a DAG owns: an arena, strings and adopted objects. */
#include "expr/dag.h"

enum { CHUNK_BYTES = 1 << 16, ALIGNMENT = 16 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

Dag *dag_new(void)
{
    Dag *dag = g_new0(Dag, 1);
    dag->nodes = node_table_new();
    dag->derivatives = derivative_table_new();
    dag->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    return dag;
}

void dag_free(Dag *dag)
{
    if (!dag)
        return;
    /* Adopted objects may live in the arena and look at nodes, so they go first, newest first. */
    for (guint i = dag->owned->len; i-- > 0;) {
        Owned owned = g_array_index(dag->owned, Owned, i);
        if (owned.destroy)
            owned.destroy(owned.object);
    }
    g_hash_table_destroy(dag->nodes);
    g_hash_table_destroy(dag->derivatives);
    for (guint i = 0; i < dag->owned->len; i++) {
        if (!g_array_index(dag->owned, Owned, i).destroy)
            g_free(g_array_index(dag->owned, Owned, i).object);
    }
    g_array_free(dag->owned, TRUE);
    g_free(dag);
}

const Deadline *dag_deadline(const Dag *dag) { return dag->deadline; }

void dag_set_deadline(Dag *dag, const Deadline *deadline)
{
    dag->deadline = deadline;
    dag->expired = false;
}

size_t dag_size(const Dag *dag) { return g_hash_table_size(dag->nodes); }

const char *dag_words(Dag *dag, const char *const *words, size_t count)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s",
                               i == 0          ? ""
                               : i + 1 < count ? ", "
                                               : " and ",
                               words[i]);
    return dag_adopt(dag, g_string_free(text, false), g_free);
}

void *dag_adopt(Dag *dag, void *object, GDestroyNotify destroy)
{
    Owned owned = {object, destroy};
    g_array_append_val(dag->owned, owned);
    return object;
}

void *dag_alloc(Dag *dag, size_t bytes)
{
    bytes = (MAX(bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > CHUNK_BYTES / 4)
        return dag_adopt(dag, g_malloc0(bytes), NULL);
    if (bytes > dag->free_count) {
        dag->free_bytes = dag_adopt(dag, g_malloc0(CHUNK_BYTES), NULL);
        dag->free_count = CHUNK_BYTES;
    }
    dag->free_count -= bytes;
    return dag->free_bytes + dag->free_count;
}

const char *dag_printf(Dag *dag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return dag_adopt(dag, text, NULL);
}
