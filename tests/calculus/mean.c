#include "calculus/expectation.h"
#include "calculus/requirement.h"
#include "calculus/values.h"
#include "expr/print.h"
#include "support/cases.h"
#include "support/suite.h"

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
    {"random Z ~ pareto(2, 7)", "(x - log(Z))^2"},
    {"random Z ~ uniform(-1, 2)", "relu(x*Z - x - 1)"},
    {"random Z ~ normal(0, 1)", "relu(1 - 2*x*Z + Z)^2 + x*Z"},
    {"random Z ~ uniform(0, 3)", "x*Z*log(Z) + Z^(2 + sin(x))"},
    {"random Z ~ uniform(0, 1)", "min((Z - x)^2, (Z - 1/2)^2)"},
    {"random Z ~ uniform(0, 1)", "if(Z < exp(x)/(exp(x) + exp(x^2)), x, 1)"},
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

static const char *const separable[][2] = {
    {"random Z ~ gamma(3, 1)", "(log(Z) - x)^2*exp(x)"},
    {"random Z ~ normal(1, 1)", "(x*tanh(Z - 1) + x^2 - Z)^2"},
    {"random Z ~ poisson(2)\nrandom W ~ normal(0, 1)", "(x*sqrt(Z) - W - 1)^2"},
};

static bool is_moving_mean(Expr node) { return node->kind == EXPR_EXPECT && varies(node); }

START_TEST(parameters_leave_the_mean)
{
    const Model *model = model_with(separable[_i][0], separable[_i][1]);
    const Quantity *objective = derived_objective(derived_new(model));
    ck_assert(quantity_is_global(objective) && !has_node_where(objective->values, is_moving_mean));
    assert_close(value_at(model, objective->values.items[0], 0.75),
                 value_at(model, expr_expect(model->dag, model->loss), 0.75), 1e-6,
                 separable[_i][1]);
}
END_TEST

/* In each, a branch has a pole exactly where it has probability 0. */
static const struct {
    const char *random, *loss;
    double point, mean;
} null_poles[] = {
    {"random Z ~ uniform(0, 1)", "if(Z < x^2, if(1/x > 2, Z, Z^2), 7)", 0, 7},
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

static const struct {
    const char *source, *result;
    bool loses;
} rewritings[] = {
    {"if(x > 0, if(log(x) > 1, 1, 2), 3)", "if(log(x) > 1, 1, if(x > 0, 2, 3))", true},
    {"if(x > 0, sqrt(x), 0)", "sqrt(x)*if(x > 0, 1, 0)", true},
    {"if(x > 0, 1/x, 0)", "if(x >= 0, 1/x, 0)", true},
    {"E(if(Z < x, log(x), 0))", "x*log(x)", true},
    {"E(if(Z < x, log(x), 0))", "if(x > 0, if(x < 1, x*log(x), log(x)), 0)", false},
    {"log(x)", "1/x + sqrt(x)", false},
};

START_TEST(term_that_leaves_its_branch_is_noticed)
{
    const Model *model = model_with("random Z ~ uniform(0, 1)", "x");
    Domain lost = domain_lost(derived_calculus(derived_new(model)), NULL,
                              test_expr(model, rewritings[_i].source),
                              test_expr(model, rewritings[_i].result));
    ck_assert_int_eq(lost.count > 0, rewritings[_i].loses);
}
END_TEST

START_TEST(term_that_is_not_random_leaves_the_mean)
{
    const Model *model = model_with("random Z ~ normal(0, 1)", "softplus(x*Z) + abs(x)");
    ck_assert_ptr_eq(derived_objective(derived_new(model))->values.items[0],
                     test_expr(model, "E(softplus(x*Z)) + abs(x)"));
}
END_TEST

START_TEST(pieces_under_a_student_law_are_closed_on_request)
{
    g_autofree char *random = g_strdup_printf("random Z ~ student(%d)", _i);
    const Model *model =
        model_with(random, _i < 5 ? "clip(Z - x, -1, 0) + if(Z > x, 1, 0)" : "relu(Z - x)^2");
    Expr open = expr_expect(model->dag, model->loss);
    Expr closed = with_closed_means(derived_calculus(derived_new(model)), open);
    ck_assert(!expr_has(closed, HAS_EXPECT));
    assert_close(value_at(model, closed, 0.75), value_at(model, open, 0.75), 1e-6, random);
}
END_TEST

/* Quadrature cannot enclose these tails. The means are those at x = 3. */
static const struct {
    const char *random, *loss, *mean;
} heavy_tails[] = {
    {"random Z ~ pareto(2, 7)", "Z^x", "14"},
    {"random Z ~ student(1)", "cos(x*Z + 1)", "cos(1)*exp(-3)"},
    {"random Z ~ student(5)", "cos(x*Z)", "(16 + 3*sqrt(5))*exp(-3*sqrt(5))"},
};

START_TEST(heavy_tail_has_its_closed_form)
{
    const Model *model = model_with(heavy_tails[_i].random, heavy_tails[_i].loss);
    assert_close(value_at(model, derived_objective(derived_new(model))->values.items[0], 3),
                 value_at(model, test_expr(model, heavy_tails[_i].mean), 0), 1e-12,
                 heavy_tails[_i].loss);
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

TEST_SUITE(closed_means)
{
    tcase_add_loop_test(tests, closed_form_meets_quadrature, 0, G_N_ELEMENTS(closed_forms));
    tcase_add_loop_test(tests, pole_does_not_cancel_a_null_probability, 0,
                        G_N_ELEMENTS(null_poles));
    tcase_add_loop_test(tests, parameters_leave_the_mean, 0, G_N_ELEMENTS(separable));
    tcase_add_loop_test(tests, term_that_leaves_its_branch_is_noticed, 0, G_N_ELEMENTS(rewritings));
    tcase_add_test(tests, term_that_is_not_random_leaves_the_mean);
    tcase_add_loop_test(tests, pieces_under_a_student_law_are_closed_on_request, 2, 8);
    tcase_add_loop_test(tests, heavy_tail_has_its_closed_form, 0, G_N_ELEMENTS(heavy_tails));
    tcase_add_test(tests, poisson_regression_has_the_formulas_of_the_paper);
}
