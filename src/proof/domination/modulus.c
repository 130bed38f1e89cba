#include "proof/domination/modulus.h"

#include "expr/transform.h"
#include "proof/domination/cell.h"
#include "proof/domination/constant.h"
#include "proof/domination/pattern.h"
#include "proof/domination/terms.h"
#include "proof/inequality/cases.h"

#include <string.h>

/* While the DAG is walked, the two constants of a modulus may still be random. */
typedef struct {
    Ledger *ledger;
    const Model *model;
    Dag *dag;
    bool mixed;
    Solver solver;
    GHashTable *known; /* pattern -> Modulus */
} Walk;

static const Expr *solve(const Walk *walk, const Scope *scope, Expr lhs, ExprList terms)
{
    Problem problem = {ledger_derived(walk->ledger), *scope, lhs, terms, NULL};
    return solver_answer(walk->solver, &problem);
}

static bool is_defined(const Walk *walk, const Scope *scope, Expr e)
{
    g_autoptr(Cell) cell = cell_new(scope, ledger_derived(walk->ledger), (ExprList){0});
    return cell_defines(cell, e);
}

/* What is asked of |grad h| away from t = 0. */
typedef enum { SLOPE_DECAYS, SLOPE_BOUNDED, SLOPE_MIXED } Slope;

/* Raises `bound` so that |grad h| <= holder |t|^(alpha - 1) + lipschitz on the scope. */
static bool bound_slope(Modulus *bound, const Walk *walk, const Scope *scope, Expr h, ExprList t,
                        Slope slope)
{
    Dag *dag = walk->dag;
    h = scope_resolve(scope, h);
    ExprList gradient = expr_gradient(dag, h, t);
    Expr size = expr_norm(dag, gradient.items, gradient.count), one = expr_integer(dag, 1);
    Expr weight = expr_pow(dag, scope_resolve(scope, expr_norm(dag, t.items, t.count)),
                           expr_sub(dag, walk->model->alpha, one));
    if (!is_defined(walk, scope, h) || !is_defined(walk, scope, size))
        return false;
    const Expr *found =
        solve(walk, scope, slope == SLOPE_DECAYS ? expr_div(dag, size, weight) : size,
              slope == SLOPE_MIXED ? EXPR_LIST(dag, one, weight) : EXPR_LIST(dag, one));
    if (found && slope != SLOPE_BOUNDED)
        bound->holder = constant_max(bound->holder, found[slope == SLOPE_MIXED]);
    if (found && slope != SLOPE_DECAYS)
        bound->lipschitz = constant_max(bound->lipschitz, found[0]);
    return found != NULL;
}

/* A continuous h is the integral of its gradient along almost every line, and on a segment of
 * length d the integral of |t|^(alpha - 1) is at most 2^(1 - alpha) d^alpha / alpha. */
static Modulus by_slope(const Walk *walk, Expr h, ExprList t, Slope slope)
{
    Dag *dag = walk->dag;
    Expr alpha = walk->model->alpha, zero = expr_integer(dag, 0);
    Scope all = scope_new(walk->model, (Region){0}, ledger_deadline(walk->ledger));
    Scope sides[] = {scope_assume(&all, t.items[0], SIGNS_POSITIVE),
                     scope_assume(&all, t.items[0], SIGNS_NEGATIVE)};
    if (t.count > 1) {
        sides[0] = scope_assume(&all, expr_dot(dag, t.items, t.items, t.count), SIGNS_POSITIVE);
        sides[0] = scope_assume(sides, expr_norm(dag, t.items, t.count), SIGNS_POSITIVE);
    }
    Modulus bound = {zero, zero};
    for (size_t i = 0; i < (t.count > 1 ? 1 : 2); i++)
        if (!bound_slope(&bound, walk, &sides[i], h, t, slope))
            return (Modulus){0};
    Expr integral = expr_pow(dag, expr_integer(dag, 2), expr_sub(dag, expr_integer(dag, 1), alpha));
    bound.holder = expr_mul(dag, bound.holder, expr_div(dag, integral, alpha));
    return bound;
}

/* min(K d, 2 M) <= K^alpha (2 M)^(1 - alpha) d^alpha, for a function of size at most M. */
static Modulus by_boundedness(const Walk *walk, Expr size, Expr lipschitz)
{
    Dag *dag = walk->dag;
    Scope all = scope_new(walk->model, (Region){0}, ledger_deadline(walk->ledger));
    const Expr *largest = solve(walk, &all, size, EXPR_LIST(dag, expr_integer(dag, 1)));
    if (!largest)
        return (Modulus){0};
    Expr spread = expr_add(dag, largest[0], largest[0]);
    return (Modulus){constant_geometric_mean(dag, lipschitz, spread, walk->model->alpha),
                     expr_integer(dag, 0)};
}

static bool is_continuous(const Walk *walk, Expr h, ExprList t)
{
    Dag *dag = walk->dag;
    if (!expr_is_rational(constant_below_value(walk->model, h, t, origin_of(dag, t.count))))
        return false;
    const Quantity *resolved =
        derived_resolve(ledger_derived(walk->ledger), EXPR_LIST(dag, h), (Domain){0});
    return quantity_is_global(resolved) && resolved->continuous;
}

static Modulus of_pattern(const Walk *walk, Expr h, ExprList t)
{
    if (!is_continuous(walk, h, t))
        return (Modulus){0};
    Modulus modulus = by_slope(walk, h, t, walk->mixed ? SLOPE_MIXED : SLOPE_DECAYS);
    if (modulus.holder || walk->mixed)
        return modulus;
    modulus = by_slope(walk, h, t, SLOPE_BOUNDED);
    return modulus.holder ? by_boundedness(walk, expr_abs(walk->dag, h), modulus.lipschitz)
                          : modulus;
}

