#include "search/numeric/ascent.h"
#include "support/suite.h"

#include <math.h>

/* A narrow hill with its top at (3, 4), and no value beyond x = 10. */
static double paraboloid(void *context, double *slope, const double *x)
{
    double stretch = *(const double *)context;
    slope[0] = -2 * (x[0] - 3);
    slope[1] = -2 * stretch * (x[1] - 4);
    return x[0] > 10 ? (double)NAN : 7 - pow(x[0] - 3, 2) - stretch * pow(x[1] - 4, 2);
}

START_TEST(the_top_is_reached)
{
    double stretch = 50, x[2] = {-5, 0};
    ck_assert_double_eq_tol(hill_ascend(x, &(Hill){paraboloid, &stretch, 2, false}, 200), 7, 1e-9);
    ck_assert_double_eq_tol(x[0], 3, 1e-4);
}
END_TEST

START_TEST(the_ball_is_not_left)
{
    double stretch = 1, x[2] = {-1, 0};
    hill_ascend(x, &(Hill){paraboloid, &stretch, 2, true}, 200);
    ck_assert_double_eq_tol(x[0], 0.6, 1e-6);
    ck_assert_double_eq_tol(x[1], 0.8, 1e-6);
}
END_TEST

START_TEST(a_start_without_a_value_stays)
{
    double stretch = 1, x[2] = {11, 0};
    ck_assert_double_nan(hill_ascend(x, &(Hill){paraboloid, &stretch, 2, false}, 200));
    ck_assert_double_eq(x[0], 11);
}
END_TEST

TEST_SUITE(ascent)
{
    tcase_add_test(tests, the_top_is_reached);
    tcase_add_test(tests, the_ball_is_not_left);
    tcase_add_test(tests, a_start_without_a_value_stays);
}
