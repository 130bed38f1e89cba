#include "enclose/approx.h"
#include "enclose/formulas.h"
#include "interval/back_ends.h"
#include "interval/samples.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

static BackEnds back_ends_of_case(const char *laws, const char *formula)
{
    g_autofree char *text = g_strdup_printf("param t\n%s\nloss t", laws);
    const Model *model = test_model(text);
    return back_ends_of(model->dag, model->laws, model->parameters, test_expr(model, formula));
}

/* Values with many digits are from mpmath, at 20 digits. */
static const struct {
    const char *laws, *formula;
    double t, value;
} means[] = {
    {"random Z ~ normal(0, 1)", "E(softplus(t*Z))", 3, 1.3940780431585996},
    {"random Z ~ normal(0, 1)", "E(sign(t - Z))", 0.25, 0.19741265136584745},
    {"random Z ~ normal(0, 1)", "E(exp(t*Z^2))", 0.375, 2},
    {"random Z ~ normal(0, 1)", "E(1 + abs(t*Z))", 0, 1},
    {"random Z ~ normal(0, 1)", "1e6*E(exp(-1e12*(Z - t)^2))", 0.75, 0.53375220127452326},
    {"random Z ~ normal(5, 2)", "E((t*Z - E(t*Z))^2)", 3, 36},
    {"random S ~ rademacher\nrandom X ~ normal(2*S, 1)", "E(log(cosh(t*X)))", 3,
     5.3739486602727709},
    {"random Z ~ gamma(5/2, 1)", "E(clip(2*Z*exp(2*t*Z), -1, 1)^2)", 0.5, 0.99088294798448321},
    {"random Z ~ normal(0, 1)", "E(clip(Z*exp(t*Z^2), -1, 1)^2)", 1, 0.62395845656854342},
    {"random T ~ student(1.5)", "E(abs(t + T)^1.25)", 1, 4.6140374295599743},
    {"random T ~ student(1)", "E(log(1 + (T - t)^2))", 1, 1.6094379124341004},
    {"random T ~ student(1.5)", "E((T - t)^2*exp(-(T - t)^2))", 1, 0.15995891754327016},
    {"random Y ~ laplace(0, 1)", "E(if(abs(Y - t) <= 1, (Y - t)^2/2, abs(Y - t) - 1/2))", 0.5,
     0.71016959006946837},
    {"random Y ~ gamma(0.25, 2)", "E(t*Y + 1)", 1, 1.125},
    {"random Y ~ gamma(2, 2)", "E(t*log(Y))", 1, -0.27036284546147817},
    {"random Y ~ uniform(0, 1)", "E(t*log(Y) + log(1 - Y))", 1, -2},
    {"random T ~ pareto(1, 1.5)", "E(t*T^1.49)", 1, 150},
    {"random Z ~ laplace(0, 1)", "t*E(abs(Z)^3) + E(exp(Z/2))", 1, 22.0 / 3},
    {"random Y ~ pareto(2, 3)", "E(t*Y^2)", 1, 12},
    {"random Y ~ exponential(2)", "E(exp(t*Y))", 1.5, 4},
    {"random Y ~ poisson(1)\nrandom Z ~ poisson(1)", "E(abs(Z*exp(t*Z) - Y*Z)^1.5)", 1,
     327.45364721932629},
    {"random Y ~ poisson(1000)", "E(t*sqrt(Y))", 1, 31.618822022916532},
    {"random Y ~ binomial(500, 0.3)", "E(t*Y)", 1, 150},
    {"random Y ~ binomial(200, 0.3)", "E(t*Y)", 1, 60},
    {"random N ~ poisson(5)\nrandom Y ~ binomial(N, 0.3)", "E(t*Y)", 1, 1.5},
    {"random X ~ binomial(2, 1/2)\nrandom Y ~ geometric(1/(2 + X))",
     "E(abs((1 + Y)*sigmoid(t*X) - Y)^1.5)", 1, 0.48859080676195786},
    {"random X ~ normal(0, 1)\nrandom Y ~ bernoulli(sigmoid(X))", "E(softplus(t*X) - Y*t*X)", 1,
     0.59943821920553275},
    {"random X ~ uniform(0, 2)\nrandom Y ~ poisson(X)", "E(t*X*Y)", 3, 4},
    {"random X[2] ~ uniform(-1, 1)", "E(norm(X + t)^1.5)", 0.5, 1.0498598820865543},
    {"random X ~ uniform(-1, 1)\nrandom Y ~ laplace(0, 1)", "E(log(cosh(t*X + Y)))", 2,
     0.90770240522760705},
    {"random T ~ student(3)\nrandom X ~ uniform(-1, 1)", "E(log(1 + (t*X + T)^2))", 1,
     0.83759270235759818},
    {"random T ~ student(3)", "E(if(T > 0.3, t*T, 0))", 1, 0.53527077225416704},
    {"random Z ~ normal(0, 1)", "E(atan(Z + t)*erf(Z)*cos(Z))", 1, 0.064838722065184687},
    {"random X[10] ~ normal(0, 1)", "E(softplus(t*sum(X)))", 0.5, 0.94686032783606546},
    {"random X[10] ~ normal(0, 1)", "E(sigmoid(t*sum(X))^2*dot(X, X))", 0.5, 3.3628483833505976},
    {"random (A, B) ~ finite {(1, 2): 1/3, (pi, -2): 2/3}\nrandom S ~ rademacher", "E((t*B + S)^2)",
     2, 17},
};

