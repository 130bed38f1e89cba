#include "proof/inequality/landscape.h"

#include "proof/inequality/matrix.h"

bool landscape_of(Landscape *landscape, Ledger *ledger)
{
    if (!ledger)
        return false;
    Dag *dag = ledger_dag(ledger);
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    const Quantity *gradient = derived_gradient(ledger_derived(ledger));
    ExprList slopes = gradient->values;
    *landscape = (Landscape){
        quantity_is_global(objective) ? objective->values.items[0] : expr_failed(dag),
        quantity_is_global(gradient) ? expr_dot(dag, slopes.items, slopes.items, slopes.count)
                                     : expr_failed(dag),
        objective->smooth && gradient->smooth};
    return expr_is_valid(landscape->value) && expr_is_valid(landscape->squared_slope);
}

Expr landscape_excess(Dag *dag, const Landscape *landscape, Expr level, Expr c)
{
    return expr_sub(dag, expr_sub(dag, landscape->value, level),
                    expr_div(dag, landscape->squared_slope, expr_add(dag, c, c)));
}

Expr landscape_curvature(Ledger *ledger)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *hessian = derived_hessian(ledger_derived(ledger));
    return quantity_is_global(hessian) ? least_eigenvalue(dag, hessian->values.items,
                                                          ledger_model(ledger)->parameters.count)
                                       : expr_failed(dag);
}
