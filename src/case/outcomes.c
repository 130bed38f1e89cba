#include "case/outcomes.h"

#include "algebra/normal.h"
#include "case/statement.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { OUTCOME_BUDGET = 4096, VISIT_BUDGET = 10000 };

/* The last finite law on which `e` depends, or NULL. */
static const Law *last_finite_law(Dag *dag, Laws laws, Expr e)
{
    const Law *last = NULL;
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    for (size_t i = 0; i < variables.count; i++) {
        const Law *law = laws_find(laws, variables.items[i], NULL);
        if (law && law->kind == LAW_FINITE)
            last = law;
    }
    return last;
}

/* Goes through the outcomes of finite laws, since a range does not see how variables are tied. */
static Signs signs_over_outcomes(Dag *dag, Laws laws, Expr e, int *budget)
{
    if (!expr_is_valid(e))
        return SIGNS_ANY;
    if (e->signs == SIGNS_NEGATIVE || e->signs == SIGNS_ZERO || e->signs == SIGNS_POSITIVE)
        return e->signs;
    const Law *law = last_finite_law(dag, laws, e);
    if (!law || (*budget -= (int)law->probabilities.count) < 0)
        return e->signs & enclose_signs(dag, laws, e);
    Signs signs = SIGNS_NONE;
    for (size_t i = 0; i < law->probabilities.count; i++) {
        Expr outcome = expr_substitute(dag, e, law->variables, law_outcome(law, i));
        signs |= signs_over_outcomes(dag, laws, outcome, budget);
    }
    return signs;
}

/* A variable with a density is almost surely not 0. */
static Signs signs_off_null_sets(Dag *dag, Laws laws, Expr e)
{
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    g_autofree Expr *symbols = g_new(Expr, variables.count + 1);
    for (size_t i = 0; i < variables.count; i++) {
        Expr variable = variables.items[i];
        const Law *law = laws_find(laws, variable, NULL);
        symbols[i] = law && law_has_density(law)
                         ? expr_variable(dag, ROLE_SYMBOL, i, "nonzero draw",
                                         variable->signs & SIGNS_NONZERO)
                         : variable;
    }
    Expr pattern = expr_substitute(dag, e, variables, (ExprList){symbols, variables.count});
    return expr_is_valid(pattern) ? pattern->signs : SIGNS_ANY;
}

static Signs signs_as_written(Dag *dag, Laws laws, Expr e)
{
    int budget = OUTCOME_BUDGET;
    Signs signs = signs_over_outcomes(dag, laws, e, &budget);
    return signs & SIGNS_ZERO && expr_has(e, HAS_RANDOM) ? signs & signs_off_null_sets(dag, laws, e)
                                                         : signs;
}

/* As one fraction, 1 - B/(B + 1) shows its sign. */
Signs outcome_signs(Dag *dag, Laws laws, Expr e)
{
    Signs signs = signs_as_written(dag, laws, e);
    if (signs_within(SIGNS_NONZERO, signs) && expr_has(e, HAS_RANDOM))
        signs &= signs_as_written(dag, laws, algebra_factor(dag, e));
    return signs;
}

static bool is_integer(Laws laws, Expr e, int *budget)
{
    if (--*budget < 0)
        return false;
    if (e->kind == EXPR_VARIABLE) {
        size_t column = 0;
        const Law *law = laws_find(laws, e, &column);
        if (!law)
            return e->role == ROLE_SYMBOL && e->index == SYMBOL_K;
        if (law->kind == LAW_TABLE)
            return fmpz_is_one(law->table->denominators + column);
        for (size_t i = column; i < law->outcomes.count; i += law->variables.count)
            if (!is_integer(laws, law->outcomes.items[i], budget))
                return false;
        return law->kind == LAW_FINITE || (law->kind == LAW_NAMED && law->distribution->discrete);
    }
    if (e->kind == EXPR_SELECT)
        return is_integer(laws, e->operands[1], budget) &&
               is_integer(laws, e->operands[2], budget) && is_integer(laws, e->operands[3], budget);
    bool integer = e->kind == EXPR_PRODUCT || ((e->kind == EXPR_RATIONAL || e->kind == EXPR_SUM) &&
                                               rational_is_integer(e->value));
    for (size_t i = 0; integer && i < e->count; i++)
        integer = rational_is_integer(e->weights + i) &&
                  (e->kind == EXPR_SUM || fmpq_sgn(e->weights + i) > 0) &&
                  is_integer(laws, e->operands[i], budget);
    return integer;
}

bool outcome_is_integer(Laws laws, Expr e)
{
    int budget = VISIT_BUDGET;
    return is_integer(laws, e, &budget);
}
