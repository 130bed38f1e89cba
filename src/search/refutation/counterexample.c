#include "search/refutation/counterexample.h"

#include "expr/transform.h"
#include "proof/constants.h"
#include "search/refutation/hunt.h"

enum { EFFORT_FACTOR = 8, NAME_LIMIT = 4 };

typedef struct {
    Ledger *ledger;
    Dag *dag;
    const Statement *statement;
    Constant *constants;
    size_t count;
} Request;

static const char *const built_in_names[STATEMENT_CONDITION][NAME_LIMIT] = {
    [STATEMENT_A1] = {"F_lb"},
    [STATEMENT_A5] = {"C1", "C2", "C3", "F_lb"},
    [STATEMENT_LIPSCHITZ] = {"L"},
    [STATEMENT_HOLDER] = {"L"},
    [STATEMENT_L0_L1] = {"L0", "L1"},
    [STATEMENT_BOUNDED_MOMENT] = {"C0"},
    [STATEMENT_BOUNDED_VARIANCE] = {"C0"},
    [STATEMENT_AFFINE_VARIANCE] = {"C0", "C2"},
    [STATEMENT_EXPECTED_SMOOTHNESS] = {"C0", "C1", "C2", "F_lb"},
};

static Constant *constant_named(const Request *request, const char *name)
{
    for (size_t i = 0; i < request->count; i++)
        if (g_str_equal(request->constants[i].name, name))
            return &request->constants[i];
    return NULL;
}

static void set_defaults(Request *request)
{
    const Statement *statement = request->statement;
    request->constants = DAG_NEW(request->dag, Constant, statement->constants.count + NAME_LIMIT);
    for (size_t i = 0; i < statement->constants.count; i++)
        request->constants[request->count++].name = statement->constants.items[i]->name;
    for (size_t i = 0; statement->kind < STATEMENT_CONDITION && i < NAME_LIMIT; i++)
        if (built_in_names[statement->kind][i])
            request->constants[request->count++].name = built_in_names[statement->kind][i];
    for (Constant *each = request->constants; each < request->constants + request->count; each++)
        each->value = constant_is_lower_bound(statement, each)
                          ? ledger_constant(request->ledger, STATEMENT_A1, "F_lb")
                          : expr_integer(request->dag, 0);
}

static bool reject_name(const Request *request, const char *name, Error *error)
{
    g_autoptr(GString) names = g_string_new(request->count ? "" : "none");
    for (size_t i = 0; i < request->count; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", request->constants[i].name);
    return error_set(error, "%s has no constant %s; it has %s", request->statement->name, name,
                     names->str);
}

static bool take_constants(Request *request, const Constant *given, size_t count, Error *error)
{
    const Statement *statement = request->statement;
    if (demand_count(request->ledger, statement) == 0)
        return error_set(error, "%s is not an inequality, so it has no such witness",
                         statement->name);
    set_defaults(request);
    for (size_t i = 0; i < count; i++) {
        Constant *constant = constant_named(request, given[i].name);
        if (!constant)
            return reject_name(request, given[i].name, error);
        bool is_bound = constant_is_lower_bound(statement, constant);
        if (!expr_is_rational(given[i].value) || (!is_bound && fmpq_sgn(given[i].value->value) < 0))
            return error_set(error, "%s must be a rational number%s", constant->name,
                             is_bound ? "" : ", and not negative");
        constant->value = given[i].value;
    }
    for (size_t i = 0; i < request->count; i++)
        if (!request->constants[i].value)
            return error_set(error,
                             "no lower bound on F is known, so give F_lb with the constants");
    return true;
}

static Expr value_of(const Request *request, const char *name)
{
    return constant_named(request, name)->value;
}

static void fix_own_sides(Demand *fixed, const Request *request)
{
    g_autofree Expr *values = g_new(Expr, request->count + 1);
    for (size_t i = 0; i < request->count; i++)
        values[i] = request->constants[i].value;
    ExprList from = request->statement->constants, to = {values, request->count};
    fixed->left = expr_substitute(request->dag, fixed->left, from, to);
    fixed->right = expr_substitute(request->dag, fixed->right, from, to);
}

static void fix_built_in_sides(Demand *fixed, const Request *request)
{
    Dag *dag = request->dag;
    fixed->left = fixed->lhs;
    fixed->right = expr_integer(dag, 0);
    if (request->statement->kind == STATEMENT_A1) {
        fixed->left = value_of(request, "F_lb");
        fixed->right = expr_neg(dag, fixed->lhs);
        fixed->lhs_text = "F_lb";
        fixed->rhs_text = "F";
        return;
    }
    for (size_t i = 0; i < fixed->terms.count; i++) {
        Expr term = fixed->terms.items[i];
        if (i == 1 && constant_named(request, "F_lb")) /* both statements have F - F_lb second */
            term =
                expr_sub(dag, derived_objective(ledger_derived(request->ledger))->values.items[0],
                         value_of(request, "F_lb"));
        fixed->right =
            expr_add(dag, fixed->right, expr_mul(dag, value_of(request, fixed->names[i]), term));
    }
}

/* The demand with the given constants in it, and none left free. */
static const Demand *with_constants(const Request *request, const Demand *demand)
{
    if (!demand)
        return NULL;
    Demand *fixed = DAG_NEW(request->dag, Demand, 1);
    *fixed = *demand;
    if (request->statement->kind >= STATEMENT_CONDITION)
        fix_own_sides(fixed, request);
    else if (!demand->left)
        fix_built_in_sides(fixed, request);
    fixed->lhs = expr_sub(request->dag, fixed->left, fixed->right);
    fixed->terms = (ExprList){0};
    return fixed;
}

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
        arf_div(image[i].lo, image[i].lo, largest, 53, ARF_RND_NEAR);
        ulong unit = n_pow(10, (ulong)digits);
        v[i] =
            expr_fraction(dag, (slong)(arf_get_d(image[i].lo, ARF_RND_NEAR) * (double)unit), unit);
    }
    interval_vec_free(image, n);
}

