#include "search/inequality/job.h"

const Proof *job_domain(const Job *job, Setting *setting)
{
    setting->scope.deadline = job->search->budget->deadline;
    return find_domain(&setting->scope, setting->domain, job->search->budget);
}

bool job_submit(const Job *job, const char *rule, ExprList hints, const Proof *const *premises,
                size_t count)
{
    Proof *proof = proof_new(job->dag, rule, hints);
    proof_set_premises(job->dag, proof, premises, count);
    return ledger_submit(job->ledger, job->statement, proof);
}

bool job_submit_bound(const Job *job, const char *rule, ExprList hints, ExprList point,
                      const Proof *domain, const Proof *bound)
{
    return job_submit(job, rule, expr_list_join(job->dag, hints, point),
                      (const Proof *[]){domain, bound}, bound ? 2 : 1);
}

Expr job_held_constant(const Job *job)
{
    const Conclusion *held = ledger_conclusion(job->ledger, job->statement);
    return held->constant_count == 1 ? held->constants->value : NULL;
}
