#include "expr/transform.h"
#include "proof/inequality/cases.h"
#include "proof/inequality/statement.h"
#include "search/inequality/search.h"
#include "support/cases.h"
#include "support/suite.h"

/* The claim as a task, where `fact`, unless NULL, is positive. */
static Task task_of(const char *claim, const char *fact)
{
    g_autofree char *text = g_strdup_printf("param x, y\n"
                                            "random S ~ rademacher\n"
                                            "random U ~ uniform(0, 1)\n"
                                            "loss x\n"
                                            "claim it: %s\n",
                                            claim);
    const Model *model = test_model(text);
    const Statement *statement = model_statement(model, "it");
    Scope scope = scope_new(model, statement->region, NULL);
    if (fact)
        scope = scope_assume(&scope, test_expr(model, fact), SIGNS_POSITIVE);
    Expr difference = expr_sub(model->dag, statement->lhs.items[0], statement->rhs.items[0]);
    return task_sign(&scope, difference, statement->relation);
}

static ExprList hints_of(const Task *task, const char *text)
{
    const Model *model = task->scope.model;
    g_auto(GStrv) items = g_strsplit(text, ";", -1);
    Expr *hints = DAG_NEW(model->dag, Expr, g_strv_length(items));
    Expr fresh = scope_fresh_variables(&task->scope, task->e, 1).items[0];
    for (guint i = 0; items[i]; i++) {
        bool is_pattern = items[i][0] == '@';
        hints[i] = test_expr(model, items[i] + is_pattern);
        if (is_pattern)
            hints[i] = expr_replace(model->dag, hints[i], model->parameters.items[1], fresh);
    }
    return (ExprList){hints, g_strv_length(items)};
}

/* The step, with the best proofs of its premises that search finds, as the checker judges it. */
static bool is_accepted(const Task *task, const char *rule, const char *hints)
{
    Dag *dag = task->scope.dag;
    Proof *proof = proof_new(dag, rule, hints_of(task, hints));
    g_autoptr(GArray) premises = step_premises(task, proof, NULL);
    if (!premises)
        return check_task(task, proof, NULL);
    Budget budget = {WORK_THOROUGH, NULL};
    g_auto(Search) search = search_new(dag, &budget);
    g_autofree const Proof **proofs = g_new(const Proof *, premises->len + 1);
    for (guint i = 0; i < premises->len; i++)
        proofs[i] = prove(&search, &g_array_index(premises, Task, i));
    proof_set_premises(dag, proof, proofs, premises->len);
    return check_task(task, proof, NULL);
}

/* Each false claim would follow if one hypothesis of the rule went unchecked. In a hint that starts
 * with @, y stands for the fresh variable. */
