#include "enclose/approx.h"
#include "enclose/formulas.h"
#include "interval/back_ends.h"
#include "interval/samples.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

static double approximate(const BackEnds *all, const double *point)
{
    g_autoptr(Approximator) approximator = approximator_new(all->tape);
    double value;
    approximator_run(approximator, &value, point);
    return value;
}

START_TEST(random_formulas_are_enclosed)
{
    const Model *model = test_model("param x, y\nloss x");
    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    Interval *box = interval_vec_new(2);
    LOCAL_INTERVAL(range);
    LOCAL_INTERVAL(first_fast);
    LOCAL_ARB(truth);
    int thin = 0, tight = 0;
    for (int trial = 0; trial < 3000; trial++) {
        double point[2];
        for (size_t i = 0; i < 2; i++) {
            sample_interval(&box[i], rng);
            point[i] = trial % 2 ? sample_member(rng, &box[i]) : g_rand_double_range(rng, -2, 2);
            if (trial % 2 == 0)
                interval_set_doubles(&box[i], point[i], point[i]);
        }
        g_autofree char *formula =
            random_formula(truth, rng, 4, (const char *[]){"x", "y", NULL}, point);
        __attribute__((cleanup(error_clear))) Error error = {0};
        Expr e = model_parse_expression(model, "test", formula, &error);
        if (!e)
            continue;
        g_auto(BackEnds) all = back_ends_of(model->dag, model->laws, model->parameters, e);
        for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
            Regularity regularity = back_ends_run(&all, back_end, &range, box);
            if (arb_is_finite(truth) &&
                (regularity == REGULARITY_NOWHERE || !interval_meets_arb(&range, truth)))
                ck_abort_msg("%s at %a, %a on %s", formula, point[0], point[1],
                             back_end_name(back_end));
            if (back_end == 1)
                interval_set(&first_fast, &range);
            if (back_end > 1 &&
                !(arf_equal(range.lo, first_fast.lo) && arf_equal(range.hi, first_fast.hi)))
                ck_abort_msg("instruction sets differ on %s", formula);
        }
        double value = arf_get_d(arb_midref(truth), ARF_RND_NEAR), slack = 1e-9 * (1 + fabs(value));
        if (trial % 2 == 0 && arb_is_finite(truth)) {
            thin++;
            tight +=
                interval_width(&range) < slack && fabs(approximate(&all, point) - value) < slack;
        }
    }
    interval_vec_free(box, 2);
    ck_assert_int_gt(thin, 1000);
    ck_assert_int_gt(tight, thin * 98 / 100);
}
END_TEST

