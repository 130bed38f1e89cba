#include "proof/table/entry_rules.h"

#include "calculus/kink.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/inequality/sign.h"
#include "proof/table/ceiling.h"
#include "series/series.h"

#include <string.h>

enum { MARGIN_PRECISION = 256 };

Maximand margin_maximand(Dag *dag, const Subject *subject, Expr value, slong side)
{
    const Maximand *ball = &subject->maximand;
    return maximand_on_ball(dag, ball->laws, side > 0 ? value : expr_neg(dag, value),
                            ball->variables, ball->center, ball->radii.items[0]);
}

bool margin_suffices(slong side, const arf_t bound, Signs signs)
{
    Signs possible = arf_sgn(bound) < 0   ? SIGNS_NEGATIVE
                     : arf_is_zero(bound) ? SIGNS_NONPOSITIVE
                                          : SIGNS_ANY;
    return signs_within(side > 0 ? possible : signs_negate(possible), signs);
}

Scope scope_of_ball(Ledger *ledger, const Subject *subject, const Deadline *deadline)
{
    return scope_new(ledger_model(ledger), (Region){.radius = subject->maximand.radii.items[0]},
                     deadline);
}

static bool has_rule(const Proof *proof, const char *rule)
{
    return proof && strcmp(proof->rule, rule) == 0;
}

static bool check_requirement(Ledger *ledger, const Subject *subject,
                              const Requirement *requirement, const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    if (!has_rule(proof, RULE_MARGIN)) {
        Scope scope = scope_of_ball(ledger, subject, ledger_deadline(ledger));
        return check_domain(&scope, (Domain){requirement, 1}, proof);
    }
    slong side;
    if (proof->hints.count != 2 || proof->premise_count != 1 ||
        !expr_get_integer(&side, proof->hints.items[0], -1, 1) ||
        !expr_is_rational(proof->hints.items[1]))
        return false;
    LOCAL_ARF(bound);
    arf_set_fmpq(bound, proof->hints.items[1]->value, MARGIN_PRECISION, ARF_RND_CEIL);
    Maximand maximand = margin_maximand(dag, subject, requirement->value, side);
    return margin_suffices(side, bound, requirement->signs) &&
           check_maximum(dag, &maximand, bound, proof->premises[0], ledger_deadline(ledger));
}

static bool check_requirements(Ledger *ledger, const Subject *subject, Domain domain,
                               const Proof *proof)
{
    for (size_t i = 0; i < domain.count; i++) {
        if (i >= proof->premise_count ||
            !check_requirement(ledger, subject, &domain.items[i], proof->premises[i]))
            return false;
    }
    return true;
}

/* `value` is that of the maximand. */
static bool check_table(Ledger *ledger, const Subject *subject, const Entry *entry,
                        const Interval *value)
{
    Dag *dag = ledger_dag(ledger);
    const Proof *proof = entry->proof;
    if (subject->obstacle || !check_requirements(ledger, subject, subject->domain, proof))
        return false;
    LOCAL_ARF(floor);
    LOCAL_ARF(ceiling);
    natural_floor(floor, entry->key);
    global_ceiling(ceiling, ledger, entry->key);
    const Proof *cover = proof->premise_count > subject->domain.count
                             ? proof->premises[subject->domain.count]
                             : NULL;
    return (arf_cmp(value->lo, floor) <= 0 ||
            check_attained(dag, &subject->maximand, value->lo, entry->at)) &&
           (arf_cmp(ceiling, value->hi) <= 0 ||
            check_maximum(dag, &subject->maximand, value->hi, cover, ledger_deadline(ledger)));
}

static bool is_constant_list(ExprList list)
{
    for (size_t i = 0; i < list.count; i++) {
        if (!expr_is_valid(list.items[i]) || expr_has(list.items[i], HAS_VARIABLE | HAS_PENDING))
            return false;
    }
    return true;
}

