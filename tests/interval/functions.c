/* Every function and operation, on every back end, against MPFR's directed rounding. */
#include "expr/primitive.h"
#include "interval/back_ends.h"
#include "interval/samples.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

enum { TRIALS = 1500, REFERENCE_BITS = 160, LOGISTIC_BITS = 1500 };

typedef int (*Unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int (*Binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static int relu(mpfr_ptr z, mpfr_srcptr x, mpfr_rnd_t way)
{
    return mpfr_sgn(x) > 0 ? mpfr_set(z, x, way) : mpfr_set_si(z, 0, way);
}

static const Unary references[ELEMENTARY_COUNT] = {
    [ELEMENTARY_EXP] = mpfr_exp,     [ELEMENTARY_LOG] = mpfr_log,   [ELEMENTARY_SIN] = mpfr_sin,
    [ELEMENTARY_COS] = mpfr_cos,     [ELEMENTARY_TANH] = mpfr_tanh, [ELEMENTARY_SINH] = mpfr_sinh,
    [ELEMENTARY_COSH] = mpfr_cosh,   [ELEMENTARY_ATAN] = mpfr_atan, [ELEMENTARY_ERF] = mpfr_erf,
    [ELEMENTARY_GAMMA] = mpfr_gamma, [ELEMENTARY_ABS] = mpfr_abs,   [ELEMENTARY_RELU] = relu};

/* The roundings of the true value to both sides. False if MPFR has none. */
static bool directed(Interval *truth, Unary unary, Binary binary, double x, double y)
{
    mpfr_t a, b, z;
    mpfr_inits2(REFERENCE_BITS, a, b, z, NULL);
    mpfr_set_d(a, x, MPFR_RNDN);
    mpfr_set_d(b, y, MPFR_RNDN);
    mpfr_clear_flags();
    for (int up = 0; up < 2; up++) {
        mpfr_rnd_t way = up ? MPFR_RNDU : MPFR_RNDD;
        if (unary)
            unary(z, a, way);
        else
            binary(z, a, b, way);
        arf_set_mpfr(up ? truth->hi : truth->lo, z);
    }
    mpfr_clears(a, b, z, NULL);
    return interval_is_finite(truth) && !mpfr_overflow_p() && !mpfr_underflow_p();
}

/* From the definitions, on Arb. The ball is so small that its centre stands for the value. */
static bool logistic(Interval *truth, const Primitive *primitive, double x)
{
    if (fabs(x) > 800 || (x != 0 && fabs(x) < 1e-60))
        return false;
    LOCAL_ARB(e);
    LOCAL_ARB(value);
    arb_set_d(e, x);
    arb_exp(e, e, LOGISTIC_BITS);
    arb_add_ui(value, e, 1, LOGISTIC_BITS);
    if (primitive->logistic) {
        fmpz_poly_t polynomial;
        fmpz_poly_init(polynomial);
        sigmoid_derivative_polynomial(polynomial, primitive->logistic - 1);
        arb_div(e, e, value, LOGISTIC_BITS);
        arb_fmpz_poly_evaluate_arb(value, polynomial, e, LOGISTIC_BITS);
        fmpz_poly_clear(polynomial);
    } else {
        arb_log(value, value, LOGISTIC_BITS);
    }
    ck_assert_int_ge(arb_rel_accuracy_bits(value), REFERENCE_BITS);
    arf_set(truth->lo, arb_midref(value));
    arf_set(truth->hi, arb_midref(value));
    return true;
}

static bool reference(Interval *truth, const Primitive *primitive, double x)
{
    Unary unary = references[primitive->function];
    return signs_within(signs_of((x > 0) - (x < 0)), primitive->domain) &&
           (unary ? directed(truth, unary, NULL, x, 0) : logistic(truth, primitive, x));
}

static BackEnds back_ends_of_function(const Primitive *primitive)
{
    const Model *model = test_model("param x\nloss x");
    Expr e = expr_apply(model->dag, primitive, model->parameters.items[0]);
    return back_ends_of(model->dag, model->laws, model->parameters, e);
}

START_TEST(ranges_hold_every_value)
{
    const Primitive *primitive = &primitives[_i];
    g_auto(BackEnds) all = back_ends_of_function(primitive);
    g_autoptr(GRand) rng = g_rand_new_with_seed((guint32)_i);
    LOCAL_INTERVAL(x);
    LOCAL_INTERVAL(truth);
    LOCAL_INTERVAL(range);
    int compared = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        sample_interval(&x, rng);
        double point = sample_member(rng, &x);
        all.prec = g_rand_int_range(rng, 2, 140);
        bool known = reference(&truth, primitive, point);
        compared += known;
        for (size_t back_end = 0; back_end <= back_end_count(); back_end++) {
            Regularity regularity = back_end < back_end_count()
                                        ? back_ends_run(&all, back_end, &range, &x)
                                        : interval_apply(&range, primitive->function, &x, all.prec);
            bool is_inside = signs_within(interval_signs(&x), primitive->domain);
            if (is_inside != (regularity >= REGULARITY_DEFINED) ||
                (known && !interval_contains(&range, &truth)))
                ck_abort_msg("%s(%a) on back end %zu", primitive->name, point, back_end);
        }
    }
    ck_assert_int_gt(compared, TRIALS / 4);
}
END_TEST

/* The range over an interval is no wider than the values on a fine grid make it. */
START_TEST(ranges_are_tight)
{
    const Primitive *primitive = &primitives[_i];
    g_auto(BackEnds) all = back_ends_of_function(primitive);
    g_autoptr(GRand) rng = g_rand_new_with_seed((guint32)_i);
    LOCAL_INTERVAL(x);
    LOCAL_INTERVAL(value);
    LOCAL_INTERVAL(seen);
    for (int trial = 0; trial < 40; trial++) {
        double lo = g_rand_double_range(rng, primitive->domain == SIGNS_ANY ? -5 : 0.1, 4);
        int steps = trial % 8 == 0 ? 128 : 0;
        for (int step = 0; step <= steps; step++) {
            ck_assert(reference(&value, primitive, lo + step / 32.0));
            interval_hull(&seen, step ? &seen : &value, &value);
        }
        interval_set_doubles(&x, lo, lo + steps / 32.0);
        double size = 1 + fabs(arf_get_d(seen.hi, ARF_RND_UP));
        for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
            back_ends_run(&all, back_end, &value, &x);
            ck_assert(interval_contains(&value, &seen));
            double slack = primitive->pieces ? 1 / 32.0 : 4e-4;
            ck_assert_double_le(interval_width(&value) - interval_width(&seen),
                                steps ? slack : 1e-12 * size);
        }
    }
}
END_TEST