static const struct {
    const char *formula;
    double x[2], range[2];
    Regularity regularity;
} boxes[] = {
    {"x^2", {-1, 2}, {0, 4}, REGULARITY_SMOOTH},
    {"abs(x)", {-1, 2}, {0, 2}, REGULARITY_LIPSCHITZ},
    {"abs(x)", {0, 0}, {0, 0}, REGULARITY_LIPSCHITZ},
    {"abs(x)^1.5", {-1, 4}, {0, 8}, REGULARITY_LIPSCHITZ},
    {"sqrt(abs(x))", {-1, 4}, {0, 2}, REGULARITY_CONTINUOUS},
    {"sqrt(x)", {-1, 4}, {0, 2}, REGULARITY_UNKNOWN},
    {"log(x)", {-2, 0}, {-INFINITY, INFINITY}, REGULARITY_NOWHERE},
    {"1/x", {0, 2}, {0.5, INFINITY}, REGULARITY_UNKNOWN},
    {"log(sigmoid(x)*sigmoid(2*x) + exp(x))",
     {-INFINITY, 0},
     {-INFINITY, 0.22314355131421},
     REGULARITY_SMOOTH},
    {"sign(x)", {0, 1}, {0, 1}, REGULARITY_DEFINED},
    {"sign(x)", {0, 0}, {0, 0}, REGULARITY_DEFINED},
    {"if(x > 0, log(x), 3)", {-2, -1}, {3, 3}, REGULARITY_SMOOTH},
    {"if(x > 1/3, sqrt(3*x - 1), -1)", {-2, 1}, {-1, 1.4142135623731}, REGULARITY_DEFINED},
    {"if(x < 0, log(-x), 1)", {-1, 1}, {-INFINITY, 1}, REGULARITY_DEFINED},
    {"if(x > -1, log(x), 3)", {-2, -0.5}, {-INFINITY, INFINITY}, REGULARITY_UNKNOWN},
    {"if(abs(x) < 2, x^2, 1)", {-1, 1}, {0, 1}, REGULARITY_SMOOTH},
    {"if(log(x) < 5, 1, 2)", {-1, 1}, {1, 1}, REGULARITY_UNKNOWN},
    {"max(x, 1)", {0, 2}, {1, 2}, REGULARITY_LIPSCHITZ},
    {"max(x, 3)", {0, 2}, {3, 3}, REGULARITY_SMOOTH},
    {"norm([x, 2*x])/sqrt(5)", {-1, 2}, {0, 2}, REGULARITY_LIPSCHITZ},
    {"lambda_max([[x, 2], [2, 0]])", {0, 3}, {2, 4}, REGULARITY_LIPSCHITZ},
    {"lambda_min([[x, 1, 0], [1, x, 1], [0, 1, x]])",
     {2, 2},
     {0.5857864376269, 0.5857864376269},
     REGULARITY_LIPSCHITZ},
    {"norm([[x, 1, 0], [1, x, 1], [0, 1, x]])",
     {-3, -2},
     {3.4142135623731, 4.4142135623731},
     REGULARITY_LIPSCHITZ},
    {"x*log(exp(1000) + exp(999) + 1)",
     {1, 1},
     {1000.3132616875182, 1000.3132616875182},
     REGULARITY_SMOOTH},
    {"sigmoid(x)", {1000, 2000}, {1, 1}, REGULARITY_SMOOTH},
    {"tanh(x)", {1000, 2000}, {1, 1}, REGULARITY_SMOOTH},
    {"softplus(x)", {1000, 2000}, {1000, 2000}, REGULARITY_SMOOTH},
    {"x + B + U", {0, 0}, {2, 9}, REGULARITY_SMOOTH},
    {"x + P", {1, 1}, {1, INFINITY}, REGULARITY_SMOOTH},
    {"abs(U - 3)*x", {1, 1}, {0, 2}, REGULARITY_LIPSCHITZ},
};

static bool is_near(const arf_t end, double expected)
{
    double value = arf_get_d(end, ARF_RND_NEAR);
    return value == expected || fabs(value - expected) < 1e-11;
}

START_TEST(ranges_and_regularity_on_boxes)
{
    const Model *model = test_model("param x\nrandom B ~ finite {0: 1/2, 4: 1/2}\n"
                                    "random U ~ uniform(2, 5)\nrandom P ~ poisson(1)\nloss x");
    g_auto(BackEnds) all = back_ends_of(model->dag, model->laws, model->parameters,
                                        test_expr(model, boxes[_i].formula));
    LOCAL_INTERVAL(x);
    LOCAL_INTERVAL(range);
    interval_set_doubles(&x, boxes[_i].x[0], boxes[_i].x[1]);
    for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
        ck_assert_int_eq(back_ends_run(&all, back_end, &range, &x), boxes[_i].regularity);
        ck_assert_msg(is_near(range.lo, boxes[_i].range[0]) &&
                          is_near(range.hi, boxes[_i].range[1]),
                      "%s on %s", boxes[_i].formula, back_end_name(back_end));
    }
}
END_TEST

