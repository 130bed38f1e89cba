#include "search/refutation/request.h"

#include "expr/transform.h"
#include "proof/constants.h"

enum { NAME_LIMIT = 4 };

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

bool request_take_constants(Request *request, const Constant *given, size_t count, Error *error)
{
    const Statement *statement = request->statement;
    if (statement->kind == STATEMENT_A2 || demand_count(request->ledger, statement) == 0)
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

bool request_is_proved(const Request *request)
{
    const Statement *statement = request->statement;
    const Conclusion *conclusion = ledger_conclusion(request->ledger, statement);
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        const Constant *proved = &conclusion->constants[i];
        const Constant *given = constant_named(request, proved->name);
        if (!given || !expr_is_rational(proved->value))
            return false;
        int change = constant_compare(statement, proved, given->value);
        if (change < 0 || (change > 0 && !constant_may_worsen(statement, proved)))
            return false;
    }
    return conclusion->verdict == VERDICT_PROVED;
}

static Expr value_of(const Request *request, const char *name)
{
    return constant_named(request, name)->value;
}

static Expr objective_gap(const Request *request)
{
    Expr objective = derived_objective(ledger_derived(request->ledger))->values.items[0];
    return expr_sub(request->dag, objective, value_of(request, "F_lb"));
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
            term = objective_gap(request);
        fixed->right =
            expr_add(dag, fixed->right, expr_mul(dag, value_of(request, fixed->names[i]), term));
    }
}

const Demand *request_demand(const Request *request, const Demand *demand)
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

Expr request_moment_bound(const Request *request)
{
    Dag *dag = request->dag;
    Derived *derived = ledger_derived(request->ledger);
    Expr bound = value_of(request, "C0");
    if (!constant_named(request, "C2"))
        return bound;
    if (!quantity_is_global(derived_gradient(derived)))
        return expr_failed(dag);
    ExprList gradient = derived_gradient(derived)->values;
    Expr square = expr_dot(dag, gradient.items, gradient.items, gradient.count);
    bound = expr_add(dag, bound, expr_mul(dag, value_of(request, "C2"), square));
    if (!constant_named(request, "C1"))
        return bound;
    return expr_add(dag, bound, expr_mul(dag, value_of(request, "C1"), objective_gap(request)));
}
