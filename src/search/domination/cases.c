#include "search/domination/cases.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/rows.h"
#include "proof/domination/constant.h"
#include "search/domination/answer.h"
#include "search/domination/relations.h"

enum { DEPTH_LIMIT = 12, FEW_VARIABLES = 3, NODE_WORK = 8 };

/* Percentages of the work that is left: for one case, and for the general prover within it. */
enum { CASE_SHARE = 60, PROVER_SHARE = 50 };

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

/* Size bars or a maximum around a whole side are no switch worth a split. */
static bool is_outermost(Cell *cell, Expr node)
{
    ExprList parts = cell_parts(cell);
    bool is_harmless = expr_is_application(node, PRIMITIVE(ABS)) || node->kind == EXPR_MAX;
    for (size_t i = 0; is_harmless && i < parts.count; i++) {
        ExprParts factors = expr_factors(cell_scope(cell)->dag, parts.items[i]);
        if (factors.count == 1 && factors.items[0] == node && (i == 0 || node->kind != EXPR_MAX))
            return true;
    }
    return false;
}

static Split at_switch(Cell *cell, Expr node)
{
    Expr select = expr_as_select(cell_scope(cell)->dag, node);
    if (select->kind != EXPR_SELECT || is_outermost(cell, node))
        return (Split){0};
    Split below = {select->operands[0], SIGNS_NEGATIVE}, above = {below.test, SIGNS_POSITIVE};
    if (select == node && select->operands[1] == select->operands[2])
        return above;
    return is_open(cell, below) || select != node ? below : above;
}

/* What the two tails of a function are told apart by: its argument, or for a logarithm, a root or
 * a denominator, how far that is from its constant term. */
static void add_tail_arguments(GPtrArray *arguments, Dag *dag, Expr node)
{
    bool is_log = expr_is_application(node, PRIMITIVE(LOG));
    if (node->kind == EXPR_APPLY && !node->primitive->pieces &&
        !(node->primitive->shape & SHAPE_PERIODIC))
        g_ptr_array_add(arguments,
                        (gpointer)expr_sub(dag, node->operands[0], expr_integer(dag, is_log)));
    for (size_t i = 0; (is_log || node->kind == EXPR_PRODUCT) && i < node->count; i++) {
        Expr base = node->operands[i];
        if (base->kind == EXPR_SUM &&
            (is_log || fmpq_sgn(node->weights + i) < 0 || !rational_is_integer(node->weights + i)))
            g_ptr_array_add(arguments,
                            (gpointer)expr_sub(dag, base, expr_rational(dag, base->value)));
    }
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

static Split first_open(Cell *cell, ExprList arguments, slong threshold)
{
    for (size_t i = 0; i < 2 * arguments.count; i++) {
        Split split = at_threshold(cell, arguments.items[i / 2], i % 2 ? -threshold : threshold);
        if (split.test && expr_has(split.test, HAS_PARAMETER | HAS_SYMBOL) && is_open(cell, split))
            return split;
    }
    return (Split){0};
}

/* Switches come first, inner ones before outer ones. Then come the signs and tails of arguments,
 * and of the variables if they are few; a lone variable goes before the arguments. */
static Split choose_split(Cell *cell)
{
    static const struct {
        size_t list;     /* 0 for the one that goes first */
        slong threshold; /* on either side of 0 */
    } order[] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 16}, {1, 16}};
    Dag *dag = cell_scope(cell)->dag;
    g_autoptr(GPtrArray) nodes = expr_nodes(cell_parts(cell), expr_is_expectation);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        Split split = at_switch(cell, nodes->pdata[i]);
        if (split.test && is_open(cell, split))
            return split;
        add_tail_arguments(arguments, dag, nodes->pdata[i]);
    }
    ExprList variables = expr_free_variables(dag, cell_parts(cell));
    ExprList lists[] = {{(const Expr *)arguments->pdata, arguments->len},
                        {variables.items, variables.count <= FEW_VARIABLES ? variables.count : 0}};
    Split split = {0};
    for (size_t k = 0; k < G_N_ELEMENTS(order) && !split.test; k++)
        split = first_open(cell, lists[order[k].list ^ (variables.count == 1)], order[k].threshold);
    return split;
}

typedef struct {
    const Problem *problem;
    ExprList parts;
    GHashTable *lemmas;
    Budget *budget;
} Tree;

/* The work of finding the range of each node, for which a mean may visit each row of its table. */
static int64_t cell_work(const Scope *scope, ExprList parts)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(parts, NULL);
    int64_t work = NODE_WORK * (int64_t)nodes->len;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        const Law *law = expr_is_expectation(node)
                             ? laws_table_of(scope->dag, scope->model->laws, node->operands[0])
                             : NULL;
        work += law ? (int64_t)law->table->rows : 0;
    }
    return work;
}

/* On a bounded cell the general prover may see what ranges do not. */
static const Proof *prove_on_bounded_cell(const GrowthCase *calculus, Budget *budget)
{
    Problem problem = growth_case_problem(calculus);
    ExprList variables = problem_variables(&problem);
    for (size_t i = 0; i < variables.count; i++)
        if (!interval_is_finite(cell_range(calculus->cell, variables.items[i])))
            return NULL;
    Budget part = budget_borrow(budget, PROVER_SHARE);
    const Proof *proof = find_by_guessing(&problem, NULL, DIGITS_SHORT, &part).proof;
    budget_return(budget, &part);
    return proof;
}

/* Sets `split` if the case cannot be settled as it is. */
static const Proof *settle(Split *split, const Tree *tree, const Scope *scope)
{
    if (!budget_spend(tree->budget, cell_work(scope, tree->parts)))
        return NULL;
    g_autoptr(GPtrArray) relations = g_ptr_array_new();
    Budget part = budget_borrow(tree->budget, CASE_SHARE);
    CaseSearch search = {
        tree->problem, scope->dag,   growth_case_new(tree->problem, scope, tree->parts, &part),
        &part,         tree->lemmas, relations};
    const Proof *proof = find_case(&search);
    if (!proof)
        proof = prove_on_bounded_cell(&search.calculus, &part);
    if (!proof)
        *split = choose_split(search.calculus.cell);
    growth_case_clear(&search.calculus);
    budget_return(tree->budget, &part);
    return proof;
}

static const Proof *find_cases(const Tree *tree, const Scope *scope, size_t depth)
{
    Dag *dag = scope->dag;
    Split split = {0};
    const Proof *whole = settle(&split, tree, scope);
    if (whole || !split.test || depth == DEPTH_LIMIT)
        return whole;
    const Proof *sides[2];
    for (size_t i = 0; i < 2; i++) {
        Scope side =
            scope_assume(scope, split.test, i == 0 ? split.signs : split.signs ^ SIGNS_ANY);
        sides[i] = find_cases(tree, &side, depth + 1);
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
    g_autoptr(GHashTable) lemmas = g_hash_table_new(NULL, NULL);
    Tree tree = {problem, problem_parts(problem, weights), lemmas, budget};
    Scope scope = problem_scope(problem);
    const Proof *cases = tree.parts.count ? find_cases(&tree, &scope, 0) : NULL;
    if (!cases)
        return NULL;
    Proof *proof = proof_new(dag, PROOF_GROWTH, weights);
    proof_set_premises(dag, proof, &cases, 1);
    return proof;
}
