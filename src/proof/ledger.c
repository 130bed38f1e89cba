#include "proof/ledger.h"

#include "proof/constants.h"
#include "proof/rules.h"

#include <string.h>

enum { BEST_PRECISION = 128 };

struct Ledger {
    Derived *derived;
    const Model *model;
    const Deadline *deadline;
    Conclusion *conclusions;
    bool *contradicted;
    GArray *entries;
    GHashTable *memos;
};

static const Rule *const *const families[] = {
    regularity_rules, rows_rules, inequality_rules, domination_rules, refutation_rules, steps_rules,
};

static void ledger_clear(void *pointer)
{
    Ledger *ledger = pointer;
    g_array_free(ledger->entries, TRUE);
    g_hash_table_destroy(ledger->memos);
}

Ledger *ledger_new(Derived *derived, const Deadline *deadline)
{
    const Model *model = derived_model(derived);
    Ledger *ledger = DAG_NEW(model->dag, Ledger, 1);
    *ledger = (Ledger){
        .derived = derived,
        .model = model,
        .deadline = deadline,
        .conclusions = DAG_NEW(model->dag, Conclusion, model->statement_count),
        .contradicted = DAG_NEW(model->dag, bool, model->statement_count),
        .entries = g_array_new(FALSE, FALSE, sizeof(LedgerEntry)),
        .memos = g_hash_table_new(NULL, NULL),
    };
    return dag_adopt(model->dag, ledger, ledger_clear);
}

Derived *ledger_derived(const Ledger *ledger) { return ledger->derived; }
const Model *ledger_model(const Ledger *ledger) { return ledger->model; }
Dag *ledger_dag(const Ledger *ledger) { return ledger->model->dag; }
const Deadline *ledger_deadline(const Ledger *ledger) { return ledger->deadline; }

static const Rule *rule_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const Rule *const *rule = families[i]; *rule; rule++) {
            if (strcmp((*rule)->name, name) == 0)
                return *rule;
        }
    }
    return NULL;
}

static bool is_well_formed(const Statement *statement, const Conclusion *conclusion)
{
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        const Constant *constant = &conclusion->constants[i];
        if (!expr_is_rational(constant->value) ||
            (fmpq_sgn(constant->value->value) < 0 && !constant_is_lower_bound(statement, constant)))
            return false;
    }
    return conclusion->verdict != VERDICT_UNKNOWN;
}

static bool is_nowhere_worse(const Statement *statement, const Conclusion *offered,
                             const Conclusion *held)
{
    if (offered->constant_count != held->constant_count)
        return false;
    bool is_better = false;
    for (size_t i = 0; i < held->constant_count; i++) {
        int order = constant_compare(statement, &held->constants[i], offered->constants[i].value);
        if (order > 0)
            return false;
        is_better = is_better || order < 0;
    }
    return is_better;
}

/* The constants of these two are stated for A1's F_lb, which must then stay as it is. */
static bool lower_bound_is_in_use(const Ledger *ledger)
{
    return ledger_verdict(ledger, STATEMENT_EXPECTED_SMOOTHNESS) == VERDICT_PROVED ||
           ledger_verdict(ledger, STATEMENT_A5) == VERDICT_PROVED;
}

/* A sole constant bounds the best one: F_lb from below, any other from above. */
static void narrow_by_constant(Conclusion *conclusion, Dag *dag, StatementKind kind)
{
    if (!conclusion->best || conclusion->constant_count != 1)
        return;
    LOCAL_INTERVAL(best);
    LOCAL_INTERVAL(constant);
    interval_set(&best, conclusion->best);
    interval_set_fmpq(&constant, conclusion->constants->value->value, BEST_PRECISION);
    if (kind == STATEMENT_A1)
        arf_max(best.lo, best.lo, constant.lo);
    else
        arf_min(best.hi, best.hi, constant.hi);
    conclusion_set_best(conclusion, dag, &best);
}

