/* Storage: the arena, and the table that makes equal structure one node. */
#include "expr/node.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 16, ALIGNMENT = 16, NODES_BETWEEN_POLLS = 256 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

typedef struct {
    uint64_t key; /* first, for g_int64_hash */
    Expr result;
} Remembered;

struct Dag {
    GHashTable *nodes, *derivatives;
    GArray *owned;
    char *free_bytes;
    size_t free_count, node_bytes, calls;
    const Deadline *deadline;
    bool expired;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 29;
    return hash * UINT64_C(0xbf58476d1ce4e5b9) + (hash >> 32);
}

static uint64_t mix_integer(uint64_t hash, const fmpz_t n)
{
    const ulong prime = UWORD(0xffffffffffffffc5);
    return mix(hash, COEFF_IS_MPZ(*n) ? fmpz_fdiv_ui(n, prime) : (uint64_t)*n);
}

static uint64_t mix_rational(uint64_t hash, const fmpq_t q)
{
    return mix_integer(mix_integer(hash, fmpq_numref(q)), fmpq_denref(q));
}

static bool has_value(Expr node) { return node->kind == EXPR_RATIONAL || node->kind == EXPR_SUM; }

static uint64_t structure_hash(Expr node)
{
    uint64_t hash = mix(mix(mix(1, node->kind), node->role), node->index);
    if (has_value(node))
        hash = mix_rational(hash, node->value);
    if (node->primitive)
        hash = mix(hash, node->primitive->function);
    if (node->name)
        hash = mix(mix(hash, g_str_hash(node->name)), node->signs);
    for (size_t i = 0; i < node->count; i++) {
        hash = mix(hash, node->operands[i]->hash);
        if (node->weights)
            hash = mix_rational(hash, node->weights + i);
    }
    return hash;
}

static guint stored_hash(gconstpointer node) { return (guint)((Expr)node)->hash; }

static gboolean same_structure(gconstpointer first, gconstpointer second)
{
    Expr a = first, b = second;
    if (a->hash != b->hash || a->kind != b->kind || a->count != b->count || a->role != b->role ||
        a->index != b->index || a->primitive != b->primitive)
        return false;
    if (a->kind == EXPR_VARIABLE)
        return a->signs == b->signs && strcmp(a->name, b->name) == 0;
    for (size_t i = 0; i < a->count; i++) {
        if (a->operands[i] != b->operands[i] ||
            (a->weights && !fmpq_equal(a->weights + i, b->weights + i)))
            return false;
    }
    return !has_value(a) || fmpq_equal(a->value, b->value);
}

static void clear_node(gpointer pointer)
{
    struct ExprNode *node = pointer;
    fmpq_clear(node->value);
    for (size_t i = 0; node->weights && i < node->count; i++)
        fmpq_clear((fmpq *)node->weights + i);
}

static guint remembered_hash(gconstpointer entry)
{
    return (guint)mix(1, ((const Remembered *)entry)->key);
}

Dag *dag_new(void)
{
    Dag *dag = g_new0(Dag, 1);
    dag->nodes = g_hash_table_new_full(stored_hash, same_structure, clear_node, NULL);
    dag->derivatives = g_hash_table_new(remembered_hash, g_int64_equal);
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

static size_t rational_bits(const fmpq_t q)
{
    return fmpz_bits(fmpq_numref(q)) + fmpz_bits(fmpq_denref(q));
}

/* The bytes that the node will take, or SIZE_MAX if one of its numbers is past the limit. */
static size_t node_bytes(Expr node)
{
    size_t largest = has_value(node) ? rational_bits(node->value) : 0, bits = largest;
    for (size_t i = 0; node->weights && i < node->count; i++) {
        size_t weight_bits = rational_bits(node->weights + i);
        largest = MAX(largest, weight_bits);
        bits += weight_bits + 8 * sizeof(fmpq);
    }
    return largest > EXPR_BITS_LIMIT ? SIZE_MAX
                                     : sizeof *node + node->count * sizeof(Expr) + bits / 8;
}

static Expr store(Dag *dag, Expr described)
{
    struct ExprNode *node = DAG_NEW(dag, struct ExprNode, 1);
    *node = *described;
    node->id = (uint32_t)dag_size(dag);
    node->operands = node->count ? expr_list(dag, node->operands, node->count).items : NULL;
    node->name = node->name ? dag_printf(dag, "%s", node->name) : NULL;
    fmpq_init(node->value);
    if (has_value(node))
        fmpq_set(node->value, described->value);
    if (described->weights) {
        fmpq *weights = DAG_NEW(dag, fmpq, node->count);
        for (size_t i = 0; i < node->count; i++)
            fmpq_set(weights + i, described->weights + i);
        node->weights = weights;
    }
    /* Any constructor may fail, at the deadline, where its caller knows what it would have built.
     * The operands that the caller then reads are failed too. */
    if (node->kind == EXPR_FAILED)
        node->operands = EXPR_LIST(dag, node, node, node, node).items;
    g_hash_table_add(dag->nodes, node);
    return node;
}

Expr dag_intern(Dag *dag, const struct ExprNode *prototype)
{
    if (++dag->calls % NODES_BETWEEN_POLLS == 0 && deadline_passed(dag->deadline))
        dag->expired = true;
    if (dag->expired && prototype->count)
        return expr_failed(dag);

    struct ExprNode node = *prototype;
    node.hash = structure_hash(&node);
    Expr known = g_hash_table_lookup(dag->nodes, &node);
    if (known)
        return known;

    node_describe(&node);
    if (node.signs == SIGNS_NONE && node.count)
        return expr_undefined(dag);
    size_t bytes = node_bytes(&node);
    bool is_full = node.count && dag->node_bytes > (size_t)DAG_MEGABYTES_LIMIT << 20;
    if (bytes == SIZE_MAX || is_full || node.depth > EXPR_DEPTH_LIMIT)
        return expr_failed(dag);
    dag->node_bytes += bytes;
    return store(dag, &node);
}

Expr *dag_derivative_slot(Dag *dag, Expr e, Expr variable)
{
    Remembered wanted = {(uint64_t)e->id << 32 | variable->id, NULL};
    Remembered *entry = g_hash_table_lookup(dag->derivatives, &wanted);
    if (!entry) {
        entry = DAG_NEW(dag, Remembered, 1);
        *entry = wanted;
        dag->node_bytes += 2 * sizeof *entry;
        g_hash_table_add(dag->derivatives, entry);
    }
    return &entry->result;
}
