/* A point at which the demand fails, and no term with a constant is positive. */
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "law/rows.h"
#include "proof/refutation/shared.h"

enum { FIRST_PRECISION = 128, LAST_PRECISION = 8192, TIGHT_BITS = 48 };
enum { ROUGH_PRECISION = 64, ROUGH_BITS = 4, FAIR_BITS = 12 };

static bool is_tight(const Interval *range)
{
    LOCAL_ARB(ball);
    interval_get_arb(ball, range, FIRST_PRECISION);
    return arb_rel_accuracy_bits(ball) >= TIGHT_BITS;
}

/* `e` has no variable but F_star. `bits` is for `encloser_set_accuracy`. */
static bool enclose_constant(Interval *range, const Demand *demand, Expr e, slong first, int bits)
{
    const Model *model = ledger_model(demand->ledger);
    if (!expr_is_valid(e) || expr_has(e, HAS_PARAMETER | HAS_RANDOM | HAS_PENDING))
        return false;
    ExprList inputs = {&model->f_star, demand->infimum ? 1 : 0};
    g_autoptr(Encloser) encloser = encloser_new(model->dag, model->laws, inputs, (ExprList){&e, 1});
    encloser_set_deadline(encloser, ledger_deadline(demand->ledger));
    encloser_set_accuracy(encloser, bits);
    slong last = expr_has(e, HAS_EXPECT | HAS_SYMBOL) ? first : LAST_PRECISION;
    bool defined = false;
    for (slong prec = first; prec <= last && !(defined && is_tight(range)); prec *= 4)
        defined = encloser_run(encloser, range, demand->infimum, prec) >= REGULARITY_DEFINED;
    return defined;
}

bool point_enclose(Interval *range, const Demand *demand, Expr e, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    return enclose_constant(range, demand, expr_substitute(dag, e, demand->variables, values),
                            FIRST_PRECISION, FAIR_BITS);
}

static bool has_signs(const Demand *demand, Expr e, Signs signs)
{
    const Model *model = ledger_model(demand->ledger);
    LOCAL_INTERVAL(range);
    /* Rough quadrature mostly settles a sign. */
    bool integrates = expr_has(e, HAS_EXPECT) && laws_most_rows(model->laws) == 0;
    for (int bits = ROUGH_BITS; integrates && bits <= FAIR_BITS; bits += FAIR_BITS - ROUGH_BITS)
        if (enclose_constant(&range, demand, e, ROUGH_PRECISION, bits) &&
            !(interval_signs(&range) & SIGNS_ZERO))
            return signs_within(interval_signs(&range), signs);
    if (expr_is_valid(e) && signs != SIGNS_ANY && !expr_has(e, HAS_VARIABLE | HAS_PENDING))
        return signs_within(enclose_signs(model->dag, model->laws, e), signs);
    return enclose_constant(&range, demand, e, FIRST_PRECISION, 0) &&
           signs_within(interval_signs(&range), signs);
}

static bool has_signs_at(const Demand *demand, Expr e, Signs signs, ExprList values)
{
    return has_signs(demand, demand_value_at(demand, e, values), signs);
}

bool point_refutes(const Demand *demand, ExprList values)
{
    for (size_t i = 0; i < values.count; i++)
        if (expr_has(values.items[i], HAS_VARIABLE | HAS_EXPECT) ||
            !has_signs(demand, values.items[i], demand->variables.items[i]->signs))
            return false;
    for (size_t i = 0; i < demand->domain.count; i++) {
        const Requirement *requirement = &demand->domain.items[i];
        if (!has_signs_at(demand, requirement->value, requirement->signs, values))
            return false;
    }
    for (size_t i = 0; i < demand->terms.count; i++)
        if (!has_signs_at(demand, demand->terms.items[i], unhelpful_signs(demand), values))
            return false;
    return has_signs_at(demand, demand->lhs, SIGNS_ANY & ~demand->relation, values);
}

bool point_separate(Interval *left, Interval *right, const Demand *demand, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    ExprList sides = expr_substitute_all(dag, EXPR_LIST(dag, demand->left, demand->right),
                                         demand->variables, values);
    bool equal = demand->relation == SIGNS_NEGATIVE &&
                 has_signs(demand, expr_sub(dag, sides.items[0], sides.items[1]), SIGNS_ZERO);
    for (slong prec = FIRST_PRECISION; prec <= LAST_PRECISION; prec *= 4) {
        if (!enclose_constant(left, demand, sides.items[0], prec, 0) ||
            !enclose_constant(right, demand, sides.items[1], prec, 0))
            return false;
        if (equal || arf_cmp(left->lo, right->hi) > 0 ||
            (demand->relation == SIGNS_ZERO && arf_cmp(left->hi, right->lo) < 0))
            return true;
    }
    return false;
}

const Proof *point_proof(const Demand *demand, ExprList values)
{
    return refutation_proof(demand, rule_point.name, values, (ExprList){0}, false);
}

static const char *value_text(const Demand *demand, Expr e, ExprList values)
{
    LOCAL_INTERVAL(range);
    if (!point_enclose(&range, demand, e, values))
        interval_set_entire(&range);
    return interval_text(ledger_dag(demand->ledger), &range);
}

static void explain(Conclusion *conclusion, const Demand *demand, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    const char *place = place_text(demand, values), *step;
    if (demand->terms.count > 0) {
        conclusion->reason = "it fails at a point where no constant helps";
        step = dag_printf(dag,
                          "At %s, no term with a constant helps, and the others differ by an "
                          "amount that is %s.",
                          place, value_text(demand, demand->lhs, values));
    } else if (demand->left) {
        bool convex = demand->statement->kind == STATEMENT_CONVEX;
        conclusion->reason = convex ? "F lies above a chord" : "there is a counterexample";
        step = dag_printf(dag, "At %s, %s is %s and %s is %s; their difference is %s.", place,
                          demand->lhs_text, value_text(demand, demand->left, values),
                          demand->rhs_text, value_text(demand, demand->right, values),
                          value_text(demand, demand->lhs, values));
    } else {
        conclusion->reason = "∇²F has a negative eigenvalue";
        step = dag_printf(dag, "At %s, λmin(∇²F) is %s.", place,
                          value_text(demand, expr_neg(dag, demand->lhs), values));
    }
    conclusion->reason = demand_with_outcome(demand, conclusion->reason, values);
    conclusion_add_step(conclusion, dag, step);
}

static bool check_point(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    ExprList values, rest;
    bool flag;
    const Demand *demand = refutation_read(&values, &rest, &flag, ledger, statement, proof);
    if (!demand || rest.count > 0 || flag || !point_refutes(demand, values))
        return false;
    refutation_begin(conclusion, demand, values);
    explain(conclusion, demand, values);
    return true;
}

const Rule rule_point = {"refuting point", check_point};
