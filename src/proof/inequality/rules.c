#include "proof/rules.h"

#include "algebra/normal.h"
#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "expr/print.h"
#include "proof/inequality/attained.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/matrix.h"
#include "proof/inequality/rules.h"
#include "proof/inequality/sign.h"

enum { BEST_PRECISION = 128 };

static bool check_pair(Conclusion *conclusion, const Setting *setting, const Task *task,
                       const Proof *const pair[2])
{
    return check_domain(&setting->scope, setting->domain, pair[0]) &&
           check_task(task, pair[1], conclusion);
}

static bool conclude(Conclusion *conclusion, Dag *dag, const char *fact, const Proof *proof)
{
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = dag_printf(dag, "%sby %s", fact, sign_proof_methods(dag, proof));
    return true;
}

static bool check_claim(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    size_t count = 0;
    const Goal *goals =
        statement->kind >= STATEMENT_CONDITION ? goals_of(ledger, statement, &count) : NULL;
    if (count == 0 || proof->premise_count != 2 * count)
        return false;
    for (size_t i = 0; i < count; i++) {
        Setting setting;
        if (!setting_of_goal(&setting, ledger, statement, goals + i) || goals[i].terms.count)
            return false;
        Task task = task_sign(&setting.scope, goals[i].lhs, goals[i].relation);
        if (!check_pair(conclusion, &setting, &task, proof->premises + 2 * i))
            return false;
    }
    bool is_evident = true;
    for (size_t i = 0; i < count; i++)
        is_evident = is_evident && expr_is_zero(goals[i].lhs);
    if (!is_evident)
        return conclude(conclusion, dag, "", proof);
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = "both sides simplify to the same expression";
    return true;
}

/* Whether hints 0 and 1 are a rational and a constant, the second on the inner side. */
static bool has_bounds(const Scope *scope, const Proof *proof, Side side)
{
    if (proof->hints.count < 2 || proof->premise_count == 0 || proof->premise_count > 2)
        return false;
    Expr rounded = proof->hints.items[0], exact = proof->hints.items[1];
    return expr_is_rational(rounded) && constant_is_defined(scope, exact) &&
           signs_within(scope_signs(scope, expr_sub(scope->dag, exact, rounded)),
                        signs_of(side_inward(side)) | SIGNS_ZERO);
}

/* Whether the bound is proved: by the task, or because the ledger has it already. */
static bool check_bound(Conclusion *conclusion, const Setting *setting, const Task *task,
                        const Conclusion *held, const Proof *proof)
{
    if (proof->premise_count == 2)
        return check_pair(conclusion, setting, task, proof->premises);
    return held->verdict == VERDICT_PROVED && held->constant_count == 1 &&
           held->constants->value == proof->hints.items[1] &&
           check_domain(&setting->scope, setting->domain, proof->premises[0]);
}

/* The best constant lies between the proved one, `bound`, and the value of `e` at the point.
 * Without such a value, the other end is +inf for an infimum, and 0 for a constant. */
static void set_best(Conclusion *conclusion, const Scope *scope, Expr bound, Side side, Expr e,
                     ExprList variables, ExprList point)
{
    Dag *dag = scope->dag;
    LOCAL_INTERVAL(best);
    LOCAL_INTERVAL(value);
    enclose_range(&best, dag, scope->model->laws, bound, BEST_PRECISION);
    Expr attained = e && point.count ? attained_value(&value, scope, e, variables, point) : NULL;
    bool is_sharp = attained && algebra_equal(dag, attained, bound);
    if (is_sharp) {
        conclusion->best_exact = expr_has(bound, HAS_SWITCH) ? NULL : bound;
    } else if (side == SIDE_LOWER) {
        arf_pos_inf(best.hi);
        if (attained)
            arf_set(best.hi, value.hi);
    } else {
        arf_zero(best.lo);
        if (attained && arf_sgn(value.lo) > 0)
            arf_min(best.lo, value.lo, best.hi);
    }
    conclusion_set_best(conclusion, dag, &best);
    if (attained)
        conclusion_add_step(
            conclusion, dag,
            dag_printf(dag, "The bound is %s at %s.",
                       is_sharp ? "attained, or approached," : "most nearly attained",
                       expr_list_text(dag, point)));
}

static bool check_lower_bound(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                              const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Setting setting;
    slong form;
    if (statement->kind != STATEMENT_A1 || !setting_of_objective(&setting, ledger) ||
        !has_bounds(&setting.scope, proof, SIDE_LOWER) || proof->hints.count < 3 ||
        !expr_get_integer(&form, proof->hints.items[2], OBJECTIVE_CLOSED, OBJECTIVE_AS_MEAN))
        return false;
    Scope scope = setting.scope;
    Expr bound = proof->hints.items[1];
    Expr objective = objective_in_form(&scope, ledger, (ObjectiveForm)form);
    Task task = task_sign(&scope, expr_sub(dag, objective, bound), SIGNS_NONNEGATIVE);
    if (!check_bound(conclusion, &setting, &task, ledger_conclusion(ledger, statement), proof))
        return false;
    conclusion_add_constant(conclusion, dag, "F_lb", proof->hints.items[0]);
    set_best(conclusion, &scope, bound, SIDE_LOWER,
             objective_in_form(&scope, ledger, OBJECTIVE_CLOSED), scope.model->parameters,
             (ExprList){proof->hints.items + 3, proof->hints.count - 3});
    return conclude(conclusion, dag, "F is bounded below, ", proof);
}