START_TEST(means_are_accurate_at_points)
{
    g_auto(BackEnds) all = back_ends_of_case(means[_i].laws, means[_i].formula);
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    LOCAL_INTERVAL(truth);
    double value = means[_i].value, size = fabs(value);
    interval_set_doubles(&t, means[_i].t, means[_i].t);
    interval_set_doubles(&truth, value - 1e-15 * size, value + 1e-15 * size);
    for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
        back_ends_run(&all, back_end, &mean, &t);
        ck_assert_msg(interval_width(&mean) < 1e-8 * size &&
                          interval_intersect(&mean, &mean, &truth),
                      "%s on %s: width %g", means[_i].formula, back_end_name(back_end),
                      interval_width(&mean));
    }
    g_autoptr(Approximator) approximator = approximator_new(all.tape);
    double approximation;
    approximator_run(approximator, &approximation, &means[_i].t);
    ck_assert_double_eq_tol(approximation, value, 1e-5 * size);
}
END_TEST

/* With few cells, the bounds on remainders and ends do the work. */
START_TEST(coarse_meshes_and_wide_boxes_hold_the_mean)
{
    g_auto(BackEnds) all = back_ends_of_case(means[_i].laws, means[_i].formula);
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    LOCAL_INTERVAL(truth);
    double value = means[_i].value;
    interval_set_doubles(&truth, value - 1e-15 * fabs(value), value + 1e-15 * fabs(value));
    for (int bits = 1; bits < 16; bits += 3) {
        back_ends_set_accuracy(&all, bits);
        interval_set_doubles(&t, means[_i].t - bits % 2 / 16.0, means[_i].t);
        for (size_t back_end = 0; back_end < 2; back_end++) {
            back_ends_run(&all, back_end, &mean, &t);
            ck_assert(interval_is_finite(&mean) && interval_intersect(&mean, &mean, &truth));
        }
    }
}
END_TEST

/* Formulas are in Z, W and t. */
static const char *const random_laws[] = {"random Z ~ normal(1/2, 2)\nlet W = Z",
                                          "random Z ~ laplace(-1, 1/2)\nlet W = Z",
                                          "random Z ~ gamma(1/2, 2)\nlet W = Z",
                                          "random Z ~ gamma(5, 3)\nlet W = Z",
                                          "random Z ~ exponential(3)\nlet W = Z",
                                          "random Z ~ uniform(0, 3)\nlet W = Z",
                                          "random Z ~ student(2.5)\nlet W = Z",
                                          "random Z ~ pareto(1/2, 4)\nlet W = Z",
                                          "random Z ~ poisson(3)\nlet W = Z",
                                          "random Z ~ geometric(2/3)\nlet W = Z",
                                          "random Z ~ binomial(40, 1/8)\nlet W = Z",
                                          "random Z ~ uniform(0, 2)\nrandom W ~ uniform(-1, 1)"};

