/* Valleys whose floor is found numerically: one parameter leaves while others shrink in step, as an
 * outer weight of a network can against the inner ones. */
#include "expr/transform.h"
#include "search/refutation/hunt.h"

enum { DIMENSION_LIMIT = 400, FEW_VARIABLES = 6, FAMILY_PERCENT = 70 };
enum { COUNTERWEIGHTS_LIMIT = 2 };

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

static void try_family(Hunt *hunt, const Expr *values)
{
    ExprList family = {values, hunt->count};
    g_autoptr(Expander) expander = curve_expander(hunt->demand->ledger, false);
    expander_limit_questions(expander, hunt->budget.work);
    Expr scale;
    const Demand *limit = demand_in_limit(&scale, hunt->demand, expander, family);
    hunt_spend_on_series(hunt, expander_work(expander));
    hunt->curves_tried++;
    if (limit && !expr_is_one(scale) && !signs_within(limit->lhs->signs, limit->relation))
        hunt_in_limit(hunt, limit, family);
}

/* The driver is t, and each other variable is a number times t^power. */
static Expr *family_of(const Hunt *hunt, size_t driver, slong power)
{
    Expr *values = hunt_homes(hunt), scale = expr_power_si(hunt->dag, hunt->model->t, power);
    for (size_t i = 0; i < hunt->count; i++)
        values[i] = i == driver ? hunt->model->t
                                : expr_mul(hunt->dag, hunt->demand->variables.items[i], scale);
    return values;
}

/* The speed at which variable `other` keeps a sum in the loss still while the driver moves at speed
 * 1 and the rest are 0: -1/2 for a bias against the weight of a sigmoid. NULL if there is none. */
static Expr balancing_speed(Hunt *hunt, size_t driver, size_t other)
{
    Dag *dag = hunt->dag;
    const Expr *x = hunt->demand->variables.items;
    Expr *values = hunt_homes(hunt);
    values[driver] = x[driver];
    values[other] = x[other];
    Expr loss = expr_substitute(dag, hunt->model->loss, hunt->model->parameters,
                                (ExprList){values, hunt->count});
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&loss, 1}, NULL);
    budget_spend(&hunt->budget, (int64_t)(nodes->len + hunt->count));
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (!expr_depends_on(node, x[driver]) || !expr_depends_on(node, x[other]))
            continue;
        Expr ratio = expr_div(dag, expr_derivative(dag, node, x[driver]),
                              expr_derivative(dag, node, x[other]));
        return expr_is_valid(ratio) && !expr_has(ratio, HAS_VARIABLE) ? expr_neg(dag, ratio) : NULL;
    }
    return NULL;
}

static void try_driver(Hunt *hunt, size_t driver)
{
    try_family(hunt, family_of(hunt, driver, -1));
    for (size_t other = 0, tried = 0;
         other < hunt->count && tried < COUNTERWEIGHTS_LIMIT && !hunt_is_over(hunt); other++) {
        Expr speed = other == driver ? NULL : balancing_speed(hunt, driver, other);
        if (!speed)
            continue;
        Expr *values = family_of(hunt, driver, -1);
        values[other] = expr_mul(hunt->dag, speed, hunt->model->t);
        try_family(hunt, values);
        tried++;
    }
}

/* All but one variable, or all, stay bounded. */
static void try_single_followers(Hunt *hunt, size_t driver)
{
    try_family(hunt, family_of(hunt, driver, 0));
    for (slong power = hunt->count == 2 ? -2 : -1; power >= -2; power--) {
        for (size_t follower = 0; follower < hunt->count && !hunt_is_over(hunt); follower++) {
            Expr *values = family_of(hunt, driver, 0);
            values[follower] = family_of(hunt, driver, power)[follower];
            if (follower != driver)
                try_family(hunt, values);
        }
    }
}

void try_limits(Hunt *hunt)
{
    size_t count = hunt->count;
    if (count == 1 || count > DIMENSION_LIMIT ||
        hunt_value_count(hunt) != hunt->model->parameters.count || hunt->demand->terms.count == 0)
        return;
    for (size_t k = 0; k < count && !hunt_is_over(hunt); k++) /* the outer layer is first or last */
        try_driver(hunt, k % 2 ? count - 1 - k / 2 : k / 2);

    for (size_t driver = 0; count <= FEW_VARIABLES && driver < count && !hunt_is_over(hunt);
         driver++)
        try_single_followers(hunt, driver);
}
