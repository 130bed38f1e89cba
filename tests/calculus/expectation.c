#include "algebra/normal.h"
#include "calculus/values.h"
#include "expr/print.h"
#include "support/cases.h"
#include "support/suite.h"

static const Model *model_with(const char *random, const char *loss)
{
    g_autofree char *text = g_strdup_printf("param x\n%s\nloss %s\n", random, loss);
    return test_model(text);
}

static const char *const closed_forms[][2] = {
    {"random Z ~ finite {-1: 1/4, 2: 3/4}", "(x - Z)^2 + softplus(x*Z)"},
    {"random Z[12] ~ rademacher", "exp(x*sum(Z)) + (x + sum(Z))^4"},
    {"random Z ~ binomial(40, 1/3)", "Z^2*exp(x*Z) + (x - Z)^3"},
    {"random Z ~ poisson(3/2)", "Z*exp(x*Z) + cos(x*Z)"},
    {"random Z ~ geometric(2/3)", "(Z + x)^3*exp(x*Z)"},
    {"random Z ~ uniform(-1, 2)", "abs(x - Z)^1.5 + relu(Z - x)*Z + sin(Z + x)"},
    {"random Z ~ uniform(0, 1)", "if((x - Z)^2 <= 1/4, (x - Z)^2, 1/4)"},
    {"random Z ~ normal(1, 2)", "Z^3*exp(x*Z - Z^2/4) + sin(x*Z)^2*cos(Z)"},
    {"random Z ~ normal(1, 2)", "if(abs(x - Z) <= 1, (x - Z)^2/2, abs(x - Z) - 1/2)"},
    {"random Z ~ normal(0, 3)", "relu(1 - x*Z) + x*abs(Z)^1.5"},
    {"random Z ~ laplace(1, 1/2)", "clip(Z - x, -1, 2)^2 + Z*cosh(x*Z)"},
    {"random Z ~ exponential(2)", "max(9*(Z - x), x - Z) + Z^2*exp(x*Z)*cos(Z)"},
    {"random Z ~ gamma(5/2, 3)", "sqrt(Z)*exp(x*Z) + x/Z + (x - Z)^4"},
    {"random Z ~ student(9)", "(x - Z)^4 + x*abs(Z)^2.5"},
    {"random Z ~ pareto(1/4, 7)", "relu(Z - x)^2 + x*sqrt(Z)"},
    {"random X ~ uniform(1, 2)\nrandom Y ~ poisson(X)", "(Y - x*X)^2"},
    {"random S ~ rademacher\nrandom Y ~ normal(2*S, 1)", "S*abs(Y - x)"},
};

/* The quadrature of src/enclose knows nothing of these formulas. */
START_TEST(closed_form_meets_quadrature)
{
    const Model *model = model_with(closed_forms[_i][0], closed_forms[_i][1]);
    const Quantity *objective = derived_objective(derived_new(model));
    ck_assert_msg(!objective->obstacle, "%s", objective->obstacle);
    Expr closed = objective->values.items[0], open = expr_expect(model->dag, model->loss);
    ck_assert_msg(!expr_has(closed, HAS_EXPECT), "%s", expr_text(model->dag, closed));
    static const double points[] = {-1.25, 0, 0.375};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++)
        assert_close(value_at(model, closed, points[i]), value_at(model, open, points[i]), 1e-6,
                     closed_forms[_i][1]);
}
END_TEST

/* In each, a branch has a pole exactly where it has probability 0. */
static const struct {
    const char *random, *loss;
    double point, mean;
} null_poles[] = {
    {"random Z ~ uniform(0, 1)", "if(Z < x, 1/x, 0)", 0, 0},
    {"random Z ~ uniform(0, 1)", "if(Z < x, 1/x, 0)", 0.5, 1},
    {"random Z ~ uniform(-1, 1)", "1 + if(abs(Z) < x^2, 1/x^2, 0)", 0, 1},
    {"random B ~ bernoulli(1/2)\nrandom Z ~ uniform(0, 1)", "if(Z < B, x/B, 0)", 1, 0.5},
    {"random B ~ bernoulli(1/2)\nrandom Z ~ bernoulli(B)", "if(Z == 1, x/B, 0)", 1, 0.5},
    {"random B ~ bernoulli(1/2)\nrandom Z ~ bernoulli(B)", "x/(1 + B - Z)", 1, 1},
};

