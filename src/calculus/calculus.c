#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "law/distribution.h"

#include <string.h>

/* Of each law, as flags. */
enum { USED = 1, ANCESTOR = 2 };

/* Above this many nodes, a range is rarely tight enough to pay for its tape. */
enum { RANGE_NODES_LIMIT = 400 };

enum { CONSTANT_PRECISION = 256 };

static GHashTable *owned_table(Dag *dag)
{
    return dag_adopt(dag, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

Calculus *calculus_new(Dag *dag, Laws laws, ExprList parameters)
{
    Calculus *calculus = DAG_NEW(dag, Calculus, 1);
    *calculus = (Calculus){dag, laws, parameters, owned_table(dag), owned_table(dag)};
    return calculus;
}

static const uint8_t *law_set(Calculus *calculus, Expr e);

static void mark_ancestors(Calculus *calculus, uint8_t *set, ExprList inputs)
{
    for (size_t i = 0; i < inputs.count; i++) {
        const uint8_t *inner = law_set(calculus, inputs.items[i]);
        for (size_t j = 0; inner && j < calculus->laws.count; j++)
            set[j] |= inner[j] ? ANCESTOR : 0;
    }
}

static const uint8_t *variable_set(Calculus *calculus, Expr variable)
{
    uint8_t *set = DAG_NEW(calculus->dag, uint8_t, calculus->laws.count + 1);
    const Law *law = laws_find(calculus->laws, variable, NULL);
    if (!law) { /* g, which may use any law */
        memset(set, USED, calculus->laws.count);
        return set;
    }
    set[law - calculus->laws.items] = USED;
    mark_ancestors(calculus, set, law->arguments);
    mark_ancestors(calculus, set, law->outcomes);
    mark_ancestors(calculus, set, law->probabilities);
    return set;
}

/* Shares an operand's set where it can, as most nodes add no law. */
static const uint8_t *union_set(Calculus *calculus, Expr e)
{
    size_t count = calculus->laws.count;
    const uint8_t *shared = NULL;
    uint8_t *own = NULL;
    for (size_t i = 0; i < e->count; i++) {
        const uint8_t *inner = law_set(calculus, e->operands[i]);
        shared = shared ? shared : inner;
        for (size_t j = 0; inner && inner != shared && j < count; j++) {
            if ((shared[j] | inner[j]) == shared[j])
                continue;
            if (!own)
                shared = own = memcpy(DAG_NEW(calculus->dag, uint8_t, count), shared, count);
            own[j] |= inner[j];
        }
    }
    return shared;
}

/* One entry of flags for each law; NULL if `e` is not random. */
static const uint8_t *law_set(Calculus *calculus, Expr e)
{
    if (!expr_has(e, HAS_RANDOM))
        return NULL;
    const uint8_t *set = g_hash_table_lookup(calculus->law_sets, e);
    if (!set) {
        set = e->kind == EXPR_VARIABLE ? variable_set(calculus, e) : union_set(calculus, e);
        g_hash_table_insert(calculus->law_sets, (gpointer)e, (gpointer)set);
    }
    return set;
}

static unsigned flags_of(Calculus *calculus, Expr e, const Law *law)
{
    const uint8_t *set = law_set(calculus, e);
    return set ? set[law - calculus->laws.items] : 0;
}

bool calculus_uses(Calculus *calculus, Expr e, const Law *law)
{
    return flags_of(calculus, e, law) & USED;
}

bool calculus_uses_descendant(Calculus *calculus, Expr e, const Law *law)
{
    return flags_of(calculus, e, law) & ANCESTOR;
}

bool calculus_is_innermost(Calculus *calculus, Expr e, const Law *law)
{
    return flags_of(calculus, e, law) == USED;
}

bool calculus_involves(Calculus *calculus, Expr e, const Law *law)
{
    return flags_of(calculus, e, law) != 0;
}

const Law *calculus_sole_law(Calculus *calculus, ExprList items)
{
    const Law *found = NULL;
    for (size_t i = 0; i < calculus->laws.count * items.count; i++) {
        const Law *law = calculus->laws.items + i / items.count;
        if (law == found || !calculus_involves(calculus, items.items[i % items.count], law))
            continue;
        if (found)
            return NULL;
        found = law;
    }
    return found;
}

static bool has_finitely_many_outcomes(const Law *law)
{
    if (law->kind != LAW_NAMED)
        return law->kind != LAW_MOMENTS;
    return law->distribution->discrete && law->distribution->tail == TAIL_BOUNDED;
}

bool calculus_is_finitely_valued(Calculus *calculus, Expr e)
{
    const uint8_t *set = law_set(calculus, e);
    for (size_t i = 0; set && i < calculus->laws.count; i++) {
        if (set[i] && !has_finitely_many_outcomes(calculus->laws.items + i))
            return false;
    }
    return true;
}

Signs calculus_signs(Calculus *calculus, Expr e)
{
    if (!expr_is_valid(e) || expr_has(e, HAS_PENDING))
        return SIGNS_ANY;
    if (normal_tail_argument(e))
        return signs_of(fmpq_sgn(e->value));
    if (signs_are_single(e->signs) || (expr_has(e, HAS_EXPECT) && expr_has(e, HAS_PARAMETER)))
        return e->signs;
    Signs signs = GPOINTER_TO_UINT(g_hash_table_lookup(calculus->signs, e));
    if (!signs) {
        signs = e->signs;
        if (is_small(e, RANGE_NODES_LIMIT))
            signs &= enclose_signs(calculus->dag, calculus->laws, e);
        g_hash_table_insert(calculus->signs, (gpointer)e, GUINT_TO_POINTER(signs));
    }
    return signs;
}

Expr calculus_symbol(Calculus *calculus, const char *name, size_t index, Signs signs)
{
    return expr_variable(calculus->dag, ROLE_SYMBOL, index, name, signs);
}

bool are_constants(Calculus *calculus, ExprList items, size_t count)
{
    LOCAL_INTERVAL(range);
    for (size_t i = 0; i < items.count; i++) {
        Expr item = items.items[i];
        if (!expr_is_valid(item) || expr_has(item, HAS_VARIABLE | HAS_EXPECT | HAS_PENDING) ||
            (expr_has(item, HAS_SINGULARITY) &&
             enclose_range(&range, calculus->dag, calculus->laws, item, CONSTANT_PRECISION) <
                 REGULARITY_DEFINED))
            return false;
    }
    return items.count == count;
}