/* Enclosures of one mean with different meshes must overlap. */
START_TEST(random_means_agree_between_meshes)
{
    g_autofree char *text = g_strdup_printf("param t\n%s\nloss t", random_laws[_i]);
    const Model *model = test_model(text);
    g_autoptr(GRand) rng = g_rand_new_with_seed((guint32)_i);
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    LOCAL_INTERVAL(common);
    enum { TRIALS = 30 };
    int bounded = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        g_autofree char *body =
            random_formula(NULL, rng, 3, (const char *[]){"Z", "W", "t", NULL}, NULL);
        __attribute__((cleanup(error_clear))) Error error = {0};
        Expr e = model_parse_expression(model, "test", body, &error);
        if (!e)
            continue;
        g_auto(BackEnds) all =
            back_ends_of(model->dag, model->laws, model->parameters, expr_expect(model->dag, e));
        double point = g_rand_int_range(rng, -8, 9) / 8.0;
        interval_set_entire(&common);
        for (int bits = 1; bits <= 16; bits += bits) {
            back_ends_set_accuracy(&all, bits);
            interval_set_doubles(&t, point, point + (bits == 4) / 8.0);
            if (back_ends_run(&all, bits == 2 ? 0 : back_end_count() - 1, &mean, &t) >=
                    REGULARITY_DEFINED &&
                !interval_intersect(&common, &common, &mean))
                ck_abort_msg("%s: %s at %g, %d bits", random_laws[_i], body, point, bits);
        }
        bounded += interval_is_finite(&common);
    }
    ck_assert_int_gt(bounded, TRIALS / 2);
}
END_TEST

static const struct {
    const char *laws, *formula;
    double lo, hi;
    Regularity regularity;
} regularities[] = {
    {"random Z ~ laplace(0, 1)", "E(sign(Z)*sigmoid(t*Z))", 0, 1, REGULARITY_SMOOTH},
    {"random Z ~ normal(0, 1)", "E(abs(t - Z))", 0, 1, REGULARITY_LIPSCHITZ},
    {"random Z ~ poisson(1)", "E(sign(t - Z))", 0, 1, REGULARITY_DEFINED},
    {"random Z ~ poisson(1)", "E(sign(t - Z))", 0.25, 0.75, REGULARITY_SMOOTH},
    {"random Z ~ normal(0, 1)", "E(t*log(40 - Z))", 0, 1, REGULARITY_UNKNOWN},
    {"random Z ~ normal(0, 1)", "E(exp(t*Z^2))", 0.5, 0.5, REGULARITY_UNKNOWN},
    {"random Z ~ normal(0, 1)", "E(exp(t*Z^3))", 0.001, 0.001, REGULARITY_UNKNOWN},
    {"random Z ~ exponential(2)", "E(exp(t*Z))", 1, 2, REGULARITY_UNKNOWN},
    {"random Z ~ geometric(1/2)", "E(t*2^Z)", 1, 1, REGULARITY_UNKNOWN},
    {"random Z ~ student(1.5)", "E(t*abs(Z)^1.5)", 1, 1, REGULARITY_UNKNOWN},
    {"random Z ~ student(1)", "E(t*Z)", 1, 1, REGULARITY_UNKNOWN},
    {"random Z ~ pareto(1, 30)", "E(exp(t*Z))", 0.001, 0.001, REGULARITY_UNKNOWN},
    {"random Z ~ uniform(0, 1)", "E(t/Z)", 1, 1, REGULARITY_UNKNOWN},
    {"random X ~ normal(0, 1)\nrandom Y ~ poisson(exp(X))", "E(exp(t*Y))", 0.01, 0.01,
     REGULARITY_UNKNOWN},
    {"random X ~ exponential(1)\nrandom Y ~ exponential(1)", "E(exp(t*X*Y))", 0.001, 0.001,
     REGULARITY_UNKNOWN},
    {"random Z ~ moments {2: 1}", "E(sin(t*Z))", 0, 1, REGULARITY_SMOOTH},
    {"random Z ~ moments {2: 1}", "E(t*Z^4)", 1, 1, REGULARITY_UNKNOWN},
    {"random X[3] ~ normal(0, 1)", "E(softplus(t*sum(X)))", -1, 1, REGULARITY_SMOOTH},
};

/* Each row that is unknown has a mean that does not exist somewhere in the box. */
START_TEST(regularity_of_means)
{
    g_auto(BackEnds) all = back_ends_of_case(regularities[_i].laws, regularities[_i].formula);
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    interval_set_doubles(&t, regularities[_i].lo, regularities[_i].hi);
    for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
        ck_assert_int_eq(back_ends_run(&all, back_end, &mean, &t), regularities[_i].regularity);
        ck_assert(interval_is_finite(&mean) == (regularities[_i].regularity > REGULARITY_UNKNOWN));
    }
}
END_TEST

