#include "algebra/normal.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "series/series.h"
#include "support/cases.h"
#include "support/suite.h"

static const Model *model;

static void set_up(void) { model = test_model("param x\nloss x"); }

static Expr in_t(const char *text)
{
    return expr_replace(model->dag, test_expr(model, text), model->parameters.items[0], model->t);
}

static Asymptote asymptote_of(const char *text, bool integers)
{
    g_autoptr(Expander) expander = expander_new(model->dag, model->t, integers);
    return series_asymptote(expander, in_t(text));
}

static void assert_same(Expr found, const char *expected, const char *question)
{
    ck_assert_msg(found, "%s: nothing found", question);
    ck_assert_msg(algebra_equal(model->dag, found, in_t(expected)), "%s: found %s, not %s",
                  question, expr_text(model->dag, found), expected);
}

typedef struct {
    const char *expression, *answer;
} Example;

/* The classic test set of Gruntz, with cancellation across several scales. */
static const Example hard_limits[] = {
    {"exp(x)*(exp(1/x - exp(-x)) - exp(1/x))", "-1"},
    {"exp(x)*(exp(1/x + exp(-x) + exp(-x^2)) - exp(1/x - exp(-exp(x))))", "1"},
    {"exp(exp(x - exp(-x))/(1 - 1/x)) - exp(exp(x))", "inf"},
    {"exp(exp(exp(x)/(1 - 1/x))) - exp(exp(exp(x)/(1 - 1/x - log(x)^(-log(x)))))", "-inf"},
    {"exp(exp(exp(x + exp(-x))))/exp(exp(exp(x)))", "inf"},
    {"exp(exp(exp(x)))/exp(exp(exp(x - exp(-exp(x)))))", "inf"},
    {"exp(exp(exp(x)))/exp(exp(exp(x - exp(-exp(exp(x))))))", "1"},
    {"exp(exp(x))/exp(exp(x - exp(-exp(exp(x)))))", "1"},
    {"log(x)^2*exp(sqrt(log(x))*log(log(x))^2*exp(sqrt(log(log(x)))*log(log(log(x)))^3))/sqrt(x)",
     "0"},
    {"x*log(x)*log(x*exp(x) - x^2)^2/log(log(x^2 + 2*exp(exp(3*x^3*log(x)))))", "1/3"},
    {"(exp(x*exp(-x)/(exp(-x) + exp(-2*x^2/(x + 1)))) - exp(x))/x", "-exp(2)"},
    {"(3^x + 5^x)^(1/x)", "5"},
    {"x/log(x^(log(x^(log(2)/log(x)))))", "inf"},
    {"exp(exp(2*log(x^5 + x)*log(log(x))))/exp(exp(10*log(x)*log(log(x))))", "inf"},
    {"4/9*exp(exp(5/2*x^(-5/7) + 21/8*x^(6/11) + 2*x^(-8) + 54/17*x^(49/45)))^8"
     "/log(log(-log(4/3*x^(-5/14))))^(7/6)",
     "inf"},
    {"(exp(4*x*exp(-x)/(1/exp(x) + 1/exp(2*x^2/(x + 1)))) - exp(x))/exp(x)^4", "1"},
    {"exp(x*exp(-x)/(exp(-x) + exp(-2*x^2/(x + 1))))/exp(x)", "1"},
    {"exp(exp(-x/(1 + exp(-x))))*exp(-x/(1 + exp(-x/(1 + exp(-x)))))"
     "*exp(exp(-x + exp(-x/(1 + exp(-x)))))/exp(-x/(1 + exp(-x)))^2 - exp(x) + x",
     "2"},
    {"log(x)*(log(log(x) + log(log(x))) - log(log(x)))/log(log(x) + log(log(log(x))))", "1"},
    {"exp(log(log(x + exp(log(x)*log(log(x)))))/log(log(log(exp(x) + x + log(x)))))", "exp(1)"},
    {"exp(x)*(sin(1/x + exp(-x)) - sin(1/x + exp(-x^2)))", "1"},
    {"exp(exp(x))*(exp(sin(1/x + exp(-exp(x)))) - exp(sin(1/x)))", "1"},
};

