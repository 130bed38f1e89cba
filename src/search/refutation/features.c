/* Places that the structure of a demand points to. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "search/refutation/hunt.h"
#include "search/refutation/solve.h"

enum { FEATURE_LIMIT = 40, SOLVE_WORK = 10, SOLVE_WORK_PER_NODE = 4 };

static void add_feature(GPtrArray *features, Expr e)
{
    if (expr_is_valid(e) && expr_has(e, HAS_VARIABLE) && !expr_has(e, HAS_EXPECT) &&
        features->len < FEATURE_LIMIT && !g_ptr_array_find(features, e, NULL))
        g_ptr_array_add(features, (void *)e);
}

static void add_features_of(GPtrArray *features, Dag *dag, Expr node)
{
    if (node->kind == EXPR_MAX)
        add_feature(features, expr_sub(dag, node->operands[0], node->operands[1]));
    if (node->kind == EXPR_APPLY || node->kind == EXPR_SELECT)
        add_feature(features, node->operands[0]);
    if (node->kind == EXPR_PRODUCT || node->kind == EXPR_NORM)
        for (size_t i = 0; i < node->count; i++)
            if (node->operands[i]->kind != EXPR_APPLY)
                add_feature(features, node->operands[i]);
}

static bool has_partner(const Hunt *hunt, Expr e)
{
    const Demand *demand = hunt->demand;
    return expr_depends_on_any(
        e, (ExprList){demand->variables.items + hunt->count, demand->partner_count});
}

ExprList hunt_features(Hunt *hunt)
{
    const Demand *demand = hunt->demand;
    if (hunt->features.items)
        return hunt->features;
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    const Quantity *objective = derived_objective(ledger_derived(demand->ledger));
    if (!objective->obstacle)
        g_ptr_array_add(roots, (void *)objective->values.items[0]);
    for (size_t i = 0; i < demand->terms.count; i++)
        g_ptr_array_add(roots, (void *)demand->terms.items[i]);
    g_ptr_array_add(roots, (void *)demand->lhs);
    guint compared = roots->len;
    for (size_t i = 0; i < demand->domain.count; i++)
        g_ptr_array_add(roots, (void *)demand->domain.items[i].value);

    g_autoptr(GPtrArray) features = g_ptr_array_new();
    g_autoptr(GPtrArray) nodes =
        expr_nodes((ExprList){(const Expr *)roots->pdata, roots->len}, expr_is_expectation);
    for (guint i = 0; i < nodes->len && features->len < FEATURE_LIMIT; i++)
        if (!has_partner(hunt, nodes->pdata[i]))
            add_features_of(features, hunt->dag, nodes->pdata[i]);
    for (guint i = !objective->obstacle; i < roots->len; i++)
        if ((i >= compared || !demand->partner_count) && !has_partner(hunt, roots->pdata[i]))
            add_feature(features, roots->pdata[i]);
    hunt->features = expr_list_of(hunt->dag, features);
    return hunt->features;
}

ExprList hunt_solve(Hunt *hunt, Expr e, const Expr *values, size_t variable)
{
    ExprList variables = {hunt->demand->variables.items, hunt->count};
    Expr x = variables.items[variable];
    if (!expr_depends_on(e, x) || hunt_is_over(hunt))
        return (ExprList){0};
    g_autofree Expr *others = g_memdup2(values, hunt->count * sizeof(Expr));
    others[variable] = x;
    Expr equation = expr_substitute(hunt->dag, e, variables, (ExprList){others, hunt->count});
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&equation, 1}, NULL);
    budget_spend(&hunt->budget, SOLVE_WORK + SOLVE_WORK_PER_NODE * (int64_t)nodes->len);
    return guess_roots(hunt->dag, equation, x);
}

static void visit_roots(Hunt *hunt, Expr equation, size_t axis, Move others, Visit *visit)
{
    Expr *line = hunt_pattern(hunt, axis, others, others);
    ExprList roots = hunt_solve(hunt, equation, line, axis);
    for (size_t k = 0; k < roots.count; k++) {
        Expr *values = hunt_copy(hunt, line);
        values[axis] = roots.items[k];
        if (!expr_has(roots.items[k], HAS_VARIABLE))
            visit(hunt, values, axis);
    }
}

/* Solves for one variable after another, so that the centre of a bump in several is met. */
static void visit_crossing(Hunt *hunt, Visit *visit)
{
    ExprList features = hunt_features(hunt);
    Expr *values = hunt_homes(hunt);
    for (size_t axis = 0; axis < hunt->count; axis++) {
        for (size_t k = 0; k < features.count && values[axis] == hunt->spans[axis].home; k++) {
            ExprList roots = hunt_solve(hunt, features.items[k], values, axis);
            if (roots.count > 0 && !expr_has(roots.items[0], HAS_VARIABLE))
                values[axis] = roots.items[0];
        }
    }
    visit(hunt, values, 0);
}

void visit_landmarks(Hunt *hunt, Expr level, Visit *visit)
{
    ExprList features = hunt_features(hunt);
    for (size_t k = 0; k < features.count && !hunt_is_over(hunt); k++) {
        Expr equation = expr_sub(hunt->dag, features.items[k], level);
        for (size_t axis = 0; axis < hunt->count; axis++) {
            if (!expr_depends_on(equation, hunt->demand->variables.items[axis]))
                continue;
            visit_roots(hunt, equation, axis, MOVE_STAY, visit);
            if (hunt->count > 1)
                visit_roots(hunt, equation, axis, MOVE_ASIDE, visit);
        }
    }
    if (hunt->count > 1 && expr_is_zero(level))
        visit_crossing(hunt, visit);
}
