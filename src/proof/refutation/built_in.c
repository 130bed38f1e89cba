/* The demands of the built-in statements. */
#include "expr/transform.h"
#include "proof/refutation/forms.h"
#include "proof/regularity/region.h"

typedef struct {
    StatementKind kind;
    bool pairs;
    bool (*form)(Demand *demand);
    const char *lhs_text, *rhs_text;
} Form;

static Dag *dag_of(const Demand *demand) { return ledger_dag(demand->ledger); }
static Expr alpha_of(const Demand *demand) { return ledger_model(demand->ledger)->alpha; }

/* The values of a quantity, on whose domain the demand then rests; empty if it is not known. */
static ExprList values_of(Demand *demand, const Quantity *(*derive)(Derived *))
{
    const Quantity *quantity = derive(ledger_derived(demand->ledger));
    if (quantity->obstacle)
        return (ExprList){0};
    demand_require_all(demand, domain_of_values(dag_of(demand), quantity));
    return quantity->values;
}

static Expr scalar_of(Demand *demand, const Quantity *(*derive)(Derived *))
{
    ExprList values = values_of(demand, derive);
    return values.count ? values.items[0] : expr_failed(dag_of(demand));
}

static Expr norm_of(Demand *demand, const Quantity *(*derive)(Derived *))
{
    ExprList values = values_of(demand, derive);
    return values.count ? expr_norm(dag_of(demand), values.items, values.count)
                        : expr_failed(dag_of(demand));
}

static void bound_by_constant(Demand *demand, const char *const *name)
{
    demand->terms = EXPR_LIST(dag_of(demand), expr_integer(dag_of(demand), 1));
    demand->names = name;
}

/* Adds a second point, at which the demand's domain so far must hold too, and returns it. */
static ExprList add_partner(Demand *demand)
{
    Dag *dag = dag_of(demand);
    ExprList theta = demand->variables;
    Expr *both = DAG_NEW(dag, Expr, 2 * theta.count);
    for (size_t i = 0; i < theta.count; i++) {
        both[i] = theta.items[i];
        both[theta.count + i] = expr_variable(dag, ROLE_PARAMETER, theta.count + i, "φ", SIGNS_ANY);
    }
    ExprList phi = {both + theta.count, theta.count};
    demand->variables = (ExprList){both, 2 * theta.count};
    demand->partner_count = theta.count;
    demand_require_all(demand, domain_substitute(dag, demand->domain, theta, phi));
    return phi;
}

Expr points_distance(Dag *dag, ExprList a, ExprList b)
{
    g_autofree Expr *differences = g_new(Expr, a.count);
    for (size_t i = 0; i < a.count; i++)
        differences[i] = expr_sub(dag, a.items[i], b.items[i]);
    return expr_norm(dag, differences, a.count);
}

/* |grad F(theta) - grad F(phi)| / |theta - phi|^exponent. Call it first: it adds the partner. */
static Expr gradient_quotient(Demand *demand, Expr exponent, Expr *gap)
{
    Dag *dag = dag_of(demand);
    ExprList theta = demand->variables, gradient = values_of(demand, derived_gradient);
    ExprList phi = add_partner(demand);
    *gap = points_distance(dag, theta, phi);
    if (gradient.count == 0)
        return expr_failed(dag);
    demand_require(demand, *gap, SIGNS_POSITIVE);
    return expr_div(dag,
                    points_distance(dag, gradient, expr_substitute_all(dag, gradient, theta, phi)),
                    expr_pow(dag, *gap, exponent));
}

static bool form_goal(Demand *demand) { return demand_adopt_goal(demand, demand->statement, 0); }

static bool form_jensen(Demand *demand)
{
    if (!form_goal(demand) || !expr_has(demand->lhs, HAS_EXPECT))
        return false;
    demand->lhs = expr_power_si(dag_of(demand), norm_of(demand, derived_mean_gradient), 2);
    demand_justify(demand, "By Jensen's inequality, E‖g‖² ≥ ‖E g‖².");
    return true;
}

static bool form_lower_bound(Demand *demand)
{
    static const char *const name[] = {"-F_lb"};
    demand->lhs = expr_neg(dag_of(demand), scalar_of(demand, derived_objective));
    bound_by_constant(demand, name);
    return true;
}

static bool form_quotient(Demand *demand)
{
    static const char *const name[] = {"L"};
    Expr gap, one = expr_integer(dag_of(demand), 1);
    bool lipschitz = demand->statement->kind == STATEMENT_LIPSCHITZ;
    demand->lhs = gradient_quotient(demand, lipschitz ? one : alpha_of(demand), &gap);
    bound_by_constant(demand, name);
    return true;
}

