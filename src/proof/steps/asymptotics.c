/* The rule that looks at the steps for large k. */
#include "proof/steps/rules.h"

#include "expr/print.h"
#include "proof/steps/size.h"

enum { NAMED_CLASSES = 3 }; /* in a reason */

/* What the large k of one residue class show. */
typedef struct {
    Verdict verdict;
    const char *reason;
} Finding;

typedef Finding Test(const Schedule *schedule, ResidueClass indices);

static Finding test_positive(const Schedule *schedule, ResidueClass indices)
{
    Size size = schedule_size(schedule, schedule->least, indices);
    if (size.signs & SIGNS_POSITIVE)
        return (Finding){0};
    return (Finding){VERDICT_REFUTED, "λmin(M_k) ≤ 0 for large k"};
}

static Finding test_power_sum(const Schedule *schedule, ResidueClass indices)
{
    Size size = schedule_size(schedule, schedule->power, indices);
    const char *term = dag_printf(schedule->dag, "λmax(M_k)^(1+α) %s", size.text);
    if (size.signs == SIGNS_ZERO || scale_sum(schedule, size.upper) == SUM_CONVERGES)
        return (Finding){VERDICT_PROVED, dag_printf(schedule->dag, "%s, which is summable", term)};
    if (scale_sum(schedule, size.lower) == SUM_DIVERGES)
        return (Finding){VERDICT_REFUTED,
                         dag_printf(schedule->dag, "%s, whose sum diverges", term)};
    return (Finding){0};
}

/* Here "proved" says that the class sums to +inf, and "refuted" that its sum is below +inf. */
static Finding test_least_sum(const Schedule *schedule, ResidueClass indices)
{
    Size size = schedule_size(schedule, schedule->least, indices);
    const char *term = dag_printf(schedule->dag, "λmin(M_k) %s", size.text);
    if (size.signs == SIGNS_POSITIVE && scale_sum(schedule, size.lower) == SUM_DIVERGES)
        return (Finding){VERDICT_PROVED, dag_printf(schedule->dag, "%s, whose sum diverges", term)};
    if (!(size.signs & SIGNS_POSITIVE))
        return (Finding){VERDICT_REFUTED, "λmin(M_k) ≤ 0 for large k"};
    if (scale_sum(schedule, size.upper) == SUM_CONVERGES)
        return (Finding){VERDICT_REFUTED, dag_printf(schedule->dag, "%s, which is summable", term)};
    return (Finding){0};
}

static bool is_eventually_defined(const Schedule *schedule, ResidueClass indices)
{
    Domain domain = schedule->model->step_domain;
    for (size_t i = 0; i < domain.count; i++)
        if (!signs_within(schedule_size(schedule, domain.items[i].value, indices).signs,
                          domain.items[i].signs))
            return false;
    return expr_is_one(schedule->model->alpha) ||
           !(schedule_size(schedule, schedule->largest, indices).signs & SIGNS_NEGATIVE);
}

static Finding test_conditioning(const Schedule *schedule, ResidueClass indices)
{
    Signs least = schedule_size(schedule, schedule->least, indices).signs;
    if (least == SIGNS_ZERO)
        return (Finding){VERDICT_REFUTED, "κ(M_k) does not exist, as λmin(M_k) = 0 for large k"};
    Size size = schedule_size(schedule, schedule->conditioning, indices);
    const char *term = dag_printf(schedule->dag, "λmax(M_k)^α κ(M_k) %s", size.text);
    if (size.upper && series_asymptote(schedule->real, size.upper).limit == LIMIT_MINUS_INF &&
        !(least & SIGNS_ZERO) && is_eventually_defined(schedule, indices))
        return (Finding){VERDICT_PROVED, dag_printf(schedule->dag, "%s, which tends to 0", term)};
    Asymptote lower = size.lower ? series_asymptote(schedule->real, size.lower) : (Asymptote){0};
    if (lower.defined && (lower.bounded || lower.limit == LIMIT_PLUS_INF))
        return (Finding){VERDICT_REFUTED,
                         dag_printf(schedule->dag, "%s, which does not tend to 0", term)};
    return (Finding){0};
}