static const struct {
    const char *rule, *true_claim, *true_hints, *false_claim, *false_hints;
} steps[] = {
    {"range", "x^2/(1 + x^2) <= 1", "", "x^2/(1 + x^2) <= 0.999", ""},
    {"range", "sigmoid(x) < 1", "", "relu(x) > 0", ""},
    {"range", "x*exp(-x^2) <= 0.43", "", "x*exp(-x^2) <= 0.42", ""},
    {"range", "x^2/(2 + x^2) <= 1", "", "x^2/(x^2 - 2) <= 1", ""},
    {"range", "x/max(1, norm([x, y])) <= 1", "", "x/max(1, y) <= 1", ""},
    {"range", "x/(1 + 2*norm([x, y])) <= 1/2", "", "x^2/max(-x^2, 1) <= 1", ""},
    {"range", "x*min(1, 2/abs(x)) <= 2", "", "x^2*min(1, 1/x^2 - 1) >= -1", ""},
    {"zero", "(x + 1)^2 == x^2 + 2*x + 1", "", "(x + 1)^2 > x^2 + 2*x + 1", ""},
    {"both", "abs(x) - relu(x) == relu(-x)", "6;3", "abs(x) == x", "6"},
    {"rewrite", "x^2 + 1 >= 2*x", "(x - 1)^2", "x^2 - 1 >= 2*x", "(x - 1)^2"},
    {"rewrite", "x^2 + x^4 >= 0", "x^2*(1 + x^2)", "x^2 > 0", "(1 + x^2)/(1 + 1/x^2)"},
    {"expand", "(x + 1)^2 - 2*x > 0", "", "(x + 1)^2 - 2*x > 1", ""},
    {"factor", "x^4 - 2*x^3 + x^2 >= 0", "", "x^4 - 2*x^3 + x^2 > 0", ""},
    {"fraction", "1/(1 + x^2) >= 1 - x^2", "", "1/x >= 0", ""},
    {"lemma", "(x^2 - x + 1)^3 > 0", "x^2 - x + 1;4", "x >= 0", "sqrt(x);6"},
    {"sum", "exp(x) - x + y^2 >= 1", "y^2", "x >= 0", "x"},
    {"substitute", "exp(x^3) >= 1 + x^3", "@exp(y) - 1 - y;x^3", "x >= 0", "@y^2;sqrt(x)"},
    {"substitute", "x^2 >= 0", "@y^2;x", "x^2 > 0", "@1/y;1/x^2"},
    {"cases", "abs(x) >= x", "x;3;4", "abs(x) > 0", "x;1;4"},
    {"resolve", "abs(x) == x for x in [0, 1]", "", "sign(x) == 1 for x in [0, 1]", ""},
    {"outcomes", "S^2 == 1", "S", "S*x^2 >= 0", "S"},
    {"expectation", "E(exp(U*x)) >= 1 + x/2", "U*x - x/2", "E(exp(U*x)) >= 1 + x", "U*x - x"},
    {"monotone", "sin(x) <= x for x in [0, inf]", "x;0;0", "-1/x >= 1 for x in [-1, 1]", "x;0;0"},
    {"monotone", "atan(x) <= pi/2", "x;1;1", "if(x < 1, x, x - 2) >= 0 for x in [0, 2]", "x;0;0"},
    {"monotone", "exp(x) > 0", "x;0;3", "x > 0 for x in [0, 1]", "x;0;2"},
    {"concave", "sin(x) >= 0 for x in [0, 3]", "x", "abs(x) >= 1 for x in [-1, 1]", "x"},
    {"tangent", "exp(x) + exp(y) >= 2 + x + y", "0;0", "x^3 >= 0", "0"},
    {"tangent", "x^2 >= 1 for x in [1, 2]", "1", "x^3 >= 3*x - 2 for x in [-3, -2.5]", "1"},
    {"remainder", "cos(x) >= 1 - x^2/2", "cos(x);0;2", "cos(x) >= 1 - x^2/3", "cos(x);0;2"},
    {"saturation", "x*(1 - erf(x)) <= 1 for x in [0, inf]", "erf(x)",
     "erf(x) >= 0 for x in [-1, 1]", "erf(x)"},
    {"roots", "x^4 - 4*x + 3 >= 0", "x", "x^4 - 4*x + 3 > 0", "x"},
    {"roots", "x - x^3 >= 0 for x in [0, 1]", "x", "(x - 1/2)*(x - 0.500001) >= 0", "x"},
    {"roots", "x^3 + 2 > 0 for x in [-1, 1]", "x", "x^3 + 1 > 0 for x in [-1, 1]", "x"},
    {"square", "sqrt(1 + x^2) > x", "sqrt(1 + x^2)", "2*x >= x", "2*x"},
    {"forget", "x^2 >= 0 for x in [0, 1]", "2", "x <= 0 for x in [0, 1]", "2"},
    {"logarithm", "log(1 + x^2) <= x^2", "-log(1 + x^2)", "log(1 + x^2) >= x^2", "log(1 + x^2)"},
    {"mixture", "logsumexp([x, y]) >= (x + y)/2", "log(exp(x) + exp(y));1/2;1/2",
     "logsumexp([x, y]) >= x + y", "log(exp(x) + exp(y));1;1"},
    {"curvature", "exp(x) - x >= 0.99", "1/2;1/10;1/100", "x^2 - x^4/100 + 1 >= 0", "1;1/10;0"},
    {"curvature", "x^2 + x*y + y^2 >= -0.01", "1/2;1/10;0;0", "exp(x) >= 0.1", "0.9;1/100;0"},
    {"means", "x^2 + y^2 >= 2*x*y", "2*x*y;x^2;1;y^2;1", "x + y >= 0", "0;x;2;y;2"},
    {"gram", "x^2 + y^2 >= x*y", "2;x;y;1;-1/2;0;1", "x^2 + y^2 >= 3*x*y", "2;x;y;1;-3/2;0;1"},
    {"gram", "(x + y)^2 >= 0", "2;x;y;1;1;0;1", "2*x*y + y^2 >= 0", "2;x;y;0;1;0;1"},
    {"form", "norm([[1, sin(x)], [sin(x), 1]]) <= 2", "norm([[1, sin(x)], [sin(x), 1]])",
     "norm([[-3, sin(x)], [sin(x), 1]]) <= 2", "norm([[-3, sin(x)], [sin(x), 1]])"},
    {"minors", "lambda_max([[-1, x], [x, -x^2]]) <= 0", "lambda_max([[-1, x], [x, -x^2]])",
     "lambda_max([[0, 0], [0, x^2]]) <= 0", "lambda_max([[0, 0], [0, x^2]])"},
    {"discs", "lambda_max([[1, sin(x)], [sin(x), 1]]) <= 2",
     "lambda_max([[1, sin(x)], [sin(x), 1]])",
     "lambda_max([[1, -2], [-2, x]]) <= 2 for x in [0, 1]", "lambda_max([[1, -2], [-2, x]])"},
    {"reparametrise", "exp(x) > x", "x;@log(y);exp(x)", "x > 0", "x;@y;exp(x)"},
    {"reparametrise", "E(exp(U*x^3)) > 0", "x^3;@y;x^3", "x^2 > 0", "x;@1/y;1/x"},
    {"substitute", "norm([[x^4 - 1, 1], [1, x^2]]) >= x^2",
     "@norm([[(y - 1)*(y + 1), 1], [1, y]]) - y;x^2", "norm([[x^4 - 1, 0], [0, x^2]]) >= 1",
     "@norm([[y^2 + 1, 0], [0, y]]) - 1;x^2"},
    {"curvature", "x - log(x) >= 0.99 for x in [1/2, 2]", "1/2;1/10;1",
     "x^2*(x - 3)^2 - x^3/100 + 0.01 >= 0 for x in [2.9, 3.1]", "1;1/10;0"},
    {"rayleigh", "lambda_max([[x, y], [y, 1]]) >= x", "lambda_max([[x, y], [y, 1]]);1;0",
     "lambda_max([[x, y], [y, 1]]) <= x", "lambda_max([[x, y], [y, 1]]);1;0"},
    {"order two", "norm([[x, 0], [0, -x]]) == abs(x)", "norm([[x, 0], [0, -x]])",
     "norm([[-2, x], [x, -2]]) <= abs(x)", "norm([[-2, x], [x, -2]])"},
};

