/* Steps about random variables. */
#include "proof/inequality/expectation.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"

static Expr integrand_of_term(Dag *dag, Expr term)
{
    ExprParts factors = expr_factors(dag, term);
    for (size_t i = 0; i < factors.count; i++) {
        Expr mean = factors.items[i];
        if (mean->kind == EXPR_EXPECT && fmpq_is_one(factors.weights + i))
            return expr_mul(dag, expr_div(dag, term, mean), mean->operands[0]);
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

/* Hint: a random variable with a finite law. e has the signs at each outcome of that law. */
bool step_outcomes(Step *step)
{
    Expr variable = step->hints.count == 1 ? step->hints.items[0] : NULL;
    if (!variable || variable->kind != EXPR_VARIABLE || variable->role != ROLE_RANDOM)
        return false;
    const Law *law = laws_find(step->scope->model->laws, variable, NULL);
    if (!law || law->kind != LAW_FINITE)
        return false;
    size_t width = law->variables.count;
    for (size_t i = 0; i < law->probabilities.count; i++) {
        ExprList outcome = {law->outcomes.items + i * width, width};
        Scope scope = *step->scope;
        scope.facts = NULL;
        for (const Fact *fact = step->scope->facts; fact; fact = fact->next) {
            Expr value = expr_substitute(step->dag, fact->value, law->variables, outcome);
            scope = expr_is_valid(value) ? scope_assume(&scope, value, fact->signs) : scope;
        }
        step_require(step, &scope, expr_substitute(step->dag, step->e, law->variables, outcome),
                     step->task.signs);
    }
    STEP_EXPLAIN(step, "Take each outcome of %s.", expr_list_text(step->dag, law->variables));
    return true;
}
