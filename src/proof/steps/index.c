/* The rules that look at every step, or at one. */
#include "proof/steps/rules.h"

#include "enclose/enclose.h"
#include "expr/print.h"
#include "proof/steps/schedule.h"

enum { INDEX_BITS_LIMIT = 1024 };

/* The one hint, if it is an integer >= 0. */
static const fmpz *natural_hint(const Proof *proof)
{
    Expr hint = proof->hints.count == 1 ? proof->hints.items[0] : NULL;
    bool valid = hint && expr_is_integer(hint) && fmpq_sgn(hint->value) >= 0 &&
                 fmpz_bits(fmpq_numref(hint->value)) <= INDEX_BITS_LIMIT;
    return valid ? fmpq_numref(hint->value) : NULL;
}

static bool is_positive(const Schedule *schedule)
{
    for (size_t i = 0; i < schedule->entries.count; i++)
        if (!schedule_always(schedule, schedule->entries.items[i], SIGNS_POSITIVE))
            return false;
    return schedule_is_defined(schedule);
}

static bool check_positive(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                           const Proof *proof)
{
    (void)proof;
    if (statement->kind != STATEMENT_P1 || !is_positive(schedule_of(ledger)))
        return false;
    conclusion_add_step(conclusion, ledger_dag(ledger),
                        "M_k is diagonal. Each entry is positive by its form, or by bounds on its "
                        "leading term for large k and interval arithmetic for the other k.");
    return step_conclude(conclusion, ledger_dag(ledger), VERDICT_PROVED, "every step is positive");
}

static Signs signs_at(const Schedule *schedule, Expr e, const fmpz_t k)
{
    return enclose_signs(schedule->dag, (Laws){0}, schedule_at(schedule, e, k));
}

/* P4 speaks of a limit, on which one index has no bearing. */
static bool check_index(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    const fmpz *k = natural_hint(proof);
    if (!k || statement->kind < STATEMENT_P1 || statement->kind > STATEMENT_P3)
        return false;
    const Schedule *schedule = schedule_of(ledger);
    Dag *dag = schedule->dag;
    const char *index = expr_text(dag, proof->hints.items[0]);

    /* Whether or not the earlier requirements hold, one that fails leaves M_k undefined. */
    Domain domain = schedule->model->step_domain;
    for (size_t i = 0; i < domain.count; i++)
        if (domain.items[i].failure == FAILURE_UNDEFINED &&
            !(signs_at(schedule, domain.items[i].value, k) & domain.items[i].signs))
            return step_conclude(conclusion, dag, VERDICT_REFUTED,
                                 dag_printf(dag, "M_k does not exist at k = %s (k starts at 0): %s",
                                            index, domain.items[i].reason));
    if (statement->kind == STATEMENT_P2 && !expr_is_one(schedule->model->alpha) &&
        signs_at(schedule, schedule->largest, k) == SIGNS_NEGATIVE)
        return step_conclude(
            conclusion, dag, VERDICT_REFUTED,
            dag_printf(dag, "S does not exist, as λmax(M_k) < 0 at k = %s", index));
    for (size_t i = 0; statement->kind == STATEMENT_P1 && i < schedule->entries.count; i++)
        if (!(signs_at(schedule, schedule->entries.items[i], k) & SIGNS_POSITIVE))
            return step_conclude(conclusion, dag, VERDICT_REFUTED,
                                 dag_printf(dag, "the step %s is not positive at k = %s",
                                            expr_text(dag, schedule->entries.items[i]), index));
    return false;
}

const Rule rule_positive_steps = {"positive_steps", check_positive};
const Rule rule_step_index = {"step_index", check_index};
