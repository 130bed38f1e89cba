/* Properties 1 to 4 of the step sizes. docs/rules/steps.md states the rules. */
#include "proof/rules.h"

#include "enclose/enclose.h"
#include "expr/print.h"
#include "proof/steps/comparison.h"

enum { STRIDE_LIMIT = 12, INDEX_BITS_LIMIT = 1024 };

static bool conclude(Conclusion *conclusion, Dag *dag, Verdict verdict, const char *reason)
{
    conclusion->verdict = verdict;
    conclusion->reason = reason;
    conclusion_add_step(conclusion, dag, dag_printf(dag, "So %s.", reason));
    return true;
}

/* The one hint, if it is an integer >= 0. */
static const fmpz *natural_hint(const Proof *proof)
{
    Expr hint = proof->hints.count == 1 ? proof->hints.items[0] : NULL;
    bool valid = hint && expr_is_integer(hint) && fmpq_sgn(hint->value) >= 0 &&
                 fmpz_bits(fmpq_numref(hint->value)) <= INDEX_BITS_LIMIT;
    return valid ? fmpq_numref(hint->value) : NULL;
}

/* The hint is the number of residue classes of k that are taken apart; 0 if it is none. */
static slong stride_hint(const Proof *proof)
{
    const fmpz *hint = natural_hint(proof);
    return hint && fmpz_cmp_ui(hint, STRIDE_LIMIT) <= 0 ? fmpz_get_si(hint) : 0;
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
    return conclude(conclusion, ledger_dag(ledger), VERDICT_PROVED, "every step is positive");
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
            return conclude(conclusion, dag, VERDICT_REFUTED,
                            dag_printf(dag, "M_k does not exist at k = %s (k starts at 0): %s",
                                       index, domain.items[i].reason));
    if (statement->kind == STATEMENT_P2 && !expr_is_one(schedule->model->alpha) &&
        signs_at(schedule, schedule->largest, k) == SIGNS_NEGATIVE)
        return conclude(conclusion, dag, VERDICT_REFUTED,
                        dag_printf(dag, "S does not exist, as λmax(M_k) < 0 at k = %s", index));
    for (size_t i = 0; statement->kind == STATEMENT_P1 && i < schedule->entries.count; i++)
        if (!(signs_at(schedule, schedule->entries.items[i], k) & SIGNS_POSITIVE))
            return conclude(conclusion, dag, VERDICT_REFUTED,
                            dag_printf(dag, "the step %s is not positive at k = %s",
                                       expr_text(dag, schedule->entries.items[i]), index));
    return false;
}

/* What the large k of one residue class show. A property needs every class. */
typedef struct {
    Verdict verdict;
    const char *reason;
} Finding;

typedef Finding Test(const Schedule *schedule, slong stride, slong offset);

static Finding test_positive(const Schedule *schedule, slong stride, slong offset)
{
    Size size = schedule_size(schedule, schedule->least, stride, offset);
    if (size.signs & SIGNS_POSITIVE)
        return (Finding){0};
    return (Finding){VERDICT_REFUTED, "λmin(M_k) ≤ 0 for large k"};
}

static Finding test_power_sum(const Schedule *schedule, slong stride, slong offset)
{
    Size size = schedule_size(schedule, schedule->power, stride, offset);
    const char *term = dag_printf(schedule->dag, "λmax(M_k)^(1+α) %s", size.text);
    if (size.signs == SIGNS_ZERO || scale_sum(schedule, size.upper) == SUM_CONVERGES)
        return (Finding){VERDICT_PROVED, dag_printf(schedule->dag, "%s, which is summable", term)};
    if (scale_sum(schedule, size.lower) == SUM_DIVERGES)
        return (Finding){VERDICT_REFUTED,
                         dag_printf(schedule->dag, "%s, whose sum diverges", term)};
    return (Finding){0};
}

/* Here "proved" says that the class sums to +inf, and "refuted" that its sum is below +inf. */
static Finding test_least_sum(const Schedule *schedule, slong stride, slong offset)
{
    Size size = schedule_size(schedule, schedule->least, stride, offset);
    const char *term = dag_printf(schedule->dag, "λmin(M_k) %s", size.text);
    if (size.signs == SIGNS_POSITIVE && scale_sum(schedule, size.lower) == SUM_DIVERGES)
        return (Finding){VERDICT_PROVED, dag_printf(schedule->dag, "%s, whose sum diverges", term)};
    if (!(size.signs & SIGNS_POSITIVE))
        return (Finding){VERDICT_REFUTED, "λmin(M_k) ≤ 0 for large k"};
    if (scale_sum(schedule, size.upper) == SUM_CONVERGES)
        return (Finding){VERDICT_REFUTED, dag_printf(schedule->dag, "%s, which is summable", term)};
    return (Finding){0};
}

static bool is_eventually_defined(const Schedule *schedule, slong stride, slong offset)
{
    Domain domain = schedule->model->step_domain;
    for (size_t i = 0; i < domain.count; i++)
        if (!signs_within(schedule_size(schedule, domain.items[i].value, stride, offset).signs,
                          domain.items[i].signs))
            return false;
    return expr_is_one(schedule->model->alpha) ||
           !(schedule_size(schedule, schedule->largest, stride, offset).signs & SIGNS_NEGATIVE);
}

