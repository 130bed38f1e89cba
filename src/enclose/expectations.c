#include "enclose/expectations.h"
#include "enclose/loop.h"
#include "expr/transform.h"
#include "law/gaussian.h"

typedef struct {
    GPtrArray *laws, *members;
    bool started;
} Group;

struct Expectations {
    Dag *dag;
    Laws laws;
    GHashTable *law_of;   /* random variable -> its Law */
    GHashTable *reduced;  /* expectation -> an equal expression with fewer dimensions */
    GHashTable *rank;     /* node -> how deeply expectations nest in it */
    GHashTable *groups;   /* by key */
    GHashTable *group_of; /* by member */
};

static void mark_laws(const Expectations *expectations, bool *needed, ExprList roots)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(roots, expr_is_not_random);
    for (guint i = 0; i < nodes->len; i++) {
        const Law *law = g_hash_table_lookup(expectations->law_of, nodes->pdata[i]);
        if (law)
            needed[law - expectations->laws.items] = true;
    }
}

/* The laws of the body's variables and those on which they depend, each after its own. A power tail
 * is best enclosed on the last axis, so such laws come last if none depends on them. */
static GPtrArray *laws_under(const Expectations *expectations, Expr e)
{
    Laws laws = expectations->laws;
    g_autofree bool *in_body = g_new0(bool, laws.count), *in_law = g_new0(bool, laws.count);
    mark_laws(expectations, in_body, (ExprList){e->operands, 1});
    GPtrArray *under = g_ptr_array_new();
    gint others = 0;
    for (size_t i = laws.count; i-- > 0;) {
        const Law *law = &laws.items[i];
        if (!in_body[i] && !in_law[i])
            continue;
        bool comes_last =
            !in_law[i] && law->kind == LAW_NAMED && law->distribution->tail == TAIL_POWER;
        g_ptr_array_insert(under, comes_last ? others : 0, (gpointer)law);
        others += !comes_last;
        if (law->kind == LAW_NAMED)
            mark_laws(expectations, in_law, law->arguments);
        if (law->kind == LAW_FINITE) {
            mark_laws(expectations, in_law, law->outcomes);
            mark_laws(expectations, in_law, law->probabilities);
        }
    }
    return under;
}

static void group_free(gpointer pointer)
{
    Group *group = pointer;
    g_ptr_array_unref(group->laws);
    g_ptr_array_unref(group->members);
    g_free(group);
}

/* Members of a group have the same rank, so none is inside another. */
static void join_group(Expectations *expectations, Expr e, guint rank)
{
    g_autoptr(GPtrArray) laws = laws_under(expectations, e);
    g_autoptr(GString) key = g_string_new(expr_has(e, HAS_VARIABLE) ? "varying " : "constant ");
    g_string_append_printf(key, "%u", rank);
    for (guint i = 0; i < laws->len; i++)
        g_string_append_printf(key, " %td", (const Law *)laws->pdata[i] - expectations->laws.items);
    Group *group = g_hash_table_lookup(expectations->groups, key->str);
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){g_steal_pointer(&laws), g_ptr_array_new(), false};
        g_hash_table_insert(expectations->groups, g_strdup(key->str), group);
    }
    g_ptr_array_add(group->members, (gpointer)e);
    g_hash_table_insert(expectations->group_of, (gpointer)e, group);
}

static bool has_several_normals(const Expectations *expectations, Expr e)
{
    g_autoptr(GPtrArray) laws = laws_under(expectations, e);
    size_t normals = 0;
    for (guint i = 0; i < laws->len; i++)
        normals += ((const Law *)laws->pdata[i])->distribution == DISTRIBUTION(NORMAL);
    return normals > 1;
}

