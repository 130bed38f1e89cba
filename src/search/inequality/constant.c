/* The constant of a statement that has just one. It is minus the infimum of -lhs / term. */
#include "proof/domination/constant.h"

#include "search/inequality/job.h"

static bool offer(const Job *job, const Proof *domain, const Ratio *ratio, Bound bound,
                  ExprList point)
{
    Dag *dag = job->dag;
    if (!bound.value)
        return false;
    Expr constant = expr_neg(dag, bound.value);
    bool may_raise = ratio->signs != SIGNS_ZERO && !(ratio->weight->signs & SIGNS_NEGATIVE);
    Expr rounded = may_raise ? constant_above(dag, constant, DIGITS_KEPT) : constant;
    return job_submit_bound(job, "constant", EXPR_LIST(dag, rounded, constant), point, domain,
                            bound.proof);
}

void job_constant(const Job *job, const Goal *goal)
{
    Dag *dag = job->dag;
    Search *search = job->search;
    Setting setting;
    const Proof *domain = setting_of_goal(&setting, job->ledger, job->statement, goal)
                              ? job_domain(job, &setting)
                              : NULL;
    if (!domain)
        return;
    Ratio ratio = {setting.scope, expr_neg(dag, bounded_side(job->ledger, job->statement, goal)),
                   goal->terms.items[0], signs_negate(goal->relation), expr_integer(dag, 0)};
    if (job->stage != STAGE_POLISH) {
        offer(job, domain, &ratio, prove_ratio(search, &ratio, INFINITY), NO_HINTS);
        return;
    }
    Scope right = scope_off_switches(&ratio.scope, goal);
    Valley valley = find_valley(search, &ratio, &right, goal_variables(setting.scope.model, goal));
    Expr held = job_held_constant(job);
    if (!offer(job, domain, &ratio, bound_at_valley(search, &ratio, valley), valley.point) &&
        !offer(job, domain, &ratio, prove_ratio(search, &ratio, job->tolerance), valley.point) &&
        held)
        offer(job, domain, &ratio, (Bound){expr_neg(dag, held), NULL}, valley.point);
}
