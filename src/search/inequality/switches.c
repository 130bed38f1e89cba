/* Tactics for switches, norms, roots and finite laws. */
#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/inequality/expectation.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum {
    SEARCHED_OUTCOMES = 256,
    LABEL_LIMIT = 2,
    ROWS_PER_WORK = 4,
    NORM_ENTRY_LIMIT = 40,
    RELATIONAL_TEST_LIMIT = 10
};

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
    ExprList hints = list_of_array(dag, chosen);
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
    return list_of_array(dag, hints);
}

/* A test that samples show on one side only is proved to stay there. */
static const Proof *by_settling(Search *search, const Task *task, Expr test, Signs known)
{
    Signs seen = sampled_signs(search, &task->scope, test);
    if (affine_variable(test) || seen == SIGNS_NONE || (seen & SIGNS_NONZERO) == SIGNS_NONZERO)
        return NULL;
    Signs side = seen & SIGNS_NEGATIVE ? SIGNS_NONPOSITIVE : SIGNS_NONNEGATIVE;
    if (signs_within(known, side))
        side &= SIGNS_NONZERO;
    int64_t held_back = search_reserve(search, search->budget->work / 4);
    bool is_settled = prove_sign(search, &task->scope, test, side) != NULL;
    search_release(search, held_back);
    return is_settled ? ATTEMPT(search, task, "lemma", test, expr_integer(search->dag, side))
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
            (scope_signs(&task->scope, factors.items[i]) & SIGNS_NONZERO) == SIGNS_NONZERO)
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

static bool has_root_factor(Dag *dag, Expr term)
{
    ExprParts factors = expr_factors(dag, term);
    for (size_t i = 0; i < factors.count; i++) {
        Expr base = factors.items[i];
        if (expr_has(base, HAS_VARIABLE) &&
            (base->kind == EXPR_NORM || expr_is_application(base, PRIMITIVE(ABS)) ||
             fmpz_equal_si(fmpq_denref(factors.weights + i), 2)))
            return true;
    }
    return false;
}

static const Proof *after_expanding(Search *search, const Task *task)
{
    const Proof *proof = attempt(search, task, "range", NO_HINTS);
    if (proof || !search_affords_algebra(search, task->e))
        return proof;
    return algebra_expand(search->dag, task->e) == task->e
               ? prove(search, task)
               : attempt(search, task, "expand", NO_HINTS);
}

/* Squares away roots: the roots with a positive coefficient against the rest, or the rest against
 * those with a negative one. */
const Proof *by_squaring(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList summands = expr_summands(dag, task->e);
    g_autoptr(GPtrArray) rising = g_ptr_array_new(), falling = g_ptr_array_new();
    for (size_t i = 0; i < summands.count; i++) {
        Expr term = summands.items[i];
        if (has_root_factor(dag, term))
            array_push(scope_signs(&task->scope, term) & SIGNS_NEGATIVE ? falling : rising, term);
    }
    if (rising->len + falling->len == 0 || rising->len + falling->len > 3 || summands.count < 2)
        return NULL;
    Expr larger = falling->len ? expr_sub(dag, task->e, sum_of_array(dag, falling))
                               : sum_of_array(dag, rising);
    return attempt_then(search, task, "square", EXPR_LIST(dag, larger), after_expanding);
}

/* An expression whose square is `square`, without the absolute values of its root. */
static Expr signed_root(Dag *dag, Expr square)
{
    ExprParts factors = expr_factors(dag, square);
    Expr root = expr_sqrt(dag, expr_rational(dag, factors.constant));
    LOCAL_FMPQ(half);
    for (size_t i = 0; i < factors.count; i++) {
        fmpq_div_2exp(half, factors.weights + i, 1);
        root = expr_mul(dag, root, expr_power(dag, factors.items[i], half));
    }
    return root;
}

/* A norm is at least each of its entries. */
const Proof *by_entry_of_norm(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprParts terms = expr_terms(dag, task->e);
    for (size_t i = 0; i < terms.count; i++) {
        ExprParts factors = expr_factors(dag, terms.items[i]);
        bool is_root = factors.count == 1 && fmpq_equal(factors.weights, &(fmpq){1, 2});
        if (fmpq_sgn(terms.weights + i) < 0 || (terms.items[i]->kind != EXPR_NORM && !is_root))
            continue;
        Expr norm = expr_scale(dag, terms.weights + i, terms.items[i]);
        ExprList squares = expr_summands(dag, expr_power_si(dag, norm, 2));
        for (size_t k = 0; k < 2 * squares.count && squares.count <= NORM_ENTRY_LIMIT; k++) {
            Expr entry = signed_root(dag, squares.items[k / 2]);
            Expr part = k % 2 ? expr_add(dag, norm, entry) : expr_sub(dag, norm, entry);
            Task left = task_sign(&task->scope, expr_sub(dag, task->e, part), task->signs);
            if (!expr_is_valid(part) || !is_plausible(search, &left))
                continue;
            Task lemma = task_sign(&task->scope, part, SIGNS_NONNEGATIVE);
            remember(search, &lemma, ATTEMPT(search, &lemma, "square", norm));
            return ATTEMPT(search, task, "sum", part);
        }
    }
    return NULL;
}
