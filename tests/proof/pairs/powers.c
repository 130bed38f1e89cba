#include "proof/pairs/powers.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "support/cases.h"
#include "support/suite.h"

static const char *const losses[] = {
    "abs(x - 2*y)^1.5 - 3*relu(x + y)^1.5 + abs(3*y)^1.75",
    "norm([x + y, 3*y])^1.5 + abs(x)^1.5/2",
    "norm([x, y])^1.6 + x^2*y",
};

static Expr draw(Dag *dag, GRand *random, ulong denominator)
{
    return expr_fraction(dag, g_rand_int_range(random, -20, 21), denominator);
}

/* The pairs lie about the kinks, along unit vectors with rational entries. */
START_TEST(the_bound_is_above_every_near_quotient)
{
    g_autofree char *text = g_strdup_printf("param x, y\nloss %s\nalpha 1/2", losses[_i]);
    const Model *model = test_model(text);
    Dag *dag = model->dag;
    Derived *derived = derived_new(model);
    ExprList gradient = derived_gradient(derived)->values;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Expr one = expr_integer(dag, 1), reach = expr_fraction(dag, 1, 10);
    for (int trial = 0; trial < 150; trial++) {
        Expr slope = draw(dag, random, 10), square = expr_mul(dag, slope, slope);
        Expr length =
            expr_fraction(dag, g_rand_boolean(random) ? 1 : -1, 10 + (ulong)trial % 4 * 9);
        Expr unit[] = {expr_div(dag, expr_sub(dag, one, square), expr_add(dag, one, square)),
                       expr_div(dag, expr_add(dag, slope, slope), expr_add(dag, one, square))};
        Expr a[2], b[2], change[2];
        for (size_t j = 0; j < 2; j++) {
            a[j] = draw(dag, random, trial % 3 ? 300 : 40);
            b[j] = expr_add(dag, a[j], expr_mul(dag, length, unit[j]));
        }
        for (size_t j = 0; j < 2; j++)
            change[j] = expr_sub(
                dag, expr_substitute(dag, gradient.items[j], model->parameters, (ExprList){a, 2}),
                expr_substitute(dag, gradient.items[j], model->parameters, (ExprList){b, 2}));
        Expr bound = powers_quotient_bound(derived, one, reach, (ExprList){unit, 2});
        bound = expr_substitute(dag, bound, model->parameters, (ExprList){a, 2});
        Expr excess = expr_sub(dag, expr_norm(dag, change, 2),
                               expr_mul(dag, bound, expr_sqrt(dag, expr_abs(dag, length))));
        LOCAL_INTERVAL(value);
        enclose_range(&value, dag, model->laws, excess, 128);
        ck_assert_double_le(arf_get_d(value.hi, ARF_RND_CEIL), 1e-20);
    }
}
END_TEST

START_TEST(rougher_terms_get_no_bound)
{
    static const char *const rough[] = {"abs(x)^1.25", "abs(x)^1.5 + abs(y)", "abs(x^2 - y)^1.5"};
    g_autofree char *text = g_strdup_printf("param x, y\nloss %s\nalpha 1/2", rough[_i]);
    const Model *model = test_model(text);
    Expr one = expr_integer(model->dag, 1);
    ck_assert(!expr_is_valid(powers_quotient_bound(derived_new(model), one, one, (ExprList){0})));
}
END_TEST

TEST_SUITE(pairs_powers)
{
    tcase_add_loop_test(tests, the_bound_is_above_every_near_quotient, 0, G_N_ELEMENTS(losses));
    tcase_add_loop_test(tests, rougher_terms_get_no_bound, 0, 3);
}
