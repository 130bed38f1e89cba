#include "calculus/values.h"
#include "expr/print.h"
#include "support/cases.h"
#include "support/suite.h"

static const char *const twice_differentiable[] = {
    "param x\nrandom Z ~ uniform(-1, 1)\nloss abs(x - Z)",
    "param x\nrandom Z ~ laplace(0, 1)\nloss if(abs(x - Z) <= 1, (x - Z)^2/2, abs(x - Z) - 1/2)",
    "param x\nrandom Z ~ normal(0, 1)\nloss relu(1 - x*Z)",
    "param x\nrandom Z ~ student(9)\nloss abs(x - Z)",
    "param x\nrandom Z ~ normal(0, 1)\nloss abs(x - Z)^1.5",
    "param x\nrandom Z ~ uniform(0, 1)\nloss relu(Z - x)*softplus(x*Z)",
    "param x\nrandom Z ~ exponential(2)\nloss if(Z < x, sigmoid(Z), 0)",
    "param x\nrandom Z ~ student(3)\nloss relu(1 - 3*x*Z)",
    "param x\nrandom Z ~ gamma(5/2, 1)\nloss if((x + 2)*Z < 3, sigmoid(x + Z), 0)",
    "param x\nrandom Z ~ normal(0, 1)\nloss abs(exp(2*Z) - 3*x)",
    "param x\nrandom Z ~ gamma(5/2, 2)\nloss relu(log(Z) - x) + relu(x - 1/sqrt(Z))",
    "param x\nrandom Z ~ student(5)\nloss relu(2 + x - (Z - x)^2)",
    "param x\nloss if(abs(x) < 1, exp(-1/(1 - x^2)), 0)",
    "param x\nloss relu(x) + log1p(exp(-abs(x)))",
};

/* The formal second derivative of several of these losses has mean 0. */
START_TEST(derivatives_meet_differences)
{
    const Model *model = test_model(twice_differentiable[_i]);
    Derived *derived = derived_new(model);
    const Quantity *orders[] = {derived_objective(derived), derived_gradient(derived),
                                derived_hessian(derived)};
    const double x = 0.375, step = 1.0 / 64;
    for (size_t i = 0; i < 2; i++) {
        ck_assert_msg(!orders[i + 1]->obstacle, "%s", orders[i + 1]->obstacle);
        Expr e = orders[i]->values.items[0];
        double slope = (value_at(model, e, x + step) - value_at(model, e, x - step)) / (2 * step);
        assert_close(value_at(model, orders[i + 1]->values.items[0], x), slope, 1e-3,
                     twice_differentiable[_i]);
    }
}
END_TEST

START_TEST(derivative_at_a_removable_singularity_is_the_limit)
{
    const Model *model = test_model("param x\nloss if(x == 0, 1, sin(x)/x)");
    const Quantity *hessian = derived_hessian(derived_new(model));
    ck_assert(hessian->continuous);
    assert_close(value_at(model, hessian->values.items[0], 0), -1.0 / 3, 1e-12, "F''(0)");
}
END_TEST

/* The Hessian is the integral of z z'/4 along the line 3 z_1/2 + z_2 = 1, for 0 < z_1 < 1. */
START_TEST(jump_in_two_variables_leaves_one_integral)
{
    const Model *model =
        test_model("param w[2]\nrandom Z[2] ~ uniform(-1, 1)\nloss relu(1 - dot(w, Z))");
    const Quantity *hessian = derived_hessian(derived_new(model));
    ck_assert_msg(!hessian->obstacle, "%s", hessian->obstacle);
    static const double expected[] = {1.0 / 12, 0, 0, 1.0 / 16};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_close(value_at(model, hessian->values.items[i], 1.5), expected[i], 1e-6, "hess");
}
END_TEST

/* Below 0 the slope is 1, and the test of the jump is undefined. */
START_TEST(jump_inside_a_branch_proves_nothing_outside_it)
{
    const char *text = "param x\nrandom Z ~ uniform(-1, 1)\n"
                       "loss if(x > 0, if(Z < log(x), tanh(Z*x), 0), x)\n"
                       "claim flat: grad(F) == 0 for x in [-2, -1]";
    ck_assert_int_ne(test_conclusion(text, "flat")->verdict, VERDICT_PROVED);
}
END_TEST

/* The two halves meet at 4, on a test that is undefined below 0. F is 1070 at -1. */
START_TEST(seam_inside_a_branch_is_not_closed_outside_it)
{
    const char *text = "param x\nlet t = sqrt(x) - 2\n"
                       "loss if(x > 1/2, if(t > 0, (x + 1)^2, 0), x^2 + 2*x + 1) +\n"
                       "if(x > 1/2, if(t > 0, 0, (x + 1)^2 + t^3*(x - 1/2)^3), 0) +\n"
                       "x + abs(x - 5)^3 + abs(x - 6)^3 + abs(x - 7)^3\n"
                       "claim zero: F == 0 for x in [-2, -1]\n"
                       "claim flat: grad(F) == 0 for x in [-2, -1]";
    ck_assert_int_eq(test_conclusion(text, "zero")->verdict, VERDICT_REFUTED);
    ck_assert_int_ne(test_conclusion(text, "flat")->verdict, VERDICT_PROVED);
}
END_TEST