static Finding in_class(const Schedule *schedule, Test *test, ResidueClass indices)
{
    Finding finding = test(schedule, indices);
    if (finding.verdict != VERDICT_UNKNOWN && indices.modulus > 1)
        finding.reason = dag_printf(schedule->dag, "for k ≡ %ld mod %ld, %s", indices.residue,
                                    indices.modulus, finding.reason);
    return finding;
}

/* `decisive` is the verdict that one class settles; the other takes them all. */
static Finding over_classes(const Schedule *schedule, Test *test, slong modulus, Verdict decisive)
{
    Finding all = {0};
    bool has_unknown = false;
    for (ResidueClass indices = {modulus, 0}; indices.residue < modulus; indices.residue++) {
        Finding finding = in_class(schedule, test, indices);
        if (finding.verdict == decisive)
            return finding;
        has_unknown |= finding.verdict == VERDICT_UNKNOWN;
        if (all.reason && finding.reason)
            finding.reason = indices.residue < NAMED_CLASSES
                                 ? dag_printf(schedule->dag, "%s; %s", all.reason, finding.reason)
                             : indices.residue == NAMED_CLASSES
                                 ? dag_printf(schedule->dag, "%s; and so on", all.reason)
                                 : all.reason;
        all = finding;
    }
    return has_unknown ? (Finding){0} : all;
}

static bool has_no_negative_class(const Schedule *schedule, slong modulus)
{
    for (ResidueClass indices = {modulus, 0}; indices.residue < modulus; indices.residue++)
        if (schedule_size(schedule, schedule->least, indices).signs & SIGNS_NEGATIVE)
            return false;
    return true;
}

/* A sum needs its first terms to exist. One divergent class makes it infinite only if no other
 * takes anything away. */
static bool has_all_terms(Ledger *ledger, const Schedule *schedule, StatementKind kind,
                          slong modulus)
{
    if (kind == STATEMENT_P4 || ledger_verdict(ledger, STATEMENT_P1) == VERDICT_PROVED)
        return true;
    if (!schedule_is_defined(schedule))
        return false;
    if (kind == STATEMENT_P3)
        return has_no_negative_class(schedule, 1) ||
               (modulus <= STEP_CLASS_LIMIT && has_no_negative_class(schedule, modulus));
    return expr_is_one(schedule->model->alpha) ||
           schedule_always(schedule, schedule->largest, SIGNS_NONNEGATIVE);
}

static Finding finding_by_hints(Ledger *ledger, const Schedule *schedule, StatementKind kind,
                                ExprList hints)
{
    static Test *const tests[] = {test_positive, test_power_sum, test_least_sum, test_conditioning};
    Test *test = tests[kind - STATEMENT_P1];
    Verdict decisive = kind == STATEMENT_P3 ? VERDICT_PROVED : VERDICT_REFUTED;
    slong modulus = 0, residue = 0;
    if (hints.count == 0 || !expr_get_integer(&modulus, hints.items[0], 1, STEP_PERIOD_LIMIT))
        return (Finding){0};

    Finding finding = {0};
    if (hints.count == 1 && modulus <= STEP_CLASS_LIMIT) {
        finding = over_classes(schedule, test, modulus, decisive);
    } else if (hints.count == 2 && expr_get_integer(&residue, hints.items[1], 0, modulus - 1)) {
        finding = in_class(schedule, test, (ResidueClass){modulus, residue});
        if (finding.verdict != decisive)
            return (Finding){0};
    }
    bool lacks_terms =
        finding.verdict == VERDICT_PROVED && !has_all_terms(ledger, schedule, kind, modulus);
    return lacks_terms ? (Finding){0} : finding;
}

static bool check_asymptotics(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                              const Proof *proof)
{
    StatementKind kind = statement->kind;
    if (kind < STATEMENT_P1 || kind > STATEMENT_P4)
        return false;
    const Schedule *schedule = schedule_of(ledger);
    Dag *dag = schedule->dag;
    Finding finding = finding_by_hints(ledger, schedule, kind, proof->hints);
    if (finding.verdict == VERDICT_UNKNOWN)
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
    return step_conclude(conclusion, dag, finding.verdict, finding.reason);
}

const Rule rule_step_asymptotics = {"step_asymptotics", check_asymptotics};
