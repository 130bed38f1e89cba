#include "proof/domination/statement.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/inequality/sign.h"
#include "proof/inequality/statement.h"

/* F - F_lb, if A1 is proved and `domain` makes the formula of F valid; else NULL. */
static Expr gap_of(Ledger *ledger, Domain domain)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    if (ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED || objective->obstacle ||
        objective->off_switches ||
        domain_join(dag, domain, objective->domain).count != domain.count)
        return NULL;
    return expr_sub(dag, objective->values.items[0], ledger_constant(ledger, STATEMENT_A1, "F_lb"));
}

bool pose_statement(Posed *posed, Ledger *ledger, const Statement *statement)
{
    if (statement->kind == STATEMENT_CLAIM ||
        (statement->kind == STATEMENT_EXPECTED_SMOOTHNESS &&
         ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED))
        return false;
    size_t count = 0;
    const Goal *goal = goals_of(ledger, statement, &count);
    Setting setting;
    if (count != 1 || !setting_of_goal(&setting, ledger, statement, goal) ||
        goal->terms.count == 0 || goal->relation == SIGNS_ZERO)
        return false;
    Expr gap = statement->kind == STATEMENT_L0_L1 ? NULL : gap_of(ledger, setting.domain);
    *posed = (Posed){
        goal, {ledger_derived(ledger), setting.scope, goal->lhs, goal->terms, gap}, setting.domain};
    return true;
}

/* The ratio of the sides at a point of the region, at which the one term is positive. */
static Expr ratio_at(Ledger *ledger, const Goal *goal, const Problem *problem, ExprList point)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    ExprList variables = problem_variables(problem);
    Expr term = goal->terms.items[0];
    bool usable =
        !goal->off_switches && !expr_list_contains(variables, model->f_star) &&
        !expr_has(goal->lhs, HAS_RANDOM) && !expr_has(term, HAS_RANDOM) &&
        constant_is_less(expr_integer(dag, 0), constant_below_value(model, term, variables, point));
    for (const Fact *fact = scope_new(model, goal->region, NULL).facts; usable && fact;
         fact = fact->next) {
        Expr value = expr_substitute(dag, fact->value, variables, point);
        usable = signs_within(enclose_signs(dag, model->laws, value), fact->signs);
    }
    return usable ? constant_below_value(model, expr_div(dag, goal->lhs, term), variables, point)
                  : expr_failed(dag);
}

static bool check_domination(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                             const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Posed posed;
    if (proof->premise_count != 2 || !pose_statement(&posed, ledger, statement) ||
        !check_domain(&posed.problem.scope, posed.domain, proof->premises[0]))
        return false;
    const Goal *goal = posed.goal;
    const Problem problem = posed.problem;
    const Expr *constants = check_problem(&problem, proof->premises[1], conclusion);
    if (!constants)
        return false;

    /* One more of a positive term makes the inequality strict. */
    bool strict = goal->relation == SIGNS_NEGATIVE;
    size_t unit = strict ? problem_unit(&problem) : 0;
    if (unit == goal->terms.count)
        return false;
    for (size_t i = 0; i < goal->terms.count; i++)
        conclusion_add_constant(
            conclusion, dag, goal->names[i],
            expr_add(dag, constants[i], expr_integer(dag, strict && i == unit)));
    if (statement->kind == STATEMENT_EXPECTED_SMOOTHNESS)
        conclusion_add_constant(conclusion, dag, "F_lb",
                                ledger_constant(ledger, STATEMENT_A1, "F_lb"));
    if (goal->terms.count == 1)
        conclusion_set_best_between(conclusion, dag, ratio_at(ledger, goal, &problem, proof->hints),
                                    conclusion->constants[0].value);
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = dag_printf(dag, "by %s", problem_proof_method(dag, proof->premises[1]));
    return true;
}

const Rule rule_domination = {"domination", check_domination};
