/* Statements with no unknown constant, or with one. */
#include "law/rows.h"
#include "proof/inequality/rules.h"
#include "search/inequality/job.h"

#include <math.h>

enum { NOTE_DIMENSION_LIMIT = 6, TABLE_HESSIAN_LIMIT = 24 };

enum { WORK_AT_LENGTH = 1200000 };

/* A best constant that is known to this relative width is not worth a long search. */
static const double NEAR_ENOUGH = 0.01;

static void find_claim(const Job *job, const Goal *goals, size_t count)
{
    g_autofree const Proof **premises = g_new(const Proof *, 2 * count);
    int64_t work = job->search->budget->work;
    for (size_t i = 0; i < count; i++) {
        Setting setting;
        job->search->budget->work = MAX(job->search->budget->work, work / 4);
        if (!setting_of_goal(&setting, job->ledger, job->statement, goals + i) ||
            !(premises[2 * i] = job_domain(job, &setting)))
            return;
        premises[2 * i + 1] =
            prove_sign(job->search, &setting.scope, goals[i].lhs, goals[i].relation);
        if (!premises[2 * i + 1])
            return;
    }
    job_submit(job, "claim", NO_HINTS, premises, 2 * count);
}

/* On data, each entry of the Hessian is a pass over the rows. */
static bool suits_hessian(const Job *job)
{
    const Model *model = ledger_model(job->ledger);
    return laws_most_rows(model->laws) == 0 || model->parameters.count <= TABLE_HESSIAN_LIMIT;
}

static void find_convexity(const Job *job)
{
    static const ObjectiveForm forms[] = {OBJECTIVE_AS_MEAN, OBJECTIVE_CLOSED,
                                          OBJECTIVE_BY_HESSIAN};
    Search *search = job->search;
    for (size_t i = 0; i < G_N_ELEMENTS(forms) && !search_is_spent(search); i++) {
        Task task;
        Setting setting;
        bool is_needless = forms[i] == OBJECTIVE_BY_HESSIAN &&
                           (job->stage == STAGE_QUICK || !suits_hessian(job) ||
                            derived_objective(ledger_derived(job->ledger))->smooth);
        if (is_needless || !convexity_task(&task, &setting, job->ledger, forms[i]))
            continue;
        const Proof *premises[] = {job_domain(job, &setting), NULL};
        task.scope.deadline = setting.scope.deadline;
        premises[1] = premises[0] ? on_share(search, &task, prove, i == 0 ? 40 : 80) : NULL;
        if (premises[1] &&
            job_submit(job, "convex", EXPR_LIST(job->dag, expr_integer(job->dag, forms[i])),
                       premises, 2))
            return;
    }
}

static bool is_sharp(const Conclusion *conclusion, double tolerance)
{
    if (!conclusion->best || !interval_is_finite(conclusion->best))
        return false;
    double lo = arf_get_d(conclusion->best->lo, ARF_RND_FLOOR);
    double hi = arf_get_d(conclusion->best->hi, ARF_RND_CEIL);
    return hi - lo <= tolerance * fmax(fabs(lo), fabs(hi));
}

/* An exact inf F replaces F_star, so it is worth more than a sharp enclosure. */
static bool may_be_exact(Ledger *ledger, const Statement *statement)
{
    if (statement->kind != STATEMENT_A1 || ledger_conclusion(ledger, statement)->best_exact)
        return false;
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    return !objective->obstacle && !expr_has(objective->values.items[0], HAS_EXPECT);
}

static void find_by_goals(const Job *job)
{
    size_t count = 0;
    bool is_too_large = job->statement->kind == STATEMENT_LIPSCHITZ && !suits_hessian(job);
    const Goal *goals = is_too_large ? NULL : goals_of(job->ledger, job->statement, &count);
    if (count == 0 || goals->obstacle || goals->terms.count > 1)
        return;
    if (goals->terms.count == 1 && count == 1)
        job_constant(job, goals);
    else if (goals->terms.count == 0 && job->stage != STAGE_POLISH)
        find_claim(job, goals, count);
    if (job->stage == STAGE_THOROUGH && !job->is_at_length && count == 1 && !goals->region.radius &&
        ledger_conclusion(job->ledger, job->statement)->verdict == VERDICT_UNKNOWN &&
        ledger_model(job->ledger)->parameters.count <= NOTE_DIMENSION_LIMIT)
        job_note(job, goals);
}

static void take_job(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort,
                     bool is_at_length)
{
    static const int64_t work[] = {WORK_QUICK, WORK_THOROUGH, WORK_POLISH};
    Budget budget = {is_at_length ? WORK_AT_LENGTH : work[stage], effort->deadline};
    g_auto(Search) search = search_new(ledger_dag(ledger), &budget);
    search.is_polishing = stage == STAGE_POLISH;
    Job job = {ledger,  statement,  stage,       CLAMP(effort->tolerance, 1e-12, 0.1),
               &search, search.dag, is_at_length};
    switch (statement->kind) {
    case STATEMENT_A1:
        job_lower_bound(&job);
        break;
    case STATEMENT_CONVEX:
        if (stage != STAGE_POLISH)
            find_convexity(&job);
        break;
    case STATEMENT_LIPSCHITZ:
    case STATEMENT_BOUNDED_MOMENT:
    case STATEMENT_BOUNDED_VARIANCE:
    case STATEMENT_CONDITION:
    case STATEMENT_CLAIM:
        find_by_goals(&job);
        break;
    default:
        break;
    }
}

void find_inequality(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    if (stage != STAGE_POLISH ||
        !is_sharp(ledger_conclusion(ledger, statement), effort->tolerance) ||
        may_be_exact(ledger, statement))
        take_job(ledger, statement, stage, effort, false);
}

void find_inequality_at_length(Ledger *ledger, const Statement *statement, Stage stage,
                               const Effort *effort)
{
    const Conclusion *held = ledger_conclusion(ledger, statement);
    bool is_due = stage == STAGE_THOROUGH
                      ? statement->kind >= STATEMENT_CONDITION && held->verdict == VERDICT_UNKNOWN
                      : stage == STAGE_POLISH && statement->least && !is_sharp(held, NEAR_ENOUGH);
    if (is_due)
        take_job(ledger, statement, stage, effort, true);
}
