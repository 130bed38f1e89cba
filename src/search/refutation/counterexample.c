#include "search/refutation/counterexample.h"

#include "proof/regularity/regularity.h"
#include "search/refutation/hunt.h"
#include "search/refutation/request.h"

#include <float.h>

enum { EFFORT_FACTOR = 8, MOST_STEP_DIGITS = 1000, MOST_DIRECTION_DIGITS = 9 };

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

/* Replaces `v` by H v, scaled to entries of size 1 at most and rounded to `digits` decimals. */
static void multiply_by_hessian(Expr *v, const Demand *curvature, ExprList point, slong digits)
{
    Dag *dag = ledger_dag(curvature->ledger);
    ExprList hessian = derived_hessian(ledger_derived(curvature->ledger))->values;
    size_t n = point.count;
    Interval *image = interval_vec_new(n);
    LOCAL_ARF(largest);
    for (size_t i = 0; i < n; i++)
        if (point_enclose(&image[i], curvature, expr_dot(dag, hessian.items + i * n, v, n),
                          point) &&
            arf_cmpabs(image[i].lo, largest) > 0)
            arf_abs(largest, image[i].lo);
    for (size_t i = 0; i < n && arf_is_normal(largest); i++) {
        arf_div(image[i].lo, image[i].lo, largest, DBL_MANT_DIG, ARF_RND_NEAR);
        ulong unit = n_pow(10, (ulong)digits);
        v[i] =
            expr_fraction(dag, (slong)(arf_get_d(image[i].lo, ARF_RND_NEAR) * (double)unit), unit);
    }
    interval_vec_free(image, n);
}

static void try_steps(Hunt *hunt, ExprList point, const Expr *v)
{
    Dag *dag = hunt->dag;
    for (slong power = 0; power <= MOST_STEP_DIGITS && !hunt_is_over(hunt);
         power += 1 + power / 2) {
        Expr *values = hunt_homes(hunt), step = power_of_ten(dag, -power);
        for (size_t i = 0; i < point.count; i++) {
            values[i] = point.items[i];
            values[point.count + i] = expr_add(dag, point.items[i], expr_mul(dag, step, v[i]));
        }
        try_point(hunt, values);
    }
}

/* A large Hessian makes a large quotient over a short step along its top eigenvector, which the
 * power method approaches. */
static ExprList pair_from_curvature(const Request *request, const Demand *pairs)
{
    const Statement *lipschitz = &ledger_model(request->ledger)->statements[STATEMENT_LIPSCHITZ];
    const Demand *curvature = request_demand(request, demand_of(request->ledger, lipschitz, 0));
    ExprList point = pairs ? find_point(request, curvature) : (ExprList){0};
    if (point.count == 0)
        return point;
    g_auto(Hunt) hunt = {0};
    start_hunt(&hunt, request, pairs);
    Expr *v = hunt_homes(&hunt);
    for (size_t i = 0; i < point.count; i++)
        v[i] = expr_fraction(request->dag, 1, i + 1);
    for (slong digits = 1; digits <= MOST_DIRECTION_DIGITS && !hunt_is_over(&hunt); digits += 2) {
        for (slong round = 0; round < 3 * digits && !deadline_passed(hunt.budget.deadline); round++)
            multiply_by_hessian(v, curvature, point, digits);
        try_steps(&hunt, point, v);
    }
    return has_point(&hunt) ? hunt.values : (ExprList){0};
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
    if (!request_take_constants(&request, constants, count, error))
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
