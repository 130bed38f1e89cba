#include "proof/table/shift.h"
#include "interval/back_ends.h"
#include "interval/samples.h"
#include "support/cases.h"
#include "support/suite.h"

static const char laws[] = "param t\nrandom T ~ student(3)\nrandom U ~ uniform(-1, 1)\n"
                           "random X ~ normal(0, 1)\nrandom V ~ student(2)\n"
                           "random B ~ bernoulli(sigmoid(V))\nloss t";

static Expr shifted(const Model *model, Expr e)
{
    return with_fixed_switches(calculus_new(model->dag, model->laws, model->parameters), e);
}

static Regularity enclose_near_one(Interval *mean, const Model *model, Expr e, double reach,
                                   int bits)
{
    g_auto(BackEnds) all = back_ends_of(model->dag, model->laws, model->parameters, e);
    back_ends_set_accuracy(&all, bits);
    LOCAL_INTERVAL(t);
    interval_set_doubles(&t, 1 - reach, 1 + reach);
    return back_ends_run(&all, back_end_count() - 1, mean, &t);
}

static const char *const moving[] = {"E(if(abs(T - t) <= 2, (T - t)^2, 0))",
                                     "t + E(abs(t*U - T/2 + 1))", "E(X*sign(2*T + t*X))"};

START_TEST(the_mean_stays_and_becomes_smooth)
{
    const Model *model = test_model(laws);
    Expr e = test_expr(model, moving[_i]);
    LOCAL_INTERVAL(before);
    LOCAL_INTERVAL(after);
    ck_assert_int_lt(enclose_near_one(&before, model, e, 0.01, 4), REGULARITY_SMOOTH);
    ck_assert_int_eq(enclose_near_one(&after, model, shifted(model, e), 0.01, 4),
                     REGULARITY_SMOOTH);
    enclose_near_one(&before, model, e, 0, 8);
    enclose_near_one(&after, model, shifted(model, e), 0, 24);
    ck_assert_double_lt(interval_width(&before), 0.1);
    ck_assert_double_lt(interval_width(&after), 1e-5);
    ck_assert(interval_intersect(&after, &after, &before));
}
END_TEST

/* A light tail, a law that another depends on, an offset that may be undefined or has a heavy tail,
 * a slope that varies, and no switch. */
static const char *const kept[] = {
    "E(abs(X - t))",   "E(B*abs(V - t))", "E(if(t > 0, abs(T - log(t)), 0))",
    "E(abs(T - t*V))", "E(abs(t*T - 1))", "E(tanh(T - t))"};

START_TEST(other_means_are_left_alone)
{
    const Model *model = test_model(laws);
    Expr e = test_expr(model, kept[_i]);
    ck_assert_ptr_eq(shifted(model, e), e);
}
END_TEST

TEST_SUITE(table_shift)
{
    tcase_add_loop_test(tests, the_mean_stays_and_becomes_smooth, 0, G_N_ELEMENTS(moving));
    tcase_add_loop_test(tests, other_means_are_left_alone, 0, G_N_ELEMENTS(kept));
}
