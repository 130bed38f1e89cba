#include "proof/inequality/parts.h"

#include "expr/transform.h"

ExprList variables_of(Dag *dag, Expr e) { return expr_free_variables(dag, (ExprList){&e, 1}); }

/* The first term of `e` that has a variable; its weight goes to `weight`. */
static Expr first_varying_term(fmpq_t weight, size_t *count, Expr e)
{
    bool is_sum = e->kind == EXPR_SUM;
    Expr first = NULL;
    *count = 0;
    fmpq_one(weight);
    for (size_t i = is_sum ? e->count : 1; i-- > 0;) {
        Expr term = is_sum ? e->operands[i] : e;
        if (!expr_has(term, HAS_VARIABLE))
            continue;
        first = term;
        ++*count;
        if (is_sum)
            fmpq_set(weight, e->weights + i);
    }
    return first;
}

Expr affine_offset(fmpq_t slope, Dag *dag, Expr a, Expr b)
{
    if (!(a->variables & b->variables))
        return NULL;
    LOCAL_FMPQ(weight);
    size_t count_a, count_b;
    Expr first = first_varying_term(slope, &count_a, a);
    if (!first || first != first_varying_term(weight, &count_b, b) || count_a != count_b)
        return NULL;
    fmpq_div(slope, slope, weight);
    Expr offset = expr_sub(dag, a, expr_scale(dag, slope, b));
    return expr_is_valid(offset) && !expr_has(offset, HAS_VARIABLE) ? offset : NULL;
}

Expr affine_variable(Expr e)
{
    LOCAL_FMPQ(weight);
    size_t count;
    Expr first = first_varying_term(weight, &count, e);
    return count == 1 && first->kind == EXPR_VARIABLE ? first : NULL;
}

Expr without_factor(Dag *dag, Expr e, size_t index)
{
    ExprParts factors = expr_factors(dag, e);
    g_autofree fmpq *exponents = g_memdup2(factors.weights, factors.count * sizeof(fmpq));
    LOCAL_FMPQ(lowered);
    fmpq_sub_si(lowered, factors.weights + index, 1);
    exponents[index] = *lowered;
    return expr_scale(dag, factors.constant,
                      expr_product(dag, factors.items, exponents, factors.count));
}
