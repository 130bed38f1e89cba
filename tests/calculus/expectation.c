#include "calculus/values.h"
#include "expr/print.h"
#include "support/cases.h"
#include "support/suite.h"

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
    {"random Z ~ pareto(1, 3)", "Z^x", "3 - x", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ gamma(3, 1)", "Z^x", "x + 3", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ gamma(3, 1)", "Z^x/Z", "x + 2", SIGNS_POSITIVE, FAILURE_INFINITE},
    {"random Z ~ normal(0, 1)", "exp(x*exp(Z))", "-x", SIGNS_NONNEGATIVE, FAILURE_INFINITE},
    {"random Z ~ normal(0, 1)", "(x - 1)/(x - Z)^2", "x - 1", SIGNS_ZERO, FAILURE_DIVERGENT},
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
    {"random Z ~ normal(0, 1)", "log(1 - exp(-exp(x*Z)))"},
    {"random Z ~ laplace(0, 1)", "sin(x*Z)/sqrt(abs(Z))"},
    {"random Z ~ normal(0, 1)", "exp(-(Z - x)^2 - Z^2)/(exp(-(Z - x)^2) + exp(-Z^2))^2"},
    {"random Z ~ normal(0, 1)", "(Z*exp(-(Z - x)^2) - exp(-Z^2))/(exp(-(Z - x)^2) + 2*exp(-Z^2))"},
    {"random Z ~ student(3)", "abs(Z)^(1 + sigmoid(x))"},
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
    {"random Z ~ normal(0, 1)", "sin(x + Z)/Z"},
    {"random Z ~ normal(0, 1)", "exp(-Z^2)/(exp(-(Z - x)^2) + exp(-Z^2))^2"},
    {"random Z ~ gamma(1, 1)", "Z^(-sigmoid(x))/sqrt(Z)"},
    {"random Z ~ student(3)", "Z^2*abs(Z)^(2*sigmoid(x))"},
    {"random Z ~ student(1)", "x*Z^2*exp(-Z^2)/(exp(-Z^2) + exp(-2*Z^2))"},
    {"random Z ~ student(1)", "x*Z^2*exp(-2*Z^2)/(exp(-Z^2) + exp(-Z^4))^2"},
    /* Reduced to their linear forms, these would be 0. */
    {"random z[4] ~ normal(0, 1)", "x*z[1]*exp((z[2] + z[3] + z[4])^2)"},
    {"random z[3] ~ normal(0, 1)", "z[1]/(z[2] + x*z[3])"},
    {"random z[3] ~ normal(0, 1)\nrandom T ~ student(1)", "x + T*z[1]*abs(z[2] + z[3])"},
};

START_TEST(mean_that_may_diverge_is_not_global)
{
    const Model *model = model_with(not_convergent[_i][0], not_convergent[_i][1]);
    ck_assert(!quantity_is_global(derived_objective(derived_new(model))));
}
END_TEST

static const char *const nowhere_finite[][2] = {
    {"random Z ~ geometric(1/2)", "(1 + x^2)*2^Z"},
    {"random Z ~ poisson(1)", "x/(Z - 100)"},
    {"random Z ~ poisson(1)", "x*log(Z)"},
};

START_TEST(mean_that_exists_nowhere_refutes_the_lower_bound)
{
    g_autofree char *text =
        g_strdup_printf("param x\n%s\nloss %s", nowhere_finite[_i][0], nowhere_finite[_i][1]);
    ck_assert_int_eq(test_conclusion(text, "A1")->verdict, VERDICT_REFUTED);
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

TEST_SUITE(convergence)
{
    tcase_add_loop_test(tests, mean_is_finite_exactly_on_its_range, 0, G_N_ELEMENTS(ranges));
    tcase_add_loop_test(tests, mean_without_closed_form_converges, 0, G_N_ELEMENTS(convergent));
    tcase_add_loop_test(tests, mean_that_may_diverge_is_not_global, 0,
                        G_N_ELEMENTS(not_convergent));
    tcase_add_loop_test(tests, mean_that_exists_nowhere_refutes_the_lower_bound, 0,
                        G_N_ELEMENTS(nowhere_finite));
    tcase_add_test(tests, infinite_terms_cancel_before_they_are_split);
    tcase_add_test(tests, missing_moment_is_named);
}