/* The cells that the divergent mean asks for reach where the other overflows in doubles. */
START_TEST(a_divergent_mean_spoils_no_other)
{
    const Model *model = test_model("param t\nrandom Z ~ poisson(1)\nloss t");
    ExprList outputs =
        EXPR_LIST(model->dag, test_expr(model, "E(exp(t*Z))"), test_expr(model, "E(exp(t*Z^2))"));
    g_autoptr(FastTape) tape = fast_tape_new(model->dag, model->laws, model->parameters, outputs);
    g_autoptr(FastEncloser) encloser = fast_encloser_new(tape, isa_best());
    Lanes t, results[2];
    lanes_fill(&t, 2, 2);
    t.hi[0] = 100;
    fast_encloser_run(encloser, results, &t);
    ck_assert_double_eq_tol(results[0].hi[1], exp(exp(2) - 1), 1e-8);
    ck_assert(results[0].hi[0] == INFINITY && results[1].hi[1] == INFINITY);
}
END_TEST

START_TEST(tables_are_loops)
{
    enum { ROWS = 3000 };
    g_autoptr(GString) data = g_string_new("x,y\n");
    for (int i = 1; i <= ROWS; i++)
        g_string_append_printf(data, "%d.1,%d\n", i, i % 2);
    g_autofree char *laws =
        g_strdup_printf("random (x, y) ~ csv(\"%s\", x = \"x\", y = \"y\")", test_file(data->str));
    g_auto(BackEnds) all = back_ends_of_case(laws, "E(exp(t)*x + 10*y)");
    ck_assert_uint_lt(fast_tape_cost(all.tape), 5 * (uint64_t)ROWS);
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    LOCAL_INTERVAL(truth);
    interval_set_fmpq(&truth, (fmpq[]){{7528, 5}}, 200);
    for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
        ck_assert_int_eq(back_ends_run(&all, back_end, &mean, &t), REGULARITY_SMOOTH);
        ck_assert(interval_contains(&mean, &truth) && interval_width(&mean) < 1e-8);
    }
}
END_TEST

/* Row by row the mean would be at most 1/2 in size; the columns' ranges give 1. */
START_TEST(a_long_table_is_not_read_on_an_unbounded_box)
{
    g_autoptr(GString) data = g_string_new("x,y\n");
    for (int i = 0; i < 260000; i++)
        g_string_append_printf(data, "%d,%d\n", i % 7 - 3, i % 2);
    g_autofree char *laws =
        g_strdup_printf("random (x, y) ~ csv(\"%s\", x = \"x\", y = \"y\")", test_file(data->str));
    g_auto(BackEnds) all = back_ends_of_case(laws, "E(y*sigmoid(t + x))");
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    interval_set_entire(&t);
    ck_assert_int_eq(back_ends_run(&all, 0, &mean, &t), REGULARITY_SMOOTH);
    ck_assert(arf_is_zero(mean.lo));
    ck_assert_double_eq_tol(interval_width(&mean), 1, 1e-9);
}
END_TEST

START_TEST(a_passed_deadline_leaves_a_true_enclosure)
{
    g_auto(BackEnds) all = back_ends_of_case("random X[20] ~ rademacher", "E(t*sum(X)^2)");
    Deadline deadline = deadline_in(-1, NULL);
    encloser_set_deadline(all.arb, &deadline);
    LOCAL_INTERVAL(t);
    LOCAL_INTERVAL(mean);
    interval_set_si(&t, 1);
    ck_assert_int_eq(back_ends_run(&all, 0, &mean, &t), REGULARITY_UNKNOWN);
    ck_assert(!interval_is_finite(&mean));
    back_ends_run(&all, back_end_count() - 1, &mean, &t);
    interval_set_si(&t, 20);
    ck_assert(interval_is_finite(&mean) && interval_contains(&mean, &t));
}
END_TEST

TEST_SUITE(expectations)
{
    tcase_add_loop_test(tests, means_are_accurate_at_points, 0, G_N_ELEMENTS(means));
    tcase_add_loop_test(tests, coarse_meshes_and_wide_boxes_hold_the_mean, 0, G_N_ELEMENTS(means));
    tcase_add_loop_test(tests, random_means_agree_between_meshes, 0, G_N_ELEMENTS(random_laws));
    tcase_add_loop_test(tests, regularity_of_means, 0, G_N_ELEMENTS(regularities));
    tcase_add_test(tests, a_divergent_mean_spoils_no_other);
    tcase_add_test(tests, tables_are_loops);
    tcase_add_test(tests, a_long_table_is_not_read_on_an_unbounded_box);
    tcase_add_test(tests, a_passed_deadline_leaves_a_true_enclosure);
}
