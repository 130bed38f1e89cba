#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "support/cases.h"
#include "support/suite.h"

static const char *const plane = "param x, y\nrandom Z ~ normal(0, 1)\nloss x";

static const char *const same_node[][2] = {
    {"x + y - x", "y"},
    {"x*x", "x^2"},
    {"(2*x + 2)*y", "2*(y*(1 + x))"},
    {"(1 - x)^2", "(x - 1)^2"},
    {"exp(x)^2*exp(y)", "exp(2*x + y)"},
    {"log(1 + exp(x))", "softplus(x)"},
    {"-log(1/(1 + exp(-x)))", "softplus(-x)"},
    {"1 - sigmoid(x)", "sigmoid(-x)"},
    {"exp(x)/(1 + exp(x))", "sigmoid(x)"},
    {"y*(1 + exp(x))/(1 + exp(x))", "y"},
    {"sqrt(x^2)", "abs(x)"},
    {"abs(x)^2", "x^2"},
    {"sqrt(x^2 + y^2)", "norm([x, y])"},
    {"sqrt(8)*sqrt(2)", "4"},
    {"log(4)", "2*log(2)"},
    {"tanh(-x)", "-tanh(x)"},
    {"sin(x + pi/2)", "cos(x)"},
    {"cos(3*pi)", "-1"},
    {"0^0", "1"},
    {"max(x^2 + 1, 0)", "x^2 + 1"},
};

START_TEST(equal_forms_are_one_node)
{
    const Model *model = test_model(plane);
    Expr a = test_expr(model, same_node[_i][0]), b = test_expr(model, same_node[_i][1]);
    ck_assert(expr_is_valid(a));
    ck_assert_msg(a == b, "%s is not %s", expr_text(model->dag, a), expr_text(model->dag, b));
}
END_TEST

/* Each at x = -2, y = 0, where a careless rewrite changes the value or loses it. */
static const char *const at_awkward_point[][2] = {
    {"(x^2)^(1/2)", "2"},   {"(x^2)^(3/2)", "8"},         {"sqrt(y^2*x)", "0"},
    {"log(x^2)", "log(4)"}, {"log(x*(y - 1))", "log(2)"}, {"if(x < 0, 1, log(x))", "1"},
    {"abs(x^3)", "8"},      {"sqrt(-x*2)", "2"},          {"y^(x + 2)", "1"},
};

START_TEST(rewrites_keep_the_domain)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    Expr value = expr_substitute(dag, test_expr(model, at_awkward_point[_i][0]), model->parameters,
                                 EXPR_LIST(dag, expr_integer(dag, -2), expr_integer(dag, 0)));
    ck_assert_msg(value == test_expr(model, at_awkward_point[_i][1]), "%s", expr_text(dag, value));
}
END_TEST

static const char *const slope_at_zero[][2] = {
    {"abs(x)", "0"},
    {"relu(x)", "0"},
    {"max(x, 0)", "1/2"},
    {"min(x, 3*x)", "2"},
    {"if(x <= 0, 5*x, x)", "5"},
    {"norm([x, y])", "0"},
    {"abs(x)^1.5", "0"},
    {"sqrt(relu(x - 1))", "0"},
    {"x*abs(x)^0.5", "0"},
    {"max(max(x, 0), 0)", "1/4"},
    {"x^(y + 1)", "1"},
    {"x^(y + 2)", "0"},
    {"max(x, 0)^(y + 1)", "1/2"},
};

START_TEST(derivatives_follow_the_conventions_at_kinks)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    Expr slope =
        expr_derivative(dag, test_expr(model, slope_at_zero[_i][0]), model->parameters.items[0]);
    slope = expr_substitute(dag, slope, model->parameters, model->center);
    ck_assert_msg(slope == test_expr(model, slope_at_zero[_i][1]), "%s", expr_text(dag, slope));
}
END_TEST