static bool form_local_curvature(Demand *demand)
{
    const Statement *lipschitz = &ledger_model(demand->ledger)->statements[STATEMENT_LIPSCHITZ];
    demand->local = true;
    return expr_is_one(alpha_of(demand)) && demand_adopt_goal(demand, lipschitz, 0);
}

static bool form_local_quotient(Demand *demand)
{
    demand->local = true;
    return form_quotient(demand);
}

static bool form_curvature(Demand *demand)
{
    Dag *dag = dag_of(demand);
    ExprList hessian = values_of(demand, derived_hessian);
    if (hessian.count == 0)
        return false;
    g_autofree Expr *negated = g_new(Expr, hessian.count);
    for (size_t i = 0; i < hessian.count; i++)
        negated[i] = expr_neg(dag, hessian.items[i]);
    demand->lhs = expr_lambda_max(dag, negated, demand->variables.count);
    demand_justify(demand, "Where a convex function has a Hessian, no eigenvalue is negative.");
    return true;
}

static bool form_midpoint(Demand *demand)
{
    Dag *dag = dag_of(demand);
    Expr half = expr_fraction(dag, 1, 2), objective = scalar_of(demand, derived_objective);
    ExprList theta = demand->variables;
    Domain domain = demand->domain;
    ExprList phi = add_partner(demand);
    Expr *middle = DAG_NEW(dag, Expr, theta.count);
    for (size_t i = 0; i < theta.count; i++)
        middle[i] = expr_mul(dag, half, expr_add(dag, theta.items[i], phi.items[i]));
    ExprList midpoint = {middle, theta.count};
    demand_require_all(demand, domain_substitute(dag, domain, theta, midpoint));
    demand->left = expr_substitute(dag, objective, theta, midpoint);
    demand->right =
        expr_mul(dag, half, expr_add(dag, objective, expr_substitute(dag, objective, theta, phi)));
    demand->lhs = expr_sub(dag, demand->left, demand->right);
    return true;
}

/* The right side of A5. As it has a constant term, F may stand for F - F_lb. */
static bool bound_as_in_a5(Demand *demand)
{
    static const char *const names[] = {"C1", "C2", "C3"};
    Dag *dag = dag_of(demand);
    Expr objective = scalar_of(demand, derived_objective);
    Expr slope = expr_power_si(dag, norm_of(demand, derived_gradient), 2);
    demand->terms = EXPR_LIST(dag, expr_integer(dag, 1), objective, slope);
    demand->names = names;
    return expr_is_valid(objective) && expr_is_valid(slope);
}

static Expr moment_power(const Demand *demand)
{
    return expr_add(dag_of(demand), expr_integer(dag_of(demand), 1), alpha_of(demand));
}

/* A lower bound on every majorant G: the moment itself, or what Jensen's inequality leaves of one
 * that has no closed form. */
static Expr least_moment(Demand *demand, bool jensen)
{
    const Quantity *moment = derived_moment(ledger_derived(demand->ledger));
    if (!jensen)
        return scalar_of(demand, derived_moment);
    if (!moment->obstacle && !expr_has(moment->values.items[0], HAS_EXPECT))
        return expr_failed(dag_of(demand));
    demand_justify(demand, "By Jensen's inequality G ≥ ‖E g‖^(1+α), which stands for G below.");
    return expr_pow(dag_of(demand), norm_of(demand, derived_mean_gradient), moment_power(demand));
}

/* x + alpha y >= (1 + alpha) (x y^alpha)^(1/(1 + alpha)), in which 𝓛 cancels. */
static bool form_a5_means(Demand *demand)
{
    Dag *dag = dag_of(demand);
    Expr power = moment_power(demand);
    Expr root = expr_pow(dag, least_moment(demand, false), expr_power_si(dag, power, -1));
    demand->lhs = expr_mul(dag, expr_mul(dag, power, root), norm_of(demand, derived_gradient));
    demand_justify(demand, "By the inequality of the means, the left side is at least "
                           "(1+α) ‖∇F‖ G^(1/(1+α)), whatever 𝓛 is.");
    return bound_as_in_a5(demand);
}

static bool form_a5_by_curvature(Demand *demand, bool jensen)
{
    Dag *dag = dag_of(demand);
    ExprList hessian =
        expr_is_one(alpha_of(demand)) ? values_of(demand, derived_hessian) : (ExprList){0};
    if (hessian.count == 0)
        return false;
    Expr moment = least_moment(demand, jensen);
    g_autofree Expr *products = g_new(Expr, hessian.count);
    for (size_t i = 0; i < hessian.count; i++)
        products[i] = expr_mul(dag, moment, hessian.items[i]);
    demand->lhs = expr_spectral(dag, products, demand->variables.count);
    demand_justify(demand, "For every ε, 𝓛 ≥ ‖∇²F‖; so the left side is at least ‖∇²F‖ G.");
    return expr_is_valid(moment) && bound_as_in_a5(demand);
}

