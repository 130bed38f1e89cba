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

static void begin_question(Expander *expander)
{
    expander->work_limit = expander->work + expander->question_work;
}

static void set_limit(Asymptote *asymptote, Expander *expander, const Estimate *estimate)
{
    Signs growth = scales_compare(expander, estimate->scale, NULL);
    Signs signs = coefficient_signs(expander, estimate->coefficient);
    if (growth == SIGNS_POSITIVE) {
        asymptote->limit = signs == SIGNS_POSITIVE   ? LIMIT_PLUS_INF
                           : signs == SIGNS_NEGATIVE ? LIMIT_MINUS_INF
                                                     : LIMIT_UNKNOWN;
    } else if (growth == SIGNS_NEGATIVE) {
        asymptote->limit = LIMIT_FINITE;
        asymptote->value = expander->zero;
    } else if (growth == SIGNS_ZERO && !expr_has(estimate->coefficient, HAS_SYMBOL)) {
        asymptote->limit = LIMIT_FINITE;
        asymptote->value = estimate->coefficient;
    }
}

Asymptote series_asymptote(Expander *expander, Expr e)
{
    begin_question(expander);
    if (!form_of(expander, e))
        return (Asymptote){.signs = SIGNS_ANY};
    Asymptote asymptote = {.defined = true, .signs = eventual_signs(expander, e)};
    const Estimate *estimate = estimate_of(expander, e);
    if (!estimate)
        return asymptote;

    asymptote.bounded = estimate_is_bounded(expander, estimate);
    set_limit(&asymptote, expander, estimate);
    Expr scale = with_true_logarithms(expander, scale_expr(expander, estimate->scale));
    Expr leading = expr_mul(expander->dag, estimate->coefficient, scale);
    if (!expr_is_valid(leading))
        return asymptote;
    asymptote.envelope = scale;
    asymptote.sharp = estimate_is_sharp(expander, estimate);
    if (asymptote.sharp && !expr_has(estimate->coefficient, HAS_SYMBOL)) {
        asymptote.leading = leading;
        asymptote.coefficient = estimate->coefficient;
        asymptote.scale = scale;
    }
    return asymptote;
}

Signs series_signs(Expander *expander, Expr e)
{
    begin_question(expander);
    return eventual_signs(expander, e);
}

static bool is_negligible(Expander *expander, Expr small, Expr large)
{
    const Estimate *denominator = estimate_of(expander, large);
    const Estimate *numerator = denominator ? estimate_of(expander, small) : NULL;
    if (!numerator)
        return false;
    Signs order = numerator->zero ? SIGNS_NEGATIVE
                                  : scales_compare(expander, numerator->scale, denominator->scale);
    if (order != SIGNS_NEGATIVE && !(order == SIGNS_ZERO && expr_is_zero(numerator->coefficient)))
        return false;
    return estimate_is_sharp(expander, denominator);
}

bool series_is_negligible(Expander *expander, Expr small, Expr large)
{
    begin_question(expander);
    if (is_negligible(expander, small, large))
        return true;
    if (!expr_has(small, HAS_EXPECT) || expr_has(large, HAS_EXPECT))
        return false;

    /* An enclosure of a mean cannot show that it tends to 0, though it can suggest so. */
    const Estimate *estimate = estimate_of(expander, small);
    return estimate && estimate_is_bounded(expander, estimate) &&
           !estimate_is_sharp(expander, estimate) &&
           is_negligible(expander, with_rows_written_out(expander, small), large);
}

static bool has_signs(Expander *expander, Expr e, Signs signs)
{
    return form_of(expander, e) && signs_within(eventual_signs(expander, e), signs);
}

bool series_domain_holds(Expander *expander, Domain domain)
{
    for (const Requirement *each = domain.items; each < domain.items + domain.count; each++) {
        begin_question(expander);
        if (!has_signs(expander, each->value, each->signs) &&
            !has_signs(expander, with_rows_written_out(expander, each->value), each->signs))
            return false;
    }
    return true;
}
