/* Where a statement holds that is not decided. */
#include "base/decimal.h"
#include "search/inequality/job.h"

enum { WORK_NOTE = 15000, LARGEST_RADIUS = 64 };

/* "it holds on the ball of radius 64 with C0 = 3.1", if that is proved and checked. */
static const char *note_on_ball(const Job *job, const Goal *goal, slong radius)
{
    Dag *dag = job->dag;
    Goal local = *goal;
    local.region.radius = expr_integer(dag, radius);
    Setting setting;
    if (!setting_of_goal(&setting, job->ledger, job->statement, &local))
        return NULL;
    const Proof *domain = job_domain(job, &setting);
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

void job_note(const Job *job, const Goal *goal)
{
    const char *note = NULL;
    for (slong radius = LARGEST_RADIUS; radius >= 1 && !note; radius /= 8) {
        job->search->budget->work = WORK_NOTE;
        note = note_on_ball(job, goal, radius);
    }
    if (note)
        ledger_note(job->ledger, job->statement, note);
}
