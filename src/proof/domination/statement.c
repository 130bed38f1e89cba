#include "proof/domination/statement.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/domination/combine.h"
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
    if (statement->kind == STATEMENT_EXPECTED_SMOOTHNESS &&
        ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED)
        return false;
    size_t count = 0;
    const Goal *goal = goals_of(ledger, statement, &count);
    Setting setting;
    if (count != 1 || !setting_of_goal(&setting, ledger, statement, goal) ||
        goal->relation == SIGNS_ZERO)
        return false;
    Expr gap = statement->kind == STATEMENT_L0_L1 ? NULL : gap_of(ledger, setting.domain);
    *posed = (Posed){
        goal, {ledger_derived(ledger), setting.scope, goal->lhs, goal->terms, gap}, setting.domain};
    return true;
}

/* A rational below lhs/term at the point, if the term is positive there. */
static Expr ratio_below(const Model *model, Expr lhs, Expr term, ExprList variables, ExprList point)
{
    Dag *dag = model->dag;
    if (!constant_is_less(expr_integer(dag, 0),
                          constant_below_value(model, term, variables, point)))
        return expr_failed(dag);
    return constant_below_value(model, expr_div(dag, lhs, term), variables, point);
}

/* The ratio of the sides at a point of the region, at which the one term is positive. */
static Expr ratio_at(Ledger *ledger, const Goal *goal, const Problem *problem, ExprList point)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    ExprList variables = problem_variables(problem);
    Expr term = goal->terms.items[0];
    bool usable = !goal->off_switches && !expr_has(goal->lhs, HAS_RANDOM) &&
                  !expr_has(term, HAS_RANDOM) && point.count == variables.count &&
                  expr_list_is_rational(point);
    for (const Fact *fact = scope_new(model, goal->region, NULL).facts; usable && fact;
         fact = fact->next) {
        Expr value = expr_substitute(dag, fact->value, variables, point);
        usable = signs_within(enclose_signs(dag, model->laws, value), fact->signs);
    }
    if (!usable)
        return expr_failed(dag);
    if (!expr_list_contains(variables, model->f_star))
        return ratio_below(model, goal->lhs, term, variables, point);

    /* A quotient of affine functions is least at an end of the enclosure of F_star. */
    const Interval *infimum = ledger_conclusion(ledger, &model->statements[STATEMENT_A1])->best;
    ExprList unknown = {&model->f_star, 1};
    if (!infimum || !expr_is_affine_in(goal->lhs, unknown) || !expr_is_affine_in(term, unknown))
        return expr_failed(dag);
    Expr ratios[2];
    for (size_t i = 0; i < 2; i++) {
        Expr end = expr_from_arf(dag, i == 0 ? infimum->lo : infimum->hi);
        ratios[i] = ratio_below(model, expr_replace(dag, goal->lhs, model->f_star, end),
                                expr_replace(dag, term, model->f_star, end), variables, point);
    }
    return constant_min(ratios[0], ratios[1]);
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
    const Proof *answer = proof->premises[1];
    bool is_known = answer && g_strcmp0(answer->rule, PROOF_KNOWN) == 0;
    const Expr *constants = NULL;
    if (is_known)
        constants = check_known(ledger, &problem, answer, conclusion);
    else if (problem.terms.count > 0)
        constants = check_problem(&problem, answer, conclusion);
    if (!constants)
        return false;

    /* One more of a positive term makes the inequality strict. */
    bool strict = goal->relation == SIGNS_NEGATIVE;
    size_t unit = strict ? problem_unit(&problem) : 0;
    if (strict && unit == goal->terms.count)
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
    conclusion->reason = is_known ? "by combining what is known of F and g"
                                  : dag_printf(dag, "by %s", problem_proof_method(dag, answer));
    return true;
}

const Rule rule_domination = {"domination", check_domination};