START_TEST(step_proves_what_is_true)
{
    Task task = task_of(steps[_i].true_claim, NULL);
    ck_assert_msg(is_accepted(&task, steps[_i].rule, steps[_i].true_hints), "%s",
                  steps[_i].true_claim);
}
END_TEST

START_TEST(step_rejects_what_is_false)
{
    Task task = task_of(steps[_i].false_claim, NULL);
    ck_assert_msg(!is_accepted(&task, steps[_i].rule, steps[_i].false_hints), "%s",
                  steps[_i].false_claim);
}
END_TEST

START_TEST(step_survives_hints_of_other_steps)
{
    Task task = task_of(steps[_i].false_claim, NULL);
    for (size_t j = 0; j < G_N_ELEMENTS(steps); j++) {
        Proof *proof =
            proof_new(task.scope.dag, steps[_i].rule, hints_of(&task, steps[j].true_hints));
        ck_assert(!check_task(&task, proof, NULL));
    }
}
END_TEST

static const struct {
    const char *rule, *convex, *convex_hints, *other, *other_hints;
} convexity_steps[] = {
    {"composition", "(x^2 + 1)^2", "1", "(x^2 - 1)^2", "1"},
    {"composition", "exp(x^2)", "1", "1/x", "1"},
    {"composition", "sqrt(1 + x^2)", "1", "sqrt(1 + abs(x))", "1"},
    {"composition", "log(exp(x) + exp(2*x) + 1)", "1", "log(1 + x^2)", "1"},
    {"composition", "U*x^2", "1", "S*x^2", "1"},
    {"composition", "abs(x)^3", "1", "x^3", "1"},
    {"convex sum", "x^2 + sin(x) + abs(x)", "x^2 + sin(x)", "x^2 - abs(x)", "x^2"},
    {"ridge", "log(cosh(x + 1))", "@log(cosh(y));x + 1", "exp(-x^2)", "@exp(y);-x^2"},
    {"hessian", "x^2 + sin(x)", "", "x^2 - abs(x)", ""},
    {"hessian", "log(cosh(x))", "", "1/x^2", ""},
    {"breakpoint", "if(x < 0, -x, x^2)", "0", "if(x < 0, x, x^2)", "0"},
    {"breakpoint", "if(x < 1, x^2, 2*x - 1)", "1", "if(x == 0, 1, x^2)", "0"},
};

