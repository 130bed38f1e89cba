#include "proof/pairs/pairs.h"

#include "algebra/normal.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/inequality/sign.h"
#include "proof/pairs/near.h"
#include "proof/pairs/powers.h"
#include "proof/table/subject.h"

#include <string.h>

enum { PRECISION = 128 };

const char *const pairs_rules[NEAR_WAYS] = {"pairs.hessian", "pairs.powers", "pairs.seminorm",
                                            "pairs.weight"};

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

/* NULL unless the gradient, where it is continuous, is the integral of these values. */
static const Quantity *usable_hessian(Derived *derived)
{
    const Quantity *gradient = derived_gradient(derived), *hessian = derived_hessian(derived);
    if (hessian->obstacle || switches_everywhere(hessian->switches))
        return NULL;
    bool is_formal_only = hessian->off_switches &&
                          expr_has(derived_objective(derived)->values.items[0], HAS_EXPECT) &&
                          !quantity_is_locally_lipschitz(gradient);
    Domain both = domain_join(derived_model(derived)->dag, gradient->domain, hessian->domain);
    return is_formal_only || both.count > gradient->domain.count ? NULL : hessian;
}

/* The rational zero of the first switch that is a line in x, or the size of one; or NULL. */
static Expr singular_point(Dag *dag, Domain switches, Expr x)
{
    for (size_t i = 0; i < switches.count; i++) {
        Expr test = switches.items[i].value;
        test = expr_is_application(test, PRIMITIVE(ABS)) ? test->operands[0] : test;
        ExprList line = algebra_coefficients(dag, test, x);
        if (line.count == 2 && expr_list_is_rational(line))
            return expr_neg(dag, expr_div(dag, line.items[0], line.items[1]));
    }
    return NULL;
}

/* |e| |x - point|^exponent, multiplied out on each side so that singular factors meet the weight.
 */
static Expr weighted_size(Dag *dag, Expr e, Expr x, Expr point, Expr exponent)
{
    Expr m = expr_variable(dag, ROLE_SYMBOL, 0, "(distance)", SIGNS_POSITIVE), sides[2];
    Expr offset = expr_sub(dag, x, point);
    for (size_t above = 0; above < 2; above++) {
        Expr side = expr_replace(dag, e, x, (above ? expr_add : expr_sub)(dag, point, m));
        side = algebra_expand(dag, expr_mul(dag, side, expr_pow(dag, m, exponent)));
        sides[above] = expr_abs(dag, expr_replace(dag, side, m, expr_abs(dag, offset)));
    }
    return expr_select(dag, offset, sides[0], expr_integer(dag, 0), sides[1]);
}

/* If |F''| <= M |x - point|^(beta - 1), its integral over a length d is at most
 * M 2^(1 - beta) d^beta / beta. This beta lies midway between alpha and 1. */
static Expr weighted_objective(Expr *factor, const Model *model, const Quantity *hessian,
                               Expr reach)
{
    Dag *dag = model->dag;
    Expr x = model->parameters.items[0], point = singular_point(dag, hessian->switches, x);
    if (model->parameters.count != 1 || !point || expr_has(hessian->values.items[0], HAS_EXPECT))
        return expr_failed(dag);
    Expr one = expr_integer(dag, 1), two = expr_integer(dag, 2);
    Expr margin = expr_div(dag, expr_sub(dag, one, model->alpha), two);
    *factor =
        expr_div(dag, expr_pow(dag, expr_mul(dag, two, reach), margin), expr_sub(dag, one, margin));
    return weighted_size(dag, hessian->values.items[0], x, point, margin);
}

Maximand near_maximand(Expr *factor, Ledger *ledger, Expr radius, Expr reach, NearWay way)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Derived *derived = ledger_derived(ledger);
    *factor = expr_integer(dag, 1);
    if (way == NEAR_BY_POWERS)
        return powers_maximand(ledger, radius, reach);
    Maximand near = maximand_on_ball(dag, model->laws, expr_failed(dag), model->parameters,
                                     model->center, radius);
    if (way == NEAR_BY_SEMINORM) {
        near.objective = near_quotient_bound(derived, radius, reach);
        return near;
    }
    const Quantity *hessian = usable_hessian(derived);
    if (!hessian)
        return near;
    near.almost_everywhere = hessian->off_switches;
    near.switches = hessian->switches;
    if (way == NEAR_BY_WEIGHT) {
        near.objective = weighted_objective(factor, model, hessian, reach);
    } else { /* by the mean value inequality */
        *factor = expr_pow(dag, reach, expr_sub(dag, *factor, model->alpha));
        near.objective = expr_spectral(dag, hessian->values.items, model->parameters.count);
    }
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
