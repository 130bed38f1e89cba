#include "base/flint.h"
#include "support/suite.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <verify/arb.h>

static const char quadratic[] =
    "const c = 2/3\nparam x\nrandom Z ~ rademacher\nloss c*(x - Z)^2/2\nradius 1, 2\n";

static Verify *loaded(const char *text)
{
    Verify *verify = verify_new();
    suite_free_later(verify, (GDestroyNotify)verify_free);
    ck_assert(verify_load_string(verify, "m.case", text));
    return verify;
}

static void assert_encloses(const VerifyEnclosure *enclosure, slong numerator, ulong denominator)
{
    ck_assert_ptr_nonnull(enclosure);
    LOCAL_FMPQ(truth);
    LOCAL_ARB(ball);
    fmpq_set_si(truth, numerator, denominator);
    verify_get_arb(ball, enclosure, 128);
    ck_assert(arb_is_finite(ball) && arb_contains_fmpq(ball, truth));
    double near = fmpq_get_d(truth);
    ck_assert(verify_lo(enclosure) <= near && near <= verify_hi(enclosure));
    ck_assert(g_ascii_strtod(verify_lo_text(enclosure), NULL) <= near);
    ck_assert(g_ascii_strtod(verify_hi_text(enclosure), NULL) >= near);
    ck_assert(verify_converged(enclosure));
}

START_TEST(results_can_be_read)
{
    Verify *verify = loaded(quadratic);
    ck_assert_int_eq(verify_run(verify), VERIFY_OK);
    ck_assert_uint_eq(verify_dimension(verify), 1);
    ck_assert_str_eq(verify_statement(verify, 0), "A1");
    ck_assert_int_eq(verify_verdict(verify, "lipschitz"), VERIFY_PROVED);
    ck_assert_int_eq(verify_verdict(verify, "bounded_moment"), VERIFY_REFUTED);
    ck_assert_str_ne(verify_reason(verify, "bounded_moment"), "");
    ck_assert(verify_hi(verify_constant(verify, "lipschitz", "L")) >= 2.0 / 3);
    assert_encloses(verify_best(verify, "lipschitz"), 2, 3);
    ck_assert_str_eq(verify_radius(verify, 1), "2");
    assert_encloses(verify_entry(verify, 1, "grad"), 4, 3);

    ck_assert_int_eq(verify_verdict(verify, "A6"), VERIFY_UNKNOWN);
    ck_assert(!verify_radius(verify, 2) && !verify_entry(verify, 0, "F_max") &&
              !verify_value(verify, "F", 0));
    ck_assert(!verify_statement(verify, 99) && !verify_constant(verify, NULL, NULL) &&
              !verify_certificate(verify));
}
END_TEST

START_TEST(options_apply_to_a_loaded_case)
{
    Verify *verify = loaded(quadratic);
    ck_assert(verify_set(verify, "set", "c=5") && verify_set(verify, "radius", "3"));
    ck_assert_int_eq(verify_run_table(verify), VERIFY_OK);
    assert_encloses(verify_entry(verify, 0, "grad"), 15, 1);
    ck_assert(verify_set(verify, "set", NULL));
    ck_assert_int_eq(verify_run_table(verify), VERIFY_OK);
    assert_encloses(verify_entry(verify, 0, "grad"), 2, 1);
}
END_TEST

START_TEST(boxes_and_witnesses_give_values)
{
    Verify *verify = loaded(quadratic);
    ck_assert_int_eq(verify_run_box(verify, "3"), VERIFY_OK);
    assert_encloses(verify_value(verify, "F", 0), 10, 3);
    assert_encloses(verify_value(verify, "hess", 0), 2, 3);
    ck_assert_ptr_null(verify_value(verify, "hess", 1));
    ck_assert_int_eq(verify_run_witness(verify, "bounded_moment", "C0=100"), VERIFY_OK);
    ck_assert(fabs(verify_lo(verify_value(verify, "at", 0))) > sqrt(224));
    ck_assert(verify_lo(verify_value(verify, "lhs", 0)) > 100);
    ck_assert_int_eq(verify_run_witness(verify, "lipschitz", "L=1"), VERIFY_UNDECIDED);
}
END_TEST

