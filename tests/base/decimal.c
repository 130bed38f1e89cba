#include "base/decimal.h"
#include "support/suite.h"

static const struct {
    slong numerator;
    ulong denominator;
    slong digits;
    const char *down, *up;
} fractions[] = {
    {0, 1, 3, "0", "0"},
    {1, 1, 7, "1", "1"},
    {2, 3, 3, "0.666", "0.667"},
    {-2, 3, 3, "-0.667", "-0.666"},
    {9999, 10, 3, "999", "1000"},
    {-9999, 10, 1, "-1000", "-900"},
    {1, 8000, 7, "0.000125", "0.000125"},
    {1, 80000, 2, "1.2e-5", "1.3e-5"},
    {12345678, 1, 3, "1.23e+7", "1.24e+7"},
    {12345678, 1, 8, "12345678", "12345678"},
};

START_TEST(fractions_round_to_each_side)
{
    LOCAL_FMPQ(x);
    fmpq_set_si(x, fractions[_i].numerator, fractions[_i].denominator);
    g_autofree char *down = decimal_text_of_fmpq(x, fractions[_i].digits, ROUND_DOWN);
    g_autofree char *up = decimal_text_of_fmpq(x, fractions[_i].digits, ROUND_UP);
    ck_assert_str_eq(down, fractions[_i].down);
    ck_assert_str_eq(up, fractions[_i].up);
}
END_TEST

/* Exponents of up to 28 bits take both ways of converting, and are within MPFR's range. */
START_TEST(directed_rounding_agrees_with_mpfr)
{
    flint_rand_t rng;
    flint_rand_init(rng);
    LOCAL_ARF(x);
    mpfr_t reference, read;
    mpfr_inits2(400, reference, read, NULL);
    for (int trial = 0; trial < 2000; trial++) {
        arf_randtest_not_zero(x, rng, 200, 1 + (slong)n_randint(rng, 28));
        int digits = 1 + (int)n_randint(rng, 30);
        Rounding side = trial % 2 ? ROUND_UP : ROUND_DOWN;
        g_autofree char *ours = decimal_text_of_arf(x, digits, side);
        char theirs[64];
        arf_get_mpfr(reference, x, MPFR_RNDN);
        mpfr_snprintf(theirs, sizeof theirs, side == ROUND_UP ? "%.*RUe" : "%.*RDe", digits - 1,
                      reference);
        ck_assert_int_eq(mpfr_set_str(read, ours, 10, MPFR_RNDN), 0);
        mpfr_set_str(reference, theirs, 10, MPFR_RNDN);
        ck_assert_msg(mpfr_equal_p(read, reference), "%s should be %s", ours, theirs);
    }
    mpfr_clears(reference, read, NULL);
    flint_rand_clear(rng);
}
END_TEST

/* 2^(10^30) = 3.11190...e+301029995663981195213738894724, from 10^30 log10(2). */
START_TEST(exponents_may_be_huge)
{
    LOCAL_ARF(x);
    LOCAL_FMPZ(exponent);
    fmpz_set_str(exponent, "1000000000000000000000000000000", 10);
    arf_one(x);
    arf_mul_2exp_fmpz(x, x, exponent);
    g_autofree char *down = decimal_text_of_arf(x, 4, ROUND_DOWN);
    g_autofree char *up = decimal_text_of_arf(x, 4, ROUND_UP);
    ck_assert_str_eq(down, "3.111e+301029995663981195213738894724");
    ck_assert_str_eq(up, "3.112e+301029995663981195213738894724");
}
END_TEST

START_TEST(unprintable_exponents_stay_on_their_side)
{
    LOCAL_ARF(x);
    LOCAL_FMPZ(exponent);
    bool huge = _i == 0;
    fmpz_set_si(exponent, huge ? 1 : -1);
    fmpz_mul_2exp(exponent, exponent, DECIMAL_EXPONENT_BITS_LIMIT + 1);
    arf_set_si(x, -1);
    arf_mul_2exp_fmpz(x, x, exponent);
    g_autofree char *down = decimal_text_of_arf(x, 4, ROUND_DOWN);
    g_autofree char *up = decimal_text_of_arf(x, 4, ROUND_UP);
    ck_assert(huge ? g_str_equal(down, "-inf") : g_str_has_prefix(down, "-1e-"));
    ck_assert(huge ? g_str_has_prefix(up, "-1e+") : g_str_equal(up, "0"));
}
END_TEST

START_TEST(exact_text_loses_nothing)
{
    LOCAL_FMPQ(x);
    fmpq_set_si(x, -3, 1024);
    g_autofree char *decimal = decimal_text_or_fraction(x);
    fmpq_set_si(x, 1, 30);
    g_autofree char *fraction = decimal_text_or_fraction(x);
    ck_assert_str_eq(decimal, "-0.0029296875");
    ck_assert_str_eq(fraction, "1/30");
}
END_TEST

TEST_SUITE(decimal)
{
    tcase_add_loop_test(tests, fractions_round_to_each_side, 0, G_N_ELEMENTS(fractions));
    tcase_add_test(tests, directed_rounding_agrees_with_mpfr);
    tcase_add_test(tests, exponents_may_be_huge);
    tcase_add_loop_test(tests, unprintable_exponents_stay_on_their_side, 0, 2);
    tcase_add_test(tests, exact_text_loses_nothing);
}