START_TEST(gradient_may_exist_where_it_is_not_continuous)
{
    static const char *const losses[] = {
        "if(x == 0, 0, x^2*sin(1/x))", "if(x == 0, 0, x^2*sin(1/x) + abs(x))",
        "if(x == 0, 0, x*sin(1/x))", "if(x == 0, 1, x^2*sin(1/x))"};
    for (size_t i = 0; i < G_N_ELEMENTS(losses); i++)
        ck_assert_uint_eq(derived_gradient_gaps(derived_new(model_with("", losses[i]))).count,
                          i > 0);
}
END_TEST

START_TEST(hidden_jump_stays_among_the_switches)
{
    const Model *model = test_model("param x\nloss if(x <= 1/3, x^2, x^2 + 1e-20)");
    const Quantity *hessian = derived_hessian(derived_new(model));
    ck_assert(hessian->off_switches && !hessian->continuous);
    ck_assert_uint_eq(hessian->switches.count, 1);
    ck_assert_ptr_eq(hessian->switches.items->value, test_expr(model, "3*x - 1"));
}
END_TEST

/* Below 0 the Hessian's formula divides by 0, and below -1000 its true value is 2000. */
START_TEST(hessian_that_is_undefined_on_an_interval_bounds_nothing)
{
    const char *text = "param x\nloss (relu(x)^2/(1 + x^2) + relu(x)^2/(2 + x^2))^1.5 + "
                       "1000*relu(-x - 1000)^2";
    const Conclusion *lipschitz = test_conclusion(text, "lipschitz");
    ck_assert(lipschitz->verdict == VERDICT_UNKNOWN ||
              (lipschitz->verdict == VERDICT_PROVED &&
               fmpq_cmp_si(lipschitz->constants->value->value, 2000) >= 0));

    const Model *thin = test_model("param x, y\nloss norm([x, y])^1.5");
    ck_assert_uint_eq(derived_hessian(derived_new(thin))->domain.count, 0);
}
END_TEST

/* The exponent is NULL for an expression that is not continuous. */
static const char *const exponents[][2] = {
    {"sign(x)*x^2", "1"},
    {"sign(x)*sqrt(abs(x))", "1/2"},
    {"(x^2 + y^2)^(1/3)", "2/3"},
    {"if(x*y > 1, x*y - 1, 0)*y", "1"},
    {"if(norm([x, y]) > 0, x*y/norm([x, y]), 0)", "1"},
    {"if(norm([x, y]) > 1, x/norm([x, y]), x)", "1"},
    {"if(x + y == 0, 1, (exp(x + y) - 1)/(x + y))", "1"},
    {"if(x > 0, exp(-1/x), 0)", "1"},
    {"if(norm([x, y]) > 0, x*y/(x^2 + y^2), 0)", NULL},
    {"sign(x)*sign(exp(x) - 1)", NULL},
    {"if(x == 0, 0, 1/(1 + 1/x^2))", "1"},
    {"if(x^2 < 1, exp(-1/(1 - x^2)), 0)", "1"},
    {"if(x^2 < 1, exp(-1/(1 - x)), 0)", NULL},
    {"sign(x)*y", NULL},
    {"if(x == 0, 0, sin(1/x))", NULL},
    {"if(x == 0, 0, sin(x)/x)", NULL},
    {"if(x > 0, x*y, 0) + if(y > 0, x, 0)", NULL},
    {"if(relu(x) > 0, 1, y)", NULL},
};

START_TEST(continuity_has_its_exponent)
{
    const Model *model = test_model("param x, y\nloss x + y");
    Expr e = test_expr(model, exponents[_i][0]);
    const Quantity *quantity =
        derived_resolve(derived_new(model), EXPR_LIST(model->dag, e), (Domain){0});
    ck_assert_msg(quantity->continuous == (exponents[_i][1] != NULL), "%s", exponents[_i][0]);
    if (exponents[_i][1])
        ck_assert_str_eq(expr_text(model->dag, quantity->holder), exponents[_i][1]);
}
END_TEST

TEST_SUITE(true_derivative)
{
    tcase_add_loop_test(tests, derivatives_meet_differences, 0, G_N_ELEMENTS(twice_differentiable));
    tcase_add_test(tests, derivative_at_a_removable_singularity_is_the_limit);
    tcase_add_test(tests, jump_in_two_variables_leaves_one_integral);
    tcase_add_test(tests, jump_inside_a_branch_proves_nothing_outside_it);
    tcase_add_test(tests, seam_inside_a_branch_is_not_closed_outside_it);
    tcase_add_test(tests, gradient_may_exist_where_it_is_not_continuous);
    tcase_add_test(tests, hidden_jump_stays_among_the_switches);
    tcase_add_test(tests, hessian_that_is_undefined_on_an_interval_bounds_nothing);
    tcase_add_loop_test(tests, continuity_has_its_exponent, 0, G_N_ELEMENTS(exponents));
}
