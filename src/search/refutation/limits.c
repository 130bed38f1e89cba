/* Valleys whose floor is found numerically: one parameter leaves while others shrink in step, as an
 * outer weight of a network can against the inner ones. */
#include "search/refutation/hunt.h"

enum { DIMENSION_LIMIT = 40, ONE_FOLLOWER_LIMIT = 6, FAMILY_PERCENT = 70 };

static bool has_only_zero_terms(const Demand *demand)
{
    for (size_t i = 0; i < demand->terms.count; i++)
        if (!expr_is_zero(demand->terms.items[i]))
            return false;
    return true;
}

static void hunt_in_limit(Hunt *hunt, const Demand *limit, ExprList family)
{
    g_auto(Hunt) inner = {0};
    hunt_init(&inner, limit, true, budget_borrow(&hunt->budget, FAMILY_PERCENT));
    if (has_only_zero_terms(limit))
        hunt_with_share(&inner, hunt_points, 0.1);
    else
        hunt_roots(&inner, false);
    budget_return(&hunt->budget, &inner.budget);
    if (inner.proof) {
        hunt->values = family;
        hunt->proof = limit_proof(hunt->demand, family, inner.proof);
    }
}

/* The driver is t. The follower, or every other variable if that is the driver, is a number over t.
 */
static void try_family(Hunt *hunt, size_t driver, size_t follower)
{
    if (hunt_is_over(hunt))
        return;
    Expr t = hunt->model->t, scale;
    Expr *values = hunt_copy(hunt, hunt->demand->variables.items);
    for (size_t i = 0; i < hunt->count; i++)
        if (i == follower || follower == driver)
            values[i] = expr_div(hunt->dag, values[i], t);
    values[driver] = t;
    ExprList family = {values, hunt->count};
    g_autoptr(Expander) expander = curve_expander(hunt->demand->ledger, false);
    expander_limit_questions(expander, hunt->budget.work);
    const Demand *limit = demand_in_limit(&scale, hunt->demand, expander, family);
    hunt_spend_on_series(hunt, expander_work(expander));
    hunt->curves_tried++;
    if (limit && !expr_is_one(scale) && !signs_within(limit->lhs->signs, limit->relation))
        hunt_in_limit(hunt, limit, family);
}

void try_limits(Hunt *hunt)
{
    size_t count = hunt->count;
    if (count == 1 || count > DIMENSION_LIMIT || hunt->demand->terms.count == 0)
        return;
    for (size_t k = 0; k < count; k++) { /* from both ends, as the outer layer is first or last */
        size_t driver = k % 2 ? count - 1 - k / 2 : k / 2;
        try_family(hunt, driver, driver);
    }
    for (size_t driver = 0; count > 2 && count <= ONE_FOLLOWER_LIMIT && driver < count; driver++)
        for (size_t follower = 0; follower < count; follower++)
            if (follower != driver)
                try_family(hunt, driver, follower);
}
