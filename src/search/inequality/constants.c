/* F_lb, and the constant of a statement that has just one. */
#include "proof/domination/constant.h"
#include "proof/inequality/defined.h"
#include "search/inequality/extreme.h"
#include "search/inequality/job.h"
#include "search/inequality/newton.h"
#include "search/inequality/shape.h"

#include <math.h>

enum { WORK_RESCALING = 400000 };

static Bound proved_bound(Expr value, const Proof *proof)
{
    return (Bound){proof ? value : NULL, proof};
}

/* The bound that the ledger holds, which needs no proof. */
static Bound held_bound(const Job *job)
{
    const Conclusion *held = ledger_conclusion(job->ledger, job->statement);
    Expr value = held->constant_count == 1 ? held->constants->value : NULL;
    return (Bound){
        value && job->statement->kind != STATEMENT_A1 ? expr_neg(job->dag, value) : value, NULL};
}

/* `ratio` is at least `bound.value`, which may be irrational. For A1 it is F, in `form`; for a
 * goal, with no form, it is minus the ratio of the sides. */
static bool submit_bound(const Job *job, const Proof *domain, Bound bound, Expr form,
                         ExprList point)
{
    Dag *dag = job->dag;
    if (!bound.value)
        return false;
    Expr negated = expr_neg(dag, bound.value), rounded = constant_above(dag, negated, DIGITS_KEPT);
    size_t count;
    const Goal *goal = goals_of(job->ledger, job->statement, &count);
    if (!form && (goal->relation == SIGNS_ZERO || goal->terms.items[0]->signs & SIGNS_NEGATIVE))
        rounded = negated;
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    array_push(hints, form ? expr_neg(dag, rounded) : rounded);
    array_push(hints, form ? bound.value : negated);
    if (form)
        array_push(hints, form);
    for (size_t i = 0; i < point.count; i++)
        array_push(hints, point.items[i]);
    return job_submit(job, form ? "lower bound" : "constant", expr_list_of(dag, hints),
                      (const Proof *[]){domain, bound.proof}, bound.proof ? 2 : 1);
}

/* The valley's own value, if that is a bound. */
static Bound exact_bound(const Job *job, const Ratio *ratio, Valley valley)
{
    Dag *dag = job->dag;
    if (!valley.value || !constant_is_defined(&ratio->scope, valley.value) ||
        (expr_has(valley.value, HAS_SWITCH) && valley.value != ratio->e) ||
        (ratio->limit && scope_signs(&ratio->scope, valley.value) & SIGNS_POSITIVE) ||
        !is_reportable(ratio, valley.value))
        return (Bound){0};
    Task task = task_sign(&ratio->scope,
                          expr_sub(dag, ratio->e, expr_mul(dag, valley.value, ratio->weight)),
                          ratio->signs);
    return proved_bound(valley.value, on_share(job->search, &task, prove, 35));
}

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
    const Job *job = objective->job;
    return submit_bound(job, objective->domain, bound, expr_integer(job->dag, form), point);
}

/* With `wanted` NULL, any bound on the loss. */
static bool offer_from_loss(const Objective *objective, Expr wanted, ExprList point)
{
    Bound bound = bound_by_loss(objective->job, &objective->forms[OBJECTIVE_AS_MEAN], wanted);
    return offer(objective, OBJECTIVE_AS_MEAN, bound, point);
}

static bool offer_from_newton(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    if (ledger_verdict(job->ledger, STATEMENT_CONVEX) != VERDICT_PROVED)
        return false;
    ExprList point = {0};
    int64_t work = job->search->budget->work;
    job->search->budget->work = WORK_POLISH;
    Bound bound = bound_by_newton(job->search, &closed->scope, closed->e, job->tolerance, &point);
    job->search->budget->work = work;
    return offer(objective, OBJECTIVE_CLOSED, bound,
                 point.count == closed->scope.model->parameters.count ? point : NO_HINTS);
}

