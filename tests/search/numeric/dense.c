#include "search/numeric/dense.h"
#include "support/suite.h"

START_TEST(cholesky_solves_only_definite_systems)
{
    double a[] = {4, 2, 2, 3}, x[] = {8, 8}, indefinite[] = {1, 2, 2, 1};
    ck_assert(cholesky_factor(a, 2));
    cholesky_solve(a, x, 2);
    ck_assert_double_eq_tol(x[0], 1, 1e-14);
    ck_assert_double_eq_tol(x[1], 2, 1e-14);
    ck_assert(!cholesky_factor(indefinite, 2));
}
END_TEST

START_TEST(elimination_leaves_spare_unknowns_at_zero)
{
    double a[] = {1, 4, 1, 0, 2, 8}, b[] = {6, 18}, x[3];
    bool is_pivot[3];
    ck_assert(solve_underdetermined(x, is_pivot, a, b, 2, 3));
    ck_assert(!is_pivot[0] && is_pivot[1] && is_pivot[2]);
    ck_assert_double_eq(x[0], 0);
    ck_assert_double_eq_tol(x[1], 1, 1e-14);
    ck_assert_double_eq_tol(x[2], 2, 1e-14);

    double dependent[] = {1, 2, 4, 2, 4, 8};
    ck_assert(!solve_underdetermined(x, is_pivot, dependent, b, 2, 3));
}
END_TEST

TEST_SUITE(dense)
{
    tcase_add_test(tests, cholesky_solves_only_definite_systems);
    tcase_add_test(tests, elimination_leaves_spare_unknowns_at_zero);
}