ExprList goal_variables(const Model *model, const Goal *goal)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (size_t i = 0; i < model->parameters.count; i++)
        array_push(variables, model->parameters.items[i]);
    for (size_t i = 0; i < goal->region.range_count; i++)
        array_push_new(variables, goal->region.ranges[i].variable);
    return expr_list_of(model->dag, variables);
}

/* lhs / term, if its value at the point is a lower bound on the constant: the term is positive
 * there, and the formulas are right. Else NULL. */
static Expr ratio_at(const Scope *scope, const Goal *goal, Expr lhs, ExprList variables,
                     ExprList point)
{
    Expr term = goal->terms.items[0];
    Scope there = scope_off_switches(scope, goal);
    there = scope_assume(&there, term, SIGNS_POSITIVE);
    LOCAL_INTERVAL(one);
    return attained_value(&one, &there, expr_integer(scope->dag, 1), variables, point)
               ? expr_div(scope->dag, lhs, term)
               : NULL;
}

static const char *const bounded_quantities[] = {
    [STATEMENT_LIPSCHITZ] = "the Hessian is bounded, ",
    [STATEMENT_BOUNDED_MOMENT] = "E‖g‖² is bounded, ",
    [STATEMENT_BOUNDED_VARIANCE] = "the variance is bounded, ",
    [STATEMENT_CONDITION] = "",
};

static bool check_constant(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                           const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    size_t count;
    const Goal *goal = goals_of(ledger, statement, &count);
    Setting setting;
    if (count != 1 || !setting_of_goal(&setting, ledger, statement, goal) ||
        goal->terms.count != 1 || !has_bounds(&setting.scope, proof, SIDE_UPPER))
        return false;
    Expr rounded = proof->hints.items[0], bound = proof->hints.items[1],
         term = goal->terms.items[0];
    bool may_raise = goal->relation != SIGNS_ZERO && signs_within(term->signs, SIGNS_NONNEGATIVE);
    if ((rounded != bound && !may_raise) || scope_signs(&setting.scope, bound) & SIGNS_NEGATIVE)
        return false;
    Expr lhs = bounded_side(ledger, statement, goal);
    Task task =
        task_sign(&setting.scope, expr_sub(dag, lhs, expr_mul(dag, bound, term)), goal->relation);
    if (!check_bound(conclusion, &setting, &task, ledger_conclusion(ledger, statement), proof))
        return false;
    conclusion_add_constant(conclusion, dag, goal->names[0], rounded);
    ExprList variables = goal_variables(setting.scope.model, goal);
    ExprList point = {proof->hints.items + 2, proof->hints.count - 2};
    set_best(conclusion, &setting.scope, bound, SIDE_UPPER,
             ratio_at(&setting.scope, goal, lhs, variables, point), variables, point);
    return conclude(conclusion, dag, bounded_quantities[statement->kind], proof);
}

bool convexity_task(Task *task, Setting *setting, Ledger *ledger, ObjectiveForm form)
{
    ExprList parameters = ledger_model(ledger)->parameters;
    if (!(form == OBJECTIVE_BY_HESSIAN ? setting_of_hessian(setting, ledger, (Region){0})
                                       : setting_of_objective(setting, ledger)))
        return false;
    Scope scope = setting->scope;
    if (form == OBJECTIVE_BY_HESSIAN) {
        const Expr *hessian = derived_hessian(ledger_derived(ledger))->values.items;
        *task = task_sign(&scope, least_eigenvalue(scope.dag, hessian, parameters.count),
                          SIGNS_NONNEGATIVE);
    } else {
        Expr objective = objective_in_form(&scope, ledger, form);
        *task = task_convex(&scope, objective, parameters);
    }
    return true;
}

static bool check_convex(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                         const Proof *proof)
{
    static const char *const facts[] = {
        [OBJECTIVE_CLOSED] = "F is convex, ",
        [OBJECTIVE_AS_MEAN] = "the loss is convex for each sample, ",
        [OBJECTIVE_BY_HESSIAN] = "the Hessian is positive semidefinite, ",
    };
    slong form;
    Task task;
    Setting setting;
    return statement->kind == STATEMENT_CONVEX && proof->hints.count == 1 &&
           proof->premise_count == 2 &&
           expr_get_integer(&form, proof->hints.items[0], OBJECTIVE_CLOSED, OBJECTIVE_BY_HESSIAN) &&
           convexity_task(&task, &setting, ledger, (ObjectiveForm)form) &&
           check_pair(conclusion, &setting, &task, proof->premises) &&
           conclude(conclusion, ledger_dag(ledger), facts[form], proof);
}

const Rule *const inequality_rules[] = {
    &(Rule){"claim", check_claim},
    &(Rule){"lower bound", check_lower_bound},
    &(Rule){"constant", check_constant},
    &(Rule){"convex", check_convex},
    NULL,
};