static bool is_accepted_as_convex(const char *rule, const char *text, const char *hints)
{
    Task task = task_of("x <= 0", NULL);
    const Model *model = task.scope.model;
    task = task_convex(&task.scope, test_expr(model, text), (ExprList){model->parameters.items, 1});
    return is_accepted(&task, rule, hints);
}

START_TEST(convexity_step_tells_convex_from_not)
{
    const char *rule = convexity_steps[_i].rule;
    ck_assert(
        is_accepted_as_convex(rule, convexity_steps[_i].convex, convexity_steps[_i].convex_hints));
    ck_assert(
        !is_accepted_as_convex(rule, convexity_steps[_i].other, convexity_steps[_i].other_hints));
}
END_TEST

START_TEST(monotone_forgets_facts_that_tie_the_variable)
{
    /* x (x - 1) rises from 0 where x^2 > 1/3, but the way there from x = 0 leaves that set. */
    Task task = task_of("x*(x - 1) >= 0 for x in [0, inf]", "x^2 - 1/3");
    ck_assert(!is_accepted(&task, "monotone", "x;0;0"));
}
END_TEST

START_TEST(cover_must_be_whole_and_fine_enough)
{
    Task task = task_of("x^2 + sin(5*x) + 1 > 0", NULL), lower = task;
    Budget budget = {WORK_THOROUGH, NULL};
    g_auto(Search) search = search_new(task.scope.dag, &budget);
    const Proof *proof = by_cover(&search, &task);
    ck_assert(check_task(&task, proof, NULL));

    Proof damaged = *proof;
    damaged.byte_count--;
    ck_assert(!check_task(&task, &damaged, NULL));
    proof_set_bytes(task.scope.dag, &damaged, (uint8_t[]){1, 0, 0}, 3);
    ck_assert(!check_task(&task, &damaged, NULL));
    proof_set_bytes(task.scope.dag, &damaged, (uint8_t[]){2, 0, 0}, 3);
    ck_assert(!check_task(&task, &damaged, NULL));
    lower.e = expr_sub(task.scope.dag, task.e, expr_fraction(task.scope.dag, 1, 10));
    ck_assert(!check_task(&lower, proof, NULL));
}
END_TEST