START_TEST(finds_hard_limits)
{
    const Example *example = &hard_limits[_i];
    Asymptote found = asymptote_of(example->expression, false);
    LimitKind kind = g_str_equal(example->answer, "inf")    ? LIMIT_PLUS_INF
                     : g_str_equal(example->answer, "-inf") ? LIMIT_MINUS_INF
                                                            : LIMIT_FINITE;
    ck_assert_msg(found.limit == kind, "%s: limit of kind %d", example->expression, found.limit);
    if (kind == LIMIT_FINITE)
        assert_same(found.value, example->answer, example->expression);
}
END_TEST

static const Example leading_terms[] = {
    {"sin(1/x) - 1/x + 1/(6*x^3) - 1/(120*x^5)", "-1/(5040*x^7)"},
    {"sin(sinh(1/x)) - sinh(sin(1/x))", "-1/(45*x^7)"},
    {"(1 + 1/x)^x - exp(1) + exp(1)/(2*x)", "11*exp(1)/(24*x^2)"},
    {"sqrt(x^2 + x) - x - 1/2 + 1/(8*x)", "1/(16*x^2)"},
    {"(x + 1)^10 - x^10 - 10*x^9 - 45*x^8 - 120*x^7 - 210*x^6", "252*x^5"},
    {"softplus(sqrt(1 + x^2)) - sqrt(1 + x^2)", "exp(-sqrt(1 + x^2))"},
    {"softplus(-x^3)", "exp(-x^3)"},
    {"1 - tanh(x)", "2*exp(-2*x)"},
    {"sigmoid(x) - 1 + exp(-x)", "exp(-2*x)"},
    {"sigmoid(1/x) - 1/2 - 1/(4*x)", "-1/(48*x^3)"},
    {"log(cosh(x)) - x + log(2)", "exp(-2*x)"},
    {"cosh(x) - sinh(x)", "exp(-x)"},
    {"atan(x) - pi/2 + 1/x", "1/(3*x^3)"},
    {"atan(-x^2)", "-pi/2"},
    {"1 - erf(x)", "exp(-x^2)/(x*sqrt(pi))"},
    {"1 + erf(-x) - exp(-x^2)/(x*sqrt(pi))", "-exp(-x^2)/(2*x^3*sqrt(pi))"},
    {"erf(1/x)", "2/(x*sqrt(pi))"},
    {"exp(exp(2*x) - 1 + 4*x) + exp(2*exp(x))", "exp(exp(2*x) - 1 + 4*x)"},
    {"log(log(x^2 + 3)) - log(log(x))", "log(2)"},
    {"log(log(x + 1)) - log(log(x))", "1/(x*log(x))"},
    {"exp(sqrt(log(x)^2 + 1))", "x"},
    {"2^x - x^100", "2^x"},
    {"x^pi - x^3", "x^pi"},
    {"abs(1e40 - x) - x", "-1e40"},
    {"relu(1e100 - x) + 1/x", "1/x"},
    {"max(x, x + exp(-x)) - x", "exp(-x)"},
    {"if(x^2 > 1e165*x, 1/x, log(-x))", "1/x"},
    {"norm([x, x + 1, 1/x]) - sqrt(2)*x", "1/sqrt(2)"},
    {"lambda_min([[x^2, x], [x, 1 + 1/x]])", "1/x"},
    {"x^2/2 - 0.5^1100*x^4", "-0.5^1100*x^4"},
    {"x + sin(x^2)", "x"},
    {"x^2 + x*abs(sin(x)) + sign(cos(x))", "x^2"},
    {"x + sqrt(x*sin(x)^2) + sigmoid(x*sin(x))", "x"},
};

START_TEST(finds_leading_terms)
{
    const Example *example = &leading_terms[_i];
    assert_same(asymptote_of(example->expression, false).leading, example->answer,
                example->expression);
}
END_TEST

