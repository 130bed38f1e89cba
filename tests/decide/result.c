#include "decide/box.h"
#include "proof/goal.h"
#include "support/cases.h"
#include "support/suite.h"

#include <string.h>

static const char *const line = "param x\nrandom S ~ rademacher\nloss (x - 1)^2/2 + S*x\n"
                                "radius 2\nstart [3]\n";

static void assert_encloses(const Interval *value, double truth)
{
    double lo = arf_get_d(value->lo, ARF_RND_NEAR), hi = arf_get_d(value->hi, ARF_RND_NEAR);
    ck_assert_double_le(lo, truth + 1e-13);
    ck_assert_double_ge(hi, truth - 1e-13);
    ck_assert_double_le(hi - lo, 1e-6 * ABS(truth) + 1e-30);
}

/* L = 1, sup |F'| = 3, G = 10, S = pi^2/6 and F(3) = 2. */
START_TEST(arithmetic_entries_follow_the_paper)
{
    g_autofree char *text = g_strconcat(line, "step 1/(k + 1)", NULL);
    const Result *result = test_decide(test_model(text), "drift,gradient_sum,escape");
    double sum = G_PI * G_PI / 6;
    double lower = fmpq_get_d(ledger_constant(result->ledger, STATEMENT_A1, "F_lb")->value);
    assert_encloses(&result->rows->entries[ENTRY_DRIFT]->value, 35);
    assert_encloses(&result->rows->entries[ENTRY_ESCAPE]->value, 10 * sum);
    assert_encloses(&result->rows->entries[ENTRY_GRADIENT_SUM]->value, 2 - lower + 35 * sum);
    ck_assert_ptr_null(result->rows->entries[ENTRY_L]);
    ck_assert_uint_eq(result->statement_count, 0);
}
END_TEST

START_TEST(entries_need_their_hypotheses)
{
    g_autofree char *text = g_strconcat(line, "step 1/sqrt(k + 1)", NULL);
    const Row *row = test_decide(test_model(text), NULL)->rows;
    ck_assert_ptr_nonnull(row->entries[ENTRY_DRIFT]);
    ck_assert_ptr_null(row->entries[ENTRY_ESCAPE]);
    ck_assert_ptr_null(row->entries[ENTRY_GRADIENT_SUM]);
}
END_TEST

START_TEST(an_unknown_name_is_an_error_with_the_choices)
{
    Error error = {0};
    Request request = {.only = (const char *[]){"lipshitz", NULL}};
    ck_assert_ptr_null(decide(test_model(line), &request, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "lipschitz"));
    error_clear(&error);
}
END_TEST

START_TEST(a_cancelled_run_claims_nothing)
{
    atomic_bool cancelled = true;
    Deadline deadline = deadline_in(100, &cancelled);
    Request request = {.effort = {.tolerance = 1e-6, .threads = 1, .deadline = &deadline}};
    const Result *result = decide(test_model(line), &request, &(Error){0});
    ck_assert(result->stopped);
    ck_assert_int_eq(ledger_verdict(result->ledger, STATEMENT_A2), VERDICT_UNKNOWN);
    ck_assert(arf_is_pos_inf(result->rows->entries[ENTRY_DRIFT]->value.hi));
}
END_TEST

START_TEST(constants_must_enter_linearly)
{
    const Model *model = test_model("param x\nloss x^2\n"
                                    "condition linear: F <= C*x^2 + D for some C, D\n"
                                    "condition curved: F <= exp(C) for some C\n"
                                    "condition jumpy: F <= if(C > 1, 1 + F, 0) for some C\n");
    Ledger *ledger = test_ledger(model);
    size_t count = 0;
    const Goal *goal = goals_of(ledger, model_statement(model, "linear"), &count);
    ck_assert(goal->terms.items[0] == test_expr(model, "x^2") && expr_is_one(goal->terms.items[1]));
    ck_assert_ptr_nonnull(goals_of(ledger, model_statement(model, "curved"), &count)->obstacle);
    ck_assert_ptr_nonnull(goals_of(ledger, model_statement(model, "jumpy"), &count)->obstacle);
}
END_TEST

START_TEST(an_infimum_that_cancels_must_still_exist)
{
    const struct {
        const char *text;
        Verdict verdict;
    } cases[] = {
        {"param x\nloss x^2\nclaim c: 0*F_star == 0", VERDICT_PROVED},
        {"param x\nloss x^3\nclaim c: 0*F_star == 0", VERDICT_REFUTED},
        {"param x\nloss x^3\nlet u = F_star - F_star\nlet v = u\nclaim c: v == 0", VERDICT_REFUTED},
        {"param x\nloss x^3\nlet h(r) = r*F_star\nclaim c: h(0) == 0", VERDICT_REFUTED},
        {"param x\nloss x^3\nlet u = F_star\nlet my_F_star = 0\nclaim c: my_F_star == 0",
         VERDICT_PROVED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        ck_assert_msg(test_conclusion(cases[i].text, "c")->verdict == cases[i].verdict, "%s",
                      cases[i].text);
}
END_TEST

static const BoxResult *on_box(const char *text, const char *lo, const char *hi)
{
    const Model *model = test_model(text);
    return decide_box(model, EXPR_LIST(model->dag, test_expr(model, lo)),
                      EXPR_LIST(model->dag, test_expr(model, hi)),
                      &(Effort){.tolerance = 1e-6, .threads = 1}, &(Error){0});
}

START_TEST(boxes_are_tight_and_respect_kinks_and_domains)
{
    const BoxResult *point = on_box(line, "3", "3");
    assert_encloses(point->objective.values, 2);
    assert_encloses(point->moment.values, 5);
    const Interval *range = on_box("param x\nloss x*(1 - x)", "0", "1")->objective.values;
    ck_assert_double_eq_tol(arf_get_d(range->hi, ARF_RND_NEAR), 0.25, 1e-6);

    ck_assert(!interval_is_finite(on_box("param x\nloss abs(x)", "0", "0")->gradient.values));
    assert_encloses(on_box("param x\nloss abs(x)", "1", "2")->gradient.values, 1);
    ck_assert(!interval_is_finite(on_box("param x\nloss x/x", "-1", "1")->objective.values));
    const char *mgf = "param x\nrandom Z ~ exponential(2)\nloss exp(x*Z)";
    ck_assert(arf_is_pos_inf(on_box(mgf, "3", "4")->objective.values->lo));
}
END_TEST

TEST_SUITE(decide)
{
    tcase_add_test(tests, arithmetic_entries_follow_the_paper);
    tcase_add_test(tests, entries_need_their_hypotheses);
    tcase_add_test(tests, an_unknown_name_is_an_error_with_the_choices);
    tcase_add_test(tests, a_cancelled_run_claims_nothing);
    tcase_add_test(tests, constants_must_enter_linearly);
    tcase_add_test(tests, an_infimum_that_cancels_must_still_exist);
    tcase_add_test(tests, boxes_are_tight_and_respect_kinks_and_domains);
}