START_TEST(pole_does_not_cancel_a_null_probability)
{
    const Model *model = model_with(null_poles[_i].random, null_poles[_i].loss);
    const Quantity *objective = derived_objective(derived_new(model));
    ck_assert_msg(!objective->obstacle, "%s", objective->obstacle);
    ck_assert_double_eq_tol(value_at(model, objective->values.items[0], null_poles[_i].point),
                            null_poles[_i].mean, 1e-9);
}
END_TEST

START_TEST(poisson_regression_has_the_formulas_of_the_paper)
{
    const Model *model =
        model_with("random Y ~ poisson(1)\nrandom Z ~ poisson(1)", "-Y*Z*x + exp(x*Z)");
    Derived *derived = derived_new(model);
    ck_assert_ptr_eq(derived_objective(derived)->values.items[0],
                     test_expr(model, "-x + exp(exp(x) - 1)"));
    ck_assert_ptr_eq(derived_gradient(derived)->values.items[0],
                     test_expr(model, "-1 + exp(exp(x) + x - 1)"));
    ck_assert_ptr_eq(derived_hessian(derived)->values.items[0],
                     test_expr(model, "(exp(x) + 1)*exp(exp(x) + x - 1)"));
    ck_assert_ptr_eq(
        derived_moment(derived)->values.items[0],
        test_expr(
            model,
            "4 - 2*((exp(x) + 1)*exp(exp(x) + x - 1)) + (exp(2*x) + 1)*exp(exp(2*x) + 2*x - 1)"));
}
END_TEST

