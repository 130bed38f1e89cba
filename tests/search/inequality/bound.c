#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/range.h"
#include "search/inequality/prove.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

enum { POINTS = 60, RANGE_TRIALS = 1000, BOUND_TRIALS = 40 };

static Expr random_expression(GRand *random, const Model *model, int depth)
{
    Dag *dag = model->dag;
    if (depth == 0)
        return g_rand_int_range(random, 0, 4)
                   ? model->parameters.items[g_rand_int_range(random, 0, 2)]
                   : expr_fraction(dag, g_rand_int_range(random, -4, 5), 2);
    Expr a = random_expression(random, model, depth - 1);
    Expr b = random_expression(random, model, g_rand_int_range(random, 0, depth));
    Expr square = expr_power_si(dag, b, 2);
    switch (g_rand_int_range(random, 0, 12)) {
    case 0:
        return expr_add(dag, a, square);
    case 1:
        return expr_sub(dag, a, g_rand_boolean(random) ? b : expr_integer(dag, 1));
    case 2:
        return expr_mul(dag, a, b);
    case 3:
        return expr_div(dag, a, expr_add(dag, square, expr_power_si(dag, a, 2)));
    case 4:
        return expr_div(dag, a, expr_sqrt(dag, expr_add(dag, square, expr_integer(dag, 1))));
    case 5:
        return expr_mul(dag, a, expr_exp(dag, expr_neg(dag, square)));
    case 6:
        return expr_select(dag, b, a, expr_integer(dag, -3), square);
    case 7:
        return expr_div(dag, a, expr_max(dag, b, expr_norm(dag, (Expr[]){a, square}, 2)));
    case 8:
        return expr_div(dag, a, expr_add(dag, square, expr_norm(dag, (Expr[]){a, b}, 2)));
    case 9:
        return expr_mul(dag, a, expr_min(dag, square, expr_div(dag, b, a)));
    default:
        return expr_mul(
            dag, g_rand_boolean(random) ? b : expr_integer(dag, 1),
            expr_apply(dag, &primitives[g_rand_int_range(random, 0, ELEMENTARY_COUNT)], a));
    }
}

/* x is free, or on a half-line, or in an interval; y is free. */
static Scope random_scope(GRand *random, const Model *model, double ends[2])
{
    Dag *dag = model->dag;
    int kind = g_rand_int_range(random, 0, 3), start = g_rand_int_range(random, -2, 3);
    Range range = {model->parameters.items[0], kind ? expr_integer(dag, start) : NULL,
                   kind == 2 ? expr_integer(dag, start + 3) : NULL};
    ends[0] = kind ? start : -HUGE_VAL;
    ends[1] = kind == 2 ? start + 3 : HUGE_VAL;
    return scope_new(model, (Region){&range, 1, NULL}, NULL);
}

/* Each value that `e` takes at a sample meets `claimed`, and may have one of `signs`. */
static void assert_values_within(GRand *random, const Model *model, Expr e, const double ends[2],
                                 const Interval *claimed, Signs signs)
{
    g_autoptr(Encloser) encloser =
        encloser_new(model->dag, model->laws, model->parameters, (ExprList){&e, 1});
    Interval *point = interval_vec_new(2);
    LOCAL_INTERVAL(value);
    for (int trial = 0; trial < POINTS; trial++) {
        for (int i = 0; i < 2; i++) {
            double x = ldexp(g_rand_int_range(random, -8, 9), g_rand_int_range(random, -4, 3));
            x = i == 0 ? CLAMP(x, ends[0], ends[1]) : x;
            interval_set_doubles(point + i, x, x);
        }
        if (encloser_run(encloser, &value, point, 128) < REGULARITY_DEFINED)
            continue;
        ck_assert_msg(interval_signs(&value) & signs && interval_intersect(&value, &value, claimed),
                      "%s", expr_text(model->dag, e));
    }
    interval_vec_free(point, 2);
}

START_TEST(ranges_contain_every_value)
{
    const Model *model = test_model("param x, y\nloss x");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int finite = 0;
    for (int trial = 0; trial < RANGE_TRIALS; trial++) {
        double ends[2];
        Scope scope = random_scope(random, model, ends);
        Expr e = random_expression(random, model, 1 + trial % 3);
        g_autoptr(Ranger) ranger = ranger_new(&scope);
        const Extent *extent = ranger_extent(ranger, e);
        finite += interval_is_finite(&extent->interval);
        assert_values_within(random, model, e, ends, &extent->interval, extent->signs);
    }
    ck_assert_int_gt(finite, RANGE_TRIALS / 8);
}
END_TEST

