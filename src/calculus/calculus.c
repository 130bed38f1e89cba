#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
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

Expr normal_tail_argument(Expr e)
{
    if (e->kind != EXPR_SUM || e->count != 1 ||
        !expr_is_application(e->operands[0], PRIMITIVE(ERF)))
        return NULL;
    LOCAL_FMPQ(ratio);
    fmpq_div(ratio, e->value, e->weights);
    return fmpq_is_pm1(ratio) ? e->operands[0]->operands[0] : NULL;
}

static bool has_one_sign(Signs signs) { return (signs & (signs - 1)) == 0; }

Signs calculus_signs(Calculus *calculus, Expr e)
{
    if (!expr_is_valid(e) || expr_has(e, HAS_PENDING))
        return SIGNS_ANY;
    if (normal_tail_argument(e))
        return signs_of(fmpq_sgn(e->value));
    if (has_one_sign(e->signs) || (expr_has(e, HAS_EXPECT) && expr_has(e, HAS_PARAMETER)))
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

static bool fits(GHashTable *seen, Expr e, size_t limit)
{
    if (!g_hash_table_add(seen, (gpointer)e))
        return true;
    for (size_t i = 0; i < e->count; i++) {
        if (!fits(seen, e->operands[i], limit))
            return false;
    }
    return g_hash_table_size(seen) <= limit;
}

bool is_small(Expr e, size_t limit)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return fits(seen, e, limit);
}

static size_t count_operands(GHashTable *seen, Expr e)
{
    size_t count = 0;
    if (g_hash_table_add(seen, (gpointer)e)) {
        for (size_t i = 0; i < e->count; i++)
            count += 1 + count_operands(seen, e->operands[i]);
    }
    return count;
}

size_t size_of(Expr e)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return count_operands(seen, e);
}

bool is_natural(ulong *n, const fmpq_t q, ulong limit)
{
    const fmpz *top = fmpq_numref(q);
    if (!rational_is_integer(q) || fmpz_sgn(top) < 0 || fmpz_cmp_ui(top, limit) > 0)
        return false;
    *n = fmpz_get_ui(top);
    return true;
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

ExprList probe_point(Dag *dag, ExprList variables, size_t number)
{
    Expr *values = DAG_NEW(dag, Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++) {
        Signs signs = variables.items[i]->signs;
        bool is_negative =
            signs & SIGNS_NEGATIVE && (!(signs & SIGNS_POSITIVE) || (i * number + i / 3) % 3 == 1);
        slong size =
            number > 0 || !(signs & SIGNS_ZERO) ? (slong)(11 + (37 * i + 17 * number) % 53) : 0;
        values[i] = expr_fraction(dag, is_negative ? -size : size, 32);
    }
    return (ExprList){values, variables.count};
}

Expr rational_min(Expr a, Expr b) { return fmpq_cmp(a->value, b->value) <= 0 ? a : b; }
Expr rational_max(Expr a, Expr b) { return fmpq_cmp(a->value, b->value) >= 0 ? a : b; }

ExprList list_of_array(Dag *dag, const GPtrArray *items) { return expr_list_of(dag, items); }

Expr sum_of_array(Dag *dag, const GPtrArray *terms)
{
    return expr_sum(dag, (const Expr *)terms->pdata, NULL, terms->len);
}

void array_push_new(GPtrArray *array, Expr e)
{
    if (!g_ptr_array_find(array, e, NULL))
        array_push(array, e);
}

bool list_contains(ExprList list, Expr e)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i] == e)
            return true;
    }
    return false;
}
