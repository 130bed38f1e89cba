#include "algebra/normal.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "series/series.h"
#include "support/cases.h"
#include "support/suite.h"

enum { TRIALS = 400 };

static const Model *model;

static void set_up(void)
{
    model = test_model("param x, c, d\n"
                       "random B ~ bernoulli(1/2)\n"
                       "random U ~ uniform(-1, 1)\n"
                       "random Z ~ normal(0, 1)\n"
                       "random T ~ student(3)\n"
                       "random Y ~ normal(T, 1)\n"
                       "loss x");
}

/* x stands for t. */
static Expr in_t(const char *text)
{
    return expr_replace(model->dag, test_expr(model, text), model->parameters.items[0], model->t);
}

static Expr find_limit(Expr *limit, Expr e)
{
    g_autoptr(Expander) expander = expander_new(model->dag, model->t, false);
    expander_set_laws(expander, model->laws, NULL);
    return series_pointwise_limits(limit, expander, (ExprList){&e, 1});
}

/* The mean of `body` is the scale times the mean of `limit`, to leading order. Where there is no
 * scale, the obvious answer is wrong. */
static const struct {
    const char *body, *scale, *limit;
} means[] = {
    {"(x*tanh(c*Z/x) - sin(Z))^2", "1", "(c*Z - sin(Z))^2"},
    {"sigmoid(T/x) - 1/2", "1/t", "T/4"},
    {"x*sigmoid(Z/x) - x*sigmoid(U/x) + 1", "1", "1 + Z/4 - U/4"},
    {"log(1 + (x*Z - T)^2)", "log(t)", "2"},
    {"sqrt(1 + (x*Z - Y)^2)", "t", "abs(Z)"},
    {"log(1 + erf(x*Z))", "t^2", "-relu(-Z)^2"},
    {"U*exp(-x^2*Z^2)/(1 + erf(x*Z))", "t", "U*sqrt(pi)*relu(-Z)"},
    {"x*Z^2/(1 + x^2*Z^2)", "1", "0"},
    {"T^2*exp(-(x*Z - 1)^2)", "1", "0"},
    {"Z*atan(x*Z + T)", "1", "Z*if(Z > 0, pi/2, -pi/2)"},
    {"exp(U + 1/x)*max(x*Z, 1)", "t", "exp(U)*relu(Z)"},
    {"if(abs(x*Z) <= 1, (x*Z)^2/2, abs(x*Z) - 1/2)", "t", "abs(Z)"},
    {"exp(B/x)/(exp(B/x) + exp(c))", "1", "1/(1 + exp(c))"},
    {"log(x*exp(B) + exp(c))", "log(t)", "1"},
    {"1/(B + 1/x)", NULL, NULL},
    {"1/(exp(T) + 1/x)", NULL, NULL},
    {"if(abs(x*Z - 1) <= 1, U*(x*Z - 1), U*sign(x*Z - 1))", "1", "U*if(Z > 0, 1, -1)"},
    {"T^4*sigmoid(x*Z)*sigmoid(-x*Z)", NULL, NULL},
    {"Y^3*exp(-(Y - x)^2)", NULL, NULL},
    {"1 - cos(T^2/x)", NULL, NULL},
    {"exp(x*U)", NULL, NULL},
    {"exp(Z^4/x^2 - Z^6/x^8)", NULL, NULL},
    {"sigmoid(x*B*Z)", NULL, NULL},
    {"sigmoid(x*c*Z)", NULL, NULL},
    {"sigmoid(x*relu(Z) - 1)", NULL, NULL},
    {"sign(B + Z/x)", NULL, NULL},
    {"sign(Z^2/x^2 - Z/x)*sin(x*Z)", NULL, NULL},
    {"1/(U^2 + 1/x^2)", NULL, NULL},
    {"log(U^2 + exp(-x))", NULL, NULL},
};

