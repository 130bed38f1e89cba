#include "calculus/gauge.h"
#include "calculus/order.h"
#include "calculus/pieces.h"

Gauge *gauge_new(Calculus *calculus, const Assumption *known, GaugeMode mode)
{
    Gauge *gauge = g_new(Gauge, 1);
    *gauge = (Gauge){.calculus = calculus,
                     .known = known,
                     .mode = mode,
                     .envelopes = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .reciprocals = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return gauge;
}

void gauge_free(Gauge *gauge)
{
    g_hash_table_unref(gauge->envelopes);
    g_hash_table_unref(gauge->reciprocals);
    g_free(gauge);
}

Envelope gauge_recall(Gauge *gauge, GHashTable *table, Expr e, Envelope (*compute)(Gauge *, Expr))
{
    const Envelope *found = g_hash_table_lookup(table, e);
    if (found)
        return *found;
    if (e->kind == EXPR_FAILED)
        return (Envelope){.culprit = e};
    Envelope result = calculus_is_finitely_valued(gauge->calculus, e)
                          ? envelope_one(gauge->calculus->dag)
                          : compute(gauge, e);
    g_hash_table_insert(table, (gpointer)e, g_memdup2(&result, sizeof result));
    return result;
}

/* Reads a fact as a bound on its part that is not finitely valued: *part - *level has the signs
 * returned. SIGNS_ANY if there is no such part, or the level may not be continuous. */
static Signs read_bound(Expr *part, Expr *level, Calculus *calculus, const Assumption *fact)
{
    Dag *dag = calculus->dag;
    ExprParts terms = expr_terms(dag, fact->value);
    *part = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        if (!calculus_is_finitely_valued(calculus, terms.items[i]))
            *part = expr_add(dag, *part, expr_scale(dag, terms.weights + i, terms.items[i]));
    }
    *level = expr_sub(dag, *part, fact->value);
    if (expr_is_zero(*part) || !expr_is_valid(*level) || may_jump(*level) ||
        (expr_has(*level, HAS_PARAMETER) && expr_has(*level, HAS_SINGULARITY)))
        return SIGNS_ANY;
    if (!signs_within((*part)->signs, SIGNS_NONPOSITIVE))
        return fact->signs;
    *part = expr_neg(dag, *part);
    *level = expr_neg(dag, *level);
    return signs_negate(fact->signs);
}

bool gauge_confines(const Gauge *gauge, Expr e, bool from_below)
{
    Calculus *calculus = gauge->calculus;
    for (const Assumption *fact = gauge->known; fact; fact = fact->next) {
        Expr part, level;
        Signs signs = expr_has(fact->value, HAS_RANDOM) ? read_bound(&part, &level, calculus, fact)
                                                        : SIGNS_ANY;
        if (from_below && signs_within(signs, SIGNS_NONNEGATIVE) &&
            level->signs == SIGNS_POSITIVE && order_within(calculus, part, e))
            return true;
        if (!from_below && signs_within(signs, SIGNS_NONPOSITIVE) &&
            signs_within(part->signs, SIGNS_NONNEGATIVE) && order_within(calculus, e, part))
            return true;
    }
    return false;
}
