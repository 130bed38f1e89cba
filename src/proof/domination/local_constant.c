/* Let r > 0 and G <= r^(1 + alpha), and let |grad F(y) - grad F(x)| <= l |y - x|^alpha wherever
 * |y - x| <= r. If l r^(1 + alpha) and |grad F| r are both at most D > 0, then the majorants
 * r^(1 + alpha) of G and D / r^(1 + alpha) of the local constant make the left side of A5
 *
 *     D + alpha ((|grad F| r)^(1 + alpha) / D)^(1/alpha) <= (1 + alpha) D. */
#include "proof/domination/local_constant.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/holder.h"
#include "proof/inequality/statement.h"

typedef struct {
    Ledger *ledger;
    const Model *model;
    Dag *dag;
    Solver solver;
    Problem problem;
    Expr radius;             /* r */
    const char *radius_text; /* its definition */
    const char *change_text; /* what bounds the change of the gradient */
} Argument;

/* r >= 1, which serves as the epsilon of A5. */
static bool choose_radius(Argument *argument)
{
    Dag *dag = argument->dag;
    Derived *derived = ledger_derived(argument->ledger);
    Expr one = expr_integer(dag, 1);
    if (ledger_verdict(argument->ledger, STATEMENT_BOUNDED_MOMENT) == VERDICT_PROVED) {
        Expr moment = ledger_constant(argument->ledger, STATEMENT_BOUNDED_MOMENT, "C0");
        argument->radius =
            constant_above(dag, expr_sqrt(dag, constant_max(moment, one)), DIGITS_SHORT);
        argument->radius_text = dag_printf(dag, "r = %s", expr_text(dag, argument->radius));
    } else if (quantity_is_global(derived_second_moment(derived))) {
        argument->radius =
            expr_sqrt(dag, expr_add(dag, one, derived_second_moment(derived)->values.items[0]));
        argument->radius_text = "r² = 1 + E‖g‖²";
    } else if (quantity_is_global(derived_moment(derived))) {
        argument->radius =
            expr_pow(dag, expr_add(dag, one, derived_moment(derived)->values.items[0]),
                     expr_div(dag, one, expr_add(dag, one, argument->model->alpha)));
        argument->radius_text = "r^(1+α) = 1 + E‖g‖^(1+α)";
    }
    return argument->radius && expr_is_valid(argument->radius);
}

/* Each of these returns l r^(1 + alpha), or NULL. */
static Expr from_modulus(Argument *argument, Modulus modulus)
{
    Dag *dag = argument->dag;
    if (!modulus.holder)
        return NULL;
    Expr alpha = argument->model->alpha, r = argument->radius;
    Expr d = expr_variable(dag, ROLE_SYMBOL, 0, "d", SIGNS_POSITIVE);
    Expr change = expr_add(dag, expr_mul(dag, modulus.holder, expr_pow(dag, d, alpha)),
                           expr_mul(dag, modulus.lipschitz, d));
    argument->change_text = expr_text(dag, change);
    Expr power = expr_pow(dag, r, expr_add(dag, alpha, expr_integer(dag, 1)));
    return expr_add(dag, expr_mul(dag, modulus.holder, power),
                    expr_mul(dag, modulus.lipschitz, expr_power_si(dag, r, 2)));
}

static Expr from_ledger(Argument *argument)
{
    Expr zero = expr_integer(argument->dag, 0);
    if (ledger_verdict(argument->ledger, STATEMENT_HOLDER) == VERDICT_PROVED)
        return from_modulus(
            argument, (Modulus){ledger_constant(argument->ledger, STATEMENT_HOLDER, "L"), zero});
    if (ledger_verdict(argument->ledger, STATEMENT_LIPSCHITZ) == VERDICT_PROVED)
        return from_modulus(
            argument, (Modulus){zero, ledger_constant(argument->ledger, STATEMENT_LIPSCHITZ, "L")});
    return NULL;
}

/* |Hess F|, if the gradient is the integral of its formula along almost every line; else NULL. */
static Expr hessian_norm(const Argument *argument)
{
    Setting setting;
    if (!setting_of_hessian(&setting, argument->ledger, (Region){0}) || setting.domain.count > 0)
        return NULL;
    const Quantity *hessian = derived_hessian(ledger_derived(argument->ledger));
    return expr_spectral(argument->dag, hessian->values.items, argument->model->parameters.count);
}

/* With R = sqrt(1 + |x|^2), let |Hess F| <= K R^-s and |grad F| <= M R^(1 - s). Over a distance
 * d <= R/2 the gradient changes by at most 2 K R^-s d. Over a longer one it changes by at most
 * M (R^(1 - s) + (R + d)^(1 - s)) <= M (2^(1 - s) + 3^(1 - s)) d^(1 - s) <= 5 M R^-s d. */
static Expr from_decay(Argument *argument, Expr s, Expr slope)
{
    Dag *dag = argument->dag;
    ExprList x = argument->model->parameters;
    Expr one = expr_integer(dag, 1), hessian = hessian_norm(argument);
    if (!hessian || !constant_is_less(expr_integer(dag, 0), s) || constant_is_less(one, s))
        return NULL;
    Expr size = expr_sqrt(dag, expr_add(dag, one, expr_dot(dag, x.items, x.items, x.count)));
    Expr weight = expr_pow(dag, size, s);
    Expr m = solver_bound(argument->solver, &argument->problem,
                          expr_mul(dag, slope, expr_div(dag, weight, size)));
    Expr k = m ? solver_bound(argument->solver, &argument->problem, expr_mul(dag, hessian, weight))
               : NULL;
    if (!k)
        return NULL;
    Expr factor = constant_max(expr_mul(dag, expr_integer(dag, 2), k),
                               expr_mul(dag, expr_integer(dag, 5), m));
    Expr local = expr_div(dag, factor, weight);
    argument->change_text = dag_printf(dag, "d · %s", expr_text(dag, local));
    return expr_mul(dag, local, expr_power_si(dag, argument->radius, 2));
}

