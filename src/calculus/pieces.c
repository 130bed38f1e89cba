#include "calculus/pieces.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { SIMPLIFY_WORK = 2000 };

static bool is_switch(Expr node)
{
    return node->kind == EXPR_SELECT || node->kind == EXPR_MAX ||
           (node->kind == EXPR_APPLY && node->primitive->pieces);
}

Expr switch_test(Dag *dag, Expr node)
{
    Expr select = is_switch(node) ? expr_as_select(dag, node) : node;
    return select->kind == EXPR_SELECT ? select->operands[0] : NULL;
}

static bool has_no_switch(Expr e) { return !expr_has(e, HAS_SWITCH); }
static bool ends_free_part(Expr e) { return has_no_switch(e) || e->kind == EXPR_EXPECT; }

static bool is_moving_select(Expr e)
{
    return e->kind == EXPR_SELECT && expr_has(e->operands[0], HAS_PARAMETER);
}

bool may_jump(Expr e)
{
    return expr_has(e, HAS_SWITCH) && has_node_where((ExprList){&e, 1}, is_moving_select);
}

/* Adds the nodes with a switch that are evaluated whichever branches are taken. */
static void add_unguarded(GHashTable *nodes, Expr e)
{
    if (has_no_switch(e) || !g_hash_table_add(nodes, (gpointer)e))
        return;
    for (size_t i = 0; i < (e->kind == EXPR_SELECT ? 1 : e->count); i++)
        add_unguarded(nodes, e->operands[i]);
}

ExprList pieces_tests(Dag *dag, Expr e)
{
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL),
                          unguarded = g_hash_table_new(NULL, NULL);
    if (expr_has(e, HAS_SINGULARITY))
        add_unguarded(unguarded, e);
    for (int bound_too = 0; bound_too <= expr_has(e, HAS_EXPECT); bound_too++) {
        g_autoptr(GPtrArray) nodes =
            expr_nodes((ExprList){&e, 1}, bound_too ? has_no_switch : ends_free_part);
        for (guint i = 0; i < nodes->len; i++) {
            Expr test = switch_test(dag, nodes->pdata[i]);
            if (!test || (bound_too && expr_has(test, HAS_RANDOM)))
                continue;
            bool is_defined = !expr_has(test, HAS_SINGULARITY) ||
                              g_hash_table_contains(unguarded, nodes->pdata[i]);
            if (is_defined && g_hash_table_add(seen, (gpointer)test))
                array_push(tests, test);
        }
    }
    return expr_list_of(dag, tests);
}

static Expr branch_of(Expr select, Signs sign)
{
    return select->operands[sign == SIGNS_NEGATIVE ? 1 : sign == SIGNS_ZERO ? 2 : 3];
}

typedef struct {
    Dag *dag;
    Expr test;
    Signs sign;
} Choice;

static Expr take_branch(ExprMap *map, Expr node, void *context)
{
    const Choice *choice = context;
    if (has_no_switch(node) || (node->kind == EXPR_EXPECT && expr_has(choice->test, HAS_RANDOM)))
        return node;
    if (switch_test(choice->dag, node) != choice->test)
        return NULL;
    return expr_map_apply(map, branch_of(expr_as_select(choice->dag, node), choice->sign));
}

Expr pieces_take(Dag *dag, Expr e, Expr test, Signs sign)
{
    g_autoptr(ExprMap) map = expr_map_new(dag, take_branch, &(Choice){dag, test, sign});
    return expr_map_apply(map, e);
}

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    int *work;
} Simplifier;

static Expr simplify_given(const Simplifier *outer, const Assumption *known, Expr e);

static Expr simplify_select(const Simplifier *simplifier, Expr select, Expr test, Signs possible)
{
    Calculus *calculus = simplifier->calculus;
    Expr branches[3] = {NULL}, taken = NULL;
    for (unsigned i = 0; i < 3; i++) {
        Signs shared = SIGNS_NONE; /* equal branches stay equal */
        for (unsigned j = 0; j < 3; j++)
            shared |= select->operands[j + 1] == select->operands[i + 1] ? possible & 1U << j : 0;
        if (possible & 1U << i)
            taken = branches[i] =
                simplify_given(simplifier, assume(calculus, simplifier->known, test, shared),
                               select->operands[i + 1]);
    }
    Expr middle = branches[1] ? branches[1] : taken;
    return expr_select(calculus->dag, test, branches[0] ? branches[0] : middle, middle,
                       branches[2] ? branches[2] : middle);
}

static Expr simplify_node(ExprMap *map, Expr node, void *context)
{
    const Simplifier *simplifier = context;
    Dag *dag = simplifier->calculus->dag;
    if (ends_free_part(node))
        return node;
    Expr test = switch_test(dag, node);
    if (!test || --*simplifier->work < 0)
        return NULL;
    Expr select = expr_as_select(dag, node);
    test = expr_map_apply(map, test);
    Signs possible = signs_given(simplifier->calculus, simplifier->known, test);
    if (possible == SIGNS_NONE)
        return NULL;
    if (node->kind == EXPR_SELECT)
        return simplify_select(simplifier, select, test, possible);
    if (!signs_keep_a_side(possible))
        return NULL;
    /* abs, relu and max are continuous: a side's branch is right at 0 too. */
    return expr_map_apply(
        map, branch_of(select, possible & SIGNS_NEGATIVE ? SIGNS_NEGATIVE : SIGNS_POSITIVE));
}

static Expr simplify_given(const Simplifier *outer, const Assumption *known, Expr e)
{
    if (has_no_switch(e) || *outer->work < 0)
        return e;
    Simplifier simplifier = {outer->calculus, known, outer->work};
    g_autoptr(ExprMap) map = expr_map_new(outer->calculus->dag, simplify_node, &simplifier);
    return expr_map_apply(map, e);
}

Expr pieces_simplify(Calculus *calculus, const Assumption *known, Expr e)
{
    int work = SIMPLIFY_WORK;
    return simplify_given(&(Simplifier){calculus, known, &work}, known, e);
}