static const struct {
    const char *random, *loss, *value;
    Signs signs;
    Failure failure;
} ranges[] = {
    {"random Z ~ exponential(2)", "exp(x*Z)", "2 - x", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ gamma(2, 3)", "(exp(x*Z) - 1)^2", "3 - 2*x", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ geometric(1/2)", "exp(x*Z)", "2 - exp(x)", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ normal(0, 1)", "exp(x*Z^2)", "1 - 2*x", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z[2] ~ normal(0, 1)", "exp(x*Z[1]*Z[2])", "1 - x^2", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ pareto(1, 2)", "(Z*x - Z)^2", "(x - 1)^2", SIGNS_ZERO, FAILURE_INFINITE},
    {"random Z ~ student(1)", "x*Z", "x", SIGNS_ZERO, FAILURE_UNDEFINED},
    {"random Z ~ student(3)", "exp(x*Z)", "x", SIGNS_ZERO, FAILURE_INFINITE},
    {"random Z ~ student(1)", "abs(x - Z)", "1", SIGNS_ZERO, FAILURE_INFINITE},
    {"random Z ~ exponential(1)", "x^2/Z", "x^2", SIGNS_ZERO, FAILURE_INFINITE},
    /* The inner mean is 0, and yet the whole does not converge. */
    {"random T ~ student(1)\nrandom Z ~ normal(0, 1)", "x*T*Z", "x", SIGNS_ZERO, FAILURE_DIVERGENT},
};

START_TEST(mean_is_finite_exactly_on_its_range)
{
    const Model *model = model_with(ranges[_i].random, ranges[_i].loss);
    Domain domain = derived_objective(derived_new(model))->domain;
    ck_assert_uint_eq(domain.count, 1);
    ck_assert_str_eq(expr_text(model->dag, domain.items->value),
                     expr_text(model->dag, test_expr(model, ranges[_i].value)));
    ck_assert_int_eq(domain.items->signs, ranges[_i].signs);
    ck_assert_int_eq(domain.items->failure, ranges[_i].failure);
}
END_TEST

static const char *const convergent[][2] = {
    {"random Z ~ student(1)", "log(1 + (x - Z)^2)"},
    {"random Z ~ student(1)", "(x - Z)^2/(1 + (x - Z)^2)"},
    {"random Z ~ student(1)", "clip(x - Z, -1, 1)^2"},
    {"random Z ~ student(1)", "if(abs(x - Z) < 1, (x - Z)^4, 1)"},
    {"random Z ~ student(3/2)", "log(cosh(x - Z))"},
    {"random Z ~ exponential(1)", "(x - log(Z))^2"},
    {"random Z ~ normal(0, 1)", "exp(abs(x*Z)^1.5)"},
    {"random Z ~ poisson(1)", "exp(x*tanh(Z)*Z)"},
};

START_TEST(mean_without_closed_form_converges)
{
    const Model *model = model_with(convergent[_i][0], convergent[_i][1]);
    ck_assert(quantity_is_global(derived_objective(derived_new(model))));
}
END_TEST

static const char *const not_convergent[][2] = {
    {"random Z ~ normal(0, 1)", "1/(x - Z)^2"},
    {"random Z ~ normal(0, 1)", "exp(x*Z^3)"},
    {"random Z ~ poisson(1)", "exp(x*Z^2)"},
    {"random Z ~ exponential(1)", "exp(abs(x*Z))"},
    {"random X ~ normal(0, 1)\nrandom Y ~ poisson(exp(X))", "exp(x*Y)"},
    {"random X ~ normal(0, 1)\nrandom Y ~ exponential(exp(-X^2))", "x*Y"},
    {"random X ~ normal(0, 1)\nrandom Y ~ exponential(1 + exp(X^2))", "x*exp(exp(X^2)*Y)"},
    {"random T ~ student(2)\nrandom Y ~ normal(0, 1 + abs(T))", "x*Y^2"},
    {"random Z ~ moments {2: 1}", "x*Z^4"},
};

START_TEST(mean_that_may_diverge_is_not_global)
{
    const Model *model = model_with(not_convergent[_i][0], not_convergent[_i][1]);
    ck_assert(!quantity_is_global(derived_objective(derived_new(model))));
}
END_TEST

START_TEST(infinite_terms_cancel_before_they_are_split)
{
    const Model *model = model_with("random T ~ student(3/2)", "(x + T)^2 - T^2");
    const Quantity *objective = derived_objective(derived_new(model));
    ck_assert(quantity_is_global(objective));
    ck_assert_ptr_eq(objective->values.items[0], test_expr(model, "x^2"));
}
END_TEST

START_TEST(missing_moment_is_named)
{
    Derived *derived = derived_new(model_with("random Z ~ moments {2: 1}", "(x*Z - 1)^2"));
    ck_assert_str_eq(derived_objective(derived)->missing, "E Z is not given");
    ck_assert_ptr_null(derived_hessian(derived)->missing);
    ck_assert_str_eq(derived_moment(derived)->obstacle, "E Z^4 is not given");
}
END_TEST

START_TEST(variance_cancels_exactly)
{
    const Model *model = model_with("random (Y, Z) ~ finite {(0, -1), (1, 1)}",
                                    "-Y*log(sigmoid(x*Z)) - (1 - Y)*log(1 - sigmoid(x*Z))");
    ck_assert(expr_is_zero(derived_variance(derived_new(model))->values.items[0]));
}
END_TEST

START_TEST(batch_shrinks_the_noise)
{
    const Model *model = model_with("random S ~ rademacher\nalpha 1/2\nbatch 2", "(x - S)^2/2");
    Derived *derived = derived_new(model);
    ck_assert_ptr_eq(derived_variance(derived)->values.items[0], test_expr(model, "1/2"));
    ck_assert_ptr_eq(derived_second_moment(derived)->values.items[0],
                     test_expr(model, "x^2 + 1/2"));
    ck_assert(
        algebra_equal(model->dag, derived_moment(derived)->values.items[0],
                      test_expr(model, "abs(x)^1.5/2 + abs(x - 1)^1.5/4 + abs(x + 1)^1.5/4")));
    Expr fourth = test_expr(model, "E(g^4)");
    const Quantity *resolved = derived_resolve(derived, EXPR_LIST(model->dag, fourth), (Domain){0});
    ck_assert(algebra_equal(model->dag, resolved->values.items[0],
                            test_expr(model, "x^4 + 3*x^2 + 1/2")));
}
END_TEST

TEST_SUITE(closed_means)
{
    tcase_add_loop_test(tests, closed_form_meets_quadrature, 0, G_N_ELEMENTS(closed_forms));
    tcase_add_loop_test(tests, pole_does_not_cancel_a_null_probability, 0,
                        G_N_ELEMENTS(null_poles));
    tcase_add_test(tests, poisson_regression_has_the_formulas_of_the_paper);
    tcase_add_loop_test(tests, mean_is_finite_exactly_on_its_range, 0, G_N_ELEMENTS(ranges));
    tcase_add_loop_test(tests, mean_without_closed_form_converges, 0, G_N_ELEMENTS(convergent));
    tcase_add_loop_test(tests, mean_that_may_diverge_is_not_global, 0,
                        G_N_ELEMENTS(not_convergent));
    tcase_add_test(tests, infinite_terms_cancel_before_they_are_split);
    tcase_add_test(tests, missing_moment_is_named);
    tcase_add_test(tests, variance_cancels_exactly);
    tcase_add_test(tests, batch_shrinks_the_noise);
}
