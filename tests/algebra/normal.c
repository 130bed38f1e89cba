#include "algebra/normal.h"

#include "support/cases.h"
#include "support/suite.h"

static const char *const plane = "param x, y\nrandom Z ~ normal(0, 1)\nloss x";

static const struct {
    const char *a, *b;
    bool equal;
} pairs[] = {
    {"(x + y)^3", "x^3 + 3*x^2*y + 3*x*y^2 + y^3", true},
    {"1/(x - 1) - 1/(x + 1)", "2/(x^2 - 1)", true},
    {"sigmoid(x) + sigmoid(-x)", "1", true},
    {"tanh(x/2)", "2*sigmoid(x) - 1", true},
    {"cosh(x)^2 - sinh(x)^2", "1", true},
    {"softplus(x*y) - softplus(-x*y)", "x*y", true},
    {"log(cosh(x))", "x + softplus(-2*x) - log(2)", true},
    {"(exp(x/2) + exp(y))^2", "exp(x) + 2*exp(x/2 + y) + exp(2*y)", true},
    {"(sqrt(1 + x^2) - x)*(sqrt(1 + x^2) + x)", "1", true},
    {"(abs(x) + x)*(abs(x) - x)", "0", true},
    {"(sin(x) + cos(x))^2", "1 + sin(2*x)", true},
    {"atan((x + 1)^2)", "atan(x^2 + 2*x + 1)", true},
    {"E(sigmoid(x*Z)) + E(sigmoid(-x*Z))", "1", true},
    {"abs(x)", "x", false},
    {"E(Z)^2", "E(Z^2)", false},
    {"E(Z)", "Z", false},
    {"exp(x + y)", "exp(x) + exp(y)", false},
    {"log(x^2)", "2*log(x)", false},
    {"(x + y + 1)^4000", "0", false},
};

START_TEST(identities_are_told_from_near_misses)
{
    const Model *model = test_model(plane);
    ck_assert_msg(algebra_equal(model->dag, test_expr(model, pairs[_i].a),
                                test_expr(model, pairs[_i].b)) == pairs[_i].equal,
                  "%s", pairs[_i].a);
}
END_TEST

START_TEST(failures_are_not_equal)
{
    Dag *dag = test_model(plane)->dag;
    ck_assert(!algebra_equal(dag, expr_failed(dag), expr_failed(dag)));
    ck_assert(!algebra_equal(dag, expr_undefined(dag), expr_undefined(dag)));
}
END_TEST

START_TEST(forms_are_expanded_and_factored)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    ck_assert(algebra_expand(dag, test_expr(model, "x*(x + sin(y*(y + 1)))")) ==
              test_expr(model, "x^2 + x*sin(y*(y + 1))"));
    ck_assert(algebra_factor(dag, test_expr(model, "(x^3 - x)/(x^2 + 2*x + 1)")) ==
              test_expr(model, "x*(x - 1)/(x + 1)"));
    Expr x = test_expr(model, "x");
    ExprList coefficients = algebra_coefficients(dag, test_expr(model, "(x*y + 1)^2"), x);
    ck_assert_uint_eq(coefficients.count, 3);
    ck_assert(coefficients.items[1] == test_expr(model, "2*y"));
    ck_assert_uint_eq(algebra_coefficients(dag, test_expr(model, "x*exp(x)"), x).count, 0);
}
END_TEST

TEST_SUITE(normal)
{
    tcase_add_loop_test(tests, identities_are_told_from_near_misses, 0, G_N_ELEMENTS(pairs));
    tcase_add_test(tests, failures_are_not_equal);
    tcase_add_test(tests, forms_are_expanded_and_factored);
}
