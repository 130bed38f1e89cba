#include "search/regularity/outcomes.h"

#include "expr/transform.h"
#include "law/distribution.h"
#include "law/rows.h"

/* Of a named law: whole steps from the lower end, or points that spread over the support. */
static Expr sample_value(Dag *dag, const Law *law, size_t number)
{
    static const slong spread[CHOICES_LIMIT][2] = {{1, 2},    {-1, 2},    {2, 1},    {-2, 1},
                                                   {1, 16},   {-1, 16},   {10, 1},   {-10, 1},
                                                   {1, 1000}, {-1, 1000}, {1000, 1}, {-1000, 1}};
    Support support = law->distribution->support(dag, law->arguments.items);
    Expr value = expr_fraction(dag, spread[number % CHOICES_LIMIT][0],
                               (ulong)spread[number % CHOICES_LIMIT][1]);
    if (law->distribution->discrete)
        return expr_integer(dag, (slong)number);
    if (!support.lo || !expr_is_rational(support.lo))
        return value;
    Expr size =
        value->signs == SIGNS_POSITIVE ? value : expr_div(dag, expr_integer(dag, -3), value);
    if (support.hi && expr_is_rational(support.hi))
        size = expr_div(dag, expr_mul(dag, size, expr_sub(dag, support.hi, support.lo)),
                        expr_add(dag, size, expr_integer(dag, 1)));
    return expr_add(dag, support.lo, size);
}

ExprList choice_of_outcomes(Calculus *calculus, Expr e, size_t number)
{
    Dag *dag = calculus->dag;
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = &calculus->laws.items[i];
        size_t count = law->kind == LAW_TABLE ? law->table->rows : MAX(law->probabilities.count, 1);
        size_t own = number + choices->len * (number / 2);
        if (calculus_uses(calculus, e, law))
            array_push(choices, law->kind == LAW_NAMED ? sample_value(dag, law, own)
                                                       : expr_integer(dag, (slong)(own % count)));
    }
    return expr_list_of(dag, choices);
}

Expr at_outcomes(Calculus *calculus, Expr e, size_t number)
{
    Dag *dag = calculus->dag;
    ExprList choices = choice_of_outcomes(calculus, e, number);
    Expr result = e;
    for (const Law *law = calculus->laws.items; choices.count > 0; law++) {
        if (!calculus_uses(calculus, e, law))
            continue;
        size_t index = fmpz_get_ui(fmpq_numref(choices.items[0]->value));
        ExprList outcome = law->kind == LAW_TABLE    ? table_row(dag, law->table, index)
                           : law->kind == LAW_FINITE ? law_outcome(law, index)
                                                     : (ExprList){choices.items, 1};
        result = expr_substitute(dag, result, law->variables, outcome);
        choices = (ExprList){choices.items + 1, choices.count - 1};
    }
    return result;
}
