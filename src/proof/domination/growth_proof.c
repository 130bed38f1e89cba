#include "proof/domination/growth_proof.h"

#include "algebra/normal.h"
#include "expr/print.h"
#include "proof/domination/constant.h"
#include "proof/inequality/sign.h"
#include "proof/inequality/step.h"

/* The work limit is far above that of any search: it only ends the check of a damaged proof. */
enum { CHECK_WORK = 20000000, SPLIT_DEPTH_LIMIT = 64 };

static Expr shift_of(const Problem *problem, Expr term)
{
    Dag *dag = problem->scope.dag;
    return constant_max(expr_neg(dag, problem_lower_end(problem, term)), expr_integer(dag, 0));
}

ExprList problem_parts(const Problem *problem, ExprList weights)
{
    Dag *dag = problem->scope.dag;
    Expr *parts = DAG_NEW(dag, Expr, weights.count + 1);
    size_t count = 0;
    parts[count++] = problem->lhs;
    for (size_t i = 0; i < weights.count; i++) {
        if (expr_is_zero(weights.items[i]))
            continue;
        Expr term = problem->terms.items[i], shift = shift_of(problem, term);
        if (!constant_is_nonnegative(weights.items[i]) || !expr_is_rational(shift))
            return (ExprList){0};
        parts[count++] = expr_mul(dag, weights.items[i], expr_add(dag, term, shift));
    }
    return (ExprList){parts, count};
}

GrowthCase growth_case_new(const Problem *problem, const Scope *scope, ExprList parts,
                           Budget *budget)
{
    Dag *dag = scope->dag;
    Cell *cell = cell_new(scope, problem->derived, parts);
    Comparisons *general = comparisons_new(cell);
    Growth *growth = growth_new(cell, general, budget);
    parts = cell_parts(cell);
    for (const Fact *fact = scope->facts; fact; fact = fact->next)
        if (fact->value != problem->gap)
            comparisons_describe(general, fact->value);
    comparisons_describe(general, parts.items[0]);
    for (size_t i = 1; i < parts.count; i++)
        growth_assume(growth, parts.items[i],
                      majorant_linear(dag, expr_integer(dag, 0), expr_integer(dag, 1)));
    return (GrowthCase){cell, general, growth, problem_unit(problem) < problem->terms.count};
}

void growth_case_clear(GrowthCase *growth_case)
{
    growth_free(growth_case->growth);
    comparisons_free(growth_case->general);
    cell_free(growth_case->cell);
}

static Expr gauge_of(Dag *dag, ExprList parts)
{
    return expr_sum(dag, parts.items + 1, NULL, parts.count - 1);
}

Majorant growth_case_bound(const GrowthCase *growth_case)
{
    Dag *dag = cell_scope(growth_case->cell)->dag;
    if (cell_is_empty(growth_case->cell))
        return majorant_constant(dag, expr_integer(dag, 0));
    ExprList parts = cell_parts(growth_case->cell);
    Majorant bound = majorant_linearise(dag, growth_upper(growth_case->growth, parts.items[0]));
    if (growth_case->has_unit || !majorant_exists(bound) || expr_is_zero(bound.constant))
        return bound;

    /* a <= (a/w) W where W >= w > 0. */
    const Interval *range = cell_range(growth_case->cell, gauge_of(dag, parts));
    Expr least = constant_from_arf(dag, range->lo, ROUND_DOWN);
    if (least->signs != SIGNS_POSITIVE)
        return (Majorant){0};
    return majorant_linear(dag, expr_integer(dag, 0),
                           expr_add(dag, bound.slope, expr_div(dag, bound.constant, least)));
}

Problem growth_case_problem(const GrowthCase *growth_case)
{
    const Scope *scope = cell_scope(growth_case->cell);
    Dag *dag = scope->dag;
    ExprList parts = cell_parts(growth_case->cell);
    Expr term = growth_case->has_unit ? expr_integer(dag, 1) : gauge_of(dag, parts);
    return (Problem){cell_derived(growth_case->cell), *scope, parts.items[0], EXPR_LIST(dag, term),
                     NULL};
}

Expr relation_sum(Dag *dag, ExprList terms)
{
    return algebra_expand(dag, expr_sum(dag, terms.items, NULL, terms.count));
}

typedef struct {
    const Problem *problem;
    Dag *dag;
    ExprList parts;
    Budget budget;
    Conclusion *account;
} Check;

static void explain(const Check *check, const char *line)
{
    if (check->account && check->account->step_count < ACCOUNT_LINE_LIMIT)
        conclusion_add_step(check->account, check->dag, line);
}

static bool relation_holds(Cell *cell, const Proof *relation)
{
    const Scope *scope = cell_scope(cell);
    if (!relation || g_strcmp0(relation->rule, PROOF_RELATION) != 0)
        return false;
    ExprList terms = relation->hints;
    for (size_t i = 0; i < terms.count; i++)
        if (!cell_defines(cell, terms.items[i]))
            return false;
    if (relation->premise_count == 0)
        return algebra_is_zero(scope->dag, expr_sum(scope->dag, terms.items, NULL, terms.count));
    Expr sum = relation_sum(scope->dag, terms);

    /* A relation may bring means of its own, which need not be smooth as the problem's are. */
    Scope own = *scope;
    own.smooth_means = own.smooth_means && !expr_has(sum, HAS_SWITCH | HAS_SINGULARITY);
    return expr_is_valid(sum) &&
           check_sign(&own, sum, SIGNS_NONNEGATIVE, relation->premises[0], NULL);
}