/* A closed form of the mean may hide the convexity of the loss, so that comes first. */
static bool offer_from_rescaling(const Objective *objective)
{
    const Job *job = objective->job;
    int64_t work = job->search->budget->work;
    const Ratio *forms = objective->forms;
    ObjectiveForm form = expr_has(forms[OBJECTIVE_CLOSED].e, HAS_EXPECT) ||
                                 has_quadrature(&forms->scope, forms[OBJECTIVE_AS_MEAN].e)
                             ? OBJECTIVE_AS_MEAN
                             : OBJECTIVE_CLOSED;
    job->search->budget->work = WORK_RESCALING;
    Bound bound =
        bound_by_rescaling(job->search, &forms[form].scope, forms[form].e, job->tolerance);
    job->search->budget->work = work;
    return offer(objective, form, bound, NO_HINTS);
}

static void find_any_lower_bound(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    if (offer_from_loss(objective, expr_integer(job->dag, 0), NO_HINTS) ||
        (job->stage == STAGE_THOROUGH &&
         (offer_from_newton(objective) || offer_from_rescaling(objective))) ||
        offer(objective, OBJECTIVE_CLOSED, prove_ratio(job->search, closed, INFINITY), NO_HINTS) ||
        job->stage == STAGE_QUICK)
        return;
    job->search->budget->work = WORK_THOROUGH;
    offer_from_loss(objective, NULL, NO_HINTS);
}

static bool is_held_sharp(const Job *job, Valley valley)
{
    return valley.level - fmpq_get_d(held_bound(job).value->value) <=
               job->tolerance * fabs(valley.level) &&
           isfinite(valley.level);
}

static void find_infimum(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    bool has_mean = expr_has(closed->e, HAS_EXPECT);
    if (has_mean && offer_from_newton(objective))
        return;
    Valley valley =
        find_valley(job->search, closed, &closed->scope, closed->scope.model->parameters);
    if ((valley.value && expr_is_rational(valley.value) &&
         offer_from_loss(objective, valley.value, valley.point)) ||
        offer(objective, OBJECTIVE_CLOSED, exact_bound(job, closed, valley), valley.point) ||
        (is_held_sharp(job, valley) &&
         offer(objective, OBJECTIVE_CLOSED, held_bound(job), valley.point)) ||
        (!has_mean && offer_from_newton(objective)) ||
        offer(objective, OBJECTIVE_CLOSED, prove_ratio(job->search, closed, job->tolerance),
              valley.point))
        return;
    offer(objective, OBJECTIVE_CLOSED, held_bound(job), valley.point);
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

static Ratio goal_ratio(const Job *job, const Scope *scope, const Goal *goal)
{
    Dag *dag = scope->dag;
    return (Ratio){*scope, expr_neg(dag, bounded_side(job->ledger, job->statement, goal)),
                   goal->terms.items[0], signs_negate(goal->relation), expr_integer(dag, 0)};
}

void job_constant(const Job *job, const Goal *goal)
{
    Setting setting;
    const Proof *domain = setting_of_goal(&setting, job->ledger, job->statement, goal)
                              ? job_domain(job, &setting)
                              : NULL;
    if (!domain)
        return;
    Ratio ratio = goal_ratio(job, &setting.scope, goal);
    if (job->stage != STAGE_POLISH) {
        submit_bound(job, domain, prove_ratio(job->search, &ratio, INFINITY), NULL, NO_HINTS);
        return;
    }
    Scope right = scope_off_switches(&ratio.scope, goal);
    Valley valley =
        find_valley(job->search, &ratio, &right, goal_variables(setting.scope.model, goal));
    if (!submit_bound(job, domain, exact_bound(job, &ratio, valley), NULL, valley.point) &&
        !submit_bound(job, domain, prove_ratio(job->search, &ratio, job->tolerance), NULL,
                      valley.point))
        submit_bound(job, domain, held_bound(job), NULL, valley.point);
}