static bool form_a5_by_pair(Demand *demand, bool jensen)
{
    Dag *dag = dag_of(demand);
    Expr gap, quotient = gradient_quotient(demand, alpha_of(demand), &gap);
    Expr moment = least_moment(demand, jensen);
    demand_require(demand, expr_sub(dag, moment, expr_pow(dag, gap, moment_power(demand))),
                   SIGNS_NONNEGATIVE);
    demand->lhs = expr_mul(dag, quotient, moment);
    demand_justify(demand, "As ‖θ − φ‖ ≤ G^(1/(1+α)), 𝓛 ≥ ‖∇F(θ) − ∇F(φ)‖ / ‖θ − φ‖^α.");
    return bound_as_in_a5(demand);
}

static bool form_a5_curvature(Demand *demand) { return form_a5_by_curvature(demand, false); }
static bool form_a5_curvature_jensen(Demand *demand) { return form_a5_by_curvature(demand, true); }
static bool form_a5_pair(Demand *demand) { return form_a5_by_pair(demand, false); }
static bool form_a5_pair_jensen(Demand *demand) { return form_a5_by_pair(demand, true); }

#define A5_RHS "C1 + C2 (F − F_lb) + C3 ‖∇F‖²"
#define ES_RHS "C0 + C1 (F − F_lb) + C2 ‖∇F‖²"
#define HOLDER_QUOTIENT "‖∇F(θ) − ∇F(φ)‖ / ‖θ − φ‖^α"
#define A5_PAIR ("G " HOLDER_QUOTIENT)

/* Certificates name a demand by its place among the rows of its statement. */
static const Form forms[] = {
    {STATEMENT_A1, false, form_lower_bound, "−F", "−F_lb"},
    {STATEMENT_A2, false, form_local_curvature, "‖∇²F‖", "L"},
    {STATEMENT_A2, true, form_local_quotient, HOLDER_QUOTIENT, "L"},
    {STATEMENT_A5, false, form_a5_curvature, "‖∇²F‖ G", A5_RHS},
    {STATEMENT_A5, false, form_a5_curvature_jensen, "‖∇²F‖ G", A5_RHS},
    {STATEMENT_A5, true, form_a5_pair_jensen, A5_PAIR, A5_RHS},
    {STATEMENT_A5, true, form_a5_pair, A5_PAIR, A5_RHS},
    {STATEMENT_A5, false, form_a5_means, "(1+α) ‖∇F‖ G^(1/(1+α))", A5_RHS},
    {STATEMENT_LIPSCHITZ, false, form_goal, "‖∇²F‖", "L"},
    {STATEMENT_LIPSCHITZ, true, form_quotient, "‖∇F(θ) − ∇F(φ)‖ / ‖θ − φ‖", "L"},
    {STATEMENT_HOLDER, true, form_quotient, HOLDER_QUOTIENT, "L"},
    {STATEMENT_L0_L1, false, form_goal, "‖∇²F‖", "L0 + L1 ‖∇F‖"},
    {STATEMENT_BOUNDED_MOMENT, false, form_goal, "E‖g‖²", "C0"},
    {STATEMENT_BOUNDED_MOMENT, false, form_jensen, "‖E g‖²", "C0"},
    {STATEMENT_BOUNDED_VARIANCE, false, form_goal, "Var", "C0"},
    {STATEMENT_AFFINE_VARIANCE, false, form_goal, "E‖g‖²", "C0 + C2 ‖∇F‖²"},
    {STATEMENT_EXPECTED_SMOOTHNESS, false, form_goal, "E‖g‖²", ES_RHS},
    {STATEMENT_CONVEX, false, form_curvature, "−λmin(∇²F)", "0"},
    {STATEMENT_CONVEX, true, form_midpoint, "F((θ + φ)/2)", "(F(θ) + F(φ))/2"},
};

size_t built_in_demand_count(StatementKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        count += forms[i].kind == kind;
    return count;
}

static const Form *row_of(StatementKind kind, size_t index)
{
    const Form *form = forms;
    while (form->kind != kind)
        form++;
    return form + index;
}

bool demand_is_on_pairs(const Statement *statement, size_t index)
{
    return index < built_in_demand_count(statement->kind) && row_of(statement->kind, index)->pairs;
}

void demand_name_sides(Demand *demand, StatementKind built_in)
{
    demand->lhs_text = row_of(built_in, 0)->lhs_text;
    demand->rhs_text = row_of(built_in, 0)->rhs_text;
}

bool form_built_in_demand(Demand *demand, size_t index)
{
    const Form *form = row_of(demand->statement->kind, index);
    demand->lhs_text = form->lhs_text;
    demand->rhs_text = form->rhs_text;
    return form->form(demand);
}