START_TEST(doubles_saturate_outward)
{
    Verify *verify = loaded("param x\nloss exp(x)");
    ck_assert_int_eq(verify_run_box(verify, "1000"), VERIFY_OK);
    ck_assert(verify_lo(verify_value(verify, "F", 0)) == DBL_MAX &&
              isinf(verify_hi(verify_value(verify, "F", 0))));
    ck_assert_int_eq(verify_run_box(verify, "-1000"), VERIFY_OK);
    ck_assert(verify_lo(verify_value(verify, "F", 0)) == 0 &&
              verify_hi(verify_value(verify, "F", 0)) > 0);
}
END_TEST

START_TEST(bad_input_is_an_error)
{
    Verify *verify = loaded(quadratic);
    ck_assert(!verify_render(verify, "text") && verify_error(verify));
    ck_assert(!verify_set(verify, "tol", "nan") && !verify_set(verify, "threads", "1.5") &&
              !verify_set(verify, NULL, "1"));
    ck_assert_int_eq(verify_run_box(verify, "1,2"), VERIFY_BAD_INPUT);
    ck_assert_int_eq(verify_run_box(verify, NULL), VERIFY_BAD_INPUT);
    ck_assert_int_eq(verify_run_witness(verify, "L", ""), VERIFY_BAD_INPUT);
    ck_assert_int_eq(verify_run_witness(verify, "lipschitz", "L"), VERIFY_BAD_INPUT);
    ck_assert_int_eq(verify_run_table(verify), VERIFY_OK);
    ck_assert(!verify_error(verify) && !verify_render(verify, "pdf"));
    ck_assert(!verify_load_string(verify, "bad.case", "param x\nloss y"));
    ck_assert(g_str_has_prefix(verify_error(verify), "bad.case:2:6: error: "));
    ck_assert_int_eq(verify_run(verify), VERIFY_BAD_INPUT);
}
END_TEST

START_TEST(rounding_mode_is_neither_used_nor_changed)
{
    Verify *verify = loaded("param x, y\nloss sin(x*y) + exp(x)/3\nradius 1");
    ck_assert_int_eq(verify_run_table(verify), VERIFY_OK);
    g_autofree char *usual = g_strdup(verify_render(verify, "json"));
    fesetround(FE_DOWNWARD);
    verify_run_table(verify);
    const char *again = verify_render(verify, "json");
    int mode = fegetround();
    fesetround(FE_TONEAREST);
    ck_assert_int_eq(mode, FE_DOWNWARD);
    ck_assert_str_eq(again, usual);
}
END_TEST

static void cancel(void *verify, G_GNUC_UNUSED const char *task, G_GNUC_UNUSED double gap)
{
    verify_cancel(verify);
}

START_TEST(a_cancelled_run_keeps_valid_bounds)
{
    Verify *verify = loaded("param a, b, c\nloss sin(a*b*c) + a^4\nradius 2");
    ck_assert(verify_set(verify, "only", "L"));
    verify_on_progress(verify, cancel, verify);
    ck_assert_int_eq(verify_run_table(verify), VERIFY_UNDECIDED);
    ck_assert(verify_hi(verify_entry(verify, 0, "L")) >= 48); /* 12 a^2 at a = 2 */
    ck_assert_ptr_nonnull(strstr(verify_render(verify, "json"), "\"stopped\": true"));
    verify_on_progress(verify, NULL, NULL);
    ck_assert(verify_set(verify, "time", "500"));
    ck_assert_int_eq(verify_run_table(verify), VERIFY_OK);
}
END_TEST

TEST_SUITE(api)
{
    tcase_add_test(tests, results_can_be_read);
    tcase_add_test(tests, options_apply_to_a_loaded_case);
    tcase_add_test(tests, boxes_and_witnesses_give_values);
    tcase_add_test(tests, doubles_saturate_outward);
    tcase_add_test(tests, bad_input_is_an_error);
    tcase_add_test(tests, rounding_mode_is_neither_used_nor_changed);
    tcase_add_test(tests, a_cancelled_run_keeps_valid_bounds);
}
