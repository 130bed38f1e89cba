/* Statements with no unknown constant, or with one. */
#include "base/decimal.h"
#include "expr/print.h"
#include "law/rows.h"
#include "proof/domination/constant.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/rules.h"
#include "search/inequality/extreme.h"
#include "search/inequality/newton.h"
#include "search/inequality/shape.h"
#include "search/strategy.h"

#include <math.h>

enum {
    WORK_POLISH = 120000,
    WORK_NOTE = 15000,
    NOTE_DIMENSION_LIMIT = 6,
    TABLE_HESSIAN_LIMIT = 24
};

typedef struct {
    Ledger *ledger;
    const Statement *statement;
    Stage stage;
    double tolerance;
    Search *search;
    Dag *dag;
} Job;

static const Proof *domain_proof(const Job *job, Setting *setting)
{
    setting->scope.deadline = job->search->budget->deadline;
    return find_domain(&setting->scope, setting->domain, job->search->budget);
}

static bool submit(const Job *job, const char *rule, ExprList hints, const Proof *const *premises,
                   size_t count)
{
    Proof *proof = proof_new(job->dag, rule, hints);
    proof_set_premises(job->dag, proof, premises, count);
    return ledger_submit(job->ledger, job->statement, proof);
}

static void find_claim(const Job *job, const Goal *goals, size_t count)
{
    g_autofree const Proof **premises = g_new(const Proof *, 2 * count);
    int64_t work = job->search->budget->work;
    for (size_t i = 0; i < count; i++) {
        Setting setting;
        job->search->budget->work = MAX(job->search->budget->work, work / 4);
        if (!setting_of_goal(&setting, job->ledger, job->statement, goals + i) ||
            !(premises[2 * i] = domain_proof(job, &setting)))
            return;
        premises[2 * i + 1] =
            prove_sign(job->search, &setting.scope, goals[i].lhs, goals[i].relation);
        if (!premises[2 * i + 1])
            return;
    }
    submit(job, "claim", NO_HINTS, premises, 2 * count);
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
        const Proof *premises[] = {domain_proof(job, &setting), NULL};
        task.scope.deadline = setting.scope.deadline;
        premises[1] = premises[0] ? on_share(search, &task, prove, i == 0 ? 40 : 80) : NULL;
        if (premises[1] &&
            submit(job, "convex", EXPR_LIST(job->dag, expr_integer(job->dag, forms[i])), premises,
                   2))
            return;
    }
}

/* `ratio` is at least `bound.value`, which may be irrational. For A1 it is F, in `form`; for a
 * goal, with no form, it is minus the ratio of the sides. */
static bool submit_bound(const Job *job, const Proof *domain, Bound bound, Expr form,
                         ExprList point)
{
    Dag *dag = job->dag;
    if (!bound.proof)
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
    return submit(job, form ? "lower bound" : "constant", list_of_array(dag, hints),
                  (const Proof *[]){domain, bound.proof}, 2);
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
    return (Bound){valley.value, on_share(job->search, &task, prove, 35)};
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
    int64_t held_back = search_reserve(search, search->budget->work / 4);
    Expr least =
        wanted ? wanted : prove_bound(search, &mean->scope, loss, SIDE_LOWER, INFINITY).value;
    Task task = task_sign(&mean->scope, expr_sub(job->dag, mean->e, least ? least : loss),
                          SIGNS_NONNEGATIVE);
    const Proof *proof = least ? attempt(search, &task, "expectation", NO_HINTS) : NULL;
    search_release(search, held_back);
    return (Bound){least, proof};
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
    return offer(objective, OBJECTIVE_CLOSED, bound, point);
}

static void find_any_lower_bound(const Objective *objective)
{
    const Job *job = objective->job;
    const Ratio *closed = &objective->forms[OBJECTIVE_CLOSED];
    if (offer_from_loss(objective, expr_integer(job->dag, 0), NO_HINTS) ||
        (job->stage == STAGE_THOROUGH && offer_from_newton(objective)) ||
        offer(objective, OBJECTIVE_CLOSED, prove_ratio(job->search, closed, INFINITY), NO_HINTS) ||
        job->stage == STAGE_QUICK)
        return;
    job->search->budget->work = WORK_THOROUGH;
    offer_from_loss(objective, NULL, NO_HINTS);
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
        (!has_mean && offer_from_newton(objective)) ||
        offer(objective, OBJECTIVE_CLOSED, prove_ratio(job->search, closed, job->tolerance),
              valley.point))
        return;
    job->search->budget->work = WORK_THOROUGH;
    if (!offer_from_loss(objective, ledger_constant(job->ledger, STATEMENT_A1, "F_lb"),
                         valley.point))
        offer_from_loss(objective, NULL, valley.point);
}