/* As a function of its affine forms, which stretch distances by at most their Frobenius norm. */
static Modulus through_affine_forms(Walk *walk, Expr e)
{
    Dag *dag = walk->dag;
    Pattern pattern = pattern_of(walk->model, e, walk->model->parameters);
    Expr h = pattern.outer;
    if (!expr_is_valid(h) || expr_has(h, HAS_RANDOM))
        return (Modulus){0};
    Modulus *modulus = g_hash_table_lookup(walk->known, h);
    if (!modulus) {
        modulus = g_new(Modulus, 1);
        *modulus =
            of_pattern(walk, h, (ExprList){walk->model->parameters.items, pattern.forms.count});
        g_hash_table_insert(walk->known, (gpointer)h, modulus);
    }
    if (!modulus->holder)
        return *modulus;
    Expr squares = expr_integer(dag, 0);
    for (size_t i = 0; i < pattern.forms.count; i++) {
        ExprList slopes = expr_gradient(dag, pattern.forms.items[i], walk->model->parameters);
        squares = expr_add(dag, squares, expr_dot(dag, slopes.items, slopes.items, slopes.count));
    }
    Expr stretch = expr_sqrt(dag, squares);
    return (Modulus){expr_mul(dag, modulus->holder, expr_pow(dag, stretch, walk->model->alpha)),
                     expr_mul(dag, modulus->lipschitz, stretch)};
}

static Modulus modulus_of(Walk *walk, Expr e);

static Modulus of_sum(Walk *walk, Expr e)
{
    Dag *dag = walk->dag;
    Modulus total = {expr_integer(dag, 0), expr_integer(dag, 0)};
    ExprList terms = expr_summands(dag, e);
    for (size_t i = 0; i < terms.count; i++) {
        Modulus part = modulus_of(walk, terms.items[i]);
        if (!part.holder)
            return through_affine_forms(walk, e);
        total = (Modulus){expr_add(dag, total.holder, part.holder),
                          expr_add(dag, total.lipschitz, part.lipschitz)};
    }
    return total;
}

static Expr mean_above(const Walk *walk, Expr random)
{
    return constant_above_means(ledger_derived(walk->ledger), expr_expect(walk->dag, random));
}

static Modulus modulus_of(Walk *walk, Expr e)
{
    Dag *dag = walk->dag;
    if (!expr_has(e, HAS_PARAMETER))
        return (Modulus){expr_integer(dag, 0), expr_integer(dag, 0)};
    if (deadline_passed(ledger_deadline(walk->ledger)))
        return (Modulus){0};
    if (has_several_terms(e))
        return of_sum(walk, e);
    if (e->kind == EXPR_EXPECT) {
        Modulus body = modulus_of(walk, e->operands[0]);
        return body.holder
                   ? (Modulus){mean_above(walk, body.holder), mean_above(walk, body.lipschitz)}
                   : body;
    }
    Separated parts = separate_factors(dag, e, HAS_PARAMETER);
    if (parts.with == e)
        return through_affine_forms(walk, e);
    Modulus modulus = modulus_of(walk, parts.with);
    Expr size = expr_abs(dag, parts.without);
    return modulus.holder ? (Modulus){expr_mul(dag, size, modulus.holder),
                                      expr_mul(dag, size, modulus.lipschitz)}
                          : modulus;
}

static Modulus of_components(Walk *walk, ExprList gradient)
{
    Dag *dag = walk->dag;
    g_autofree Expr *holder = g_new(Expr, gradient.count);
    g_autofree Expr *lipschitz = g_new(Expr, gradient.count);
    for (size_t i = 0; i < gradient.count; i++) {
        Modulus part = modulus_of(walk, gradient.items[i]);
        if (!part.holder)
            return part;
        holder[i] = part.holder;
        lipschitz[i] = part.lipschitz;
    }
    return (Modulus){expr_norm(dag, holder, gradient.count),
                     expr_norm(dag, lipschitz, gradient.count)};
}

/* A closed form may hide the parts that the gradient of the loss shows. */
static Modulus of_draws(Walk *walk)
{
    Derived *derived = ledger_derived(walk->ledger);
    const Quantity *draw = derived_loss_gradient(derived);
    if (!quantity_is_global(draw) || !derived_interchanges(derived))
        return (Modulus){0};
    Expr *means = DAG_NEW(walk->dag, Expr, draw->values.count);
    for (size_t i = 0; i < draw->values.count; i++)
        means[i] = expr_expect(walk->dag, draw->values.items[i]);
    return of_components(walk, (ExprList){means, draw->values.count});
}

Modulus gradient_modulus(Ledger *ledger, bool mixed, Solver solver)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    if (!quantity_is_global(gradient))
        return (Modulus){0};
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Walk walk = {ledger, ledger_model(ledger), dag, mixed, solver, known};
    Modulus modulus = {0};
    if (!mixed && ledger_verdict(ledger, STATEMENT_LIPSCHITZ) == VERDICT_PROVED)
        modulus =
            by_boundedness(&walk, expr_norm(dag, gradient->values.items, gradient->values.count),
                           ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"));
    if (!modulus.holder)
        modulus = of_components(&walk, gradient->values);
    if (!modulus.holder)
        modulus = of_draws(&walk);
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
