/* In the comments, alpha is the exponent. */
#include "proof/domination/modulus.h"

#include "expr/transform.h"
#include "proof/domination/cell.h"
#include "proof/domination/constant.h"
#include "proof/domination/pattern.h"
#include "proof/domination/terms.h"
#include "proof/inequality/cases.h"

Moduli *moduli_new(Ledger *ledger, Expr exponent, bool mixed, Solver solver)
{
    Dag *dag = ledger_dag(ledger);
    GHashTable *known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Moduli *moduli = DAG_NEW(dag, Moduli, 1);
    *moduli = (Moduli){ledger,
                       ledger_model(ledger),
                       dag,
                       exponent,
                       mixed,
                       solver,
                       dag_adopt(dag, known, (GDestroyNotify)g_hash_table_unref)};
    return moduli;
}

static const Expr *solve(const Moduli *moduli, const Scope *scope, Expr lhs, ExprList terms)
{
    Problem problem = {ledger_derived(moduli->ledger), *scope, lhs, terms, NULL};
    return solver_answer(moduli->solver, &problem);
}

static bool is_defined(const Moduli *moduli, const Scope *scope, Expr e)
{
    g_autoptr(Cell) cell = cell_new(scope, ledger_derived(moduli->ledger), (ExprList){0});
    return cell_defines(cell, e);
}

/* What is asked of |grad h| away from t = 0. */
typedef enum { SLOPE_DECAYS, SLOPE_BOUNDED, SLOPE_MIXED } Slope;

/* Raises `bound` so that |grad h| <= holder |t|^(alpha - 1) + lipschitz on the scope. */
static bool bound_slope(Modulus *bound, const Moduli *moduli, const Scope *scope, Expr h,
                        ExprList t, Slope slope)
{
    Dag *dag = moduli->dag;
    h = scope_resolve(scope, h);
    ExprList gradient = expr_gradient(dag, h, t);
    Expr size = expr_norm(dag, gradient.items, gradient.count), one = expr_integer(dag, 1);
    Expr weight = expr_pow(dag, scope_resolve(scope, expr_norm(dag, t.items, t.count)),
                           expr_sub(dag, moduli->exponent, one));
    if (!is_defined(moduli, scope, h) || !is_defined(moduli, scope, size))
        return false;
    const Expr *found =
        solve(moduli, scope, slope == SLOPE_DECAYS ? expr_div(dag, size, weight) : size,
              slope == SLOPE_MIXED ? EXPR_LIST(dag, one, weight) : EXPR_LIST(dag, one));
    if (found && slope != SLOPE_BOUNDED)
        bound->holder = constant_max(bound->holder, found[slope == SLOPE_MIXED]);
    if (found && slope != SLOPE_DECAYS)
        bound->lipschitz = constant_max(bound->lipschitz, found[0]);
    return found != NULL;
}

/* A continuous h is the integral of its gradient along almost every line, and on a segment of
 * length d the integral of |t|^(alpha - 1) is at most 2^(1 - alpha) d^alpha / alpha. */
static Modulus by_slope(const Moduli *moduli, Expr h, ExprList t, Slope slope)
{
    Dag *dag = moduli->dag;
    Expr alpha = moduli->exponent, zero = expr_integer(dag, 0);
    Scope all = scope_new(moduli->model, (Region){0}, ledger_deadline(moduli->ledger));
    Scope sides[] = {scope_assume(&all, t.items[0], SIGNS_POSITIVE),
                     scope_assume(&all, t.items[0], SIGNS_NEGATIVE)};
    if (t.count > 1) {
        sides[0] = scope_assume(&all, expr_dot(dag, t.items, t.items, t.count), SIGNS_POSITIVE);
        sides[0] = scope_assume(sides, expr_norm(dag, t.items, t.count), SIGNS_POSITIVE);
    }
    Modulus bound = {zero, zero};
    for (size_t i = 0; i < (t.count > 1 ? 1 : 2); i++)
        if (!bound_slope(&bound, moduli, &sides[i], h, t, slope))
            return (Modulus){0};
    Expr integral = expr_pow(dag, expr_integer(dag, 2), expr_sub(dag, expr_integer(dag, 1), alpha));
    bound.holder = expr_mul(dag, bound.holder, expr_div(dag, integral, alpha));
    return bound;
}

/* min(K d, 2 M) <= K^alpha (2 M)^(1 - alpha) d^alpha, for a function of size at most M. */
Modulus modulus_by_boundedness(const Moduli *moduli, Expr size, Expr lipschitz)
{
    Dag *dag = moduli->dag;
    Scope all = scope_new(moduli->model, (Region){0}, ledger_deadline(moduli->ledger));
    const Expr *largest = solve(moduli, &all, size, EXPR_LIST(dag, expr_integer(dag, 1)));
    if (!largest)
        return (Modulus){0};
    Expr spread = expr_add(dag, largest[0], largest[0]);
    return (Modulus){constant_geometric_mean(dag, lipschitz, spread, moduli->exponent),
                     expr_integer(dag, 0)};
}

static bool is_continuous(const Moduli *moduli, Expr h, ExprList t)
{
    Dag *dag = moduli->dag;
    if (!expr_is_rational(constant_below_value(moduli->model, h, t, origin_of(dag, t.count))))
        return false;
    const Quantity *resolved =
        derived_resolve(ledger_derived(moduli->ledger), EXPR_LIST(dag, h), (Domain){0});
    return quantity_is_global(resolved) && resolved->continuous;
}

static Modulus of_pattern(const Moduli *moduli, Expr h, ExprList t)
{
    if (!is_continuous(moduli, h, t))
        return (Modulus){0};
    Modulus modulus = by_slope(moduli, h, t, moduli->mixed ? SLOPE_MIXED : SLOPE_DECAYS);
    if (modulus.holder || moduli->mixed)
        return modulus;
    modulus = by_slope(moduli, h, t, SLOPE_BOUNDED);
    return modulus.holder
               ? modulus_by_boundedness(moduli, expr_abs(moduli->dag, h), modulus.lipschitz)
               : modulus;
}

/* The first parameters stand for the forms. */
Modulus modulus_in_forms(ExprList *forms, Moduli *moduli, Expr e)
{
    ExprList names = moduli->model->parameters;
    Pattern pattern = pattern_of(moduli->model, e, names);
    if (!expr_is_valid(pattern.outer) || expr_has(pattern.outer, HAS_RANDOM) ||
        pattern.forms.count == 0)
        return (Modulus){0};
    *forms = pattern.forms;
    Modulus *modulus = g_hash_table_lookup(moduli->known, pattern.outer);
    if (!modulus) {
        modulus = g_new(Modulus, 1);
        *modulus = of_pattern(moduli, pattern.outer, (ExprList){names.items, forms->count});
        g_hash_table_insert(moduli->known, (gpointer)pattern.outer, modulus);
    }
    return *modulus;
}