static Finding test_conditioning(const Schedule *schedule, slong stride, slong offset)
{
    Signs least = schedule_size(schedule, schedule->least, stride, offset).signs;
    if (least == SIGNS_ZERO)
        return (Finding){VERDICT_REFUTED, "κ(M_k) does not exist, as λmin(M_k) = 0 for large k"};
    Size size = schedule_size(schedule, schedule->conditioning, stride, offset);
    const char *term = dag_printf(schedule->dag, "λmax(M_k)^α κ(M_k) %s", size.text);
    if (size.upper && series_asymptote(schedule->real, size.upper).limit == LIMIT_MINUS_INF &&
        !(least & SIGNS_ZERO) && is_eventually_defined(schedule, stride, offset))
        return (Finding){VERDICT_PROVED, dag_printf(schedule->dag, "%s, which tends to 0", term)};
    Asymptote lower = size.lower ? series_asymptote(schedule->real, size.lower) : (Asymptote){0};
    if (lower.defined && (lower.bounded || lower.limit == LIMIT_PLUS_INF))
        return (Finding){VERDICT_REFUTED,
                         dag_printf(schedule->dag, "%s, which does not tend to 0", term)};
    return (Finding){0};
}

static Finding in_class(const Schedule *schedule, Finding finding, slong stride, slong offset)
{
    if (finding.verdict != VERDICT_UNKNOWN && stride > 1)
        finding.reason =
            dag_printf(schedule->dag, "for k ≡ %ld mod %ld, %s", offset, stride, finding.reason);
    return finding;
}

/* `decisive` is the verdict that one class settles; the other takes them all. */
static Finding over_classes(const Schedule *schedule, Test *test, slong stride, Verdict decisive)
{
    Finding all = {0};
    bool has_unknown = false;
    for (slong offset = 0; offset < stride; offset++) {
        Finding finding = in_class(schedule, test(schedule, stride, offset), stride, offset);
        if (finding.verdict == decisive)
            return finding;
        has_unknown |= finding.verdict == VERDICT_UNKNOWN;
        if (all.reason && finding.reason)
            finding.reason = dag_printf(schedule->dag, "%s; %s", all.reason, finding.reason);
        all = finding;
    }
    return has_unknown ? (Finding){0} : all;
}

/* One divergent class makes the sum infinite only if no other takes anything away. */
static bool has_no_negative_class(const Schedule *schedule, slong stride)
{
    for (slong offset = 0; offset < stride; offset++)
        if (schedule_size(schedule, schedule->least, stride, offset).signs & SIGNS_NEGATIVE)
            return false;
    return true;
}

/* A sum also needs its first terms to exist. */
static bool has_all_terms(Ledger *ledger, const Schedule *schedule, StatementKind kind,
                          slong stride)
{
    if (kind == STATEMENT_P4 || ledger_verdict(ledger, STATEMENT_P1) == VERDICT_PROVED)
        return true;
    if (kind == STATEMENT_P3)
        return has_no_negative_class(schedule, stride) && schedule_is_defined(schedule);
    return schedule_is_defined(schedule) &&
           (expr_is_one(schedule->model->alpha) ||
            schedule_always(schedule, schedule->largest, SIGNS_NONNEGATIVE));
}

static bool check_asymptotics(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                              const Proof *proof)
{
    static Test *const tests[] = {test_positive, test_power_sum, test_least_sum, test_conditioning};
    StatementKind kind = statement->kind;
    slong stride = stride_hint(proof);
    if (kind < STATEMENT_P1 || kind > STATEMENT_P4 || stride == 0)
        return false;
    const Schedule *schedule = schedule_of(ledger);
    Dag *dag = schedule->dag;
    Finding finding = over_classes(schedule, tests[kind - STATEMENT_P1], stride,
                                   kind == STATEMENT_P3 ? VERDICT_PROVED : VERDICT_REFUTED);
    if (finding.verdict == VERDICT_UNKNOWN ||
        (finding.verdict == VERDICT_PROVED && !has_all_terms(ledger, schedule, kind, stride)))
        return false;

    conclusion_add_step(
        conclusion, dag,
        schedule->entries.count == 1
            ? dag_printf(dag, "Each eigenvalue of M_k is %s.", expr_text(dag, schedule->least))
            : dag_printf(dag, "The eigenvalues of M_k are %s.",
                         expr_list_text(dag, schedule->entries)));
    if (kind == STATEMENT_P2 || kind == STATEMENT_P3)
        conclusion_add_step(conclusion, dag,
                            "Expand for large k, and compare with Σ 1/(k^a log(k)^b …), which "
                            "converges exactly if its first exponent other than 1 is above 1.");
    if (kind == STATEMENT_P2 && finding.verdict == VERDICT_PROVED) {
        LOCAL_FMPZ(first);
        LOCAL_INTERVAL(sum);
        schedule_sum(&sum, schedule, first);
        conclusion_set_best(conclusion, dag, &sum);
    }
    return conclude(conclusion, dag, finding.verdict, finding.reason);
}

static const Rule positive_steps = {"positive_steps", check_positive};
static const Rule step_index = {"step_index", check_index};
static const Rule step_asymptotics = {"step_asymptotics", check_asymptotics};

const Rule *const steps_rules[] = {&positive_steps, &step_index, &step_asymptotics, NULL};