static void try_steps(Hunt *hunt, ExprList point, const Expr *v)
{
    Dag *dag = hunt->dag;
    for (slong power = 0; power <= 1000 && !hunt_is_over(hunt); power += 1 + power / 2) {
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
    const Demand *curvature = with_constants(request, demand_of(request->ledger, lipschitz, 0));
    ExprList point = pairs ? find_point(request, curvature) : (ExprList){0};
    if (point.count == 0)
        return point;
    g_auto(Hunt) hunt = {0};
    start_hunt(&hunt, request, pairs);
    Expr *v = hunt_homes(&hunt);
    for (size_t i = 0; i < point.count; i++)
        v[i] = expr_fraction(request->dag, 1, i + 1);
    for (slong digits = 1; digits <= 9 && !hunt_is_over(&hunt); digits += 2) {
        for (slong round = 0; round < 3 * digits && !deadline_passed(hunt.budget.deadline); round++)
            multiply_by_hessian(v, curvature, point, digits);
        try_steps(&hunt, point, v);
    }
    return has_point(&hunt) ? hunt.values : (ExprList){0};
}

static const Counterexample *describe(const Request *request, const Demand *demand, ExprList values)
{
    Dag *dag = request->dag;
    Interval *lhs = dag_intervals(dag, 1);
    Interval *rhs = dag_intervals(dag, 1);
    if (values.count == 0 || !point_separate(lhs, rhs, demand, values))
        return NULL;
    Witness place = demand_witness_at(demand, values);
    Counterexample *found = DAG_NEW(dag, Counterexample, 1);
    *found = (Counterexample){
        .at = place.at,
        .to = place.to,
        .extra = place.extra,
        .lhs = lhs,
        .rhs = rhs,
        .lhs_text = demand_with_outcome(demand, demand->lhs_text, values),
        .rhs_text = demand->rhs_text,
        .constants = request->constants,
        .constant_count = request->count,
    };
    return found;
}

/* These two speak of pairs, and are shown as they are stated, with no quotient. */
static const Counterexample *find_pair(const Request *request)
{
    Ledger *ledger = request->ledger;
    const Statement *statement = request->statement;
    const Demand *pairs =
        with_constants(request, demand_of(ledger, statement, demand_count(ledger, statement) - 1));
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

const Counterexample *find_counterexample(Ledger *ledger, const Statement *statement,
                                          const Constant *constants, size_t count, Error *error)
{
    Request request = {.ledger = ledger, .dag = ledger_dag(ledger), .statement = statement};
    if (!take_constants(&request, constants, count, error))
        return NULL;
    if (statement->kind == STATEMENT_LIPSCHITZ || statement->kind == STATEMENT_HOLDER)
        return find_pair(&request);

    const Counterexample *found = NULL;
    for (size_t i = 0; !found && i < demand_count(ledger, statement); i++) {
        const Demand *demand = with_constants(&request, demand_of(ledger, statement, i));
        found = describe(&request, demand, find_point(&request, demand));
    }
    return found;
}
