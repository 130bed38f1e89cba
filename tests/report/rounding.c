#include "report/rounding.h"
#include "support/suite.h"

#include <math.h>

static const struct {
    double lo, hi;
    slong digits;
    const char *lo_text, *hi_text;
    bool converged, narrow;
} rows[] = {
    {1, 1, 0, "1", "1", true, true},
    {56.347817, 56.347818, 0, "56.34781", "56.34782", true, true},
    {1.00000051, 1.00000139, 0, "1.0000005", "1.0000014", true, true}, /* takes a digit more */
    {-1.00000139, -1.00000051, 0, "-1.0000014", "-1.0000005", true, true},
    {56.347817, 56.347818, 3, "56.3", "56.4", false, true},
    {1, 1.25, 0, "1", "1.25", false, false},
    {-0x1p-110, 0x1p-101, 1, "-8e-34", "4e-31", true, true},
    {0, 0x1p-99, 2, "0", "1.6e-30", false, false},
    {0, 0, 0, "0", "0", true, true},
    {1, INFINITY, 0, "1", "inf", false, false},
    {-INFINITY, INFINITY, 0, "-inf", "inf", false, false},
    {INFINITY, INFINITY, 0, "inf", "inf", true, true},
};

START_TEST(convergence_is_judged_on_the_printed_ends)
{
    LOCAL_INTERVAL(value);
    arf_set_d(value.lo, rows[_i].lo);
    arf_set_d(value.hi, rows[_i].hi);
    g_auto(Rounded) rounded = round_interval(&value, (Precision){rows[_i].digits, 1e-6});
    ck_assert_str_eq(rounded.lo, rows[_i].lo_text);
    ck_assert_str_eq(rounded.hi, rows[_i].hi_text);
    ck_assert_int_eq(rounded.converged, rows[_i].converged);
    ck_assert_int_eq(rounded.narrow, rows[_i].narrow);
}
END_TEST

START_TEST(close_sides_are_printed_apart)
{
    LOCAL_INTERVAL(left);
    LOCAL_INTERVAL(right);
    interval_set_doubles(&left, 1 + 0x1p-40, 1 + 0x1p-39);
    interval_set_doubles(&right, 1, 1 + 0x1p-41);
    Precision precision = precision_to_separate(&left, &right, (Precision){0, 1e-6});
    g_auto(Rounded) above = round_interval(&left, precision);
    g_auto(Rounded) below = round_interval(&right, precision);
    ck_assert(g_ascii_strtod(above.lo, NULL) > g_ascii_strtod(below.hi, NULL));
}
END_TEST

TEST_SUITE(rounding)
{
    tcase_add_loop_test(tests, convergence_is_judged_on_the_printed_ends, 0, G_N_ELEMENTS(rows));
    tcase_add_test(tests, close_sides_are_printed_apart);
}