START_TEST(limit_passes_under_a_mean_only_if_it_is_dominated)
{
    Dag *dag = model->dag;
    Expr limit, scale = find_limit(&limit, expr_expect(dag, in_t(means[_i].body)));
    ck_assert_pstr_eq(scale ? expr_text(dag, scale) : NULL, means[_i].scale);
    if (scale)
        ck_assert_msg(
            algebra_equal(dag, algebra_under_one_expectation(dag, limit), in_t(means[_i].limit)),
            "%s: %s", means[_i].body, expr_text(dag, limit));
}
END_TEST

static Expr random_expression(GRand *random, int depth)
{
    Dag *dag = model->dag;
    if (depth == 0) {
        Expr c = expr_add(dag, model->parameters.items[g_rand_int_range(random, 1, 3)],
                          expr_integer(dag, g_rand_int_range(random, -1, 2)));
        return expr_mul(dag, c, expr_power_si(dag, model->t, g_rand_int_range(random, -1, 2)));
    }
    Expr a = random_expression(random, depth - 1), one = expr_integer(dag, 1);
    Expr b = random_expression(random, g_rand_int_range(random, 0, depth));
    switch (g_rand_int_range(random, 0, 12)) {
    case 0:
        return expr_add(dag, a, b);
    case 1:
        return expr_sub(dag, a, one);
    case 2:
    case 3:
        return expr_mul(dag, a, b);
    case 4:
        return expr_div(dag, b, expr_add(dag, one, expr_mul(dag, a, a)));
    case 5:
        return expr_div(dag, a, expr_add(dag, expr_exp(dag, a), expr_exp(dag, b)));
    case 6:
        return expr_if(dag, a, SIGNS_POSITIVE, expr_mul(dag, a, b), b);
    case 7:
        return g_rand_boolean(random) ? expr_max(dag, a, b)
                                      : expr_if(dag, a, SIGNS_POSITIVE, b, one);
    default: {
        const Primitive *primitive = &primitives[g_rand_int_range(random, 0, ELEMENTARY_COUNT)];
        return expr_apply(dag, primitive,
                          primitive->domain == SIGNS_ANY ? a
                                                         : expr_add(dag, one, expr_abs(dag, a)));
    }
    }
}

/* At t = 2^2000, corrections of relative size 1/log t are below a hundredth. */
START_TEST(limits_match_values_far_out)
{
    Dag *dag = model->dag;
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    ExprList variables =
        EXPR_LIST(dag, model->t, model->parameters.items[1], model->parameters.items[2]);
    int compared = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Expr e = random_expression(random, 3), limit, scale = find_limit(&limit, e);
        if (!scale)
            continue;
        Expr error = expr_div(dag, expr_sub(dag, expr_div(dag, e, scale), limit),
                              expr_add(dag, expr_integer(dag, 1), expr_abs(dag, limit)));
        g_autoptr(Encloser) encloser =
            encloser_new(dag, model->laws, variables, (ExprList){&error, 1});
        Interval *point = interval_vec_new(variables.count);
        interval_set_fmpq(&point[0], expr_power_si(dag, expr_integer(dag, 2), 2000)->value, 64);
        for (size_t i = 1; i < variables.count; i++)
            interval_set_si(&point[i],
                            g_rand_int_range(random, -2, 3)); /* often a zero of a factor */
        LOCAL_INTERVAL(value);
        encloser_run(encloser, &value, point, 10000);
        interval_vec_free(point, variables.count);
        double lo, hi;
        interval_get_doubles(&lo, &hi, &value);
        ck_assert_msg(lo < 0.1 && hi > -0.1, "%s against %s", expr_text(dag, e),
                      expr_text(dag, scale));
        compared += hi - lo < 0.01;
    }
    ck_assert_int_gt(compared, TRIALS / 3);
}
END_TEST

TEST_SUITE(series_pointwise)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, limit_passes_under_a_mean_only_if_it_is_dominated, 0,
                        G_N_ELEMENTS(means));
    tcase_add_test(tests, limits_match_values_far_out);
}