/* False if two enclosures of the best constant are disjoint. */
static bool improve(Ledger *ledger, const Statement *statement, Conclusion *held,
                    Conclusion offered)
{
    StatementKind kind = statement->kind;
    if (held->best && offered.best) {
        LOCAL_INTERVAL(best);
        if (!interval_intersect(&best, held->best, offered.best))
            return false;
        conclusion_set_best(&offered, ledger_dag(ledger), &best);
    }
    const Interval *best = offered.best ? offered.best : held->best;
    Expr best_exact = held->best_exact ? held->best_exact : offered.best_exact;
    if (is_nowhere_worse(statement, &offered, held) &&
        !(kind == STATEMENT_A1 && lower_bound_is_in_use(ledger)))
        *held = offered;
    held->best = best;
    held->best_exact = best_exact;
    narrow_by_constant(held, ledger_dag(ledger), kind);
    return !held->best || arf_cmp(held->best->lo, held->best->hi) <= 0;
}

static bool lacks_infimum(const Ledger *ledger, const Statement *statement)
{
    return statement->uses_infimum && ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED;
}

bool ledger_submit(Ledger *ledger, const Statement *statement, const Proof *proof)
{
    size_t index = (size_t)(statement - ledger->model->statements);
    const Rule *rule = proof ? rule_named(proof->rule) : NULL;
    Conclusion offered = {0}, *held = &ledger->conclusions[index];

    /* Past the deadline expressions start to fail, so a check that ends after it counts for
     * nothing. */
    if (!rule || ledger->contradicted[index] || !rule->check(&offered, ledger, statement, proof) ||
        !is_well_formed(statement, &offered) || deadline_passed(ledger->deadline) ||
        (offered.verdict == VERDICT_PROVED && lacks_infimum(ledger, statement)))
        return false;

    if (held->verdict == VERDICT_UNKNOWN) {
        *held = offered;
    } else if (held->verdict != offered.verdict ||
               (held->verdict == VERDICT_PROVED && !improve(ledger, statement, held, offered))) {
        ledger->contradicted[index] = true;
        *held = (Conclusion){.reason = dag_printf(ledger_dag(ledger),
                                                  "a fault in verify, please report it: \"%s\" "
                                                  "contradicts \"%s\"",
                                                  offered.reason, held->reason)};
        return false;
    }
    LedgerEntry entry = {statement, proof};
    g_array_append_val(ledger->entries, entry);
    return true;
}

void ledger_note(Ledger *ledger, const Statement *statement, const char *note)
{
    Conclusion *held = &ledger->conclusions[statement - ledger->model->statements];
    if (held->verdict != VERDICT_UNKNOWN || (held->reason && strstr(held->reason, note)))
        return;
    held->reason = held->reason ? dag_printf(ledger_dag(ledger), "%s; %s", held->reason, note)
                                : dag_printf(ledger_dag(ledger), "%s", note);
}

const Conclusion *ledger_conclusion(const Ledger *ledger, const Statement *statement)
{
    return &ledger->conclusions[statement - ledger->model->statements];
}

/* P1 to P4 are absent without a `step` line. */
static const Conclusion *built_in_conclusion(const Ledger *ledger, StatementKind kind)
{
    static const Conclusion absent = {0};
    const Model *model = ledger->model;
    return kind < model->statement_count && model->statements[kind].kind == kind
               ? &ledger->conclusions[kind]
               : &absent;
}

Verdict ledger_verdict(const Ledger *ledger, StatementKind built_in)
{
    return built_in_conclusion(ledger, built_in)->verdict;
}

Expr ledger_constant(const Ledger *ledger, StatementKind built_in, const char *name)
{
    const Conclusion *conclusion = built_in_conclusion(ledger, built_in);
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        if (strcmp(conclusion->constants[i].name, name) == 0)
            return conclusion->constants[i].value;
    }
    return NULL;
}

bool ledger_is_contradicted(const Ledger *ledger)
{
    return memchr(ledger->contradicted, true, ledger->model->statement_count) != NULL;
}

void **ledger_memo(Ledger *ledger, const void *key)
{
    void **slot = g_hash_table_lookup(ledger->memos, key);
    if (!slot) {
        slot = DAG_NEW(ledger_dag(ledger), void *, 1);
        g_hash_table_insert(ledger->memos, (gpointer)key, (gpointer)slot);
    }
    return slot;
}

const LedgerEntry *ledger_entries(const Ledger *ledger, size_t *count)
{
    *count = ledger->entries->len;
    return (const LedgerEntry *)(void *)ledger->entries->data;
}