static const Example sequences[] = {
    {"sin(2*pi*x + 1/x)", "1/x"},
    {"x*cos(2*pi*x^2 + pi/3)", "x/2"},
    {"1 + cos(sqrt(2*pi*x + pi)^2 + 1/x)", "1/(2*x^2)"},
    {"sin(2*pi*sqrt(x^2 + 1))", "pi/x"},
};

START_TEST(whole_turns_drop_out_of_sequences_only)
{
    const Example *example = &sequences[_i];
    assert_same(asymptote_of(example->expression, true).leading, example->answer,
                example->expression);
    ck_assert_ptr_null(asymptote_of(example->expression, false).leading);
}
END_TEST

static const char *const without_sign[] = {
    "sin(x)",
    "x*sin(x) + 1",
    "1 + 2*cos(x^2)",
    "cos(pi*x)",
    "sin(x) + 1 - 1/x",
    "tanh(x*sin(x))",
    "sign(sin(x)) + 1/2",
    "sin(log(log(x)))",
    "sin(pi*x^2) + sin(x)",
    "exp(sin(x)) - 1",
    "sin(x + 1/x) - sin(x)",
};

START_TEST(claims_no_sign_or_limit_of_what_oscillates)
{
    for (int integers = 0; integers < 2; integers++) {
        Asymptote found = asymptote_of(without_sign[_i], integers);
        ck_assert(found.defined);
        ck_assert_msg(found.signs == SIGNS_ANY, "%s", without_sign[_i]);
        ck_assert(found.limit == LIMIT_UNKNOWN || expr_is_zero(found.value));
        ck_assert_ptr_null(found.leading);
    }
}
END_TEST

static const char *const undefined[] = {
    "log(1e50 - x)",
    "sqrt(sin(x))",
    "1/sin(x)",
    "1/(exp(x)/(1 + exp(x)) + sigmoid(-x) - 1)",
    "sqrt(1/x - 1/log(x))",
    "log(relu(5 - x))",
    "sin(log(cos(x)))",
    "sigmoid(1/sin(x))",
    "if(sin(x) > 0, 1, sqrt(1 - x))",
};

START_TEST(knows_nothing_of_what_is_not_defined)
{
    Asymptote found = asymptote_of(undefined[_i], false);
    ck_assert_msg(!found.defined, "%s", undefined[_i]);
    ck_assert_int_eq(found.signs, SIGNS_ANY);
}
END_TEST

START_TEST(bounds_what_has_no_leading_term)
{
    Asymptote close = asymptote_of("x*(sin(x + 1/sqrt(1 + x^2)) - sin(x))", false);
    ck_assert(close.bounded);
    Asymptote wavy = asymptote_of("x^2*(2 + sin(x + 1)) - 7*x", false);
    ck_assert(wavy.sharp && wavy.limit == LIMIT_PLUS_INF && !wavy.leading);
    assert_same(wavy.envelope, "x^2", "wavy");
    ck_assert_int_eq(asymptote_of("sigmoid(x) + sigmoid(-x) - 1", false).signs, SIGNS_ZERO);
}
END_TEST

START_TEST(follows_stirling)
{
    Dag *dag = model->dag;
    Expr ratio = expr_div(dag, expr_apply(dag, PRIMITIVE(GAMMA), in_t("x + 1/2")),
                          expr_apply(dag, PRIMITIVE(GAMMA), model->t));
    g_autoptr(Expander) expander = expander_new(dag, model->t, false);
    assert_same(series_asymptote(expander, expr_sub(dag, ratio, in_t("sqrt(x)"))).leading,
                "-1/(8*sqrt(x))", "gamma");
}
END_TEST

START_TEST(may_run_out_of_work_anywhere)
{
    Expr e = in_t("norm([sqrt(x*sin(x)^2), erf(x)*x, abs(log(x) - 3)/softplus(x)]) - x/2");
    int answered = 0;
    for (int64_t work = 0; work < 3000; work += 1 + work / 50) {
        g_autoptr(Expander) expander = expander_new(model->dag, model->t, false);
        expander_limit_questions(expander, work);
        Signs signs = series_signs(expander, e);
        ck_assert(signs == SIGNS_ANY || signs == SIGNS_POSITIVE);
        answered += signs == SIGNS_POSITIVE;
        expander_limit_questions(expander, INT64_MAX);
        assert_same(series_asymptote(expander, e).leading, "x/2", "after a failure");
    }
    ck_assert_int_gt(answered, 0);
}
END_TEST

