/* Tactics for switches and finite laws. */
#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "proof/inequality/expectation.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { SEARCHED_OUTCOMES = 256, LABEL_LIMIT = 2, ROWS_PER_WORK = 4, RELATIONAL_TEST_LIMIT = 10 };

/* All variables of a small law; of a table, the columns that are labels. */
const Proof *by_outcomes(Search *search, const Task *task)
{
    if (!expr_has(task->e, HAS_RANDOM))
        return NULL;
    Dag *dag = search->dag;
    Laws laws = task->scope.model->laws;
    ExprList variables = variables_of(dag, task->e);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    const Law *last = NULL;
    for (size_t i = variables.count; i-- > 0;) {
        ExprList x = {variables.items + i, 1};
        const Law *law = x.items[0]->role == ROLE_RANDOM ? laws_find(laws, x.items[0], NULL) : NULL;
        if (!law || (last && law != last) ||
            (law->table && law->table->rows > (size_t)search->budget->work * ROWS_PER_WORK) ||
            !distinct_outcomes(dag, laws, x, law->table ? LABEL_LIMIT : SEARCHED_OUTCOMES).count)
            continue;
        array_push(chosen, x.items[0]);
        last = law;
        search_spend(search, law->table ? (int64_t)law->table->rows / ROWS_PER_WORK : 0);
    }
    ExprList hints = expr_list_of(dag, chosen);
    return distinct_outcomes(dag, laws, hints, SEARCHED_OUTCOMES).count
               ? attempt(search, task, "outcomes", hints)
               : NULL;
}

/* The cases that decide every switch of e on `test`: two, unless a jump has a value of its own. */
static ExprList case_hints(Dag *dag, const GPtrArray *nodes, Expr test, Signs possible)
{
    bool zero_goes_up = true, zero_goes_down = true;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind != EXPR_SELECT || switch_test(dag, node) != test)
            continue;
        zero_goes_down = zero_goes_down && node->operands[2] == node->operands[1];
        zero_goes_up = zero_goes_up && node->operands[2] == node->operands[3];
    }
    Signs cases[] = {zero_goes_down ? SIGNS_NONPOSITIVE : SIGNS_NEGATIVE,
                     zero_goes_up ? SIGNS_NONNEGATIVE : SIGNS_POSITIVE,
                     zero_goes_down || zero_goes_up ? SIGNS_NONE : SIGNS_ZERO};
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    array_push(hints, test);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (cases[i] & possible)
            array_push(hints, expr_integer(dag, cases[i] & possible));
    }
    return expr_list_of(dag, hints);
}

/* A test that samples show on one side only is proved to stay there. */
static const Proof *by_settling(Search *search, const Task *task, Expr test, Signs known)
{
    Signs seen = sampled_signs(search, &task->scope, test);
    if (affine_variable(test) || seen == SIGNS_NONE || has_both_sides(seen))
        return NULL;
    Signs side = seen & SIGNS_NEGATIVE ? SIGNS_NONPOSITIVE : SIGNS_NONNEGATIVE;
    if (signs_within(known, side))
        side &= SIGNS_NONZERO;
    return prove_on_share(search, &task->scope, test, side, 25)
               ? ATTEMPT(search, task, "lemma", test, expr_integer(search->dag, side))
               : NULL;
}

/* The part of a test that decides its sign in the simplest way: a factor, or a linear factor of a
 * polynomial in one variable, that changes sign; else the test. */
static Expr simpler_test(Search *search, const Task *task, Expr test)
{
    Dag *dag = search->dag;
    bool is_curve = is_polynomial(test) && variables_of(dag, test).count == 1;
    Expr product = is_curve && !affine_variable(test) ? algebra_factor(dag, test) : test;
    ExprParts factors = expr_factors(dag, product);
    for (size_t i = 0; i < factors.count; i++) {
        if (affine_variable(factors.items[i]) &&
            has_both_sides(scope_signs(&task->scope, factors.items[i])))
            return factors.items[i];
    }
    return test;
}

/* Splits on an innermost switch, and first on one that only cuts the range of a variable. */
const Proof *by_cases(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    if (!expr_has(task->e, HAS_SWITCH))
        return NULL;
    g_autoptr(GPtrArray) nodes = outer_nodes(task->e), tests = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        Expr test = switch_test(dag, nodes->pdata[i]);
        if (test)
            array_push_new(tests, test);
    }
    if (tests->len == 0)
        return NULL;
    Expr test = tests->pdata[0];
    for (guint i = tests->len; i-- > 0;)
        test = affine_variable(tests->pdata[i]) ? tests->pdata[i] : test;
    if (tests->len > RELATIONAL_TEST_LIMIT && variables_of(dag, task->e).count > 1)
        return NULL;
    Signs known = scope_signs(&task->scope, test);
    const Proof *proof = by_settling(search, task, test, known);
    if (proof)
        return proof;
    Expr simpler = simpler_test(search, task, test);
    ExprList hints = case_hints(dag, nodes, simpler, simpler == test ? known : SIGNS_ANY);
    return hints.count > 2 ? attempt(search, task, "cases", hints) : NULL;
}