static void find_lower_bound(const Job *job)
{
    Setting setting;
    const Proof *domain =
        setting_of_objective(&setting, job->ledger) ? domain_proof(job, &setting) : NULL;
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

static void find_constant(const Job *job, const Goal *goal)
{
    Setting setting;
    const Proof *domain = setting_of_goal(&setting, job->ledger, job->statement, goal)
                              ? domain_proof(job, &setting)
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
    if (!submit_bound(job, domain, exact_bound(job, &ratio, valley), NULL, valley.point))
        submit_bound(job, domain, prove_ratio(job->search, &ratio, job->tolerance), NULL,
                     valley.point);
}

/* "it holds on the ball of radius 64 with C0 = 3.1", if that is proved and checked. */
static const char *note_on_ball(const Job *job, const Goal *goal, slong radius)
{
    Dag *dag = job->dag;
    Goal local = *goal;
    local.region.radius = expr_integer(dag, radius);
    Setting setting;
    if (!setting_of_goal(&setting, job->ledger, job->statement, &local))
        return NULL;
    const Proof *domain = domain_proof(job, &setting);
    Bound bound = {expr_integer(dag, 0), NULL};
    Expr weight = goal->terms.count ? goal->terms.items[0] : bound.value;
    Ratio ratio = {setting.scope, expr_neg(dag, goal->lhs), weight, signs_negate(goal->relation),
                   bound.value};
    if (goal->terms.count)
        bound = prove_ratio(job->search, &ratio, 0.1);
    else
        bound.proof = prove_sign(job->search, &ratio.scope, ratio.e, ratio.signs);
    if (!bound.proof || !check_domain(&setting.scope, setting.domain, domain) ||
        !check_sign(&ratio.scope, expr_sub(dag, ratio.e, expr_mul(dag, bound.value, weight)),
                    ratio.signs, bound.proof, NULL))
        return NULL;
    const char *where = dag_printf(dag, "it holds on the ball of radius %ld", (long)radius);
    if (goal->terms.count == 0)
        return where;
    g_autofree char *constant = decimal_text_of_fmpq(
        expr_neg(dag, bound.value)->value, weight->signs & SIGNS_NEGATIVE ? 17 : 3, ROUND_UP);
    return dag_printf(dag, "%s with %s = %s", where, goal->names[0], constant);
}

static void note_what_holds(const Job *job, const Goal *goal)
{
    const char *note = NULL;
    for (slong radius = 64; radius >= 1 && !note; radius /= 8) {
        job->search->budget->work = WORK_NOTE;
        note = note_on_ball(job, goal, radius);
    }
    if (note)
        ledger_note(job->ledger, job->statement, note);
}

static bool is_sharp(const Conclusion *conclusion, double tolerance)
{
    if (!conclusion->best || !interval_is_finite(conclusion->best))
        return false;
    double lo = arf_get_d(conclusion->best->lo, ARF_RND_FLOOR);
    double hi = arf_get_d(conclusion->best->hi, ARF_RND_CEIL);
    return hi - lo <= tolerance * fmax(fabs(lo), fabs(hi));
}

static void find_by_goals(const Job *job)
{
    size_t count = 0;
    bool is_too_large = job->statement->kind == STATEMENT_LIPSCHITZ && !suits_hessian(job);
    const Goal *goals = is_too_large ? NULL : goals_of(job->ledger, job->statement, &count);
    if (count == 0 || goals->obstacle || goals->terms.count > 1)
        return;
    if (goals->terms.count == 1 && count == 1)
        find_constant(job, goals);
    else if (goals->terms.count == 0 && job->stage != STAGE_POLISH)
        find_claim(job, goals, count);
    if (job->stage == STAGE_THOROUGH && count == 1 && !goals->region.radius &&
        ledger_conclusion(job->ledger, job->statement)->verdict == VERDICT_UNKNOWN &&
        ledger_model(job->ledger)->parameters.count <= NOTE_DIMENSION_LIMIT)
        note_what_holds(job, goals);
}

void find_inequality(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    static const int64_t work[] = {WORK_QUICK, WORK_THOROUGH, WORK_POLISH};
    if (stage == STAGE_POLISH && is_sharp(ledger_conclusion(ledger, statement), effort->tolerance))
        return;
    Budget budget = {work[stage], effort->deadline};
    g_auto(Search) search = search_new(ledger_dag(ledger), &budget);
    Job job = {ledger, statement, stage, CLAMP(effort->tolerance, 1e-12, 0.1), &search, search.dag};
    switch (statement->kind) {
    case STATEMENT_A1:
        find_lower_bound(&job);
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