/* On the sphere, a gradient that exists need only be regular from inside. */
static bool check_kink_in_ball(Ledger *ledger, const Subject *subject, ExprList point,
                               ExprList direction)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    if (!is_constant_list(point) || !is_constant_list(direction))
        return false;
    Expr room = expr_power_si(dag, subject->maximand.radii.items[0], 2);
    for (size_t i = 0; i < point.count; i++)
        room =
            expr_sub(dag, room,
                     expr_power_si(dag, expr_sub(dag, point.items[i], model->center.items[i]), 2));
    Kink kink = check_kink(ledger_derived(ledger), point, direction, model->alpha);
    return kink != KINK_NONE && expr_is_valid(room) &&
           signs_within(enclose_signs(dag, model->laws, room),
                        kink == KINK_NOT_HOLDER ? SIGNS_POSITIVE : SIGNS_NONNEGATIVE);
}

/* A norm is at least the size of each of its items, and a spectral norm of each entry. */
static bool tends_to_infinity(Expander *expander, Expr e)
{
    if (e->kind != EXPR_NORM && e->kind != EXPR_SPECTRAL)
        return series_asymptote(expander, e).limit == LIMIT_PLUS_INF;
    for (size_t i = 0; i < e->count; i++) {
        LimitKind limit = series_asymptote(expander, e->operands[i]).limit;
        if (limit == LIMIT_PLUS_INF || limit == LIMIT_MINUS_INF)
            return true;
    }
    return false;
}

/* Whether the maximand is shown to tend to +inf at `end` along the segment from `start`. */
static bool is_unbounded_towards(Dag *dag, const Subject *subject, ExprList end, ExprList start,
                                 const Deadline *deadline)
{
    const Maximand *maximand = &subject->maximand;
    if (subject->obstacle || !maximand_contains(maximand, end) ||
        !maximand_contains(maximand, start))
        return false;
    Expr t = expr_variable(dag, ROLE_SYMBOL, 0, "(closeness)", SIGNS_POSITIVE);
    Expr *items = DAG_NEW(dag, Expr, end.count);
    for (size_t i = 0; i < end.count; i++)
        items[i] = expr_add(dag, end.items[i],
                            expr_div(dag, expr_sub(dag, start.items[i], end.items[i]), t));
    ExprList curve = {items, end.count};
    Domain domain = domain_join(dag, subject->domain, maximand->switches);
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    expander_set_laws(expander, maximand->laws, deadline);
    return series_domain_holds(expander,
                               domain_substitute(dag, domain, maximand->variables, curve)) &&
           tends_to_infinity(expander,
                             expr_substitute(dag, maximand->objective, maximand->variables, curve));
}

static bool check_infinite(Ledger *ledger, const Subject *subject, const Entry *entry)
{
    Dag *dag = ledger_dag(ledger);
    const Proof *proof = entry->proof;
    size_t count = subject->maximand.variables.count;
    if (has_rule(proof, RULE_INFINITE)) {
        const Requirement *failure = failure_at(dag, subject, proof->hints);
        return failure && failure_is_infinite(ledger, entry->key, failure);
    }
    if (proof->hints.count != 2 * count)
        return false;
    ExprList first = {proof->hints.items, count}, second = {proof->hints.items + count, count};
    if (has_rule(proof, RULE_KINK))
        return entry->key == ENTRY_L && check_kink_in_ball(ledger, subject, first, second);
    return has_rule(proof, RULE_UNBOUNDED) &&
           check_requirements(ledger, subject, derived_objective(ledger_derived(ledger))->domain,
                              proof) &&
           is_unbounded_towards(dag, subject, first, second, ledger_deadline(ledger));
}

bool check_entry(Ledger *ledger, const Entry *entry)
{
    if (entry->key >= ENTRY_DRIFT || !expr_is_rational(entry->radius) ||
        entry->radius->signs != SIGNS_POSITIVE)
        return false;
    LOCAL_INTERVAL(value);
    interval_set(&value, &entry->value);
    if (entry->key == ENTRY_F_MIN)
        interval_neg(&value, &value);
    LOCAL_ARF(floor);
    natural_floor(floor, entry->key);
    if (!entry->proof)
        return arf_cmp(value.lo, floor) <= 0 && arf_is_pos_inf(value.hi);
    Subject subject = entry_subject(ledger, entry->key, entry->radius);
    if (has_rule(entry->proof, RULE_TABLE))
        return check_table(ledger, &subject, entry, &value);
    return arf_is_pos_inf(value.hi) && check_infinite(ledger, &subject, entry);
}
