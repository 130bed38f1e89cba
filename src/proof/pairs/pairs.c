#include "proof/pairs/pairs.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/inequality/sign.h"
#include "proof/pairs/near.h"
#include "proof/pairs/powers.h"
#include "proof/table/subject.h"

#include <string.h>

enum { PRECISION = 128 };

const char *const pairs_rules[NEAR_WAYS] = {"pairs.hessian", "pairs.powers", "pairs.seminorm"};

NearWay pairs_way(const char *rule)
{
    NearWay way = 0;
    while (way < NEAR_WAYS && strcmp(rule, pairs_rules[way]) != 0)
        way++;
    return way;
}

/* A second copy of the parameters. */
static ExprList partners_of(const Model *model)
{
    Dag *dag = model->dag;
    size_t dimension = model->parameters.count;
    Expr *partners = DAG_NEW(dag, Expr, dimension);
    for (size_t j = 0; j < dimension; j++)
        partners[j] =
            expr_variable(dag, ROLE_PARAMETER, dimension + j,
                          dag_printf(dag, "%s'", model->parameters.items[j]->name), SIGNS_ANY);
    return (ExprList){partners, dimension};
}

/* The parameters range over the model's ball, and their partners over another. */
static Maximand on_two_balls(const Model *model, Expr objective, Expr radius, ExprList other_center,
                             Expr other_radius)
{
    Dag *dag = model->dag;
    Maximand first =
        maximand_on_ball(dag, model->laws, objective, model->parameters, model->center, radius);
    Maximand second = maximand_on_ball(dag, model->laws, objective, partners_of(model),
                                       other_center, other_radius);
    first.variables = expr_list_join(dag, first.variables, second.variables);
    first.center = expr_list_join(dag, first.center, second.center);
    first.radii = expr_list_join(dag, first.radii, second.radii);
    first.ball_count = 2;
    return first;
}

bool pairs_domain(Domain *domain, Ledger *ledger)
{
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    *domain = domain_join(ledger_dag(ledger), gradient->domain, gradient->switches);
    return !gradient->obstacle && (gradient->continuous || gradient->switches.count > 0);
}

Maximand far_maximand(Ledger *ledger, Expr radius, Expr reach)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    ExprList here = model->parameters, gradient = derived_gradient(ledger_derived(ledger))->values;
    size_t dimension = here.count;
    Expr *steps = DAG_NEW(dag, Expr, dimension), *changes = DAG_NEW(dag, Expr, dimension);
    ExprList there = partners_of(model), moved = expr_substitute_all(dag, gradient, here, there);
    for (size_t j = 0; j < dimension; j++) {
        steps[j] = expr_sub(dag, here.items[j], there.items[j]);
        changes[j] = expr_sub(dag, gradient.items[j], moved.items[j]);
    }
    Expr square =
        expr_max(dag, expr_dot(dag, steps, steps, dimension), expr_mul(dag, reach, reach));
    Expr scale = expr_pow(dag, square, model->alpha);
    return on_two_balls(model, expr_div(dag, expr_dot(dag, changes, changes, dimension), scale),
                        radius, model->center, radius);
}

/* The partners are the direction from one point to the other. */
static Maximand powers_maximand(Ledger *ledger, Expr radius, Expr reach)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Expr *origin = DAG_NEW(dag, Expr, model->parameters.count);
    for (size_t j = 0; j < model->parameters.count; j++)
        origin[j] = expr_integer(dag, 0);
    Expr bound = powers_quotient_bound(ledger_derived(ledger), radius, reach, partners_of(model));
    return on_two_balls(model, bound, radius, (ExprList){origin, model->parameters.count},
                        expr_integer(dag, 1));
}

