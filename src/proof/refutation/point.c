/* A point at which the demand fails, and no term with a constant is positive. */
#include "expr/transform.h"
#include "proof/refutation/number.h"
#include "proof/refutation/shared.h"

bool point_enclose(Interval *range, const Demand *demand, Expr e, ExprList values)
{
    Dag *dag = ledger_dag(demand->ledger);
    return number_enclose(range, demand->ledger, demand->infimum,
                          expr_substitute(dag, e, demand->variables, values), FIRST_PRECISION,
                          FAIR_BITS) >= REGULARITY_DEFINED;
}

static bool has_signs_at(const Demand *demand, Expr e, Signs signs, ExprList values)
{
    return number_has_signs(demand->ledger, demand->infimum, demand_value_at(demand, e, values),
                            signs);
}

bool point_refutes(const Demand *demand, ExprList values)
{
    for (size_t i = 0; i < values.count; i++)
        if (expr_has(values.items[i], HAS_VARIABLE | HAS_EXPECT) ||
            !number_has_signs(demand->ledger, demand->infimum, values.items[i],
                              demand->variables.items[i]->signs))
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
                 number_has_signs(demand->ledger, demand->infimum,
                                  expr_sub(dag, sides.items[0], sides.items[1]), SIGNS_ZERO);
    for (slong prec = FIRST_PRECISION; prec <= LAST_PRECISION; prec *= 4) {
        if (number_enclose(left, demand->ledger, demand->infimum, sides.items[0], prec, 0) <
                REGULARITY_DEFINED ||
            number_enclose(right, demand->ledger, demand->infimum, sides.items[1], prec, 0) <
                REGULARITY_DEFINED)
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
