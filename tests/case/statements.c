/* What each statement puts in the model. */
#include "support/cases.h"
#include "support/suite.h"

#include "expr/print.h"
#include "law/distribution.h"

static void assert_list(const Model *model, ExprList list, const char *expected)
{
    ck_assert_str_eq(expr_list_text(model->dag, list), expected);
}

START_TEST(defaults_are_filled_in)
{
    const Model *model = test_model("param a, W[2,2]\nloss a");
    ck_assert_str_eq(model->title, "test");
    assert_list(model, model->parameters, "[a, W[1,1], W[1,2], W[2,1], W[2,2]]");
    assert_list(model, model->radii, "[1, 2, 4]");
    assert_list(model, model->start, "[0, 0, 0, 0, 0]");
    ck_assert(expr_is_one(model->alpha) && model->batch == 1);
    ck_assert_uint_eq(model->statement_count, STATEMENT_P1);
}
END_TEST

START_TEST(every_statement_is_read)
{
    const Model *model = test_model(
        "\uFEFFtitle  It's (a) test  # no more\r\nparam a, b\rloss a*b\r\ngradient [b,\r\n a]\n"
        "batch 2^5\nalpha 0.5\ncenter [1, 0]\nradius 1/2,\n 3\nstart 2\ncurve [t, 0]\n"
        "step diag([1/(k+1), 2])\nexpect P3, wrong refuted\nclaim wrong: [a, b] > 0\n"
        "claim 14b: a == a for a in [0, inf], s in [-inf, 2], params in ball(3)\n"
        "condition best: a <= C*b for b in [1, 2] for least C");
    ck_assert_str_eq(model->title, "It's (a) test");
    assert_list(model, model->gradient, "[b, a]");
    assert_list(model, model->radii, "[1/2, 3]");
    assert_list(model, model->center, "[1, 0]");
    assert_list(model, model->start, "[2, 2]");
    assert_list(model, model->curves[0], "[t, 0]");
    assert_list(model, model->step, "[1/(k + 1), 2]");
    ck_assert_uint_eq(model->batch, 32);
    ck_assert_int_eq(model->statements[STATEMENT_P3].expected, VERDICT_REFUTED);

    const Statement *wrong = model_statement(model, "wrong");
    assert_list(model, wrong->lhs, "[0, 0]");
    assert_list(model, wrong->rhs, "[a, b]");
    ck_assert(wrong->relation == SIGNS_NEGATIVE && wrong->expected == VERDICT_REFUTED);

    const Statement *ranged = model_statement(model, "14b");
    ck_assert(ranged->expected == VERDICT_PROVED && ranged->region.range_count == 2);
    ck_assert(!ranged->region.ranges[0].hi && !ranged->region.ranges[1].lo);
    ck_assert_ptr_eq(ranged->region.radius, test_expr(model, "3"));

    const Statement *best = model_statement(model, "best");
    ck_assert(best->least && best->constants.count == 1 && best->expected == VERDICT_UNKNOWN);
    ck_assert_str_eq(best->text, "a <= C*b for b in [1, 2] for least C");
}
END_TEST

START_TEST(options_override_the_case)
{
    const char text[] =
        "const n = 1\nconst c = 2*n\nparam w[c]\nloss alpha*w[1]\nalpha 1\nradius 9";
    Overrides overrides = {(const char *[]){"n=5", "n = 3/2", NULL}, "1/4", "c,7", NULL};
    Error error = {0};
    g_autoptr(Model) model = model_parse("m.case", text, sizeof text - 1, &overrides, &error);
    ck_assert_ptr_nonnull(model);
    ck_assert_uint_eq(model->parameters.count, 3);
    ck_assert_ptr_eq(model->loss, test_expr(model, "w[1]/4"));
    assert_list(model, model->radii, "[3, 7]");

    overrides.settings = (const char *[]){"m=1", NULL};
    assert_refused(text, &overrides, "--set:1:1: error: the case has no constant 'm'");
    assert_refused(text, &(Overrides){.alpha = "2"}, "--alpha:1:1: error: alpha must lie");
}
END_TEST

START_TEST(names_hide_built_in_ones_from_then_on)
{
    const Model *model =
        test_model("param x\nlet h(r) = exp(r)\nconst exp = 2, g = 3\nloss exp*g*h(0)");
    ck_assert_ptr_eq(model->loss, test_expr(model, "6"));
}
END_TEST

