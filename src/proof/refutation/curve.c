/* A curve on which the demand's lhs has the wrong sign, and outgrows each term that could help. */
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/refutation/shared.h"

#include <string.h>

enum { COEFFICIENT_LENGTH_LIMIT = 48 };

static Expr close_means(void *ledger, Expr e) { return with_means_closed(ledger, e); }

Expander *curve_expander(Ledger *ledger, bool integers)
{
    const Model *model = ledger_model(ledger);
    Expander *expander = expander_new(model->dag, model->t, integers);
    expander_set_laws(expander, model->laws, ledger_deadline(ledger));
    expander_set_closer(expander, (Closer){close_means, ledger});
    return expander;
}

static bool is_admissible(const Demand *demand, Expander *expander, ExprList values)
{
    const Model *model = ledger_model(demand->ledger);
    for (size_t i = 0; i < values.count; i++) {
        Requirement fits = {.value = values.items[i], .signs = demand->variables.items[i]->signs};
        if (expr_has(fits.value, HAS_EXPECT) || expr_depends_on(fits.value, model->f_star) ||
            !series_domain_holds(expander, (Domain){&fits, 1}) ||
            (demand->local && !series_asymptote(expander, fits.value).bounded))
            return false;
    }
    ExprList free = expr_free_variables(model->dag, values);
    if (free.count > 1 || (free.count == 1 && free.items[0] != model->t))
        return false;

    /* One by one, since `domain_substitute` leaves out what holds wherever it is defined. */
    for (size_t i = 0; i < demand->domain.count; i++) {
        Requirement requirement = demand->domain.items[i];
        requirement.value = demand_value_at(demand, requirement.value, values);
        if (!series_domain_holds(expander, (Domain){&requirement, 1}))
            return false;
    }
    return true;
}

bool curve_refutes(const Demand *demand, Expander *expander, ExprList values)
{
    if (demand->infimum)
        expander_assume(expander, ledger_model(demand->ledger)->f_star, demand->infimum);
    Expr lhs = demand_value_at(demand, demand->lhs, values);
    for (size_t k = 0; k < demand->terms.count; k++) {
        /* The last term is mostly the largest, and may rule a curve out with no mean enclosed. */
        size_t i = expr_has(lhs, HAS_EXPECT) ? demand->terms.count - 1 - k : k;
        Expr term = demand_value_at(demand, demand->terms.items[i], values);
        if (series_is_negligible(expander, term, lhs))
            continue;
        bool hopeless = expr_has(term, HAS_EXPECT) && !(term->signs & SIGNS_NEGATIVE);
        if (hopeless || !signs_within(series_signs(expander, term), unhelpful_signs(demand)))
            return false;
    }
    return !(series_signs(expander, lhs) & demand->relation) &&
           is_admissible(demand, expander, values);
}

const Proof *curve_proof(const Demand *demand, ExprList values, ExprList direction, bool integers)
{
    return refutation_proof(demand, rule_curve.name, values, direction, integers);
}

/* A leading term that is too long to read gives way to its order. */
static Asymptote readable_asymptote(Dag *dag, Expander *expander, Expr e)
{
    Asymptote asymptote = series_asymptote(expander, e);
    if (asymptote.leading &&
        strlen(expr_text(dag, asymptote.coefficient)) > COEFFICIENT_LENGTH_LIMIT)
        asymptote.leading = NULL;
    return asymptote;
}

/* What follows "x" in a sentence about its behaviour. */
static const char *behaviour_text(Dag *dag, Expander *expander, Expr e)
{
    Asymptote asymptote = readable_asymptote(dag, expander, e);
    if (asymptote.leading)
        return dag_printf(dag, "~ %s", expr_text(dag, asymptote.leading));
    if (asymptote.signs == SIGNS_ZERO)
        return "is 0";
    if (!asymptote.envelope)
        return asymptote.signs & SIGNS_POSITIVE ? "is not negative" : "is not positive";
    const char *sign = asymptote.signs == SIGNS_POSITIVE   ? "positive and "
                       : asymptote.signs == SIGNS_NEGATIVE ? "negative and "
                                                           : "";
    return dag_printf(dag, "is %s%s order %s", sign, asymptote.sharp ? "of exact" : "at most of",
                      expr_text(dag, asymptote.envelope));
}

