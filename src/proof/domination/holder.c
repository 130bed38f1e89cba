/* Below an expectation, the two constants of a modulus may be random. */
#include "proof/domination/holder.h"

#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/terms.h"

#include <string.h>

/* Affine forms stretch distances by at most their Frobenius norm. */
static Modulus through_affine_forms(Moduli *moduli, Expr e)
{
    Dag *dag = moduli->dag;
    ExprList forms = {0};
    Modulus outer = modulus_in_forms(&forms, moduli, e);
    if (!outer.holder)
        return outer;
    Expr squares = expr_integer(dag, 0);
    for (size_t i = 0; i < forms.count; i++) {
        ExprList slopes = expr_gradient(dag, forms.items[i], moduli->model->parameters);
        squares = expr_add(dag, squares, expr_dot(dag, slopes.items, slopes.items, slopes.count));
    }
    Expr stretch = expr_sqrt(dag, squares);
    return (Modulus){expr_mul(dag, outer.holder, expr_pow(dag, stretch, moduli->exponent)),
                     expr_mul(dag, outer.lipschitz, stretch)};
}

static Modulus modulus_of(Moduli *moduli, Expr e);

static Modulus of_sum(Moduli *moduli, Expr e)
{
    Dag *dag = moduli->dag;
    Modulus total = {expr_integer(dag, 0), expr_integer(dag, 0)};
    ExprList terms = expr_summands(dag, e);
    for (size_t i = 0; i < terms.count; i++) {
        Modulus part = modulus_of(moduli, terms.items[i]);
        if (!part.holder)
            return through_affine_forms(moduli, e);
        total = (Modulus){expr_add(dag, total.holder, part.holder),
                          expr_add(dag, total.lipschitz, part.lipschitz)};
    }
    return total;
}

static Expr mean_above(const Moduli *moduli, Expr random)
{
    return constant_above_means(ledger_derived(moduli->ledger), expr_expect(moduli->dag, random));
}

static Modulus modulus_of(Moduli *moduli, Expr e)
{
    Dag *dag = moduli->dag;
    if (!expr_has(e, HAS_PARAMETER))
        return (Modulus){expr_integer(dag, 0), expr_integer(dag, 0)};
    if (deadline_passed(ledger_deadline(moduli->ledger)))
        return (Modulus){0};
    if (has_several_terms(e))
        return of_sum(moduli, e);
    if (e->kind == EXPR_EXPECT) {
        Modulus body = modulus_of(moduli, e->operands[0]);
        return body.holder
                   ? (Modulus){mean_above(moduli, body.holder), mean_above(moduli, body.lipschitz)}
                   : body;
    }
    Separated parts = separate_factors(dag, e, HAS_PARAMETER);
    if (parts.with == e)
        return through_affine_forms(moduli, e);
    Modulus modulus = modulus_of(moduli, parts.with);
    Expr size = expr_abs(dag, parts.without);
    return modulus.holder ? (Modulus){expr_mul(dag, size, modulus.holder),
                                      expr_mul(dag, size, modulus.lipschitz)}
                          : modulus;
}

static Modulus of_components(Moduli *moduli, ExprList gradient)
{
    Dag *dag = moduli->dag;
    g_autofree Expr *holder = g_new(Expr, gradient.count);
    g_autofree Expr *lipschitz = g_new(Expr, gradient.count);
    for (size_t i = 0; i < gradient.count; i++) {
        Modulus part = modulus_of(moduli, gradient.items[i]);
        if (!part.holder)
            return part;
        holder[i] = part.holder;
        lipschitz[i] = part.lipschitz;
    }
    return (Modulus){expr_norm(dag, holder, gradient.count),
                     expr_norm(dag, lipschitz, gradient.count)};
}