/* The ball of radius r about x lies among the points x + r v with every |v_i| <= 1. */
static Expr from_hessian(Argument *argument)
{
    Dag *dag = argument->dag;
    ExprList x = argument->model->parameters;
    Expr hessian = hessian_norm(argument), one = expr_integer(dag, 1);
    if (!hessian)
        return NULL;
    Scope *scope = &argument->problem.scope;
    ExprList v = scope_fresh_variables(scope, hessian, x.count);
    Expr *moved = DAG_NEW(dag, Expr, x.count);
    for (size_t i = 0; i < x.count; i++) {
        *scope = scope_assume(scope, expr_add(dag, v.items[i], one), SIGNS_NONNEGATIVE);
        *scope = scope_assume(scope, expr_sub(dag, v.items[i], one), SIGNS_NONPOSITIVE);
        moved[i] = expr_add(dag, x.items[i], expr_mul(dag, argument->radius, v.items[i]));
    }
    argument->change_text = "d times the largest ‖∇²F‖ within r";
    return expr_mul(dag, expr_substitute(dag, hessian, x, (ExprList){moved, x.count}),
                    expr_power_si(dag, argument->radius, 2));
}

static Expr variation_term(Argument *argument, Variation variation, Expr decay, Expr slope)
{
    switch (variation) {
    case VARIATION_PROVED:
        return from_ledger(argument);
    case VARIATION_MODULUS:
        return from_modulus(argument, gradient_modulus(argument->ledger, true, argument->solver));
    case VARIATION_DECAY:
        return from_decay(argument, decay, slope);
    default:
        return from_hessian(argument);
    }
}

static void explain(Conclusion *account, const Argument *argument)
{
    Dag *dag = argument->dag;
    account->reason =
        dag_printf(dag,
                   "take G = r^(1+α) and 𝓛 = (right side)/((1+α) G), where %s; over a distance "
                   "d ≤ r, ∇F changes by at most %s",
                   argument->radius_text, argument->change_text);
    conclusion_add_step(account, dag,
                        dag_printf(dag, "Let %s, so that r^(1+α) is at least the moment and ε = 1.",
                                   argument->radius_text));
    conclusion_add_step(
        account, dag,
        dag_printf(dag, "Over a distance d ≤ r, ∇F changes by at most %s.", argument->change_text));
    conclusion_add_step(account, dag,
                        "Let D be the right side over 1 + α. That bound at d = r, times r, is at "
                        "most D, and so is ‖∇F‖ r.");
    conclusion_add_step(account, dag,
                        "So 𝓛 = D/r^(1+α) is a majorant, and the left side is at most D + α D.");
}

bool bound_by_local_constant(Expr constants[3], Ledger *ledger, Variation variation, Expr decay,
                             Solver solver, Conclusion *account)
{
    Dag *dag = ledger_dag(ledger);
    Derived *derived = ledger_derived(ledger);
    const Quantity *objective = derived_objective(derived), *gradient = derived_gradient(derived);
    Argument argument = {
        .ledger = ledger, .model = ledger_model(ledger), .dag = dag, .solver = solver};
    if (ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED || !quantity_is_global(objective) ||
        !quantity_is_global(gradient) || !choose_radius(&argument))
        return false;
    Expr one = expr_integer(dag, 1);
    Expr slope = expr_norm(dag, gradient->values.items, gradient->values.count);
    Expr gap =
        expr_sub(dag, objective->values.items[0], ledger_constant(ledger, STATEMENT_A1, "F_lb"));
    argument.problem =
        (Problem){derived, scope_new(argument.model, (Region){0}, ledger_deadline(ledger)), NULL,
                  EXPR_LIST(dag, one, gap, expr_power_si(dag, slope, 2)), gap};
    Expr change = variation_term(&argument, variation, decay, slope);
    if (!change)
        return false;
    argument.problem.lhs = expr_max(dag, change, expr_mul(dag, slope, argument.radius));
    const Expr *found = solver_answer(solver, &argument.problem);
    if (!found)
        return false;

    for (size_t i = 0; i < 3; i++) {
        Expr part = i == 0 && expr_is_zero(found[0]) ? one : found[i]; /* so that D > 0 */
        constants[i] = constant_above(
            dag, expr_mul(dag, expr_add(dag, one, argument.model->alpha), part), DIGITS_SHORT);
    }
    if (account)
        explain(account, &argument);
    return true;
}

static bool check_local_constant(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                                 const Proof *proof)
{
    static const char *const names[] = {"C1", "C2", "C3"};
    Dag *dag = ledger_dag(ledger);
    slong variation = 0;
    Replay replay = {proof, 0};
    Expr constants[3];
    if (statement->kind != STATEMENT_A5 || proof->hints.count != 2 ||
        !expr_get_integer(&variation, proof->hints.items[0], 0, VARIATION_COUNT - 1) ||
        !bound_by_local_constant(constants, ledger, (Variation)variation, proof->hints.items[1],
                                 solver_replaying(&replay), conclusion))
        return false;
    for (size_t i = 0; i < 3; i++)
        conclusion_add_constant(conclusion, dag, names[i], constants[i]);
    conclusion_add_constant(conclusion, dag, "F_lb", ledger_constant(ledger, STATEMENT_A1, "F_lb"));
    conclusion->verdict = VERDICT_PROVED;
    return true;
}

const Rule rule_local_constant = {"local_constant", check_local_constant};
