/* Mistakes get their place and their likely fix, and input past a limit is refused by name. */
#include "support/cases.h"
#include "support/suite.h"

/* Each comes after three good lines, so the first of its own is line 4. */
static const char *const mistakes[][2] = {
    {"loss 2theta", "4:7: error: an operator is missing between '2' and 'theta'"},
    {"loss (1 - Y)(theta)", "(1 - Y)*("},
    {"loss theta(1 - Y)", "'theta' is not a function"},
    {"loss w[0]", "4:8: error: the index 0 is outside 1..2"},
    {"loss Ytheta", "Y*theta"},
    {"loss thetta", "did you mean 'theta'?"},
    {"loss sin²(theta)", "sin(...)^2"},
    {"loss 0,5*theta", "decimals have a point"},
    {"loss w*w", "dot(a, b)"},
    {"loss w^2", "the loss must be a scalar, not a vector of length 2"},
    {"loss dot(w, [1, 2, 3])", "dot needs two vectors of one length"},
    {"loss sum(w + [1, 2, 3])", "do not match"},
    {"loss norm([[1, 2], [3, 4]]^2)", "a power of a matrix is ambiguous"},
    {"loss lambda_max([[1, 2], [3, 4]])", "needs a symmetric matrix"},
    {"loss sum(i in 1:2, w[i])", "write sum(i in 1..n, EXPR)"},
    {"loss if(theta, 1, 0)", "must be a comparison"},
    {"loss (theta > 0)*theta", "an indicator is if("},
    {"loss log(1 + exp(theta)\ntitle It's", "4:9: error: this bracket '(' is never closed"},
    {"loss theta)", "closes nothing"},
    {"loss theta +", "4:13: error: expected an expression"},
    {"loss F", "only after the 'loss' line"},
    {"loss theta\nloss Y", "5:1: error: the case already has a 'loss' line"},
    {"loss normal(0, 1)", "random Z ~ normal(0, 1)"},
    {"let h(r) = h(r)", "4:12: error: unknown function 'h'"},
    {"let theta = 1", "already declared, on line 2"},
    {"let u = params\nparam z", "comes after 'params'"},
    {"u = theta", "write 'let u = ...'"},
    {"params z", "declare parameters with 'param'"},
    {"const c = theta", "cannot depend on the parameter theta"},
    {"const c = log(1 - pi)", "is undefined"},
    {"random Z = normal(0, 1)", "expected '~', not '='"},
    {"random Z ~ gaussian(0, 2)", "write normal(mean, sd)"},
    {"random Z ~ normal(0)", "normal takes 2 arguments"},
    {"random Z ~ normal(0, var = 2)", "argument 2 of normal is sd"},
    {"random Z ~ normal(0, Y)", "normal needs sd > 0"},
    {"random Z ~ normal(theta, 1)", "a law cannot depend on the parameter theta"},
    {"random Z ~ binomial(3/2, 1/2)", "needs an integer"},
    {"random Z ~ finite {0: 0.33, 1: 0.66}", "sum to 0.99"},
    {"random Z ~ finite {0: 2, 1: -1}", "a probability must be"},
    {"random Z ~ finite {0: 1/2, 1}", "every outcome a probability, or none"},
    {"random (A, B) ~ finite {(0, 1), (0, [1, 2])}", "but a scalar in the first outcome"},
    {"alpha 0", "alpha must lie in (0, 1]"},
    {"radius 1, -2", "4:11: error: a radius must be positive"},
    {"center [1, 2]", "there are 3 parameters"},
    {"batch 1.5", "must be an integer"},
    {"step theta/(k + 1)", "a step cannot depend on the parameter theta"},
    {"step [1, 1, 1]", "write diag("},
    {"loss theta\ngradient g", "cannot depend on the gradient"},
    {"loss theta\nclaim c: F = 0", "equality is =="},
    {"loss theta\nclaim F >= 0", "a colon after the name"},
    {"loss theta\nclaim c: hess(F) >= 0", "lambda_min"},
    {"loss theta\nclaim c: F <= C for some C", "write 'condition'"},
    {"loss theta\nclaim c: F >= 0 for theta in [0, inf)", "a range has square brackets"},
    {"loss theta\nclaim c: F >= 0 for theta in [1, 0]", "this range is empty"},
    {"loss theta\nclaim c: F >= 0 for w in ball(1)", "holds all the parameters"},
    {"loss theta\ncondition c: F <= C", "add 'for some C0, C1'"},
    {"loss theta\nexpect lipshitz proved", "did you mean 'lipschitz'?"},
    {"loss theta\nexpect P1 proved", "need a 'step' line"},
    {"loss theta\nexpect A1 proved\nexpect A1 refuted", "both proved and refuted"},
    {"loss w2", "an element is w[2]"},
    {"loss theta2", "a square is theta^2"},
    {"loss Y_i*theta", "write Y alone"},
    {"loss Theta", "did you mean 'theta'? Letter case matters"},
    {"loss theta\n * Y", "a line must end in an operator"},
    {"alpha = 0.1", "'const alpha = ...'"},
    {"lr = 0.1", "write 'step 1/(k+1)'"},
    {"randon Z ~ rademacher", "did you mean 'random'?"},
    {"param s > 0", "exp(s)"},
    {"param W in R^(2*3)", "a matrix is W[2,3]"},
    {"random Z ~ N(0, 4)", "the second is not the variance"},
    {"random Z ~ Normal(0, 2^2)", "the second is not the variance"},
    {"random Z ~ Exp(2)", "its mean is 1/rate"},
    {"random Z ~ Geometric(1/2)", "did you mean 'geometric'?"},
    {"random Z ~ finite {2..1}", "this range is empty"},
    {"loss w[Y]", "the index Y may be outside 1..2"},
    {"loss w[Y + 2]", "may be outside 1..2"},
    {"loss w[3/2 + Y/4]", "an index must be an integer"},
    {"loss mean(theta)", "an expectation is E(x)"},
    {"loss norm(w, 3)", "is 1, 2 or inf"},
    {"loss norm(outer(w, w), 1)", "is 2 for a matrix"},
    {"loss sum(huber(w, [1, 2, 3]))", "4:10: error: in huber: the shapes"},
    {"loss huber(1, 2, 3)", "write huber(r, delta = 1)\n"},
    {"loss theta\nclaim c: F - F* >= 0", "F_star"},
    {"title caf\xE9", "4:10: error: this is not UTF-8 text"},
    {"", "the case has no 'loss' line"},

    {"loss 10^10^10", "past a size limit: exponents"},
    {"loss theta^(2^40)", "past a size limit: exponents"},
    {"loss 1e999999999999999999999", "past the limit of 100000"},
    {"loss sum(i in 1..10^9, i)", "past the size limit of 2000000 operations"},
    {"loss w[10^30]", "past the limit of 1000000000"},
    {"param W[10^9, 10^9]", "past the limit of 10000 parameters"},
    {"random Z[10^6] ~ rademacher", "past the limit of 20000 random variables"},
    {"random Z ~ moments {1000: 1}", "the limit of 32"},
    {"random Z ~ finite {1..10^9}", "past the size limit of 2000000 operations"},
    {"loss sum(ones(10^9, 10^9))", "past the size limit of 2000000 operations"},
    {"alpha 1e-9", "past the limit of 100000"},
};