static Expr random_expression(GRand *random, int depth)
{
    Dag *dag = model->dag;
    if (depth == 0) {
        slong power = g_rand_int_range(random, -1, 2);
        return expr_mul(dag, expr_integer(dag, g_rand_int_range(random, 1, 3)),
                        expr_power_si(dag, model->t, power));
    }
    Expr a = random_expression(random, depth - 1);
    Expr b = random_expression(random, g_rand_int_range(random, 0, depth));
    switch (g_rand_int_range(random, 0, 10)) {
    case 0:
        return expr_add(dag, a, b);
    case 1:
    case 2:
        return expr_sub(dag, a, b);
    case 3:
        return expr_mul(dag, a, b);
    case 4:
        return expr_div(dag, a, b);
    case 5:
        return g_rand_boolean(random) ? expr_max(dag, a, b) : expr_norm(dag, (Expr[]){a, b}, 2);
    case 6:
        return expr_sqrt(dag, a);
    default:
        return expr_apply(dag, &primitives[g_rand_int_range(random, 0, ELEMENTARY_COUNT)], a);
    }
}

/* At t = 2^4000, corrections of relative size 1/log t are below a hundredth. */
START_TEST(leading_terms_match_values_far_out)
{
    Dag *dag = model->dag;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    Expr far = expr_power_si(dag, expr_integer(dag, 2), 4000);
    int compared = 0;
    for (int trial = 0; trial < 400; trial++) {
        g_autoptr(Expander) expander = expander_new(dag, model->t, false);
        Expr e = random_expression(random, 3);
        Expr leading = series_asymptote(expander, e).leading;
        if (leading) { /* take it away, and test the next term too */
            Expr rest = expr_sub(dag, e, leading),
                 second = series_asymptote(expander, rest).leading;
            e = second ? rest : e;
            leading = second ? second : leading;
        }
        LOCAL_INTERVAL(ratio);
        if (!leading)
            continue;
        Expr quotient = expr_div(dag, e, leading);
        g_autoptr(Encloser) encloser =
            encloser_new(dag, model->laws, (ExprList){&model->t, 1}, (ExprList){&quotient, 1});
        interval_set_fmpq(&ratio, far->value, 64);
        LOCAL_INTERVAL(value);
        ck_assert_int_ne(encloser_run(encloser, &value, &ratio, 20000), REGULARITY_NOWHERE);
        double lo = arf_get_d(value.lo, ARF_RND_FLOOR), hi = arf_get_d(value.hi, ARF_RND_CEIL);
        ck_assert_msg(lo < 1.25 && hi > 0.8, "%s ~ %s: ratio %g", expr_text(dag, e),
                      expr_text(dag, leading), lo);
        compared += hi - lo < 0.01;
    }
    ck_assert_int_gt(compared, 150);
}
END_TEST

TEST_SUITE(series)
{
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_loop_test(tests, finds_hard_limits, 0, G_N_ELEMENTS(hard_limits));
    tcase_add_loop_test(tests, finds_leading_terms, 0, G_N_ELEMENTS(leading_terms));
    tcase_add_loop_test(tests, whole_turns_drop_out_of_sequences_only, 0, G_N_ELEMENTS(sequences));
    tcase_add_loop_test(tests, claims_no_sign_or_limit_of_what_oscillates, 0,
                        G_N_ELEMENTS(without_sign));
    tcase_add_loop_test(tests, knows_nothing_of_what_is_not_defined, 0, G_N_ELEMENTS(undefined));
    tcase_add_test(tests, bounds_what_has_no_leading_term);
    tcase_add_test(tests, follows_stirling);
    tcase_add_test(tests, may_run_out_of_work_anywhere);
    tcase_add_test(tests, leading_terms_match_values_far_out);
}
