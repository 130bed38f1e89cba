/* Steps about random variables. */
#include "proof/inequality/expectation.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "law/rows.h"
#include "proof/inequality/defined.h"

#include <string.h>

static Expr integrand_of_term(Dag *dag, Expr term)
{
    ExprParts factors = expr_factors(dag, term);
    for (size_t i = 0; i < factors.count; i++) {
        Expr mean = factors.items[i];
        if (mean->kind == EXPR_EXPECT && fmpq_is_one(factors.weights + i))
            return expr_mul(dag, without_factor(dag, term, i), mean->operands[0]);
    }
    return term;
}

Expr integrand_of(Dag *dag, Expr e)
{
    ExprParts terms = expr_terms(dag, e);
    g_autofree Expr *bodies = g_new(Expr, terms.count + 1);
    for (size_t i = 0; i < terms.count; i++)
        bodies[i] = integrand_of_term(dag, terms.items[i]);
    return expr_add(dag, expr_sum(dag, bodies, terms.weights, terms.count),
                    expr_rational(dag, terms.constant));
}

Expr mean_of(const Scope *scope, Expr random)
{
    Expr pending = expr_expect(scope->dag, random);
    if (!expr_has(random, HAS_RANDOM))
        return pending;
    const Quantity *mean =
        derived_resolve(derived_new(scope->model), (ExprList){&pending, 1}, (Domain){0});
    return quantity_is_global(mean) ? mean->values.items[0] : NULL;
}

/* Without a hint: the integrand of e has the signs. With a hint b: the integrand is at least b, and
 * the mean of b has the signs. */
bool step_expectation(Step *step)
{
    Dag *dag = step->dag;
    if (expr_has(step->e, HAS_RANDOM) || step->hints.count > 1)
        return false;
    Scope scope = scope_without_random(step->scope);
    Expr integrand = integrand_of(dag, step->e);
    if (step->hints.count == 0) {
        STEP_EXPLAIN(step, "For each sample, %s.", relation_text(dag, integrand, step->task.signs));
        step_require(step, &scope, integrand, step->task.signs);
        return true;
    }
    Expr minorant = step->hints.items[0], mean = mean_of(&scope, minorant);
    if (!mean || !require_pattern_defined(step, &scope, minorant, (ExprList){0}, (ExprList){0}))
        return false;
    STEP_EXPLAIN(step, "For each sample %s ≥ %s, whose mean is %s.", expr_text(dag, integrand),
                 expr_text(dag, minorant), expr_text(dag, mean));
    step_require(step, &scope, expr_sub(dag, integrand, minorant), SIGNS_NONNEGATIVE);
    scope.smooth_means = false;
    step_require(step, &scope, mean, step->task.signs);
    return true;
}

static Expr outcome_at(Dag *dag, const Law *law, size_t row, size_t column)
{
    if (!law->table)
        return law->outcomes.items[row * law->variables.count + column];
    LOCAL_FMPQ(cell);
    table_cell(cell, law->table, row, column);
    return expr_rational(dag, cell);
}

ExprList distinct_outcomes(Dag *dag, Laws laws, ExprList variables, size_t limit)
{
    const Law *law = NULL;
    g_autofree size_t *columns = g_new(size_t, variables.count + 1);
    for (size_t j = 0; j < variables.count; j++) {
        Expr x = variables.items[j];
        const Law *own = x->kind == EXPR_VARIABLE && x->role == ROLE_RANDOM
                             ? laws_find(laws, x, columns + j)
                             : NULL;
        if (!own || (law && own != law) || (own->kind != LAW_FINITE && own->kind != LAW_TABLE))
            return (ExprList){0};
        law = own;
    }
    size_t rows = !law ? 0 : law->table ? law->table->rows : law->probabilities.count;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autofree Expr *row = g_new(Expr, variables.count + 1);
    for (size_t i = 0; i < rows && found->len <= limit * variables.count; i++) {
        for (size_t j = 0; j < variables.count; j++)
            row[j] = outcome_at(dag, law, i, columns[j]);
        bool is_new = true;
        for (guint k = 0; is_new && k < found->len; k += (guint)variables.count)
            is_new = memcmp(found->pdata + k, row, variables.count * sizeof(Expr)) != 0;
        for (size_t j = 0; is_new && j < variables.count; j++)
            array_push(found, row[j]);
    }
    return found->len <= limit * variables.count ? expr_list_of(dag, found) : (ExprList){0};
}

/* Hints: variables of one finite law or table. e has the signs at each of their joint outcomes. */
bool step_outcomes(Step *step)
{
    ExprList variables = step->hints;
    ExprList outcomes =
        distinct_outcomes(step->dag, step->scope->model->laws, variables, OUTCOME_LIMIT);
    for (size_t i = 0; i < outcomes.count; i += variables.count) {
        ExprList outcome = {outcomes.items + i, variables.count};
        Scope scope = *step->scope;
        scope.facts = NULL;
        for (const Fact *fact = step->scope->facts; fact; fact = fact->next) {
            Expr value = expr_substitute(step->dag, fact->value, variables, outcome);
            scope = expr_is_valid(value) ? scope_assume(&scope, value, fact->signs) : scope;
        }
        step_require(step, &scope, expr_substitute(step->dag, step->e, variables, outcome),
                     step->task.signs);
    }
    STEP_EXPLAIN(step, "Take each outcome of %s.", expr_list_text(step->dag, variables));
    return outcomes.count > 0;
}