START_TEST(bounds_are_accepted_and_true)
{
    const Model *model = test_model("param x, y\nloss x");
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    LOCAL_INTERVAL(above);
    int found = 0;
    for (int trial = 0; trial < BOUND_TRIALS; trial++) {
        double ends[2];
        Scope scope = random_scope(random, model, ends);
        Expr e = random_expression(random, model, 2 + trial % 2);
        Bound bound = find_bound(&scope, e, SIDE_LOWER, 1e-3, &(Budget){5L * WORK_QUICK, NULL});
        if (!bound.value)
            continue;
        found++;
        Expr excess = expr_sub(model->dag, e, bound.value);
        ck_assert_msg(check_sign(&scope, excess, SIGNS_NONNEGATIVE, bound.proof, NULL), "%s",
                      expr_text(model->dag, excess));
        arf_pos_inf(above.hi);
        assert_values_within(random, model, excess, ends, &above, SIGNS_NONNEGATIVE);
    }
    ck_assert_int_gt(found, BOUND_TRIALS / 4);
}
END_TEST

static const char *const entropies[] = {
    "exp(x)/(exp(x) + exp(y))*log(exp(x)/(exp(x) + exp(y)))",
    "exp(x)/(exp(x) + exp(y))*log(exp(x)/(exp(x) + exp(y)))^2",
    "exp(x/2)/(1 + exp(x/2) + exp(y))*(2*log(1 + exp(x/2) + exp(y)) - x)^3",
    "log(1/100 + x^2)/(1/100 + x^2)",
};

START_TEST(p_absorbs_powers_of_its_logarithm)
{
    const Model *model = test_model("param x, y\nloss 0");
    Expr e = test_expr(model, entropies[_i]);
    Scope scope = scope_new(model, (Region){0}, NULL);
    g_autoptr(Ranger) ranger = ranger_new(&scope);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const Extent *extent = ranger_extent(ranger, e);
    ck_assert(interval_is_finite(&extent->interval));
    assert_values_within(random, model, e, (double[]){-INFINITY, INFINITY}, &extent->interval,
                         extent->signs);
}
END_TEST

static const char *const integrands[] = {"1/(1 + (x - N)^2)", "sigmoid(x*T)", "exp(-abs(x - L))*S"};

START_TEST(strata_enclose_a_mean_on_a_tail)
{
    const Model *model = test_model("param x, y\nrandom N ~ normal(1, 2)\nrandom T ~ gamma(2, 3)\n"
                                    "random L ~ laplace(0, 1)\nrandom S ~ bernoulli(1/2)\nloss 0");
    Expr integrand = test_expr(model, integrands[_i]), mean = expr_expect(model->dag, integrand);
    Scope scope = scope_new(model, (Region){0}, NULL);
    g_autoptr(Ranger) ranger = ranger_new(&scope);
    LOCAL_INTERVAL(whole);
    LOCAL_INTERVAL(tail);
    interval_set(&whole, ranger_interval(ranger, mean));
    interval_set_doubles(&tail, 6, INFINITY);
    ranger_set_box(ranger, (ExprList){model->parameters.items, 1}, &tail);
    const Interval *claimed = ranger_interval(ranger, mean);
    ck_assert(!interval_contains(claimed, &whole));
    LOCAL_INTERVAL(value);
    for (slong x = 6; x < 100; x *= 3) {
        Expr there =
            expr_replace(model->dag, mean, model->parameters.items[0], expr_integer(model->dag, x));
        enclose_range(&value, model->dag, model->laws, there, 64);
        ck_assert(interval_is_finite(&value) && interval_intersect(&value, &value, claimed));
    }
}
END_TEST

TEST_SUITE(inequality_bounds)
{
    tcase_add_loop_test(tests, p_absorbs_powers_of_its_logarithm, 0, G_N_ELEMENTS(entropies));
    tcase_add_loop_test(tests, strata_enclose_a_mean_on_a_tail, 0, G_N_ELEMENTS(integrands));
    tcase_add_test(tests, ranges_contain_every_value);
    tcase_add_loop_test(tests, bounds_are_accepted_and_true, 0, 3);
}