/* I + s v v' has the eigenvalues 1 and 1 + s |v|^2. */
START_TEST(eigenvalues_of_rank_one_updates)
{
    const Model *model = test_model("param s\nloss s");
    Dag *dag = model->dag;
    size_t order = 2 + 3 * (size_t)_i;
    g_autofree Expr *matrix = g_new(Expr, order * order);
    double square = 0;
    for (size_t i = 0; i < order; i++) {
        square += (double)((i + 1) * (i + 1));
        for (size_t j = 0; j < order; j++) {
            Expr product = expr_integer(dag, (slong)((i + 1) * (j + 1)) * ((i + j) % 2 ? -1 : 1));
            matrix[i * order + j] = expr_add(dag, expr_integer(dag, i == j),
                                             expr_mul(dag, product, model->parameters.items[0]));
        }
    }
    g_auto(BackEnds) largest =
        back_ends_of(dag, model->laws, model->parameters, expr_lambda_max(dag, matrix, order));
    g_auto(BackEnds) norm =
        back_ends_of(dag, model->laws, model->parameters, expr_spectral(dag, matrix, order));
    LOCAL_INTERVAL(s);
    LOCAL_INTERVAL(range);
    LOCAL_INTERVAL(truth);
    for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
        interval_set_si(&s, -1);
        back_ends_run(&largest, back_end, &range, &s);
        interval_set_si(&truth, 1);
        ck_assert(interval_contains(&range, &truth) && interval_width(&range) < 1e-12 * square);
        back_ends_run(&norm, back_end, &range, &s);
        interval_set_doubles(&truth, square - 1, square - 1);
        ck_assert(interval_contains(&range, &truth) && interval_width(&range) < 1e-12 * square);
        interval_set_doubles(&s, -1, 2);
        back_ends_run(&largest, back_end, &range, &s);
        interval_set_doubles(&truth, 1, 1 + 2 * square);
        ck_assert(interval_contains(&range, &truth) && interval_is_finite(&range));
    }
    ck_assert_double_eq_tol(approximate(&norm, (double[]){-1}), square - 1, 1e-9);
}
END_TEST

START_TEST(each_output_has_its_own_regularity)
{
    const Model *model = test_model("param x\nloss x");
    ExprList outputs = EXPR_LIST(model->dag, test_expr(model, "x"), test_expr(model, "abs(x)"),
                                 test_expr(model, "pi"), expr_failed(model->dag));
    g_autoptr(Encloser) encloser =
        encloser_new(model->dag, model->laws, model->parameters, outputs);
    Interval *values = interval_vec_new(outputs.count);
    LOCAL_INTERVAL(x);
    ck_assert_int_eq(encloser_run(encloser, values, &x, 64), REGULARITY_UNKNOWN);
    ck_assert_int_eq(encloser_regularity(encloser, 0, 1), REGULARITY_SMOOTH);
    ck_assert_int_eq(encloser_regularity(encloser, 0, 3), REGULARITY_LIPSCHITZ);
    ck_assert(interval_width(&values[2]) > 1e-25 && !interval_is_finite(&values[3]));
    encloser_run(encloser, values, &x, 256);
    ck_assert_double_le(interval_width(&values[2]), 1e-70);
    interval_vec_free(values, outputs.count);
}
END_TEST

START_TEST(signs_of_constants)
{
    const Model *model = test_model("param x\nloss x");
    static const struct {
        const char *formula;
        Signs signs;
    } rows[] = {{"exp(pi*sqrt(163)) - 262537412640768744", SIGNS_NEGATIVE},
                {"log(1 + exp(-300)) - exp(-300)", SIGNS_NEGATIVE},
                {"(1 + sqrt(2))^2 - 3 - 2*sqrt(2)", SIGNS_ZERO},
                {"2 + sin(x)", SIGNS_POSITIVE},
                {"sqrt(x)", SIGNS_ANY}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        ck_assert_msg(enclose_signs(model->dag, model->laws, test_expr(model, rows[i].formula)) ==
                          rows[i].signs,
                      "%s", rows[i].formula);
}
END_TEST

TEST_SUITE(enclose)
{
    tcase_add_test(tests, random_formulas_are_enclosed);
    tcase_add_loop_test(tests, ranges_and_regularity_on_boxes, 0, G_N_ELEMENTS(boxes));
    tcase_add_loop_test(tests, eigenvalues_of_rank_one_updates, 0, 4);
    tcase_add_test(tests, each_output_has_its_own_regularity);
    tcase_add_test(tests, signs_of_constants);
}
