#include "proof/inequality/statement.h"

#include "expr/transform.h"

static Scope scope_for(Ledger *ledger, Region region, bool smooth, Domain domain)
{
    Scope scope = scope_new(ledger_model(ledger), region, ledger_deadline(ledger));
    scope.smooth_means = smooth && domain.count == 0;
    return scope;
}

bool setting_of_objective(Setting *setting, Ledger *ledger)
{
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    if (objective->obstacle || objective->off_switches)
        return false;
    *setting = (Setting){scope_for(ledger, (Region){0}, objective->smooth, objective->domain),
                         objective->domain};
    return true;
}

Expr objective_in_form(Scope *scope, Ledger *ledger, ObjectiveForm form)
{
    if (form == OBJECTIVE_CLOSED)
        return derived_objective(ledger_derived(ledger))->values.items[0];
    scope->smooth_means = false;
    return expr_expect(scope->dag, scope->model->loss);
}

/* Whether a switch inside an expectation may move mass, which no formal derivative shows. */
static bool has_integrated_switch(Calculus *calculus, ExprList values)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(values, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_EXPECT && expr_has(node, HAS_SWITCH) &&
            !calculus_is_finitely_valued(calculus, node->operands[0]))
            return true;
    }
    return false;
}

/* Off its switches the Hessian is right, and on almost every line they are countably many points.
 * A continuous function with a derivative off a countable set obeys the mean value inequality. */
bool setting_of_hessian(Setting *setting, Ledger *ledger, Region region)
{
    Derived *derived = ledger_derived(ledger);
    const Quantity *gradient = derived_gradient(derived), *hessian = derived_hessian(derived);
    if (gradient->obstacle || !gradient->continuous || hessian->obstacle ||
        (hessian->off_switches &&
         has_integrated_switch(derived_calculus(derived), gradient->values)))
        return false;
    Domain domain = domain_join(ledger_dag(ledger), gradient->domain, hessian->domain);
    *setting = (Setting){scope_for(ledger, region, hessian->smooth, domain), domain};
    return true;
}

static bool mentions_infimum(const Goal *goal, Expr f_star)
{
    bool mentions = expr_depends_on(goal->lhs, f_star);
    for (size_t i = 0; i < goal->terms.count; i++)
        mentions = mentions || expr_depends_on(goal->terms.items[i], f_star);
    for (size_t i = 0; i < goal->domain.count; i++)
        mentions = mentions || expr_depends_on(goal->domain.items[i].value, f_star);
    return mentions;
}

/* F_star lies in its enclosure, and is at most F. */
static bool add_infimum(Scope *scope, Ledger *ledger)
{
    const Model *model = scope->model;
    const Interval *best = ledger_conclusion(ledger, &model->statements[STATEMENT_A1])->best;
    if (ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED)
        return false;
    End ends[] = {{ledger_constant(ledger, STATEMENT_A1, "F_lb"), false}, {0}};
    for (Side side = SIDE_LOWER; best && side <= SIDE_UPPER; side++) {
        Expr end = expr_from_arf(scope->dag, side == SIDE_LOWER ? best->lo : best->hi);
        ends[side].value = expr_is_valid(end) ? end : ends[side].value;
    }
    *scope = scope_with_ends(scope, model->f_star, ends);
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    if (objective->obstacle || objective->off_switches)
        return true;
    Expr gap = expr_sub(scope->dag, objective->values.items[0], model->f_star);
    *scope = scope_assume(scope, gap, SIGNS_NONNEGATIVE);
    scope->gap = scope->facts;
    return true;
}

bool setting_of_goal(Setting *setting, Ledger *ledger, const Statement *statement, const Goal *goal)
{
    if (goal->obstacle)
        return false;
    if (statement->kind == STATEMENT_LIPSCHITZ || statement->kind == STATEMENT_L0_L1)
        return setting_of_hessian(setting, ledger, goal->region);
    *setting = (Setting){scope_for(ledger, goal->region, goal->smooth, goal->domain), goal->domain};
    setting->scope.ledger = statement->kind >= STATEMENT_CONDITION ? ledger : NULL;
    if (goal->off_switches) {
        if (goal->switches.count == 0)
            return false;
        setting->domain = domain_join(ledger_dag(ledger), goal->domain, goal->switches);
    }
    return !mentions_infimum(goal, setting->scope.model->f_star) ||
           add_infimum(&setting->scope, ledger);
}

Expr bounded_side(Ledger *ledger, const Statement *statement, const Goal *goal)
{
    if (statement->kind != STATEMENT_LIPSCHITZ ||
        ledger_verdict(ledger, STATEMENT_CONVEX) != VERDICT_PROVED)
        return goal->lhs;
    return expr_lambda_max(ledger_dag(ledger),
                           derived_hessian(ledger_derived(ledger))->values.items,
                           ledger_model(ledger)->parameters.count);
}

Scope scope_off_switches(const Scope *scope, const Goal *goal)
{
    Scope part = *scope;
    if (goal->off_switches && goal->switches.count == 0)
        return scope_assume(scope, expr_integer(scope->dag, 0), SIGNS_NONZERO);
    for (size_t i = 0; goal->off_switches && i < goal->switches.count; i++)
        part = scope_assume(&part, goal->switches.items[i].value, goal->switches.items[i].signs);
    return part;
}