static const struct {
    const char *formula;
    Binary reference;
    double exponent; /* in place of y, unless it is 0 */
} operations[] = {
    {"x + y", mpfr_add, 0},
    {"x - y", mpfr_sub, 0},
    {"x*y", mpfr_mul, 0},
    {"x/y", mpfr_div, 0},
    {"max(x, y)", mpfr_max, 0},
    {"norm([x, y])", mpfr_hypot, 0},
    {"-3*x", mpfr_mul, -3},
    {"x/3", mpfr_div, 3},
    {"x^2", mpfr_pow, 2},
    {"x^3", mpfr_pow, 3},
    {"x^38", mpfr_pow, 38},
    {"x^-1", mpfr_pow, -1},
    {"x^-4", mpfr_pow, -4},
    {"x^-7", mpfr_pow, -7},
    {"sqrt(x)", mpfr_pow, 0.5},
    {"x^2.375", mpfr_pow, 2.375},
    {"x^-1.5", mpfr_pow, -1.5},
    {"x^(45/32)", mpfr_pow, 45 / 32.0},
    {"x^(-1/64)", mpfr_pow, -1 / 64.0},
};

START_TEST(operations_hold_every_value)
{
    const Model *model = test_model("param x, y\nloss x");
    g_auto(BackEnds) all = back_ends_of(model->dag, model->laws, model->parameters,
                                        test_expr(model, operations[_i].formula));
    g_autoptr(GRand) rng = g_rand_new_with_seed((guint32)_i);
    Interval *box = interval_vec_new(2);
    LOCAL_INTERVAL(truth);
    LOCAL_INTERVAL(range);
    for (int trial = 0; trial < TRIALS; trial++) {
        sample_interval(&box[0], rng);
        sample_interval(&box[1], rng);
        double x = sample_member(rng, &box[0]), y = operations[_i].exponent;
        y = y == 0 ? sample_member(rng, &box[1]) : y;
        all.prec = g_rand_int_range(rng, 2, 140);
        bool defined = directed(&truth, NULL, operations[_i].reference, x, y);
        for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
            Regularity regularity = back_ends_run(&all, back_end, &range, box);
            if (defined ? regularity == REGULARITY_NOWHERE || !interval_contains(&range, &truth)
                        : regularity >= REGULARITY_DEFINED)
                ck_abort_msg("%s at %a, %a on %s", operations[_i].formula, x, y,
                             back_end_name(back_end));
        }
    }
    interval_vec_free(box, 2);
}
END_TEST