static Majorant bound_by_relations(const Check *check, const GrowthCase *calculus,
                                   const Proof *proof, bool explained)
{
    Dag *dag = check->dag;
    for (size_t i = 0; i < proof->premise_count; i++) {
        if (!relation_holds(calculus->cell, proof->premises[i]))
            return (Majorant){0};
        Lesson lesson = growth_learn(calculus->growth, proof->premises[i]->hints);
        if (lesson.term && explained)
            explain(check, dag_printf(dag, "Comparing terms, %s ≤ %s.", expr_text(dag, lesson.term),
                                      majorant_text(dag, lesson.bound)));
    }
    return growth_case_bound(calculus);
}

static Majorant bound_by_prover(const GrowthCase *calculus, const Proof *proof)
{
    Problem problem = growth_case_problem(calculus);
    Dag *dag = problem.scope.dag;
    const Expr *constant = check_problem(&problem, proof, NULL);
    if (!constant)
        return (Majorant){0};
    return calculus->has_unit ? majorant_constant(dag, *constant)
                              : majorant_linear(dag, expr_integer(dag, 0), *constant);
}

static Majorant check_case(Check *check, const Scope *scope, const Proof *proof, const char *where)
{
    Dag *dag = check->dag;
    g_auto(GrowthCase) calculus =
        growth_case_new(check->problem, scope, check->parts, &check->budget);
    Majorant bound = g_strcmp0(proof->rule, PROOF_CASE) == 0
                         ? bound_by_relations(check, &calculus, proof, check->account && !*where)
                         : bound_by_prover(&calculus, proof);
    if (majorant_exists(bound) && check->account && !cell_is_empty(calculus.cell))
        explain(check, dag_printf(dag, "%s%s the left side is at most %s.", *where ? "Where" : "So",
                                  where, majorant_text(dag, bound)));
    return bound;
}

static Majorant check_cases(Check *check, const Scope *scope, const Proof *proof, const char *where,
                            size_t depth)
{
    Dag *dag = check->dag;
    if (!proof)
        return (Majorant){0};
    if (proof_has_form(proof, PROOF_CONSTANTS, 1, 1) || g_strcmp0(proof->rule, PROOF_CASE) == 0)
        return check_case(check, scope, proof, where);
    slong signs = 0;
    if (!proof_has_form(proof, PROOF_SPLIT, 2, 2) || depth > SPLIT_DEPTH_LIMIT ||
        !budget_spend(&check->budget, 1) ||
        !expr_get_integer(&signs, proof->hints.items[1], SIGNS_NONE + 1, SIGNS_ANY - 1))
        return (Majorant){0};
    Expr test = proof->hints.items[0];
    g_autoptr(Cell) cell = cell_new(scope, check->problem->derived, check->parts);
    if (!cell_defines(cell, test))
        return (Majorant){0};

    Majorant bound = majorant_constant(dag, expr_integer(dag, 0));
    for (size_t i = 0; i < 2 && majorant_exists(bound); i++) {
        Signs side = (Signs)(i == 0 ? signs : signs ^ SIGNS_ANY);
        Scope narrower = scope_assume(scope, test, side);
        const char *here =
            check->account ? dag_printf(dag, "%s %s,", where, relation_text(dag, test, side)) : "";
        bound = majorant_max(dag, bound,
                             check_cases(check, &narrower, proof->premises[i], here, depth + 1));
    }
    return bound;
}

/* lhs <= a + b (sum of w_i (B_i + s_i)), and a constant c is at most (c/u) B for a term B >= u. */
static const Expr *constants_of_bound(const Problem *problem, ExprList weights, Majorant bound)
{
    Dag *dag = problem->scope.dag;
    Expr *constants = DAG_NEW(dag, Expr, weights.count), rest = bound.constant;
    for (size_t i = 0; i < weights.count; i++) {
        constants[i] =
            constant_above(dag, expr_mul(dag, bound.slope, weights.items[i]), DIGITS_SHORT);
        if (!expr_is_zero(constants[i]))
            rest = expr_add(
                dag, rest, expr_mul(dag, constants[i], shift_of(problem, problem->terms.items[i])));
    }
    size_t unit = problem_unit(problem);
    if (unit == weights.count)
        return expr_is_zero(rest) ? constants : NULL;
    rest = expr_div(dag, rest, problem_lower_end(problem, problem->terms.items[unit]));
    constants[unit] = constant_above(dag, expr_add(dag, constants[unit], rest), DIGITS_SHORT);
    return constants;
}

const Expr *check_growth(const Problem *problem, const Proof *proof, Conclusion *account)
{
    ExprList weights = proof->hints;
    Dag *dag = problem->scope.dag;
    Check check = {problem, dag, problem_parts(problem, weights),
                   (Budget){CHECK_WORK, problem->scope.deadline}, account};
    if (check.parts.count == 0)
        return NULL;
    if (account) {
        Expr gauge = gauge_of(dag, check.parts);
        explain(&check, dag_printf(dag, "Let W = %s, which is ≥ 0.", expr_text(dag, gauge)));
    }
    Scope scope = problem_scope(problem);
    Majorant bound = check_cases(&check, &scope, proof->premises[0], "", 0);
    return majorant_exists(bound) ? constants_of_bound(problem, weights, bound) : NULL;
}