static bool is_own(const Demand *demand) { return demand->statement->kind >= STATEMENT_CONDITION; }

const char *curve_reason(const Demand *demand)
{
    Dag *dag = ledger_dag(demand->ledger);
    if (demand->statement->kind == STATEMENT_A1)
        return "F tends to −∞";
    if (demand->statement->kind == STATEMENT_CONVEX)
        return demand->left ? "F lies above a chord" : "∇²F has a negative eigenvalue";
    if (demand->local)
        return dag_printf(dag, "%s is unbounded on a ball", demand->lhs_text);
    if (demand->terms.count == 0)
        return "it fails for all large t";
    if (is_own(demand))
        return "what has no constant outgrows every term that has one";
    return expr_list_is_rational(demand->terms)
               ? dag_printf(dag, "%s is unbounded", demand->lhs_text)
               : dag_printf(dag, "%s outgrows %s", demand->lhs_text, demand->rhs_text);
}

static void add_steps(Conclusion *conclusion, const Demand *demand, Expander *expander,
                      ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    const char *subject = demand->terms.count && is_own(demand) ? "the part without constants"
                          : demand->left                        ? "the difference of the sides"
                                                                : demand->lhs_text;
    conclusion_add_step(
        conclusion, dag,
        dag_printf(dag, "Along %s, as t → ∞%s, %s %s.", place_text(demand, values),
                   conclusion->witness.integers ? " through the integers" : "", subject,
                   behaviour_text(dag, expander, demand_value_at(demand, demand->lhs, values))));
    for (size_t i = 0; i < demand->terms.count; i++) {
        Expr term = demand->terms.items[i];
        if (!expr_is_rational(term))
            conclusion_add_step(
                conclusion, dag,
                dag_printf(dag, "The factor of %s %s.", demand->names[i],
                           behaviour_text(dag, expander, demand_value_at(demand, term, values))));
    }
    if (demand->terms.count > 0)
        conclusion_add_step(conclusion, dag, "So any constants fail once t is large enough.");
}

static void set_sides(Witness *witness, const Demand *demand, Expander *expander, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    Expr lhs = demand->lhs, rhs = expr_sum(dag, demand->terms.items, NULL, demand->terms.count);
    if (demand->statement->kind == STATEMENT_A1) {
        witness->limit = "-inf";
        lhs = expr_neg(dag, lhs);
    } else if (demand->terms.count > 0) {
        witness->limit = "inf";
    } else if (demand->left) {
        lhs = demand->left;
        rhs = demand->right;
    }
    witness->lhs = demand_value_at(demand, lhs, values);
    witness->lhs_leading = readable_asymptote(dag, expander, witness->lhs).leading;
    if (demand->statement->kind == STATEMENT_A1)
        return;
    witness->rhs = demand_value_at(demand, rhs, values);
    Asymptote right = readable_asymptote(dag, expander, witness->rhs);
    witness->rhs_leading = right.signs == SIGNS_ZERO ? expr_integer(dag, 0) : right.leading;
}

static bool check_curve(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    ExprList values, direction;
    bool integers;
    const Demand *demand =
        refutation_read(&values, &direction, &integers, ledger, statement, proof);
    if (demand && direction.count > 0)
        demand = demand_in_direction(demand, direction);
    if (!demand)
        return false;
    g_autoptr(Expander) expander = curve_expander(ledger, integers);
    if (!curve_refutes(demand, expander, values))
        return false;

    refutation_begin(conclusion, demand, values);
    conclusion->reason = demand_with_outcome(demand, curve_reason(demand), values);
    conclusion->witness.is_curve = true;
    conclusion->witness.integers = integers;
    set_sides(&conclusion->witness, demand, expander, values);
    add_steps(conclusion, demand, expander, values);
    return true;
}

const Rule rule_curve = {"refuting curve", check_curve};
