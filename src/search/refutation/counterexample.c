#include "search/refutation/counterexample.h"

#include "proof/regularity/regularity.h"
#include "search/refutation/hunt.h"
#include "search/refutation/request.h"

enum { EFFORT_FACTOR = 8 };

static void start_hunt(Hunt *hunt, const Request *request, const Demand *demand)
{
    int64_t work = EFFORT_FACTOR * hunt_allowance(ledger_model(request->ledger), true);
    hunt_init(hunt, demand, true, (Budget){work, ledger_deadline(request->ledger)});
    hunt->rational_only = true;
}

static bool has_point(const Hunt *hunt)
{
    return hunt->proof && g_str_equal(hunt->proof->rule, rule_point.name);
}

static void follow_witness(Hunt *hunt)
{
    const Demand *demand = hunt->demand;
    const Witness *witness = &ledger_conclusion(demand->ledger, demand->statement)->witness;
    Expr *values = hunt_homes(hunt);
    if (witness->at.count == 0)
        return;
    for (size_t i = 0; i < witness->at.count + witness->extra.count; i++)
        values[i] = i < witness->at.count ? witness->at.items[i]
                                          : witness->extra.items[i - witness->at.count];
    for (size_t i = 0; i < MIN(witness->to.count, demand->partner_count); i++)
        values[hunt->count + i] = witness->to.items[i];
    if (witness->is_curve)
        try_points_on_curve(hunt, (ExprList){values, demand->variables.count});
    for (size_t axis = 0; !witness->is_curve && axis < hunt->count; axis++)
        try_place(hunt, values, axis);
}

/* A point at which the demand fails, or an empty list. */
static ExprList find_point(const Request *request, const Demand *demand)
{
    if (!demand)
        return (ExprList){0};
    g_auto(Hunt) hunt = {0};
    start_hunt(&hunt, request, demand);
    hunt_with_share(&hunt, follow_witness, 0.5);
    if (!hunt.proof)
        hunt_demand(&hunt);
    return has_point(&hunt) ? hunt.values : (ExprList){0};
}

static ExprList pair_at(const Request *request, const Demand *pairs, ExprList point)
{
    g_auto(Hunt) hunt = {0};
    start_hunt(&hunt, request, pairs);
    try_steepest_chords(&hunt, point.count ? point.items : hunt_homes(&hunt));
    return has_point(&hunt) ? hunt.values : (ExprList){0};
}

/* At home, and else at a point where the Hessian is too large. */
static ExprList pair_from_curvature(const Request *request, const Demand *pairs)
{
    const Statement *lipschitz = &ledger_model(request->ledger)->statements[STATEMENT_LIPSCHITZ];
    const Demand *curvature = request_demand(request, demand_of(request->ledger, lipschitz, 0));
    if (!pairs || !curvature)
        return (ExprList){0};
    ExprList pair = pair_at(request, pairs, (ExprList){0});
    ExprList point = pair.count ? (ExprList){0} : find_point(request, curvature);
    return point.count ? pair_at(request, pairs, point) : pair;
}

static const Counterexample *counterexample_new(const Request *request, const Demand *demand,
                                                ExprList values, const Interval sides[2])
{
    Witness place = demand_witness_at(demand, values);
    Counterexample *found = DAG_NEW(request->dag, Counterexample, 1);
    *found = (Counterexample){
        .at = place.at,
        .to = place.to,
        .extra = place.extra,
        .lhs = &sides[0],
        .rhs = &sides[1],
        .lhs_text = demand_with_outcome(demand, demand->lhs_text, values),
        .rhs_text = demand->rhs_text,
        .constants = request->constants,
        .constant_count = request->count,
    };
    return found;
}

static const Counterexample *describe(const Request *request, const Demand *demand, ExprList values)
{
    Interval *sides = dag_intervals(request->dag, 2);
    return values.count > 0 && point_separate(&sides[0], &sides[1], demand, values)
               ? counterexample_new(request, demand, values, sides)
               : NULL;
}

/* These two speak of pairs, and are shown as they are stated, with no quotient. */
static const Counterexample *find_pair(const Request *request)
{
    Ledger *ledger = request->ledger;
    const Statement *statement = request->statement;
    const Demand *pairs =
        request_demand(request, demand_of(ledger, statement, demand_count(ledger, statement) - 1));
    Expr alpha = statement->kind == STATEMENT_HOLDER ? ledger_model(ledger)->alpha
                                                     : expr_integer(request->dag, 1);
    ExprList values = expr_is_one(alpha) ? pair_from_curvature(request, pairs) : (ExprList){0};
    if (values.count == 0)
        values = find_point(request, pairs);
    if (values.count == 0)
        return NULL;

    size_t n = pairs->partner_count;
    Expr gap =
        points_distance(request->dag, (ExprList){values.items, n}, (ExprList){values.items + n, n});
    Demand stated = *pairs;
    stated.left = expr_mul(request->dag, pairs->left, expr_pow(request->dag, gap, alpha));
    stated.right = expr_mul(request->dag, pairs->right, expr_pow(request->dag, gap, alpha));
    stated.lhs_text = "‖∇F(θ) − ∇F(φ)‖";
    stated.rhs_text = expr_is_one(alpha) ? "L ‖θ − φ‖" : "L ‖θ − φ‖^α";
    return describe(request, &stated, values);
}

/* Heavy tails leave no demand to break: the left side is infinite. */
static const Counterexample *find_infinite_moment(const Request *request)
{
    Ledger *ledger = request->ledger;
    StatementKind kind = request->statement->kind;
    const Witness *witness = &ledger_conclusion(ledger, request->statement)->witness;
    if (kind < STATEMENT_BOUNDED_MOMENT || kind > STATEMENT_EXPECTED_SMOOTHNESS ||
        witness->at.count == 0 || !expr_list_is_rational(witness->at) ||
        !second_moment_is_infinite(ledger, witness->at))
        return NULL;
    Demand stated = {.ledger = ledger, .variables = ledger_model(ledger)->parameters};
    demand_name_sides(&stated, kind);
    Interval *sides = dag_intervals(request->dag, 2);
    arf_pos_inf(sides[0].lo);
    arf_pos_inf(sides[0].hi);
    return point_enclose(&sides[1], &stated, request_moment_bound(request), witness->at) &&
                   interval_is_finite(&sides[1])
               ? counterexample_new(request, &stated, witness->at, sides)
               : NULL;
}

const Counterexample *find_counterexample(Ledger *ledger, const Statement *statement,
                                          const Constant *constants, size_t count, Error *error)
{
    Request request = {.ledger = ledger, .dag = ledger_dag(ledger), .statement = statement};
    if (!request_take_constants(&request, constants, count, error) || request_is_proved(&request))
        return NULL;
    if (statement->kind == STATEMENT_LIPSCHITZ || statement->kind == STATEMENT_HOLDER)
        return find_pair(&request);

    const Counterexample *found = find_infinite_moment(&request);
    for (size_t i = 0; !found && i < demand_count(ledger, statement); i++) {
        const Demand *demand = request_demand(&request, demand_of(ledger, statement, i));
        found = describe(&request, demand, find_point(&request, demand));
    }
    return found;
}
