/* The demands of users' claims and conditions: one for each component and choice of outcomes. */

#include "expr/transform.h"
#include "proof/goal.h"
#include "proof/refutation/forms.h"
#include "proof/regularity/region.h"

static bool is_random(const Goal *goal)
{
    if (goal->obstacle)
        return false;
    bool random = expr_has(goal->lhs, HAS_RANDOM);
    for (size_t i = 0; i < goal->terms.count; i++)
        random |= expr_has(goal->terms.items[i], HAS_RANDOM);
    return random;
}

size_t own_demand_count(Ledger *ledger, const Statement *statement)
{
    size_t count;
    const Goal *goals = goals_of(ledger, statement, &count);
    for (size_t i = 0; i < count; i++)
        if (is_random(&goals[i]))
            return count * OUTCOME_CHOICES;
    return count;
}

/* The two sides as the user wrote them, for the report; false if they cannot be derived. */
static bool set_sides(Demand *demand, size_t component)
{
    Ledger *ledger = demand->ledger;
    const Model *model = ledger_model(ledger);
    const Statement *statement = demand->statement;
    ExprList typed =
        EXPR_LIST(model->dag, statement->lhs.items[component], statement->rhs.items[component]);
    const Quantity *both = derived_resolve(ledger_derived(ledger), typed, statement->domain);
    if (both->obstacle)
        return false;
    ExprList sides = both->values;
    Expr exact = ledger_conclusion(ledger, &model->statements[STATEMENT_A1])->best_exact;
    if (exact)
        sides = expr_substitute_all(model->dag, sides, (ExprList){&model->f_star, 1},
                                    (ExprList){&exact, 1});
    demand->left = sides.items[0];
    demand->right = sides.items[1];
    bool is_equation = statement->relation == SIGNS_ZERO;
    demand->lhs_text = is_equation ? "the left side" : "the smaller side";
    demand->rhs_text = is_equation ? "the right side" : "the larger side";
    return true;
}

bool form_own_demand(Demand *demand, size_t index)
{
    Ledger *ledger = demand->ledger;
    const Model *model = ledger_model(ledger);
    const Statement *statement = demand->statement;
    size_t count;
    const Goal *goals = goals_of(ledger, statement, &count);
    size_t component = index % count, choice = index / count;
    demand->variables = place_variables(model, statement);
    demand->own_count = demand->variables.count - model->parameters.count;
    demand->domain = region_domain(model, statement->region);
    if (!demand_adopt_goal(demand, statement, component) || !set_sides(demand, component))
        return false;
    if (expr_depends_on(demand->left, model->f_star) ||
        expr_depends_on(demand->right, model->f_star))
        demand->infimum = enclose_infimum(ledger);
    if (count > 1)
        demand_justify(demand, dag_printf(model->dag, "Take component %zu.", component + 1));
    return is_random(&goals[component]) ? demand_fix_outcomes(demand, choice) : choice == 0;
}
