/* What is known of F_star, for demands that speak of it. */
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/refutation/forms.h"

enum { PRECISION = 128 };

/* Lowers `hi` to F at the centre, moved by `step` along the axes first, first + stride, ... */
static void lower_to_value(arf_t hi, const Model *model, Expr objective, size_t first,
                           size_t stride, slong step)
{
    Dag *dag = model->dag;
    size_t count = model->parameters.count;
    g_autofree Expr *point = g_memdup2(model->center.items, count * sizeof(Expr));
    for (size_t i = first; i < count; i += stride)
        point[i] = expr_add(dag, point[i], expr_integer(dag, step));
    LOCAL_INTERVAL(value);
    Expr e = expr_substitute(dag, objective, model->parameters, (ExprList){point, count});
    if (enclose_range(&value, dag, model->laws, e, PRECISION) >= REGULARITY_DEFINED)
        arf_min(hi, hi, value.hi);
}

/* It is at most any value of F. */
const Interval *enclose_infimum(Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    const Conclusion *a1 = ledger_conclusion(ledger, &model->statements[STATEMENT_A1]);
    Interval *range = dag_intervals(model->dag, 1);
    interval_set_entire(range);
    Expr lower_bound = ledger_constant(ledger, STATEMENT_A1, "F_lb");
    if (lower_bound && a1->best)
        interval_set(range, a1->best);
    else if (lower_bound)
        arf_set_fmpq(range->lo, lower_bound->value, PRECISION, ARF_RND_FLOOR);

    const Quantity *quantity = derived_objective(ledger_derived(ledger));
    if (!quantity_is_global(quantity) || arf_is_finite(range->hi))
        return range;
    Expr objective = quantity->values.items[0];
    size_t count = model->parameters.count;
    lower_to_value(range->hi, model, objective, 0, 1, 0);
    for (slong step = -1; step <= 1 && !expr_has(objective, HAS_EXPECT); step += 2) {
        lower_to_value(range->hi, model, objective, 0, 1, step);
        for (size_t axis = 0; axis < count; axis++)
            lower_to_value(range->hi, model, objective, axis, count, step);
    }
    return range;
}
