#include "calculus/values.h"
#include "support/suite.h"

static const char normal[] = "random Z ~ normal(0, 1)";

/* g exists everywhere, and has this value at 0. */
static const struct {
    const char *loss;
    double slope;
} slopes_at_zero[] = {
    {"abs(x) + relu(x) + max(x, 0)", 0.5},
    {"sqrt(x^2) + x", 1},
    {"x*sqrt(abs(x)) + x", 1},
    {"sign(x)*sqrt(abs(x))*sin(sqrt(abs(x)))", 1},
    {"if(x > 0, sqrt(x), 2*x)", 2},
    {"abs(x)^(2 + sin(x)) + x", 1},
    {"E(if(Z < x, sigmoid(Z), 0))", 0.19947114020071634},
    {"lambda_max([[x, 1], [1, 3*x]])", 2},
    {"norm([[1 + x, 1], [0, 1]])", 0.44721359549995794},
    {"norm([[x, x], [0, x]])", 0},
};

START_TEST(slope_follows_the_conventions_or_is_true)
{
    const Model *model = model_with(normal, slopes_at_zero[_i].loss);
    const Quantity *g = derived_loss_gradient(derived_new(model));
    ck_assert_msg(quantity_is_global(g), "%s", slopes_at_zero[_i].loss);
    assert_close(value_at(model, g->values.items[0], 0), slopes_at_zero[_i].slope, 1e-8,
                 slopes_at_zero[_i].loss);
}
END_TEST

/* The chain rule gives 0 · ∞ at 0, and there is no derivative. */
static const struct {
    const char *loss;
    Failure failure;
} cusps[] = {
    {"sqrt(abs(x))", FAILURE_UNDEFINED},
    {"(x - Z)^2 + abs(x - 1) + relu(x)^(2/3)", FAILURE_UNDEFINED},
    {"sin(sqrt(abs(x)))^2", FAILURE_UNKNOWN},
    {"abs(x)^x", FAILURE_UNKNOWN},
};

START_TEST(slope_does_not_exist_at_a_cusp)
{
    const Model *model = model_with(normal, cusps[_i].loss);
    const Quantity *g = derived_loss_gradient(derived_new(model));
    ck_assert_uint_eq(g->domain.count, 1);
    Requirement requirement = g->domain.items[0];
    ck_assert_int_eq(requirement.failure, cusps[_i].failure);
    for (int x = -1; x <= 1; x++) {
        double value = value_at(model, requirement.value, x);
        ck_assert(signs_within(signs_of((value > 0) - (value < 0)), requirement.signs) == (x != 0));
    }
}
END_TEST

START_TEST(loss_is_undefined_where_a_derivative_in_it_is)
{
    const Model *model = model_with(normal, "x*grad(E(abs(x)*Z^2))");
    ck_assert(!quantity_is_global(derived_objective(derived_new(model))));
}
END_TEST

TEST_SUITE(default_gradient)
{
    tcase_add_loop_test(tests, slope_follows_the_conventions_or_is_true, 0,
                        G_N_ELEMENTS(slopes_at_zero));
    tcase_add_loop_test(tests, slope_does_not_exist_at_a_cusp, 0, G_N_ELEMENTS(cusps));
    tcase_add_test(tests, loss_is_undefined_where_a_derivative_in_it_is);
}
