#include "proof/steps/rules.h"

#include "proof/rules.h"

bool step_conclude(Conclusion *conclusion, Dag *dag, Verdict verdict, const char *reason)
{
    conclusion->verdict = verdict;
    conclusion->reason = reason;
    conclusion_add_step(conclusion, dag, dag_printf(dag, "So %s.", reason));
    return true;
}

const Rule *const steps_rules[] = {&rule_positive_steps, &rule_step_index, &rule_step_asymptotics,
                                   NULL};
