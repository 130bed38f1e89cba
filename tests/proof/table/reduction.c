#include "proof/table/reduction.h"
#include "support/cases.h"
#include "support/suite.h"

static const struct {
    const char *objective, *rule;
    int hints[9];
    size_t count;
    bool holds;
} claims[] = {
    {"x*y + z^3", "permutation", {2, 1, 3}, 3, true},
    {"x*y + z^3", "permutation", {-1, -2, 3}, 3, true},
    {"x*y + z^3", "permutation", {-1, 2, 3}, 3, false},
    {"x*y*z", "permutation", {-1, 2, 3}, 3, false}, /* it changes the sign */
    {"x*y + z^3 + 1e-30*x", "permutation", {2, 1, 3}, 3, false},
    {"x^2 + y^2 + z", "permutation", {1, 1, 3}, 3, false},
    {"x^2 + y^2 + z", "permutation", {2, 1, 4}, 3, false},
    {"x^2 + y^2 + z", "permutation", {2, 1, 0}, 3, false},
    {"x^2 + y^2 + z", "permutation", {2, 1}, 2, false},
    {"sin(x^2 + y^2)*z", "rotation", {0, 1}, 2, true},
    {"relu(norm([x, y]) - z)", "rotation", {0, 1}, 2, true},
    {"sin(x^2 + y^2)*z", "rotation", {0, 2}, 2, false},
    {"x^4 + y^4 + z", "rotation", {0, 1}, 2, false},
    {"x^2 + y^2 + z + sign(x)", "rotation", {0, 1}, 2, false}, /* its formal derivative is 0 */
    {"x^2 + y^2 + z", "rotation", {0, 0}, 2, false},
    {"x^2 + y^2 + z", "rotation", {0, 3}, 2, false},
    {"x^2 + y^2 + z", "rotation", {0}, 1, false},
    {"exp(x + y) + z", "basis", {1, 1, 0, 1, -1, 0, 0, 0, 2}, 9, true},
    {"exp(x + y) + z", "basis", {1, 1, 0, 1, 0, 0, 0, 0, 1}, 9, false},
    {"exp(x + y) + z", "basis", {1, 1, 0, 0, 0, 0, 0, 0, 1}, 9, false},
    {"exp(x)/(exp(x) + exp(y))", "shares", {0}, 0, true},
    {"exp(x)/(exp(x) + exp(y))", "shares", {1}, 1, false},
    {"exp(x)/(exp(x) - exp(y))", "shares", {0}, 0, false},
    {"x*y + z", "rows", {0}, 0, false},
    {"x*y + z", "reflection", {2, 1, 3}, 3, false},
};

static Reduction *reduction_of(const char *objective)
{
    const Model *model = test_model("param x, y, z\nloss x");
    Maximand maximand =
        maximand_on_ball(model->dag, model->laws, test_expr(model, objective), model->parameters,
                         model->center, expr_integer(model->dag, 2));
    maximand.defined = true;
    return reduction_new(model->dag, &maximand);
}

static bool claim(Reduction *reduction, const char *rule, const int *numbers, size_t count)
{
    Expr *hints = DAG_NEW(reduction->dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        hints[i] = expr_integer(reduction->dag, numbers[i]);
    return reduction_apply(reduction, proof_new(reduction->dag, rule, (ExprList){hints, count}));
}

START_TEST(only_true_symmetries_are_accepted)
{
    g_autoptr(Reduction) reduction = reduction_of(claims[_i].objective);
    ck_assert(claim(reduction, claims[_i].rule, claims[_i].hints, claims[_i].count) ==
              claims[_i].holds);
}
END_TEST

START_TEST(generators_give_the_cuts_of_their_group)
{
    g_autoptr(Reduction) reduction = reduction_of("x*y*z");
    ck_assert(claim(reduction, "permutation", (int[]){1, 3, 2}, 3));
    ck_assert(claim(reduction, "permutation", (int[]){1, -2, -3}, 3));
    ck_assert(claim(reduction, "permutation", (int[]){2, 1, 3}, 3));
    ck_assert_uint_eq(reduction_result(reduction)->cut_count,
                      5 + 3); /* x >= 0, |y|, |z|; y >= 0, |z| */
}
END_TEST

START_TEST(later_symmetries_must_keep_the_slice)
{
    g_autoptr(Reduction) reduction = reduction_of("x^2 + y^2 + z^2");
    ck_assert(claim(reduction, "rotation", (int[]){0, 1}, 2));
    ck_assert(!claim(reduction, "rotation", (int[]){1, 0}, 2));
    ck_assert(!claim(reduction, "permutation", (int[]){2, 1, 3}, 3));
    ck_assert(claim(reduction, "permutation", (int[]){3, 2, 1}, 3));
    ck_assert(!claim(reduction, "rotation", (int[]){2, 0}, 2));
    ck_assert_uint_eq(reduction_result(reduction)->variables.count, 2);
}
END_TEST

TEST_SUITE(table_reduction)
{
    tcase_add_loop_test(tests, only_true_symmetries_are_accepted, 0, G_N_ELEMENTS(claims));
    tcase_add_test(tests, generators_give_the_cuts_of_their_group);
    tcase_add_test(tests, later_symmetries_must_keep_the_slice);
}
