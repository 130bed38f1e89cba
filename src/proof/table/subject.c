#include "proof/table/subject.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/table/shift.h"

static const Quantity *quantity_for(Derived *derived, EntryKey key)
{
    switch (key) {
    case ENTRY_L:
        return derived_hessian(derived);
    case ENTRY_G:
        return derived_moment(derived);
    case ENTRY_GRAD:
        return derived_gradient(derived);
    case ENTRY_VARIANCE:
        return derived_variance(derived);
    default:
        return derived_objective(derived);
    }
}

static Expr objective_for(Dag *dag, EntryKey key, ExprList values, size_t dimension)
{
    switch (key) {
    case ENTRY_L:
        return expr_spectral(dag, values.items, dimension);
    case ENTRY_GRAD:
        return expr_norm(dag, values.items, values.count);
    case ENTRY_F_MIN:
        return expr_neg(dag, values.items[0]);
    default:
        return values.items[0];
    }
}

/* The Hessian is blind to the affine part of F, and the gradient to its constant. */
static Expr without_blind_terms(Dag *dag, Expr objective, EntryKey key)
{
    ExprParts terms = expr_terms(dag, objective);
    g_autofree Expr *kept = g_new(Expr, terms.count + 1);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i];
        bool is_blind =
            !expr_has(term, HAS_PARAMETER) || (key == ENTRY_L && term->kind == EXPR_VARIABLE);
        kept[i] = is_blind ? expr_integer(dag, 0) : term;
    }
    return expr_sum(dag, kept, terms.weights, terms.count);
}

bool switches_everywhere(Domain switches)
{
    for (size_t i = 0; i < switches.count; i++) {
        if (!expr_has(switches.items[i].value, HAS_VARIABLE))
            return true;
    }
    return false;
}

/* Where the gradient exists, it is a limit of gradients off the switches. If it is continuous on
 * the ball, it obeys the mean value inequality with the Hessian off the switches, as almost every
 * line meets them in a countable set. */
static void add_derivative_terms(Subject *subject, Ledger *ledger, EntryKey key,
                                 const Quantity *quantity)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    if (switches_everywhere(quantity->switches))
        subject->obstacle = "the derivative is not shown to pass under the expectation";
    if (key == ENTRY_L)
        subject->domain = domain_join(dag, domain_join(dag, gradient->domain, gradient->switches),
                                      quantity->domain);
    if (key == ENTRY_L && !gradient->continuous && gradient->switches.count == 0)
        subject->obstacle = "the gradient is not shown to be continuous";
    subject->maximand.almost_everywhere = quantity->off_switches;
    subject->maximand.switches = quantity->switches;
    if (!objective->obstacle && !objective->off_switches)
        subject->maximand.invariant =
            with_fixed_switches(derived_calculus(ledger_derived(ledger)),
                                without_blind_terms(dag, objective->values.items[0], key));
}

/* Points at which F is +inf do not matter to its infimum: the maximand becomes undefined there. */
static void leave_out_infinite_values(Subject *subject, Dag *dag)
{
    for (Domain *domain = &subject->domain; domain->count > 0; domain->count--) {
        const Requirement *last = &domain->items[domain->count - 1];
        if (last->failure != FAILURE_INFINITE || expr_has(last->value, HAS_RANDOM) ||
            !expr_has(last->value, HAS_PARAMETER))
            return;
        Expr guard =
            expr_if(dag, last->value, last->signs, expr_integer(dag, 0), expr_undefined(dag));
        subject->maximand.objective = expr_add(dag, subject->maximand.objective, guard);
        subject->maximand.defined = false;
    }
}

Subject entry_subject(Ledger *ledger, EntryKey key, Expr radius)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Subject subject = {.maximand = maximand_on_ball(dag, model->laws, expr_failed(dag),
                                                    model->parameters, model->center, radius)};
    if (key == ENTRY_L && !expr_is_one(model->alpha)) {
        subject.obstacle = "at alpha < 1 this is a supremum over pairs";
        return subject;
    }
    const Quantity *quantity = quantity_for(ledger_derived(ledger), key);
    subject.domain = quantity->domain;
    subject.obstacle = quantity->obstacle;
    if (subject.obstacle)
        return subject;
    subject.missing = quantity->missing;
    subject.maximand.objective =
        with_fixed_switches(derived_calculus(ledger_derived(ledger)),
                            objective_for(dag, key, quantity->values, model->parameters.count));
    subject.maximand.defined = true;
    if (key == ENTRY_L || key == ENTRY_GRAD)
        add_derivative_terms(&subject, ledger, key, quantity);
    else if (quantity->off_switches)
        subject.domain = domain_join(dag, subject.domain, quantity->switches);
    else if (key == ENTRY_F_MIN)
        leave_out_infinite_values(&subject, dag);
    return subject;
}

void natural_floor(arf_t floor, EntryKey key)
{
    arf_zero(floor);
    if (key == ENTRY_F_MIN || key == ENTRY_F_MAX)
        arf_neg_inf(floor);
}

const Requirement *failure_at(Dag *dag, const Subject *subject, ExprList point)
{
    const Maximand *ball = &subject->maximand;
    for (size_t i = 0; i < subject->domain.count && maximand_contains(ball, point); i++) {
        const Requirement *requirement = &subject->domain.items[i];
        Expr value = expr_substitute(dag, requirement->value, ball->variables, point);
        Signs signs = expr_is_valid(value) ? enclose_signs(dag, ball->laws, value) : SIGNS_ANY;
        if (!signs_within(signs, requirement->signs))
            return signs & requirement->signs ? NULL : requirement;
    }
    return NULL;
}

/* L is +inf where the gradient does not exist, unless that is because the loss does not. */
bool failure_is_infinite(Ledger *ledger, EntryKey key, const Requirement *failure)
{
    if (key != ENTRY_L)
        return failure->failure == FAILURE_INFINITE && key != ENTRY_GRAD && key != ENTRY_F_MIN;
    Domain domain = derived_objective(ledger_derived(ledger))->domain;
    for (size_t i = 0; i < domain.count; i++) {
        if (domain.items[i].value == failure->value && domain.items[i].signs == failure->signs)
            return domain.items[i].failure == FAILURE_INFINITE &&
                   failure->failure != FAILURE_UNKNOWN;
    }
    return false;
}