START_TEST(maximum_must_cover_the_scope)
{
    Task task = task_of("sin(x*y) + x <= 1.9 for x in [-1, 1], y in [-1, 1]", NULL), wider = task,
         lower = task;
    Budget budget = {WORK_THOROUGH, NULL};
    g_auto(Search) search = search_new(task.scope.dag, &budget);
    const Proof *proof = by_maximum(&search, &task);
    ck_assert(check_task(&task, proof, NULL));

    wider.scope.facts = task.scope.facts->next;
    ck_assert(!check_task(&wider, proof, NULL));
    lower.e = expr_sub(task.scope.dag, task.e, expr_fraction(task.scope.dag, 1, 10));
    ck_assert(!check_task(&lower, proof, NULL));
}
END_TEST

START_TEST(a_failed_expression_is_not_convex)
{
    Task task = task_of("x <= 0", NULL);
    const Model *model = task.scope.model;
    ck_assert(!expr_is_affine_in(expr_failed(model->dag), model->parameters));
    task = task_convex(&task.scope, expr_failed(model->dag), model->parameters);
    ck_assert(!is_accepted(&task, "composition", "1"));
}
END_TEST

START_TEST(an_equation_puts_no_switch_into_a_smooth_mean)
{
    Task task = task_of("E(exp(U*x)) >= 0", NULL);
    const Model *model = task.scope.model;
    Scope smooth = scope_assume(&task.scope, test_expr(model, "x - y^2"), SIGNS_ZERO);
    Scope kinked = scope_assume(&task.scope, test_expr(model, "x - abs(y)"), SIGNS_ZERO);
    ck_assert_ptr_ne(scope_resolve(&smooth, task.e), task.e);
    ck_assert_ptr_eq(scope_resolve(&kinked, task.e), task.e);
}
END_TEST

/* The claim `it` as a task, once all else is decided. */
static Task task_of_case(const char *loss, const char *claim)
{
    g_autofree char *text = g_strdup_printf("param x, y\nloss %s\nclaim it: %s\n", loss, claim);
    const Model *model = test_model(text);
    Ledger *ledger = test_decide(model, "convex,A1,lipschitz")->ledger;
    const Statement *statement = model_statement(model, "it");
    size_t count;
    const Goal *goal = goals_of(ledger, statement, &count);
    Setting setting;
    ck_assert(setting_of_goal(&setting, ledger, statement, goal));
    return task_sign(&setting.scope, goal->lhs, goal->relation);
}

#define LOGISTIC "softplus(x) + x^2/2 + y^2/2" /* least near (-0.4, 0), with L = 5/4 */
#define WELLS "(x^2 - 1)^2 + x/3 + y^2"        /* its higher valley is near (0.9554, 0) */
#define LOJASIEWICZ(C) "F - F_star <= " #C "*norm(grad(F))^2"

