#include "search/domination/cases.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "search/domination/relations.h"

enum { DEPTH_LIMIT = 12, FEW_VARIABLES = 3, NODE_WORK = 8 };

/* Where `test` has one of `signs`, and where it has not. */
typedef struct {
    Expr test;
    Signs signs;
} Split;

static bool is_open(Cell *cell, Split split)
{
    Signs signs = cell_signs(cell, split.test);
    return expr_has(split.test, HAS_VARIABLE) && cell_defines(cell, split.test) &&
           signs & split.signs && signs & ~split.signs;
}

/* The size bars around a whole side are no switch worth a split. */
static bool is_outer_size(Cell *cell, Expr node)
{
    ExprList parts = cell_parts(cell);
    for (size_t i = 0; expr_is_application(node, PRIMITIVE(ABS)) && i < parts.count; i++) {
        ExprParts factors = expr_factors(cell_scope(cell)->dag, parts.items[i]);
        if (factors.count == 1 && factors.items[0] == node)
            return true;
    }
    return false;
}

static Split at_switch(Cell *cell, Expr node)
{
    Expr select = expr_as_select(cell_scope(cell)->dag, node);
    if (select->kind != EXPR_SELECT || is_outer_size(cell, node))
        return (Split){0};
    Split below = {select->operands[0], SIGNS_NEGATIVE}, above = {below.test, SIGNS_POSITIVE};
    if (select == node && select->operands[1] == select->operands[2])
        return above;
    return is_open(cell, below) || select != node ? below : above;
}

/* What a function's two tails are told apart by, or NULL. */
static Expr tail_argument(Cell *cell, Expr node, size_t variables)
{
    Dag *dag = cell_scope(cell)->dag;
    if (node->kind == EXPR_VARIABLE)
        return variables <= FEW_VARIABLES && node->role != ROLE_RANDOM ? node : NULL;
    if (node->kind != EXPR_APPLY || node->primitive->pieces ||
        node->primitive->shape & SHAPE_PERIODIC)
        return NULL;
    Expr u = node->operands[0];
    return node->primitive == PRIMITIVE(LOG) ? expr_sub(dag, u, expr_integer(dag, 1)) : u;
}

/* The test u = threshold, if u is unbounded beyond it. */
static Split at_threshold(Cell *cell, Expr u, slong threshold)
{
    Dag *dag = cell_scope(cell)->dag;
    const Interval *range = cell_range(cell, u);
    bool beyond = threshold == 0 ? !interval_is_finite(range)
                                 : arf_is_inf(threshold > 0 ? range->hi : range->lo);
    Split split = {expr_sub(dag, u, expr_integer(dag, threshold)),
                   threshold < 0 ? SIGNS_POSITIVE : SIGNS_NEGATIVE};
    bool changes_sign = (cell_signs(cell, split.test) & SIGNS_NONZERO) == SIGNS_NONZERO;
    return beyond && changes_sign ? split : (Split){0};
}

/* Switches come first, inner ones before outer ones; then the signs of arguments, and of variables;
 * then their tails. */
static Split choose_split(Cell *cell)
{
    static const slong thresholds[] = {0, 1, -1, 16, -16};
    g_autoptr(GPtrArray) nodes = expr_nodes(cell_parts(cell), is_mean);
    size_t variables = expr_free_variables(cell_scope(cell)->dag, cell_parts(cell)).count;
    for (guint i = 0; i < nodes->len; i++) {
        Split split = at_switch(cell, nodes->pdata[i]);
        if (split.test && is_open(cell, split))
            return split;
    }
    for (size_t k = 0; k < 2 * G_N_ELEMENTS(thresholds); k++) {
        for (guint i = 0; i < nodes->len; i++) {
            Expr node = nodes->pdata[i];
            bool is_due = (node->kind == EXPR_VARIABLE) == (k % 2 == (variables > 1));
            Expr u = is_due ? tail_argument(cell, node, variables) : NULL;
            Split split = u ? at_threshold(cell, u, thresholds[k / 2]) : (Split){0};
            if (split.test && is_open(cell, split))
                return split;
        }
    }
    return (Split){0};
}

/* Sets `split` if the case cannot be settled as it is. */
static const Proof *settle(Split *split, const Problem *problem, const Scope *scope, ExprList parts,
                           Budget *budget)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(parts, NULL);
    if (!budget_spend(budget, NODE_WORK * (int64_t)nodes->len))
        return NULL;
    g_autoptr(GPtrArray) relations = g_ptr_array_new();
    CaseSearch search = {problem, scope->dag, growth_case_new(problem, scope, parts, budget),
                         budget, relations};
    const Proof *proof = find_case(&search);
    if (!proof)
        *split = choose_split(search.calculus.cell);
    growth_case_clear(&search.calculus);
    return proof;
}

static const Proof *find_cases(const Problem *problem, const Scope *scope, ExprList parts,
                               size_t depth, Budget *budget)
{
    Dag *dag = scope->dag;
    Split split = {0};
    const Proof *whole = settle(&split, problem, scope, parts, budget);
    if (whole || !split.test || depth == DEPTH_LIMIT)
        return whole;
    const Proof *sides[2];
    for (size_t i = 0; i < 2; i++) {
        Scope side =
            scope_assume(scope, split.test, i == 0 ? split.signs : split.signs ^ SIGNS_ANY);
        sides[i] = find_cases(problem, &side, parts, depth + 1, budget);
        if (!sides[i])
            return NULL;
    }
    Proof *proof =
        proof_new(dag, PROOF_SPLIT, EXPR_LIST(dag, split.test, expr_integer(dag, split.signs)));
    proof_set_premises(dag, proof, sides, 2);
    return proof;
}

const Proof *find_growth(const Problem *problem, ExprList weights, Budget *budget)
{
    Dag *dag = problem->scope.dag;
    ExprList parts = problem_parts(problem, weights);
    Scope scope = problem_scope(problem);
    const Proof *cases = parts.count ? find_cases(problem, &scope, parts, 0, budget) : NULL;
    if (!cases)
        return NULL;
    Proof *proof = proof_new(dag, PROOF_GROWTH, weights);
    proof_set_premises(dag, proof, &cases, 1);
    return proof;
}
