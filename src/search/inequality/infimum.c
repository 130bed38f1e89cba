/* A1: a lower bound on F, and then inf F. */
#include "proof/domination/constant.h"
#include "search/inequality/job.h"
#include "search/inequality/newton.h"

enum { WORK_RESCALING = 400000, WORK_LAST_NEWTON = 3000000 };

static Ratio objective_ratio(const Job *job, const Setting *setting, ObjectiveForm form)
{
    Ratio ratio = {setting->scope, .weight = expr_integer(job->dag, 1), .signs = SIGNS_NONNEGATIVE};
    ratio.e = objective_in_form(&ratio.scope, job->ledger, form);
    return ratio;
}

/* A bound on the loss is one on its mean. */
static Bound bound_by_loss(const Job *job, const Ratio *mean, Expr wanted)
{
    Search *search = job->search;
    Expr loss = mean->scope.model->loss;
    RESERVE(search, search_share(search, 25));
    Expr least =
        wanted ? wanted : prove_bound(search, &mean->scope, loss, SIDE_LOWER, INFINITY).value;
    if (!least)
        return (Bound){0};
    Task task = task_sign(&mean->scope, expr_sub(job->dag, mean->e, least), SIGNS_NONNEGATIVE);
    return proved_bound(least, attempt(search, &task, "expectation", NO_HINTS));
}

/* F in its two forms, and the proof that it is finite. */
typedef struct {
    const Job *job;
    const Proof *domain;
    Ratio forms[2];
} Objective;

static bool offer(const Objective *objective, ObjectiveForm form, Bound bound, ExprList point)
{
    Dag *dag = objective->job->dag;
    if (!bound.value)
        return false;
    Expr rounded = expr_neg(dag, constant_above(dag, expr_neg(dag, bound.value), DIGITS_KEPT));
    return job_submit_bound(objective->job, "lower bound",
                            EXPR_LIST(dag, rounded, bound.value, expr_integer(dag, form)), point,
                            objective->domain, bound.proof);
}

/* With `wanted` NULL, any bound on the loss. */
static bool offer_from_loss(const Objective *objective, Expr wanted, ExprList point)
{
    Bound bound = bound_by_loss(objective->job, &objective->forms[OBJECTIVE_AS_MEAN], wanted);
    return offer(objective, OBJECTIVE_AS_MEAN, bound, point);
}

static bool offer_from_newton(const Objective *objective, int64_t work)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    if (ledger_verdict(job->ledger, STATEMENT_CONVEX) != VERDICT_PROVED)
        return false;
    ExprList point = {0};
    GRANT(job->search, work);
    Bound bound = bound_by_newton(job->search, &closed->scope, closed->e, job->tolerance, &point);
    return offer(objective, OBJECTIVE_CLOSED, bound,
                 point.count == closed->scope.model->parameters.count ? point : NO_HINTS);
}

/* A closed form of the mean may hide the convexity of the loss, so that comes first. */
static bool offer_from_rescaling(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *forms = objective->forms;
    ObjectiveForm form = expr_has(forms[OBJECTIVE_CLOSED].e, HAS_EXPECT) ||
                                 has_quadrature(&forms->scope, forms[OBJECTIVE_AS_MEAN].e)
                             ? OBJECTIVE_AS_MEAN
                             : OBJECTIVE_CLOSED;
    GRANT(job->search, WORK_RESCALING);
    Bound bound =
        bound_by_rescaling(job->search, &forms[form].scope, forms[form].e, job->tolerance);
    return offer(objective, form, bound, NO_HINTS);
}

static void find_any_lower_bound(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    if (offer_from_loss(objective, expr_integer(job->dag, 0), NO_HINTS) ||
        (job->stage == STAGE_THOROUGH &&
         (offer_from_newton(objective, WORK_POLISH) || offer_from_rescaling(objective))) ||
        offer(objective, OBJECTIVE_CLOSED, prove_ratio(job->search, closed, INFINITY), NO_HINTS) ||
        job->stage == STAGE_QUICK)
        return;
    GRANT(job->search, WORK_THOROUGH);
    if (!offer_from_loss(objective, NULL, NO_HINTS) && has_quadrature(&closed->scope, closed->e))
        offer_from_newton(objective, WORK_LAST_NEWTON);
}

static void find_infimum(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    bool has_mean = expr_has(closed->e, HAS_EXPECT);
    if (has_mean && offer_from_newton(objective, WORK_POLISH))
        return;
    Valley valley =
        find_valley(job->search, closed, &closed->scope, closed->scope.model->parameters);
    if ((valley.value && expr_is_rational(valley.value) &&
         offer_from_loss(objective, valley.value, valley.point)) ||
        offer(objective, OBJECTIVE_CLOSED, bound_at_valley(job->search, closed, valley),
              valley.point))
        return;
    Bound held = {job_held_constant(job), NULL};
    bool is_sharp =
        held.value && isfinite(valley.level) &&
        valley.level - fmpq_get_d(held.value->value) <= job->tolerance * fabs(valley.level);
    if (is_sharp || !((!has_mean && offer_from_newton(objective, WORK_POLISH)) ||
                      offer(objective, OBJECTIVE_CLOSED,
                            prove_ratio(job->search, closed, job->tolerance), valley.point)))
        offer(objective, OBJECTIVE_CLOSED, held, valley.point);
}

void job_lower_bound(const Job *job)
{
    Setting setting;
    const Proof *domain =
        setting_of_objective(&setting, job->ledger) ? job_domain(job, &setting) : NULL;
    if (!domain)
        return;
    Objective objective = {job,
                           domain,
                           {objective_ratio(job, &setting, OBJECTIVE_CLOSED),
                            objective_ratio(job, &setting, OBJECTIVE_AS_MEAN)}};
    (job->stage == STAGE_POLISH ? find_infimum : find_any_lower_bound)(&objective);
}