static const struct {
    const char *rule, *loss, *claim, *hints;
    bool holds;
} gap_steps[] = {
    {"descent", LOGISTIC, "norm(grad(F))^2 <= 5/2*(F - F_star)", "5/2;5/4", true},
    {"descent", LOGISTIC, "norm(grad(F))^2 <= 2*(F - F_star)", "2;1", false},
    {"descent", WELLS, "norm(grad(F))^2 <= 200*(F - F_star)", "200;100", false},
    {"descent", WELLS, "norm(grad(F))^2 <= 60*(F - F_star) for params in ball(1)", "60;30;1/2",
     true},
    /* F is flat on the region, but not a step away from it. */
    {"descent", "x^2 - 2*x + 99*relu(x - 0.1)^2 + y^2",
     "norm(grad(F))^2 <= 4*(F - F_star) for x in [-0.01, 0]", "4;2;0.01", false},
    {"descent", "x^2 - 2*x + 99*relu(x - 0.1)^2 + y^2",
     "norm(grad(F))^2 <= 4*(F - F_star) for params in ball(0.01)", "4;2;2", false},
    {"modulus", LOGISTIC, "lambda_min(hess(F)) >= 1", "1;1", true},
    {"modulus", LOGISTIC, "lambda_min(hess(F)) >= 1.1", "1;1.1", false},
    {"strong convexity", WELLS, LOJASIEWICZ(1) " for x in [-2, -0.9]", "1;1/2;0.01;-1.04;0", true},
    {"strong convexity", LOGISTIC, LOJASIEWICZ(1 / 2), "1;1;1;0;0", true},
    {"strong convexity", LOGISTIC, LOJASIEWICZ(1 / 4), "1;2;1;0;0", false},
    {"strong convexity", LOGISTIC, LOJASIEWICZ(1 / 2) " for params in ball(1)", "1;1;0.01;-0.4;0",
     true},
    {"strong convexity", WELLS, LOJASIEWICZ(1) " for x in [0.9, 1]", "1;1/2;0.01;0.9554;0", false},
    /* The minimiser is far outside the region. */
    {"strong convexity", "x + exp(-x/8)/8 + relu(x - 1)^2*50 + y^2",
     LOJASIEWICZ(1 / 4) " for x in [1, 2]", "1;2;0.01;1.5;0", false},
    {"strong convexity", WELLS, "F - at(F, [1, 0]) <= norm(grad(F))^2 for x in [0.9, 1]",
     "1;1/2;0;1;0", true},
    {"strong convexity", WELLS, "F - at(F, [-1, 0]) <= norm(grad(F))^2 for x in [0.9, 1]",
     "1;1/2;0;-1;0", false},
};

START_TEST(gap_step_accepts_only_what_is_true)
{
    Task task = task_of_case(gap_steps[_i].loss, gap_steps[_i].claim);
    ck_assert(is_accepted(&task, gap_steps[_i].rule, gap_steps[_i].hints) == gap_steps[_i].holds);
}
END_TEST

/* F is strongly convex on both lines x^2 = 1 but not between them, and the claim fails at x = 1. */
START_TEST(strong_convexity_needs_the_inside_of_a_sphere)
{
    Task task = task_of_case(WELLS, "F - at(F, [-1, 0]) <= norm(grad(F))^2");
    task.scope = scope_assume(&task.scope, test_expr(task.scope.model, "1 - x^2"), SIGNS_ZERO);
    ck_assert(!is_accepted(&task, "strong convexity", "1;1/2;0;-1;0"));
}
END_TEST

START_TEST(infimum_is_forgotten_once_it_moves)
{
    Task task = task_of_case(LOGISTIC, LOJASIEWICZ(1 / 2));
    Expr f_star = task.scope.model->f_star;
    ck_assert_ptr_eq(scope_infimum(&task.scope), f_star);
    Scope moved = scope_box(&task.scope, (ExprList){&f_star, 1});
    ck_assert_ptr_null(scope_infimum(&moved));
}
END_TEST

TEST_SUITE(inequality_steps)
{
    tcase_add_loop_test(tests, step_proves_what_is_true, 0, G_N_ELEMENTS(steps));
    tcase_add_loop_test(tests, step_rejects_what_is_false, 0, G_N_ELEMENTS(steps));
    tcase_add_loop_test(tests, step_survives_hints_of_other_steps, 0, G_N_ELEMENTS(steps));
    tcase_add_loop_test(tests, convexity_step_tells_convex_from_not, 0,
                        G_N_ELEMENTS(convexity_steps));
    tcase_add_test(tests, monotone_forgets_facts_that_tie_the_variable);
    tcase_add_test(tests, a_failed_expression_is_not_convex);
    tcase_add_test(tests, an_equation_puts_no_switch_into_a_smooth_mean);
    tcase_add_loop_test(tests, gap_step_accepts_only_what_is_true, 0, G_N_ELEMENTS(gap_steps));
    tcase_add_test(tests, strong_convexity_needs_the_inside_of_a_sphere);
    tcase_add_test(tests, infimum_is_forgotten_once_it_moves);
    tcase_add_test(tests, maximum_must_cover_the_scope);
    tcase_add_test(tests, cover_must_be_whole_and_fine_enough);
}
