#include "algebra/normal.h"
#include "calculus/values.h"
#include "support/cases.h"
#include "support/suite.h"

START_TEST(variance_cancels_exactly)
{
    const Model *model = model_with("random (Y, Z) ~ finite {(0, -1), (1, 1)}",
                                    "-Y*log(sigmoid(x*Z)) - (1 - Y)*log(1 - sigmoid(x*Z))");
    ck_assert(expr_is_zero(derived_variance(derived_new(model))->values.items[0]));
}
END_TEST

START_TEST(batch_shrinks_the_noise)
{
    const Model *model = model_with("random S ~ rademacher\nalpha 1/2\nbatch 2", "(x - S)^2/2");
    Derived *derived = derived_new(model);
    ck_assert_ptr_eq(derived_variance(derived)->values.items[0], test_expr(model, "1/2"));
    ck_assert_ptr_eq(derived_second_moment(derived)->values.items[0],
                     test_expr(model, "x^2 + 1/2"));
    ck_assert(
        algebra_equal(model->dag, derived_moment(derived)->values.items[0],
                      test_expr(model, "abs(x)^1.5/2 + abs(x - 1)^1.5/4 + abs(x + 1)^1.5/4")));
    Expr fourth = test_expr(model, "E(g^4)");
    const Quantity *resolved = derived_resolve(derived, EXPR_LIST(model->dag, fourth), (Domain){0});
    ck_assert(algebra_equal(model->dag, resolved->values.items[0],
                            test_expr(model, "x^4 + 3*x^2 + 1/2")));
}
END_TEST

TEST_SUITE(moments)
{
    tcase_add_test(tests, variance_cancels_exactly);
    tcase_add_test(tests, batch_shrinks_the_noise);
}