static void sort_into_groups(Expectations *expectations, ExprList roots, bool reduce)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(roots, expr_has_no_expectation);
    for (guint i = 0; i < nodes->len; i++) {
        Expr e = nodes->pdata[i];
        if (expr_has_no_expectation(e) || g_hash_table_contains(expectations->rank, e))
            continue;
        guint rank = 0;
        for (size_t j = 0; j < e->count; j++) {
            guint inner = GPOINTER_TO_UINT(g_hash_table_lookup(expectations->rank, e->operands[j]));
            rank = MAX(rank, inner);
        }
        rank += e->kind == EXPR_EXPECT;
        g_hash_table_insert(expectations->rank, (gpointer)e, GUINT_TO_POINTER(rank));
        if (e->kind != EXPR_EXPECT)
            continue;
        Expr reduced = reduce && has_several_normals(expectations, e)
                           ? gaussian_reduce(expectations->dag, expectations->laws, e)
                           : e;
        if (reduced == e || !expr_is_valid(reduced)) {
            join_group(expectations, e, rank);
        } else {
            g_hash_table_insert(expectations->reduced, (gpointer)e, (gpointer)reduced);
            sort_into_groups(expectations, (ExprList){&reduced, 1}, false);
        }
    }
}

Expectations *expectations_new(Dag *dag, Laws laws, ExprList roots)
{
    bool any = false;
    for (size_t i = 0; i < roots.count; i++)
        any |= expr_has(roots.items[i], HAS_EXPECT);
    if (!any)
        return NULL;
    Expectations *expectations = g_new(Expectations, 1);
    *expectations =
        (Expectations){.dag = dag,
                       .laws = laws,
                       .law_of = g_hash_table_new(NULL, NULL),
                       .reduced = g_hash_table_new(NULL, NULL),
                       .rank = g_hash_table_new(NULL, NULL),
                       .groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free),
                       .group_of = g_hash_table_new(NULL, NULL)};
    for (size_t i = 0; i < laws.count; i++) {
        for (size_t j = 0; j < laws.items[i].variables.count; j++)
            g_hash_table_insert(expectations->law_of, (gpointer)laws.items[i].variables.items[j],
                                (gpointer)&laws.items[i]);
    }
    sort_into_groups(expectations, roots, true);
    return expectations;
}

void expectations_free(Expectations *expectations)
{
    if (!expectations)
        return;
    g_hash_table_unref(expectations->law_of);
    g_hash_table_unref(expectations->reduced);
    g_hash_table_unref(expectations->rank);
    g_hash_table_unref(expectations->group_of);
    g_hash_table_unref(expectations->groups);
    g_free(expectations);
}

static void lower_members(Frame *outside, const GPtrArray *laws, ExprList members)
{
    g_autofree Expr *bodies = g_new(Expr, members.count);
    g_autofree Value *means = g_new(Value, members.count);
    for (size_t i = 0; i < members.count; i++)
        bodies[i] = members.items[i]->operands[0];
    Integral integral = integral_of(outside->values->dag, laws, (ExprList){bodies, members.count});
    lower_integral(means, outside, &integral);
    /* A mesh that stops early may say less than the range of the body. */
    g_auto(Frame) inside = frame_inside(outside);
    for (size_t i = 0; i < members.count; i++) {
        if (integral.dimension_count > 0)
            means[i] = value_of(outside->values, OP_INTERSECT, means[i], lower(&inside, bodies[i]));
        frame_bind(outside, members.items[i], means[i]);
    }
}

/* The reduced form has switches of its own, so the regularity is taken from the body's range. */
static Value lower_reduced(Frame *outside, Expr e, Expr reduced)
{
    Value value = lower(outside, reduced);
    g_auto(Frame) inside = frame_inside(outside);
    return value_of(outside->values, OP_MEAN, lower(&inside, e->operands[0]), value);
}

Value lower_expectation(Frame *outside, Expr e)
{
    Expectations *expectations = outside->expectations;
    if (!expectations)
        return value_number(outside->values, e);
    Expr reduced = g_hash_table_lookup(expectations->reduced, e);
    if (reduced)
        return lower_reduced(outside, e, reduced);
    Group *group = g_hash_table_lookup(expectations->group_of, e);
    if (group && !group->started) {
        group->started = true;
        lower_members(outside, group->laws,
                      (ExprList){(const Expr *)group->members->pdata, group->members->len});
    } else {
        g_autoptr(GPtrArray) laws = laws_under(expectations, e);
        lower_members(outside, laws, (ExprList){&e, 1});
    }
    return lower(outside, e);
}