START_TEST(a_random_power_has_its_curvature_at_zero)
{
    const Model *model = test_model("param x\nrandom N ~ binomial(3, 1/2)\nloss x^N");
    Dag *dag = model->dag;
    Expr x = model->parameters.items[0];
    Expr curvature = expr_derivative(dag, expr_derivative(dag, model->loss, x), x);
    curvature = expr_replace(dag, curvature, x, expr_integer(dag, 0));
    Expr value = expr_replace(dag, curvature, test_expr(model, "N"), expr_integer(dag, _i));
    ck_assert(value == expr_integer(dag, _i == 2 ? 2 : 0));
}
END_TEST

static void value_at(arb_t value, const Model *model, Expr e, Expr point)
{
    LOCAL_INTERVAL(range);
    e = expr_replace(model->dag, e, model->parameters.items[0], point);
    ck_assert_int_ge(enclose_range(&range, model->dag, model->laws, e, 256), REGULARITY_DEFINED);
    interval_get_arb(value, &range, 256);
}

START_TEST(each_primitive_has_the_slope_and_signs_of_its_row)
{
    const Primitive *primitive = &primitives[_i];
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    Expr x = model->parameters.items[0], e = expr_apply(dag, primitive, x);
    Expr step = expr_fraction(dag, 1, UWORD(1) << 40);
    LOCAL_ARB(quotient);
    LOCAL_ARB(other);
    for (slong k = primitive->domain == SIGNS_ANY ? -25 : 1; k < 25; k += 2) {
        Expr point = expr_fraction(dag, k, 7);
        value_at(other, model, e, point);
        ck_assert(primitive->signs[k < 0 ? 0 : 2] & signs_of(arf_sgn(arb_midref(other))));
        if (!primitive->derivative)
            continue;
        value_at(quotient, model, e, expr_add(dag, point, step));
        arb_sub(quotient, quotient, other, 256);
        arb_mul_2exp_si(quotient, quotient, 40);
        value_at(other, model, expr_derivative(dag, e, x), point);
        arb_add_error_2exp_si(other, -30);
        ck_assert_msg(arb_contains(other, quotient), "%s at %ld/7", primitive->name, k);
    }
}
END_TEST

START_TEST(an_expectation_binds_its_variables)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    Expr x = test_expr(model, "x"), z = test_expr(model, "Z"), mean = test_expr(model, "E(x*Z)");
    ck_assert(expr_replace(dag, expr_add(dag, z, mean), z, x) == expr_add(dag, x, mean));
    ck_assert(expr_replace(dag, mean, x, z)->kind == EXPR_FAILED);
    ck_assert(!expr_depends_on(mean, z) && expr_depends_on(mean, x));
}
END_TEST

START_TEST(limits_give_a_failure_that_spreads)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    Expr huge = expr_power_si(dag, expr_integer(dag, 10), 1000000), deep = test_expr(model, "x");
    ck_assert(huge->kind == EXPR_FAILED);
    ck_assert(expr_mul(dag, expr_integer(dag, 0), huge) == huge);
    ck_assert(expr_select(dag, deep, huge, deep, deep) == huge);
    for (int i = 0; i <= EXPR_DEPTH_LIMIT; i++)
        deep = expr_apply(dag, PRIMITIVE(SIN), deep);
    ck_assert(deep == huge && huge->operands[3] == huge);
}
END_TEST

TEST_SUITE(construction)
{
    tcase_add_loop_test(tests, equal_forms_are_one_node, 0, G_N_ELEMENTS(same_node));
    tcase_add_loop_test(tests, rewrites_keep_the_domain, 0, G_N_ELEMENTS(at_awkward_point));
    tcase_add_loop_test(tests, derivatives_follow_the_conventions_at_kinks, 0,
                        G_N_ELEMENTS(slope_at_zero));
    tcase_add_loop_test(tests, each_primitive_has_the_slope_and_signs_of_its_row, 0,
                        ELEMENTARY_COUNT);
    tcase_add_loop_test(tests, a_random_power_has_its_curvature_at_zero, 0, 4);
    tcase_add_test(tests, an_expectation_binds_its_variables);
    tcase_add_test(tests, limits_give_a_failure_that_spreads);
}
