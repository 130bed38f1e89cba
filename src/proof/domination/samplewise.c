#include "proof/domination/samplewise.h"

#include "calculus/requirement.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/regularity/probit.h"

/* At least the norm of the Hessian of these terms. */
static Expr probit_curvature(const Model *model, ProbitSplit split)
{
    Dag *dag = model->dag;
    Expr sum = expr_integer(dag, 0);
    for (size_t i = 0; i < split.count; i++) {
        ExprList form = expr_gradient(dag, split.terms[i].u, model->parameters);
        sum = expr_add(dag, sum,
                       expr_mul(dag, expr_abs(dag, split.terms[i].coefficient),
                                expr_dot(dag, form.items, form.items, form.count)));
    }
    return expr_add(dag, sum, sum);
}

/* If f is L-smooth and f >= -m, a gradient step of 1/L shows |grad f|^2 <= 2 L (f + m). */
static bool by_smoothness(Expr constants[2], const Problem *problem, Solver solver)
{
    const Model *model = problem->scope.model;
    Dag *dag = model->dag;
    size_t order = model->parameters.count;
    ProbitSplit split = probit_split(model);
    if (model->gradient.count > 0 || expr_has(split.rest, HAS_SWITCH | HAS_SINGULARITY))
        return false;
    Expr depth = solver_bound(solver, problem, expr_neg(dag, model->loss));
    if (!depth)
        return false;

    ExprList gradient = expr_gradient(dag, split.rest, model->parameters);
    g_autofree Expr *hessian = g_new(Expr, order * order);
    for (size_t i = 0; i < order; i++)
        for (size_t j = 0; j <= i; j++)
            hessian[i * order + j] = hessian[j * order + i] =
                expr_derivative(dag, gradient.items[i], model->parameters.items[j]);
    Expr smoothness = solver_bound(
        solver, problem,
        expr_add(dag, expr_spectral(dag, hessian, order), probit_curvature(model, split)));
    if (!smoothness)
        return false;
    constants[1] = expr_add(dag, smoothness, smoothness);
    constants[0] = expr_mul(dag, constants[1], depth);
    return true;
}

const char *bound_samplewise(Expr constants[2], Ledger *ledger, Solver solver)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    const Quantity *draw = derived_sample_gradient(ledger_derived(ledger));
    if (!quantity_is_global(draw) ||
        !domain_follows(derived_calculus(ledger_derived(ledger)), NULL, model->loss_domain) ||
        expr_has(model->loss, HAS_PENDING | HAS_EXPECT))
        return NULL;
    Problem problem = {ledger_derived(ledger),
                       scope_new(model, (Region){0}, ledger_deadline(ledger)),
                       expr_dot(dag, draw->values.items, draw->values.items, draw->values.count),
                       EXPR_LIST(dag, expr_integer(dag, 1), model->loss), NULL};
    if (by_smoothness(constants, &problem, solver))
        return "every sample's loss is L-smooth and bounded below, so ‖g‖² ≤ 2 L (f − inf f)";
    const Expr *direct = solver_answer(solver, &problem);
    if (!direct)
        return NULL;
    constants[0] = direct[0];
    constants[1] = direct[1];
    return "‖g‖² is below an affine function of f for every sample";
}

static bool check_samplewise(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                             const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    bool has_gradient = ledger_verdict(ledger, STATEMENT_A2) == VERDICT_PROVED ||
                        ledger_verdict(ledger, STATEMENT_A3) == VERDICT_PROVED;
    if (statement->kind != STATEMENT_EXPECTED_SMOOTHNESS || !has_gradient ||
        ledger_verdict(ledger, STATEMENT_A1) != VERDICT_PROVED)
        return false;
    Replay replay = {proof, 0};
    Expr found[2];
    conclusion->reason = bound_samplewise(found, ledger, solver_replaying(&replay));
    if (!conclusion->reason)
        return false;

    Expr lower_bound = ledger_constant(ledger, STATEMENT_A1, "F_lb"), zero = expr_integer(dag, 0);
    Expr offset = constant_max(expr_add(dag, found[0], expr_mul(dag, found[1], lower_bound)), zero);
    conclusion_add_constant(conclusion, dag, "C0", constant_above(dag, offset, DIGITS_KEPT));
    conclusion_add_constant(conclusion, dag, "C1", found[1]);
    conclusion_add_constant(conclusion, dag, "C2", zero);
    conclusion_add_constant(conclusion, dag, "F_lb", lower_bound);
    conclusion_add_step(conclusion, dag, dag_printf(dag, "For all θ, %s.", conclusion->reason));
    conclusion_add_step(conclusion, dag, "Take the expectation of both sides.");
    conclusion->verdict = VERDICT_PROVED;
    return true;
}

const Rule rule_samplewise = {"samplewise", check_samplewise};