/* By the mean value inequality, the quotient is at most |Hess F| reach^(1 - alpha). */
Maximand near_maximand(Expr *factor, Ledger *ledger, Expr radius, Expr reach, NearWay way)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Derived *derived = ledger_derived(ledger);
    Maximand near = maximand_on_ball(dag, model->laws, expr_failed(dag), model->parameters,
                                     model->center, radius);
    *factor = expr_integer(dag, 1);
    if (way == NEAR_BY_POWERS)
        return powers_maximand(ledger, radius, reach);
    if (way == NEAR_BY_SEMINORM) {
        near.objective = near_quotient_bound(derived, radius, reach);
        return near;
    }
    const Quantity *gradient = derived_gradient(derived), *hessian = derived_hessian(derived);
    bool is_formal_only = hessian->off_switches &&
                          expr_has(derived_objective(derived)->values.items[0], HAS_EXPECT) &&
                          !quantity_is_locally_lipschitz(gradient);
    if (hessian->obstacle || is_formal_only || switches_everywhere(hessian->switches) ||
        domain_join(dag, gradient->domain, hessian->domain).count > gradient->domain.count)
        return near;
    *factor = expr_pow(dag, reach, expr_sub(dag, *factor, model->alpha));
    near.objective = expr_spectral(dag, hessian->values.items, model->parameters.count);
    near.almost_everywhere = hessian->off_switches;
    near.switches = hessian->switches;
    return near;
}

void near_bound(arf_t hi, const Model *model, Expr bound, Expr factor)
{
    LOCAL_INTERVAL(product);
    arf_pos_inf(hi);
    if (enclose_range(&product, model->dag, model->laws, expr_mul(model->dag, bound, factor),
                      PRECISION) >= REGULARITY_DEFINED)
        arf_set(hi, product.hi);
}

void global_holder_bound(arf_t hi, const Ledger *ledger)
{
    Expr constant = ledger_constant(ledger, STATEMENT_HOLDER, "L");
    arf_pos_inf(hi);
    if (constant)
        arf_set_fmpq(hi, constant->value, PRECISION, ARF_RND_CEIL);
}

static bool check_upper_end(Ledger *ledger, const Entry *entry)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    const Proof *proof = entry->proof;
    LOCAL_ARF(bound);
    global_holder_bound(bound, ledger);
    if (arf_cmp(bound, entry->value.hi) <= 0)
        return true;
    if (proof->hints.count != 2 || !expr_is_rational(proof->hints.items[0]) ||
        !expr_is_rational(proof->hints.items[1]) || proof->hints.items[0]->signs != SIGNS_POSITIVE)
        return false;

    Expr reach = proof->hints.items[0], factor = NULL;
    Maximand near = near_maximand(&factor, ledger, entry->radius, reach, pairs_way(proof->rule));
    near_bound(bound, model, proof->hints.items[1], factor);
    if (!expr_is_valid(near.objective) || arf_cmp(bound, entry->value.hi) > 0)
        return false;
    arf_set_fmpq(bound, proof->hints.items[1]->value, PRECISION, ARF_RND_FLOOR);
    if (!check_maximum(dag, &near, bound, proof->premises[PAIRS_NEAR], ledger_deadline(ledger)))
        return false;

    Expr diameter = expr_add(dag, entry->radius, entry->radius);
    Maximand far = far_maximand(ledger, entry->radius, reach);
    arf_mul(bound, entry->value.hi, entry->value.hi, PRECISION, ARF_RND_FLOOR);
    return fmpq_cmp(reach->value, diameter->value) >= 0 ||
           check_maximum(dag, &far, bound, proof->premises[PAIRS_FAR], ledger_deadline(ledger));
}

bool check_entry_by_pairs(Ledger *ledger, const Entry *entry)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Domain domain;
    Scope scope = scope_new(model, (Region){.radius = entry->radius}, ledger_deadline(ledger));
    if (entry->key != ENTRY_L || entry->proof->premise_count != PAIRS_PREMISES ||
        !pairs_domain(&domain, ledger) ||
        !check_domain(&scope, domain, entry->proof->premises[PAIRS_DOMAIN]))
        return false;
    Maximand quotient = far_maximand(ledger, entry->radius, expr_integer(dag, 0));
    LOCAL_ARF(square);
    arf_mul(square, entry->value.lo, entry->value.lo, PRECISION, ARF_RND_CEIL);
    return (arf_sgn(entry->value.lo) <= 0 ||
            (entry->at.count == entry->to.count &&
             check_attained(dag, &quotient, square, expr_list_join(dag, entry->at, entry->to)))) &&
           check_upper_end(ledger, entry);
}