START_TEST(laws_give_signs_and_drop_impossible_outcomes)
{
    const Model *model =
        test_model("param x\nrandom (Y, X) ~ finite {(1, [0, -1]): 1/4, (2, [3, -2]): "
                   "3/4, (-1, [0, 0]): 0}\nrandom N[2] ~ normal([0, Y], sd = Y)\nloss x");
    ck_assert_uint_eq(model->laws.count, 3);
    assert_list(model, model->laws.items[0].outcomes, "[1, 0, -1, 2, 3, -2]");
    ck_assert_int_eq(test_expr(model, "Y")->signs, SIGNS_POSITIVE);
    ck_assert_int_eq(test_expr(model, "X[1]")->signs, SIGNS_NONNEGATIVE);
    ck_assert_ptr_eq(model->laws.items[2].distribution, DISTRIBUTION(NORMAL));
    assert_list(model, model->laws.items[2].arguments, "[Y, Y]");
}
END_TEST

START_TEST(arguments_are_checked_outcome_by_outcome)
{
    const char *start = "param x\nrandom (A, B) ~ finite {(0, 1), (2, 3)}\nloss x\nrandom U ~ ";
    ck_assert_uint_eq(test_model(test_printf("%suniform(A, B)", start))->laws.count, 2);
    assert_refused(test_printf("%suniform(2*A, B)", start), NULL, "may fail");
}
END_TEST

START_TEST(arguments_may_fail_on_a_null_set)
{
    const char *form = "param x\nloss x\nrandom N ~ %s\nrandom Z ~ normal(0, %s)";
    ck_assert_uint_eq(test_model(test_printf(form, "gamma(3/2, 3/2)", "1/sqrt(N)"))->laws.count, 2);
    ck_assert_uint_eq(test_model(test_printf(form, "normal(0, 1)", "abs(N)"))->laws.count, 2);
    assert_refused(test_printf(form, "poisson(1)", "N"), NULL, "may fail");
    assert_refused(test_printf(form, "normal(0, 1)", "relu(N)"), NULL, "may fail");
}
END_TEST

START_TEST(arguments_are_checked_as_one_fraction)
{
    const char *form = "param x\nloss x\nrandom B ~ poisson(1)\nrandom Z ~ bernoulli(%s)";
    ck_assert_uint_eq(test_model(test_printf(form, "B/(B + 1)"))->laws.count, 2);
    assert_refused(test_printf(form, "2*B/(B + 1)"), NULL, "may fail");
}
END_TEST

START_TEST(many_outcomes_become_a_table)
{
    g_autoptr(GString) text = g_string_new("param x\nloss x\nrandom Z ~ finite {");
    for (int i = 1; i <= 100; i++)
        g_string_append_printf(text, "%d/3: %d/5050, ", i, i);
    const Law *law = test_model(g_string_append(text, "}")->str)->laws.items;
    ck_assert(law->kind == LAW_TABLE && law->table->rows == 100);
    ck_assert(fmpz_equal_ui(fmpq_denref(law->table->weights + 49), 101));
}
END_TEST

static const struct {
    const char *moments;
    bool possible;
} moments[] = {
    {"2: 1, 4: 2", true},
    {"2: 1, 4: 1", true},
    {"1: 1, 2: 1, 4: 1", true},
    {"3: 5", true},
    {"1: 0, 2: 1, 3: 1, 4: 2", true},
    {"2: 1, 4: 3, 6: 15", true},
    {"1: sqrt(2/pi), 2: 1", true},
    {"2: -1", false},
    {"1: 2, 2: 3", false},
    {"2: 2, 4: 3", false},
    {"2: 0, 4: 1", false},
    {"1: 1, 2: 1, 4: 2", false},
    {"2: 1, 4: 1, 6: 2", false},
    {"3: 2, 4: 2", false},
    {"1: 0, 2: 1, 3: 1, 4: 3/2", false},
    {"2: 1, 4: 3, 6: 8", false},
    {"2: 2, 6: 7", false},
    {"1: 1, 2: 1, 3: 2", false},
};

START_TEST(moments_must_have_a_law)
{
    const char *text = test_printf("param x\nloss x\nrandom Z ~ moments {%s}", moments[_i].moments);
    if (moments[_i].possible)
        ck_assert_int_eq(test_model(text)->laws.items[0].kind, LAW_MOMENTS);
    else
        assert_refused(text, NULL, "no law has these moments");
}
END_TEST

TEST_SUITE(case_statements)
{
    tcase_add_test(tests, defaults_are_filled_in);
    tcase_add_test(tests, every_statement_is_read);
    tcase_add_test(tests, options_override_the_case);
    tcase_add_test(tests, names_hide_built_in_ones_from_then_on);
    tcase_add_test(tests, laws_give_signs_and_drop_impossible_outcomes);
    tcase_add_test(tests, arguments_are_checked_outcome_by_outcome);
    tcase_add_test(tests, arguments_may_fail_on_a_null_set);
    tcase_add_test(tests, arguments_are_checked_as_one_fraction);
    tcase_add_test(tests, many_outcomes_become_a_table);
    tcase_add_loop_test(tests, moments_must_have_a_law, 0, G_N_ELEMENTS(moments));
}