/* A closed form may hide the parts that the gradient of the loss shows. */
static Modulus of_draws(Moduli *moduli)
{
    Derived *derived = ledger_derived(moduli->ledger);
    const Quantity *draw = derived_loss_gradient(derived);
    if (!quantity_is_global(draw) || !derived_interchanges(derived))
        return (Modulus){0};
    Expr *means = DAG_NEW(moduli->dag, Expr, draw->values.count);
    for (size_t i = 0; i < draw->values.count; i++)
        means[i] = expr_expect(moduli->dag, draw->values.items[i]);
    return of_components(moduli, (ExprList){means, draw->values.count});
}

Modulus gradient_modulus(Ledger *ledger, bool mixed, Solver solver)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    if (!quantity_is_global(gradient))
        return (Modulus){0};
    Moduli *moduli = moduli_new(ledger, ledger_model(ledger)->alpha, mixed, solver);
    Modulus modulus = {0};
    if (!mixed && ledger_verdict(ledger, STATEMENT_LIPSCHITZ) == VERDICT_PROVED)
        modulus = modulus_by_boundedness(
            moduli, expr_norm(dag, gradient->values.items, gradient->values.count),
            ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"));
    if (!modulus.holder)
        modulus = of_components(moduli, gradient->values);
    if (!modulus.holder)
        modulus = of_draws(moduli);
    if (!modulus.holder)
        return modulus;
    modulus = (Modulus){constant_above(dag, modulus.holder, DIGITS_KEPT),
                        constant_above(dag, modulus.lipschitz, DIGITS_KEPT)};
    return expr_is_rational(modulus.holder) && expr_is_rational(modulus.lipschitz) ? modulus
                                                                                   : (Modulus){0};
}

Expr holder_quotient(Ledger *ledger, ExprList others)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    ExprList here = derived_gradient(ledger_derived(ledger))->values;
    ExprList there = expr_substitute_all(dag, here, model->parameters, others);
    g_autofree Expr *changes = g_new(Expr, here.count);
    g_autofree Expr *steps = g_new(Expr, here.count);
    for (size_t i = 0; i < here.count; i++) {
        changes[i] = expr_sub(dag, here.items[i], there.items[i]);
        steps[i] = expr_sub(dag, model->parameters.items[i], others.items[i]);
    }
    return expr_div(dag, expr_norm(dag, changes, here.count),
                    expr_pow(dag, expr_norm(dag, steps, here.count), model->alpha));
}

static Expr quotient_at(Ledger *ledger, ExprList pair)
{
    const Model *model = ledger_model(ledger);
    size_t count = model->parameters.count;
    if (pair.count != 2 * count || !expr_list_is_rational(pair) ||
        memcmp(pair.items, pair.items + count, count * sizeof(Expr)) == 0)
        return expr_failed(model->dag);
    return constant_below_value(model,
                                holder_quotient(ledger, (ExprList){pair.items + count, count}),
                                model->parameters, (ExprList){pair.items, count});
}

static bool check_holder(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                         const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    if (statement->kind != STATEMENT_HOLDER)
        return false;
    Replay replay = {proof, 0};
    Modulus modulus = gradient_modulus(ledger, false, solver_replaying(&replay));
    if (!modulus.holder || !expr_is_zero(modulus.lipschitz))
        return false;
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason =
        "each part of ∇F has a slope that decays as |t|^(α−1), or is Lipschitz and "
        "bounded";
    conclusion_add_step(conclusion, dag,
                        "A continuous h with ‖∇h(t)‖ ≤ c ‖t‖^(α−1) is α-Hölder with the constant "
                        "2^(1−α) c/α, and one with ‖∇h‖ ≤ K and ‖h‖ ≤ M with K^α (2M)^(1−α).");
    conclusion_add_step(conclusion, dag,
                        "∇F is a sum or mean of such functions of affine forms in θ, so their "
                        "constants add.");
    conclusion_add_constant(conclusion, dag, "L", modulus.holder);
    conclusion_set_best_between(conclusion, dag, quotient_at(ledger, proof->hints), modulus.holder);
    return true;
}

const Rule rule_holder = {"holder_parts", check_holder};
