#include "proof/regularity/chance.h"

#include "calculus/assumption.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/rows.h"

enum { PRECISION = 256, NEIGHBOURHOOD_BITS = 100 };

bool fails_surely(Calculus *calculus, Requirement requirement)
{
    return requirement.failure != FAILURE_UNKNOWN &&
           holds_given(calculus, NULL, requirement.value, SIGNS_ANY & ~requirement.signs);
}

/* Whether `value` is an outcome of positive mass, or lies inside the support of a density. */
static bool is_likely(Calculus *calculus, const Law *law, Expr value)
{
    Dag *dag = calculus->dag;
    const Expr *arguments = law->arguments.items;
    Support support = law->distribution->support(dag, arguments);
    Signs inside = law->distribution->discrete ? SIGNS_NONNEGATIVE : SIGNS_POSITIVE;
    return expr_is_rational(value) &&
           (!law->distribution->discrete || rational_is_integer(value->value)) &&
           (!support.lo || holds_given(calculus, NULL, expr_sub(dag, value, support.lo), inside)) &&
           (!support.hi || holds_given(calculus, NULL, expr_sub(dag, support.hi, value), inside)) &&
           (!law->distribution->discrete ||
            holds_given(calculus, NULL, law->distribution->density(dag, arguments, value),
                        SIGNS_POSITIVE));
}

/* Whether the requirement fails throughout a small box about these values of `inputs`. */
static bool fails_nearby(Calculus *calculus, Requirement requirement, ExprList inputs,
                         const GPtrArray *values)
{
    Interval *box = interval_vec_new(inputs.count);
    LOCAL_INTERVAL(range);
    arf_set_si_2exp_si(range.hi, 1, -NEIGHBOURHOOD_BITS);
    arf_neg(range.lo, range.hi);
    for (size_t i = 0; i < inputs.count; i++) {
        interval_set_fmpq(box + i, ((Expr)values->pdata[i])->value, PRECISION);
        interval_add(box + i, box + i, &range, PRECISION);
    }
    g_autoptr(Encloser) encloser =
        encloser_new(calculus->dag, calculus->laws, inputs, (ExprList){&requirement.value, 1});
    bool fails = encloser_run(encloser, &range, box, PRECISION) >= REGULARITY_DEFINED &&
                 !(interval_signs(&range) & requirement.signs);
    interval_vec_free(box, inputs.count);
    return fails;
}

/* The variables of an outcome of a finite law or a table, given its number; empty if it is null. */
static ExprList numbered_outcome(Calculus *calculus, const Law *law, Expr number)
{
    size_t count = law->kind == LAW_TABLE ? law->table->rows : law->probabilities.count;
    slong index;
    if (!expr_get_integer(&index, number, 0, (slong)count - 1))
        return (ExprList){0};
    if (law->kind == LAW_TABLE)
        return table_row(calculus->dag, law->table, (size_t)index);
    return holds_given(calculus, NULL, law->probabilities.items[index], SIGNS_POSITIVE)
               ? law_outcome(law, (size_t)index)
               : (ExprList){0};
}

/* What is asked of each choice must hold whatever the ancestors of its law are. */
bool fails_with_positive_probability(Calculus *calculus, Requirement requirement, ExprList choices)
{
    Dag *dag = calculus->dag;
    Expr whole = requirement.value;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new(), values = g_ptr_array_new();
    size_t used = 0;
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = &calculus->laws.items[i];
        if (!calculus_uses(calculus, whole, law))
            continue;
        if (used == choices.count ||
            (law->kind != LAW_NAMED && calculus_sole_law(calculus, law->variables) != law))
            return false;
        Expr choice = choices.items[used++];
        ExprList outcome = law->kind != LAW_NAMED
                               ? numbered_outcome(calculus, law, choice)
                               : (ExprList){&choice, is_likely(calculus, law, choice)};
        if (outcome.count == 0)
            return false;
        if (law_has_density(law)) {
            array_push(inputs, law->variables.items[0]);
            array_push(values, choice);
        } else {
            requirement.value = expr_substitute(dag, requirement.value, law->variables, outcome);
        }
    }
    return inputs->len ? expr_is_valid(requirement.value) &&
                             fails_nearby(calculus, requirement, expr_list_of(dag, inputs), values)
                       : fails_surely(calculus, requirement);
}