START_TEST(mistakes_are_explained)
{
    assert_refused(
        test_printf("# A case\nparam theta, w[2]\nrandom Y ~ rademacher\n%s", mistakes[_i][0]),
        NULL, mistakes[_i][1]);
}
END_TEST

static const char *const nestings[][2] = {
    {"(", ")"}, {"-", ""},     {"x^", ""},          {"", "ᵀ"},          {"", "[1]"}, {"exp(", ")"},
    {"‖", "‖"}, {"E‖(", ")‖"}, {"\\frac{1}{", "}"}, {"∑_{i=1}^1 ", ""}, {"", "₊"}};

START_TEST(deep_nesting_is_refused)
{
    g_autoptr(GString) text = g_string_new("param x\nloss ");
    for (int i = 0; i < 20000; i++)
        g_string_append(text, nestings[_i][0]);
    g_string_append(text, "x");
    for (int i = 0; i < 20000; i++)
        g_string_append(text, nestings[_i][1]);
    assert_refused(text->str, NULL, "past the nesting limit");
}
END_TEST

START_TEST(deep_calls_are_refused)
{
    g_autoptr(GString) text = g_string_new("param x\nlet h0(r) = r\n");
    for (int i = 1; i <= 2000; i++)
        g_string_append_printf(text, "let h%d(r) = h%d(r)\n", i, i - 1);
    assert_refused(g_string_append(text, "loss h2000(x)")->str, NULL, "past the nesting limit");
}
END_TEST

START_TEST(a_long_test_is_refused)
{
    g_autoptr(GString) text = g_string_new("param x\nloss if(0 < 1");
    for (int i = 0; i < 20000; i++)
        g_string_append(text, " and 0 < 1");
    assert_refused(g_string_append(text, ", x, 0)")->str, NULL, "past the nesting limit");
}
END_TEST

START_TEST(a_long_sum_is_not_deep)
{
    g_autoptr(GString) text = g_string_new("param x\nloss x");
    for (int i = 1; i < 20000; i++)
        g_string_append(text, " + x");
    const Model *model = test_model(text->str);
    ck_assert_ptr_eq(model->loss, test_expr(model, "20000*x"));
}
END_TEST

START_TEST(an_endless_file_is_refused)
{
    Error error = {0};
    ck_assert_ptr_null(model_load("/dev/zero", NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "past the size limit of 8 MB"));
    error_clear(&error);
}
END_TEST

TEST_SUITE(case_errors)
{
    tcase_add_loop_test(tests, mistakes_are_explained, 0, G_N_ELEMENTS(mistakes));
    tcase_add_loop_test(tests, deep_nesting_is_refused, 0, G_N_ELEMENTS(nestings));
    tcase_add_test(tests, deep_calls_are_refused);
    tcase_add_test(tests, a_long_test_is_refused);
    tcase_add_test(tests, a_long_sum_is_not_deep);
    tcase_add_test(tests, an_endless_file_is_refused);
}
