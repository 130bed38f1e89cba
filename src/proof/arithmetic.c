#include "proof/arithmetic.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/pairs/pairs.h"
#include "proof/rows/evidence.h"

#include <string.h>

enum { PRECISION = 256, MOST_INGREDIENTS = 3 };

static const Ingredient extrema_themselves[] = {
    {ENTRY_L, 0},        {ENTRY_G, 0},     {ENTRY_GRAD, 0},
    {ENTRY_VARIANCE, 0}, {ENTRY_F_MIN, 0}, {ENTRY_F_MAX, 0},
};
static const Ingredient drift_ingredients[] = {{ENTRY_G, 0}, {ENTRY_GRAD, 0}, {ENTRY_L, 1}};

/* (119) needs the first three, and (88) all. */
static const StatementKind step_hypotheses[] = {
    STATEMENT_P1, STATEMENT_P2, STATEMENT_A4, STATEMENT_A1, STATEMENT_A2, STATEMENT_A3,
};

/* What all the entries with this key and radius say together; NULL if there is none. */
static const Entry *merged(Dag *dag, const Entry *const *entries, size_t count, EntryKey key,
                           Expr radius)
{
    Entry *all = NULL;
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = entries[i];
        if (entry->key != key || entry->radius != radius)
            continue;
        bool is_first = !all;
        all = all ? all : entry_new(dag, key, radius);
        bool raises = arf_cmp(entry->value.lo, all->value.lo) > 0;
        bool lowers = arf_cmp(entry->value.hi, all->value.hi) < 0;
        if (is_first || (key == ENTRY_F_MIN ? lowers : raises)) {
            all->at = entry->at;
            all->to = entry->to;
        }
        if (is_first || !entry->reason || (all->reason && (key == ENTRY_F_MIN ? raises : lowers)))
            all->reason = entry->reason;
        all->boxes += entry->boxes;
        arf_max(all->value.lo, all->value.lo, entry->value.lo);
        arf_min(all->value.hi, all->value.hi, entry->value.hi);
    }
    if (all && arf_cmp(all->value.lo, all->value.hi) > 0) {
        all = entry_new(dag, key, radius);
        all->reason = "a fault in verify, please report it: two enclosures are disjoint";
    }
    return all;
}

bool entry_is_proved(Ledger *ledger, const Entry *entry)
{
    const Entry *trivial = entry_new(ledger_dag(ledger), entry->key, entry->radius);
    if (interval_contains(&entry->value, &trivial->value))
        return true;
    const char *rule = entry->proof ? entry->proof->rule : "";
    if (pairs_way(rule) != NEAR_WAYS)
        return check_entry_by_pairs(ledger, entry);
    return (strcmp(rule, ROWS_ENTRY_RULE) == 0 ? check_entry_by_rows : check_entry)(ledger, entry);
}

const Ingredient *entry_ingredients(EntryKey key, size_t *count)
{
    *count = key == ENTRY_DRIFT || key == ENTRY_GRADIENT_SUM ? MOST_INGREDIENTS : 1;
    return key < ENTRY_DRIFT ? &extrema_themselves[key] : drift_ingredients;
}

const StatementKind *entry_hypotheses(EntryKey key, size_t *count)
{
    *count = key == ENTRY_GRADIENT_SUM ? G_N_ELEMENTS(step_hypotheses)
             : key == ENTRY_ESCAPE     ? 3
                                       : 0;
    return step_hypotheses;
}

static const Interval *step_sum(const Ledger *ledger)
{
    return ledger_conclusion(ledger, &ledger_model(ledger)->statements[STATEMENT_P2])->best;
}

bool entry_applies(const Ledger *ledger, EntryKey key)
{
    size_t count = 0;
    const StatementKind *hypotheses = entry_hypotheses(key, &count);
    for (size_t i = 0; i < count; i++) {
        if (ledger_verdict(ledger, hypotheses[i]) != VERDICT_PROVED)
            return false;
    }
    return count == 0 || step_sum(ledger);
}

