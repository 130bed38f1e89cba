#include "expr/print.h"
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "support/cases.h"
#include "support/suite.h"

static const char header[] = "param x, y, theta, W1, w[2]\nloss x\n";

/* Each is written as the printer should write it. */
static const char *const natural[] = {
    "x^2 - 2*x*y + y^2 + 1",
    "1 - x",
    "-x - 1",
    "exp(exp(theta) - 1) - theta",
    "3*x*y^2/(2*W1)",
    "1/(x + 1)^2",
    "x^(3/2)",
    "1/sqrt(x)",
    "min(x, 1)",
    "x*min(y, 2)",
    "max(x, y) - abs(w[2])",
    "sign(x - y)",
    "if(x <= y + 1, x, y^2)",
    "if(x == 0, 1, y)",
    "norm([x, y])",
    "0.001*x + 1e+40",
    "pi*x/2",
};

START_TEST(formulas_read_as_typed)
{
    const Model *model = test_model(header);
    ck_assert_str_eq(expr_text(model->dag, test_expr(model, natural[_i])), natural[_i]);
}
END_TEST

static const struct {
    const char *typed;
    const Notation *notation;
    const char *written;
} typeset[] = {
    {"theta^2/2 - W1/w[1]", &notation_latex, "\\frac{1}{2}\\,{\\theta}^{2} - \\frac{W_{1}}{w_{1}}"},
    {"sqrt(x)*exp(-y)", &notation_latex, "\\sqrt{x}\\,\\mathrm{e}^{-y}"},
    {"theta^2", &notation_mathml, "<msup><mrow><mi>θ</mi></mrow><mrow><mn>2</mn></mrow></msup>"},
};

START_TEST(formulas_are_typeset)
{
    Expr e = test_expr(test_model(header), typeset[_i].typed);
    g_autoptr(GString) out = g_string_new(NULL);
    ck_assert(expr_list_write(out, (ExprList){&e, 1}, typeset[_i].notation, 100));
    ck_assert_str_eq(out->str, typeset[_i].written);
}
END_TEST

static Expr random_expr(const Model *model, GRand *rng, int depth)
{
    Dag *dag = model->dag;
    if (depth == 0) {
        return g_rand_int_range(rng, 0, 3) ? model->parameters.items[g_rand_int_range(rng, 0, 3)]
                                           : expr_fraction(dag, g_rand_int_range(rng, -5, 6),
                                                           (ulong)g_rand_int_range(rng, 1, 4));
    }
    Expr a = random_expr(model, rng, depth - 1),
         b = random_expr(model, rng, g_rand_int_range(rng, 0, depth));
    const Expr choices[] = {
        expr_add(dag, a, b),
        expr_sub(dag, a, b),
        expr_mul(dag, a, b),
        expr_div(dag, a, b),
        expr_min(dag, a, b),
        expr_max(dag, a, b),
        expr_power_si(dag, a, -2),
        expr_exp(dag, a),
        expr_pow(dag, a, expr_fraction(dag, 3, 2)),
        expr_abs(dag, a),
        expr_sign(dag, a),
        expr_select(dag, a, b, expr_integer(dag, 7), a),
        expr_if(dag, a, SIGNS_NONNEGATIVE, b, a),
    };
    return choices[g_rand_int_range(rng, 0, G_N_ELEMENTS(choices))];
}

/* The parser is the reference for brackets and signs: both forms have one value at a point. */
START_TEST(text_reads_back_to_the_same_value)
{
    const Model *model = test_model(header);
    Dag *dag = model->dag;
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    ExprList variables = {model->parameters.items, 3};
    int compared = 0;
    for (int trial = 0; trial < 1500; trial++) {
        Expr e = random_expr(model, rng, 3);
        ExprList point =
            EXPR_LIST(dag, expr_fraction(dag, g_rand_int_range(rng, -9, 9), 4),
                      expr_integer(dag, g_rand_int_range(rng, -2, 3)), expr_fraction(dag, 9, 4));
        Expr value = expr_substitute(dag, e, variables, point);
        g_autoptr(GString) text = g_string_new(NULL);
        if (!expr_is_rational(value) ||
            !expr_list_write(text, (ExprList){&e, 1}, &notation_text, 1000) ||
            strstr(text->str, "undefined"))
            continue;
        Expr read = expr_substitute(dag, test_expr(model, text->str), variables, point);
        ck_assert_msg(algebra_equal(dag, read, value), "%s", text->str);
        compared++;
    }
    ck_assert_int_gt(compared, 500);
}
END_TEST

START_TEST(shared_expressions_are_cut_short)
{
    const Model *model = test_model(header);
    Dag *dag = model->dag;
    Expr e = model->parameters.items[0];
    for (int level = 0; level < 200; level++)
        e = expr_add(dag, expr_apply(dag, PRIMITIVE(SIN), e), expr_apply(dag, PRIMITIVE(COS), e));
    ck_assert_ptr_nonnull(strstr(expr_text(dag, e), "..."));
    ck_assert_uint_lt(strlen(expr_text(dag, e)), 1000);
}
END_TEST

TEST_SUITE(print)
{
    tcase_add_loop_test(tests, formulas_read_as_typed, 0, G_N_ELEMENTS(natural));
    tcase_add_loop_test(tests, formulas_are_typeset, 0, G_N_ELEMENTS(typeset));
    tcase_add_test(tests, text_reads_back_to_the_same_value);
    tcase_add_test(tests, shared_expressions_are_cut_short);
}
