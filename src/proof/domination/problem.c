#include "proof/domination/problem.h"

#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/growth_proof.h"
#include "proof/inequality/sign.h"

bool proof_has_form(const Proof *proof, const char *rule, size_t hints, size_t premises)
{
    return proof && g_strcmp0(proof->rule, rule) == 0 && proof->hints.count == hints &&
           proof->premise_count == premises;
}

Scope problem_scope(const Problem *problem)
{
    LOCAL_FMPQ(slope);
    bool matters = problem->gap && !signs_within(problem->gap->signs, SIGNS_NONNEGATIVE);
    for (size_t i = 0; matters && i < problem->terms.count; i++)
        if (affine_offset(slope, problem->scope.dag, problem->terms.items[i], problem->gap))
            return scope_assume(&problem->scope, problem->gap, SIGNS_NONNEGATIVE);
    return problem->scope;
}

Expr problem_lower_end(const Problem *problem, Expr e)
{
    if (expr_is_rational(e))
        return e;
    Scope scope = problem_scope(problem);
    g_autoptr(Ranger) ranger = ranger_new(&scope);
    return constant_from_arf(problem->scope.dag, ranger_extent(ranger, e)->interval.lo, ROUND_DOWN);
}

size_t problem_unit(const Problem *problem)
{
    Expr zero = expr_integer(problem->scope.dag, 0);
    size_t i = 0;
    while (i < problem->terms.count &&
           !constant_is_less(zero, problem_lower_end(problem, problem->terms.items[i])))
        i++;
    return i;
}

Expr problem_excess(const Problem *problem, const Expr *constants)
{
    Dag *dag = problem->scope.dag;
    return expr_sub(dag, problem->lhs,
                    expr_dot(dag, constants, problem->terms.items, problem->terms.count));
}

ExprList problem_sides(const Problem *problem)
{
    return expr_list_join(problem->scope.dag, problem->terms, (ExprList){&problem->lhs, 1});
}

ExprList problem_variables(const Problem *problem)
{
    return expr_free_variables(problem->scope.dag, problem_sides(problem));
}

Problem problem_after_moving(const Problem *problem, const Expr *constants, size_t unit)
{
    Problem rest = *problem;
    rest.lhs = problem_excess(problem, constants);
    rest.terms = (ExprList){problem->terms.items + unit, 1};
    return rest;
}

static const Expr *check_moved(const Problem *problem, const Proof *proof, Conclusion *account)
{
    Dag *dag = problem->scope.dag;
    size_t count = problem->terms.count, unit = problem_unit(problem);
    if (unit == count || !constants_are_admissible(proof->hints.items, count) ||
        !proof->premises[0] || g_strcmp0(proof->premises[0]->rule, PROOF_MOVED) == 0)
        return NULL;
    Problem rest = problem_after_moving(problem, proof->hints.items, unit);
    if (account)
        conclusion_add_step(account, dag, "Take the terms that may be negative to the left side.");
    const Expr *bound = check_problem(&rest, proof->premises[0], account);
    if (!bound)
        return NULL;
    Expr *constants = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        constants[i] =
            i == unit ? expr_add(dag, proof->hints.items[i], *bound) : proof->hints.items[i];
    return constants;
}

const Expr *check_problem(const Problem *problem, const Proof *proof, Conclusion *account)
{
    size_t count = problem->terms.count;
    if (!expr_is_valid(expr_norm(problem->scope.dag, problem->terms.items, count)) ||
        !expr_is_valid(problem->lhs))
        return NULL;
    if (proof_has_form(proof, PROOF_GROWTH, count, 1)) {
        const Expr *constants = check_growth(problem, proof, account);
        return constants_are_admissible(constants, count) ? constants : NULL;
    }
    if (proof_has_form(proof, PROOF_MOVED, count, 1))
        return check_moved(problem, proof, account);
    if (!proof_has_form(proof, PROOF_CONSTANTS, count, 1) ||
        !constants_are_admissible(proof->hints.items, count))
        return NULL;
    Expr excess = problem_excess(problem, proof->hints.items);
    return check_sign(&problem->scope, excess, SIGNS_NONPOSITIVE, proof->premises[0], account)
               ? proof->hints.items
               : NULL;
}

const char *problem_proof_method(Dag *dag, const Proof *proof)
{
    if (g_strcmp0(proof->rule, PROOF_CONSTANTS) == 0)
        return sign_proof_methods(dag, proof->premises[0]);
    if (g_strcmp0(proof->rule, PROOF_MOVED) == 0)
        return problem_proof_method(dag, proof->premises[0]);
    return g_strcmp0(proof->premises[0]->rule, PROOF_SPLIT) == 0
               ? "comparing the growth of terms, case by case"
               : "comparing the growth of terms";
}
