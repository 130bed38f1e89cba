/* Demands in which an extreme eigenvalue gives way to a Rayleigh quotient. */
#include "expr/print.h"
#include "proof/refutation/forms.h"

/* An eigenvalue among the terms of `e`, with a weight of this sign; or NULL. */
static Expr eigenvalue_in(Dag *dag, Expr e, int sign)
{
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++)
        if (expr_is_eigenvalue(terms.items[i]) && fmpq_sgn(&terms.weights[i]) == sign)
            return terms.items[i];
    return NULL;
}

Expr demand_eigenvalue(const Demand *demand)
{
    Dag *dag = ledger_dag(demand->ledger);
    if (demand->relation == SIGNS_ZERO)
        return NULL;
    Expr found = eigenvalue_in(dag, demand->lhs, 1);
    for (size_t i = 0; !found && i < demand->terms.count; i++)
        found = eigenvalue_in(dag, demand->terms.items[i], -1);
    return found;
}

static Expr rayleigh_quotient(Dag *dag, Expr eigenvalue, ExprList v)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (size_t i = 0; i < v.count; i++)
        for (size_t j = 0; !expr_is_zero(v.items[i]) && j < v.count; j++)
            g_ptr_array_add(terms, (void *)expr_mul(dag, expr_mul(dag, v.items[i], v.items[j]),
                                                    eigenvalue->operands[i * v.count + j]));
    Expr quotient = expr_div(dag, expr_sum(dag, (const Expr *)terms->pdata, NULL, terms->len),
                             expr_dot(dag, v.items, v.items, v.count));
    return eigenvalue->kind == EXPR_SPECTRAL ? expr_abs(dag, quotient) : quotient;
}

/* `e` with its term `from` lowered to `to`, if the weight of that term has this sign. */
static Expr lower_term(Dag *dag, Expr e, Expr from, Expr to, int sign)
{
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i] == from && fmpq_sgn(&terms.weights[i]) == sign)
            return expr_add(dag, e, expr_scale(dag, &terms.weights[i], expr_sub(dag, to, from)));
    return e;
}

const Demand *demand_in_direction(const Demand *demand, ExprList direction)
{
    Dag *dag = ledger_dag(demand->ledger);
    Expr eigenvalue = demand_eigenvalue(demand);
    if (!eigenvalue || direction.count != eigenvalue->index || !expr_list_is_rational(direction))
        return NULL;
    Expr quotient = rayleigh_quotient(dag, eigenvalue, direction);
    if (!expr_is_valid(quotient))
        return NULL;

    Demand *weaker = DAG_NEW(dag, Demand, 1);
    *weaker = *demand;
    Expr *terms = DAG_NEW(dag, Expr, demand->terms.count);
    for (size_t i = 0; i < demand->terms.count; i++)
        terms[i] = lower_term(dag, demand->terms.items[i], eigenvalue, quotient, -1);
    weaker->terms.items = terms;
    weaker->lhs = lower_term(dag, demand->lhs, eigenvalue, quotient, 1);
    if (weaker->lhs != demand->lhs && !demand->left)
        weaker->lhs_text = dag_printf(dag, "a lower bound on %s", demand->lhs_text);
    demand_justify(weaker, dag_printf(dag,
                                      "The extreme eigenvalue of the matrix M is bounded by "
                                      "vᵀMv/vᵀv, which stands for it below, with v = %s.",
                                      expr_list_text(dag, direction)));
    return weaker;
}