/* End by end, for nonnegative quantities that may be infinite. 0 * inf has no value, so each end
 * takes the one that says least. */
static void multiply_nonnegative(Interval *z, const Interval *x, const Interval *y)
{
    if (arf_sgn(x->lo) > 0 && arf_sgn(y->lo) > 0)
        arf_mul(z->lo, x->lo, y->lo, PRECISION, ARF_RND_FLOOR);
    else
        arf_zero(z->lo);
    if (arf_is_finite(x->hi) && arf_is_finite(y->hi))
        arf_mul(z->hi, x->hi, y->hi, PRECISION, ARF_RND_CEIL);
    else
        arf_pos_inf(z->hi);
}

static void add_nonnegative(Interval *z, const Interval *x, const Interval *y)
{
    if (arf_is_neg_inf(x->lo) || arf_is_neg_inf(y->lo))
        arf_zero(z->lo);
    else
        arf_add(z->lo, x->lo, y->lo, PRECISION, ARF_RND_FLOOR);
    arf_add(z->hi, x->hi, y->hi, PRECISION, ARF_RND_CEIL);
}

/* (L_(R+1) + (1 + alpha) grad) G / (1 + alpha). */
static void enclose_drift(Interval *drift, const Model *model, const Entry *const *parts)
{
    LOCAL_FMPQ(share);
    fmpq_add_si(share, model->alpha->value, 1);
    fmpq_inv(share, share);
    interval_set_fmpq(drift, share, PRECISION);
    multiply_nonnegative(drift, drift, &parts[2]->value);
    add_nonnegative(drift, drift, &parts[1]->value);
    multiply_nonnegative(drift, drift, &parts[0]->value);
}

/* F(theta_0) - F_lb, which is finite and nonnegative by A1. */
static void enclose_initial_gap(Interval *gap, Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    if (quantity_is_global(objective)) {
        Expr value = expr_sub(model->dag, objective->values.items[0],
                              ledger_constant(ledger, STATEMENT_A1, "F_lb"));
        value = expr_substitute(model->dag, value, model->parameters, model->start);
        if (enclose_range(gap, model->dag, model->laws, value, 64) >= REGULARITY_DEFINED)
            return;
    }
    interval_set_entire(gap);
}

const Entry *entry_combine(Ledger *ledger, EntryKey key, Expr radius, const Entry *const *extrema,
                           size_t count)
{
    if (key < ENTRY_DRIFT)
        return merged(ledger_dag(ledger), extrema, count, key, radius);
    if (!entry_applies(ledger, key))
        return NULL;

    Dag *dag = ledger_dag(ledger);
    Entry *entry = entry_new(dag, key, radius);
    const Entry *parts[MOST_INGREDIENTS] = {0};
    size_t part_count = 0;
    const Ingredient *ingredients = entry_ingredients(key, &part_count);
    for (size_t i = 0; i < part_count; i++) {
        Expr widened = expr_add(dag, radius, expr_integer(dag, ingredients[i].margin));
        parts[i] = merged(dag, extrema, count, ingredients[i].key, widened);
        if (!parts[i])
            return NULL;
        if (parts[i]->reason && !entry->reason)
            entry->reason = dag_printf(dag, "%s%s: %s", entry_names[parts[i]->key],
                                       ingredients[i].margin ? " at R + 1" : "", parts[i]->reason);
    }

    if (key == ENTRY_ESCAPE)
        interval_set(&entry->value, &parts[0]->value);
    else
        enclose_drift(&entry->value, ledger_model(ledger), parts);
    if (key != ENTRY_DRIFT)
        multiply_nonnegative(&entry->value, &entry->value, step_sum(ledger));
    if (key == ENTRY_GRADIENT_SUM) {
        LOCAL_INTERVAL(gap);
        enclose_initial_gap(&gap, ledger);
        add_nonnegative(&entry->value, &entry->value, &gap);
    }
    return entry;
}
