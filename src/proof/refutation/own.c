/* The demands of users' claims and conditions: one for each component and choice of outcomes. */
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/goal.h"
#include "proof/refutation/forms.h"

enum { PRECISION = 128 };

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

static void require_region(Demand *demand, Region region)
{
    const Model *model = ledger_model(demand->ledger);
    Dag *dag = model->dag;
    for (const Range *range = region.ranges; range < region.ranges + region.range_count; range++) {
        if (range->variable->role != ROLE_PARAMETER) {
            demand_add_variable(demand, range->variable);
            demand->own_count++;
        }
        if (range->lo)
            demand_require(demand, expr_sub(dag, range->variable, range->lo), SIGNS_NONNEGATIVE);
        if (range->hi)
            demand_require(demand, expr_sub(dag, range->hi, range->variable), SIGNS_NONNEGATIVE);
    }
    if (!region.radius)
        return;
    size_t count = model->parameters.count;
    g_autofree Expr *offsets = g_new(Expr, count);
    for (size_t i = 0; i < count; i++)
        offsets[i] = expr_sub(dag, model->parameters.items[i], model->center.items[i]);
    demand_require(demand, expr_sub(dag, region.radius, expr_norm(dag, offsets, count)),
                   SIGNS_NONNEGATIVE);
}

static void interval_free(void *interval) { interval_vec_free(interval, 1); }

/* Lowers `hi` to F at the centre, moved by `step` along the axes first, first + stride, ... */
static void lower_to_value(arf_t hi, const Model *model, Expr objective, size_t first,
                           size_t stride, slong step)
{
    Dag *dag = model->dag;
    size_t count = model->parameters.count;
    g_autofree Expr *point = g_memdup2(model->center.items, count * sizeof(Expr));
    for (size_t i = first; i < count; i += stride)
        point[i] = expr_add(dag, point[i], expr_integer(dag, step));
    LOCAL_INTERVAL(value);
    Expr e = expr_substitute(dag, objective, model->parameters, (ExprList){point, count});
    if (enclose_range(&value, dag, model->laws, e, PRECISION) >= REGULARITY_DEFINED)
        arf_min(hi, hi, value.hi);
}

/* If inf F is not finite, a statement about it is false anyway. It is at most any value of F. */
static const Interval *enclose_infimum(Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    const Conclusion *a1 = ledger_conclusion(ledger, &model->statements[STATEMENT_A1]);
    Interval *range = dag_adopt(model->dag, interval_vec_new(1), interval_free);
    interval_set_entire(range);
    Expr lower_bound = ledger_constant(ledger, STATEMENT_A1, "F_lb");
    if (lower_bound && a1->best)
        interval_set(range, a1->best);
    else if (lower_bound)
        arf_set_fmpq(range->lo, lower_bound->value, PRECISION, ARF_RND_FLOOR);

    const Quantity *quantity = derived_objective(ledger_derived(ledger));
    if (!quantity_is_global(quantity) || arf_is_finite(range->hi))
        return range;
    Expr objective = quantity->values.items[0];
    size_t count = model->parameters.count;
    lower_to_value(range->hi, model, objective, 0, 1, 0);
    for (slong step = -1; step <= 1 && !expr_has(objective, HAS_EXPECT); step += 2) {
        lower_to_value(range->hi, model, objective, 0, 1, step);
        for (size_t axis = 0; axis < count; axis++)
            lower_to_value(range->hi, model, objective, axis, count, step);
    }
    return range;
}

bool form_own_demand(Demand *demand, size_t index)
{
    Ledger *ledger = demand->ledger;
    const Model *model = ledger_model(ledger);
    const Statement *statement = demand->statement;
    size_t count;
    const Goal *goals = goals_of(ledger, statement, &count);
    size_t component = index % count, choice = index / count;
    require_region(demand, statement->region);
    if (!demand_adopt_goal(demand, statement, component))
        return false;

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
    if (expr_depends_on(demand->left, model->f_star) ||
        expr_depends_on(demand->right, model->f_star))
        demand->infimum = enclose_infimum(ledger);
    demand->lhs_text = "the smaller side";
    demand->rhs_text = "the larger side";
    if (statement->relation == SIGNS_ZERO) {
        demand->lhs_text = "the left side";
        demand->rhs_text = "the right side";
    }
    if (count > 1)
        demand_justify(demand, dag_printf(model->dag, "Take component %zu.", component + 1));
    return is_random(&goals[component]) ? demand_fix_outcomes(demand, choice) : choice == 0;
}
