#include "proof/steps/theorems.h"

#include "expr/print.h"
#include "proof/steps/schedule.h"

enum { PRECISION = 128 };

typedef struct {
    const char *name, *conclusion;
    StatementKind last_assumption, last_property;
} TheoremRow;

static const TheoremRow theorem_rows[] = {
    {"convergence", "where the iterates stay bounded, F converges and liminf ‖∇F‖ = 0",
     STATEMENT_A4, STATEMENT_P3},
    {"stability", "F converges to a finite limit and liminf ‖∇F‖ = 0, even if the iterates diverge",
     STATEMENT_A5, STATEMENT_P4},
};

/* "A5 and P2 are refuted"; NULL if no hypothesis has this verdict. */
static const char *blockers(const Ledger *ledger, const Theorem *theorem, Verdict verdict)
{
    Dag *dag = ledger_dag(ledger);
    const char *names[STATEMENT_CONDITION];
    size_t count = 0;
    for (size_t i = 0; i < theorem->blocked_count; i++)
        if (ledger_conclusion(ledger, theorem->blocked_by[i])->verdict == verdict)
            names[count++] = theorem->blocked_by[i]->name;
    return count == 0 ? NULL
                      : dag_printf(dag, "%s %s %s", dag_words(dag, names, count),
                                   count == 1 ? "is" : "are",
                                   verdict == VERDICT_REFUTED ? "refuted" : "unknown");
}

static const char *blocked_sentence(const Ledger *ledger, const Theorem *theorem)
{
    Dag *dag = ledger_dag(ledger);
    const char *refuted = blockers(ledger, theorem, VERDICT_REFUTED);
    const char *unknown = blockers(ledger, theorem, VERDICT_UNKNOWN);
    if (!refuted)
        return dag_printf(dag, "The %s theorem is not shown to apply: %s.", theorem->name, unknown);
    return dag_printf(dag, "The %s theorem does not apply: %s%s%s.", theorem->name, refuted,
                      unknown ? ", and " : "", unknown ? unknown : "");
}

static bool has_bounded_condition_number(const Schedule *schedule)
{
    Expr kappa = expr_div(schedule->dag, schedule->largest, schedule->least);
    return series_asymptote(schedule->integer, schedule_along(schedule, kappa, EVERY_INDEX))
        .bounded;
}

static Theorem check_theorem(Ledger *ledger, const Schedule *schedule, const TheoremRow *row)
{
    const Statement **blocked = DAG_NEW(schedule->dag, const Statement *, STATEMENT_CONDITION);
    Theorem theorem = {.name = row->name, .blocked_by = blocked};
    for (StatementKind kind = STATEMENT_A1; kind <= row->last_property; kind++)
        if ((kind <= row->last_assumption || kind >= STATEMENT_P1) &&
            ledger_verdict(ledger, kind) != VERDICT_PROVED)
            blocked[theorem.blocked_count++] = &schedule->model->statements[kind];
    theorem.applies = theorem.blocked_count == 0;
    if (!theorem.applies) {
        theorem.sentence = blocked_sentence(ledger, &theorem);
        return theorem;
    }
    bool gradient_vanishes = row == &theorem_rows[0] && has_bounded_condition_number(schedule);
    theorem.sentence =
        dag_printf(schedule->dag, "The %s theorem applies: with probability one, %s.", row->name,
                   gradient_vanishes ? "where the iterates stay bounded, F converges and ∇F → 0"
                                     : row->conclusion);
    return theorem;
}

/* Assumption 5 turns (122) into (131) once lambda_min - C3 lambda_max^(1 + alpha) / (1 + alpha) >=
 * lambda_min / 2. That is Lemma 6 for C = 2 C3 / (1 + alpha): C lambda_max^alpha kappa <= 1. */
static void add_stability_bounds(StepResult *result, Ledger *ledger, const Schedule *schedule)
{
    Dag *dag = schedule->dag;
    Expr c3 = ledger_constant(ledger, STATEMENT_A5, "C3"), one = expr_integer(dag, 1);
    if (!c3)
        return;
    Expr c = expr_div(dag, expr_add(dag, c3, c3), expr_add(dag, one, schedule->model->alpha));
    Expr slack = expr_sub(dag, one, expr_mul(dag, c, schedule->conditioning));
    LOCAL_FMPQ(index);
    LOCAL_FMPZ(first);
    if (!schedule_holds_from(first, schedule, slack, SIGNS_NONNEGATIVE))
        return;
    fmpq_add_fmpz(index, index, first);
    result->index = expr_rational(dag, index);

    Interval *bound = dag_intervals(dag, 1);
    LOCAL_INTERVAL(tail);
    fmpz_add_ui(first, first, 1);
    schedule_sum(&tail, schedule, first);
    interval_set_si(bound, 1);
    interval_sub(bound, bound, &tail, PRECISION);
    result->stay_bound = bound;
}

/* c / (k + 1)^gamma has P2 for gamma (1 + alpha) > 1, P3 for gamma <= 1 and P4 for gamma > 0. */
static const char *admissible_exponents(const Model *model)
{
    Dag *dag = model->dag;
    Expr least = expr_power_si(dag, expr_add(dag, model->alpha, expr_integer(dag, 1)), -1);
    return dag_printf(dag, "Steps c/(k+1)^γ with c > 0 satisfy P1-P4 exactly when %s < γ ≤ 1.",
                      expr_text(dag, least));
}

StepResult check_theorems(Ledger *ledger)
{
    const Schedule *schedule = schedule_of(ledger);
    if (!schedule)
        return (StepResult){.advice = admissible_exponents(ledger_model(ledger))};
    Theorem *theorems = DAG_NEW(schedule->dag, Theorem, G_N_ELEMENTS(theorem_rows));
    StepResult result = {.theorems = theorems, .theorem_count = G_N_ELEMENTS(theorem_rows)};
    for (size_t i = 0; i < result.theorem_count; i++)
        theorems[i] = check_theorem(ledger, schedule, &theorem_rows[i]);
    if (theorems[1].applies)
        add_stability_bounds(&result, ledger, schedule);
    return result;
}