START_TEST(towers_of_exponentials_stay_cheap)
{
    LOCAL_INTERVAL(x);
    LOCAL_INTERVAL(y);
    interval_set_si(&x, 200);
    interval_apply(&x, ELEMENTARY_EXP, &x, 400);
    interval_apply(&x, ELEMENTARY_EXP, &x, 400);
    interval_div(&y, &x, &x, 400);
    ck_assert_double_le(interval_width(&y), 1e-30);
    for (Elementary function = 0; function < ELEMENTARY_COUNT; function++) {
        for (int sign = 0; sign < 2; sign++) {
            interval_neg(&x, &x);
            interval_apply(&y, function, &x, 400);
            ck_assert(!arf_is_nan(y.lo) && !arf_is_nan(y.hi) && arf_cmp(y.lo, y.hi) <= 0);
        }
    }
    interval_apply(&y, ELEMENTARY_EXP, &x, 400);
    ck_assert(arf_cmp_2exp_si(y.lo, 1000000) > 0 && arf_is_finite(y.lo) && arf_is_pos_inf(y.hi));
}
END_TEST

START_TEST(products_of_wide_intervals_are_exact)
{
    LOCAL_INTERVAL(x);
    LOCAL_INTERVAL(y);
    interval_set_doubles(&x, 0, 1);
    interval_mul(&y, &x, &x, 64);
    ck_assert(interval_contains(&x, &y));
    interval_set_entire(&y);
    interval_set_si(&x, 0);
    interval_mul(&y, &x, &y, 64);
    ck_assert_int_eq(interval_signs(&y), SIGNS_ZERO);
    ck_assert_int_eq(interval_div(&y, &y, &x, 64), REGULARITY_NOWHERE);
}
END_TEST

START_TEST(rounding_is_outward_and_restored)
{
    volatile double one = 1, tiny = 1e-30;
    for (Isa isa = 0; isa <= isa_best(); isa++)
        ck_assert(isa_rounds_outward(isa));
    ck_assert(one + tiny == 1);
}
END_TEST

TEST_SUITE(interval)
{
    tcase_add_loop_test(tests, ranges_hold_every_value, 0, ELEMENTARY_COUNT);
    tcase_add_loop_test(tests, ranges_are_tight, 0, ELEMENTARY_COUNT);
    tcase_add_loop_test(tests, operations_hold_every_value, 0, G_N_ELEMENTS(operations));
    tcase_add_test(tests, towers_of_exponentials_stay_cheap);
    tcase_add_test(tests, products_of_wide_intervals_are_exact);
    tcase_add_test(tests, rounding_is_outward_and_restored);
}
