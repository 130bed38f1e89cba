/* The table that makes equal structure one node. Its hash orders operands, and stored certificates
 * rely on that order. */
#include "expr/dag.h"

#include <string.h>

enum { NODES_BETWEEN_POLLS = 256 };

typedef struct {
    uint64_t key; /* first, for g_int64_hash */
    Expr result;
} Remembered;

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

GHashTable *node_table_new(void)
{
    return g_hash_table_new_full(stored_hash, same_structure, clear_node, NULL);
}

GHashTable *derivative_table_new(void) { return g_hash_table_new(remembered_hash, g_int64_equal); }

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
