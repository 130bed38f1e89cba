/* The strategy: hunts each demand of a statement in turn. */
#include "search/refutation/hunt.h"
#include "search/strategy.h"

enum { QUICK_WORK = 3000, THOROUGH_WORK = 100000, SMALL_DIMENSION = 12, LARGE_DIMENSION = 40 };

/* On data the work grows with the cells: quickly until it has doubled, and then slowly. */
enum { WORK_PER_EARLY_CELL = 20, LATE_CELLS_PER_WORK = 8 };

/* Shares of what is left. Where terms must vanish, few points can serve. */
static const double POINTS_SHARE = 0.65, VANISHING_POINTS_SHARE = 0.1, ROOTS_SHARE = 0.7;

static bool has_positive_term(const Demand *demand)
{
    for (size_t i = 0; i < demand->terms.count; i++)
        if (demand->terms.items[i]->signs == SIGNS_POSITIVE)
            return true;
    return false;
}

/* A point is plainer than a curve, so one is sought on the curve. */
static void prefer_point(Hunt *hunt)
{
    const Proof *proof = hunt->proof;
    ExprList curve = hunt->values;
    hunt->proof = NULL;
    hunt->budget.work = MAX(hunt->budget.work, THOROUGH_WORK);
    try_points_on_curve(hunt, curve);
    if (!hunt->proof) {
        hunt->proof = proof;
        hunt->values = curve;
    }
}

static void hunt_stationary_points(Hunt *hunt) { hunt_roots(hunt, true); }

void hunt_demand(Hunt *hunt)
{
    const Demand *demand = hunt->demand;
    if (!has_positive_term(demand)) {
        hunt_with_share(hunt, hunt_points,
                        demand->terms.count ? VANISHING_POINTS_SHARE : POINTS_SHARE);
        if (hunt->thorough && demand->terms.count > 0 && !demand->partner_count && !hunt->proof)
            hunt_with_share(hunt, hunt_stationary_points, ROOTS_SHARE);
    }
    if (hunt->proof || (!hunt->thorough && demand->terms.count == 0))
        return;
    hunt_curves(hunt);
    if (hunt->proof && demand->terms.count == 0)
        prefer_point(hunt);
}

/* Whether the statement's demands on single points rest on the Hessian. */
static bool asks_for_hessian(const Model *model, StatementKind kind)
{
    return kind == STATEMENT_LIPSCHITZ || kind == STATEMENT_L0_L1 || kind == STATEMENT_CONVEX ||
           ((kind == STATEMENT_A2 || kind == STATEMENT_A5 || kind == STATEMENT_HOLDER) &&
            expr_is_one(model->alpha));
}

/* Pairs are for what the Hessian cannot show: at alpha < 1, where it is not known, and convexity
 * across kinks or of a mean that grows slowly. A large Hessian is not even formed until the quick
 * provers have had their turn, and never for convexity, as chords are cheaper. */
static bool is_worth_hunting(Ledger *ledger, const Statement *statement, bool pairs, bool thorough)
{
    const Model *model = ledger_model(ledger);
    bool convex = statement->kind == STATEMENT_CONVEX;
    if (statement->kind == STATEMENT_A2 && !thorough)
        return false;
    if (!asks_for_hessian(model, statement->kind))
        return true;
    if (statement->kind == STATEMENT_HOLDER)
        return false; /* it follows `lipschitz` */
    if (model->parameters.count > LARGE_DIMENSION && !thorough)
        return false;
    if (model->parameters.count > SMALL_DIMENSION && convex)
        return pairs && thorough;
    const Quantity *hessian = derived_hessian(ledger_derived(ledger));
    if (!pairs || hessian->obstacle)
        return true;
    return convex &&
           (hessian->off_switches || (thorough && expr_has(hessian->values.items[0], HAS_EXPECT)));
}

static GPtrArray *demands_to_hunt(Ledger *ledger, const Statement *statement, bool thorough)
{
    GPtrArray *demands = g_ptr_array_new();
    size_t count = demand_count(ledger, statement);
    for (size_t i = 0; i < count; i++) {
        if (!is_worth_hunting(ledger, statement, demand_is_on_pairs(statement, i), thorough))
            continue;
        const Demand *demand = demand_of(ledger, statement, i);
        if (demand)
            g_ptr_array_add(demands, (void *)demand);
    }
    return demands;
}

int64_t hunt_allowance(const Model *model, bool thorough)
{
    size_t cells = laws_most_rows(model->laws) * model->parameters.count;
    size_t extra = MIN(WORK_PER_EARLY_CELL * cells, THOROUGH_WORK + cells / LATE_CELLS_PER_WORK);
    return thorough ? THOROUGH_WORK + (int64_t)extra : QUICK_WORK;
}

void find_refutation(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    if (stage == STAGE_POLISH)
        return;
    bool thorough = stage == STAGE_THOROUGH;
    g_autoptr(GPtrArray) demands = demands_to_hunt(ledger, statement, thorough);
    int64_t work = hunt_allowance(ledger_model(ledger), thorough);
    size_t curves = 0, points = 0;
    for (guint i = 0; i < demands->len; i++) {
        g_auto(Hunt) hunt = {0};
        int64_t share = i == 0 && demands->len > 1 ? work / 2 : work / (demands->len - i);
        hunt_init(&hunt, demands->pdata[i], thorough, (Budget){share, effort->deadline});
        hunt_demand(&hunt);
        if (hunt.proof && ledger_submit(ledger, statement, hunt.proof))
            return;
        work -= share - MAX(hunt.budget.work, 0);
        curves += hunt.curves_tried;
        points += hunt.points_tried;
    }
    if (thorough && curves + points > 0)
        ledger_note(ledger, statement,
                    dag_printf(ledger_dag(ledger), "not refuted on %zu curves or at %zu points",
                               curves, points));
}
