#include "series/expander.h"

enum { DEPTH_LIMIT = 2500 };

Expander *expander_new(Dag *dag, Expr t, bool integers)
{
    Expander *expander = g_new0(Expander, 1);
    expander->dag = dag;
    expander->t = t;
    expander->zero = expr_integer(dag, 0);
    expander->one = expr_integer(dag, 1);
    expander->integers = integers;
    expander->question_work = QUESTION_WORK;
    for (Memo memo = 0; memo < MEMO_COUNT; memo++)
        expander->memos[memo] = g_hash_table_new(NULL, NULL);
    expander->expansions = g_hash_table_new(NULL, NULL);
    expander->atoms = g_hash_table_new_full(NULL, NULL, NULL, atom_free);
    expander->memory = g_ptr_array_new_with_free_func(g_free);
    return expander;
}

void expander_free(Expander *expander)
{
    if (!expander)
        return;
    for (Memo memo = 0; memo < MEMO_COUNT; memo++)
        g_hash_table_unref(expander->memos[memo]);
    g_hash_table_unref(expander->expansions);
    g_hash_table_unref(expander->atoms);
    g_ptr_array_unref(expander->memory);
    g_free(expander);
}

void expander_set_laws(Expander *expander, Laws laws, const Deadline *deadline)
{
    expander->laws = laws;
    expander->deadline = deadline;
}

void expander_set_closer(Expander *expander, Closer closer) { expander->closer = closer; }

int64_t expander_work(const Expander *expander) { return expander->work; }

void expander_limit_questions(Expander *expander, int64_t work)
{
    expander->question_work = MIN(work, QUESTION_WORK);
}

void *expander_alloc(Expander *expander, size_t bytes)
{
    void *block = g_malloc0(MAX(bytes, 1));
    g_ptr_array_add(expander->memory, block);
    return block;
}

bool expander_spend(Expander *expander, size_t work)
{
    expander->work += (int64_t)work;
    return expander->work <= expander->work_limit;
}

const void *expander_recall(Expander *expander, Memo memo, Expr e,
                            const void *(*compute)(Expander *, Expr))
{
    GHashTable *table = expander->memos[memo];
    void *known;
    if (g_hash_table_lookup_extended(table, e, NULL, &known))
        return known;
    if (!expr_is_valid(e) || expander->depth >= DEPTH_LIMIT || !expander_spend(expander, 1))
        return NULL;

    g_hash_table_insert(table, (void *)e, NULL);
    expander->depth++;
    const void *result = compute(expander, e);
    expander->depth--;
    if (!expander_spend(expander, 0)) {
        g_hash_table_remove(table, e); /* the next question has a new budget, and may do better */
        return NULL;
    }
    g_hash_table_insert(table, (void *)e, (void *)result);
    return result;
}
