#include "enclose/arb_machine.h"
#include "expr/transform.h"
#include "support/cases.h"
#include "support/suite.h"

#include <complex.h>
#include <math.h>

enum { PREC = 128 };

/* The rule's error for the Chebyshev polynomial T_degree(2 x - 1), whose mean is known. */
static void chebyshev_error(arb_t error, const GaussRule *rule, ulong degree)
{
    LOCAL_ARB(term);
    LOCAL_ARB(weight);
    arb_set_si(error, degree % 2 ? 0 : 1);
    if (degree % 2 == 0)
        arb_div_si(error, error, (slong)(degree * degree) - 1, PREC);
    for (size_t j = 0; j < rule->count; j++) {
        interval_get_arb(term, &rule->nodes[j].precise, PREC);
        interval_get_arb(weight, &rule->weights[j].precise, PREC);
        arb_mul_2exp_si(term, term, 1);
        arb_sub_ui(term, term, 1, PREC);
        arb_chebyshev_t_ui(term, degree, term, PREC);
        arb_addmul(error, term, weight, PREC);
    }
}

START_TEST(rules_are_exact_up_to_their_degree)
{
    const GaussRule *rule = &gauss_rules()[_i];
    LOCAL_ARB(error);
    for (ulong degree = 0; degree <= 2 * rule->count; degree++) {
        chebyshev_error(error, rule, degree);
        ck_assert(mag_cmp_2exp_si(arb_radref(error), -90) < 0);
        ck_assert(arb_contains_zero(error) == (degree < 2 * rule->count));
    }
}
END_TEST

/* The slopes of |x - kink| differ by 2. */
START_TEST(slope_factors_bound_kinks)
{
    const GaussRule *rule = &gauss_rules()[_i];
    for (int step = 0; step <= 500; step++) {
        double kink = step / 500.0, error = (kink * kink + (1 - kink) * (1 - kink)) / 2;
        for (size_t j = 0; j < rule->count; j++)
            error -= rule->weights[j].lo * fabs(rule->nodes[j].lo - kink);
        ck_assert_double_le(fabs(error), 2 * rule->slope_factor);
    }
    ck_assert_double_lt(rule->slope_factor * (double)rule->count, 0.17);
}
END_TEST

START_TEST(ellipses_fit_their_rectangles)
{
    const Ellipse *ellipse = &ellipses[_i];
    double rho = exp2(ellipse->bits / 2.0);
    ck_assert_double_ge(ellipse->reach, (rho + 1 / rho) / 4 - 0.5);
    ck_assert_double_ge(ellipse->height, (rho - 1 / rho) / 4);
    ck_assert_double_ge(ellipse->constant, 32.0 / 15 / (1 - 1 / (rho * rho)));
}
END_TEST

typedef double complex Complex;

static Complex sigmoid(Complex z) { return 1 / (1 + cexp(-z)); }
static Complex softplus(Complex z)
{
    return creal(z) > 0 ? z + clog(1 + cexp(-z)) : clog(1 + cexp(z));
}
static Complex bell(Complex z) { return sigmoid(z) * sigmoid(-z); }
static Complex bell_1(Complex z) { return bell(z) * (1 - 2 * sigmoid(z)); }
static Complex bell_2(Complex z) { return bell(z) * (1 - 6 * bell(z)); }
static Complex bell_3(Complex z) { return bell_1(z) * (1 - 12 * bell(z)); }
static Complex lorentz(Complex z) { return 1 / ((1 + z * z) * (1 + z * z)); }
static Complex power(Complex z) { return cpow(z, 2.3); }
static Complex hypotenuse(Complex z) { return csqrt(1 + z * z); }
static Complex mixed(Complex z) { return z * z * z * cexp(-z * z) / (z - 5); }

static Complex error_function(Complex z)
{
    Complex sum = 0, term = z * 2 / sqrt(G_PI);
    for (int n = 0; n < 200; n++, term *= -z * z / n)
        sum += term / (2 * n + 1);
    return sum;
}

static const struct {
    const char *formula; /* in u, which is differentiated this often */
    int order;
    Complex (*value)(Complex);
} continued[] = {
    {"exp(u)", 0, cexp},
    {"log(u)", 0, clog},
    {"sin(u)", 0, csin},
    {"cos(u)", 0, ccos},
    {"sinh(u)", 0, csinh},
    {"cosh(u)", 0, ccosh},
    {"tanh(u)", 0, ctanh},
    {"atan(u)", 0, catan},
    {"erf(u)", 0, error_function},
    {"softplus(u)", 0, softplus},
    {"sigmoid(u)", 0, sigmoid},
    {"sigmoid(u)", 1, bell},
    {"sigmoid(u)", 2, bell_1},
    {"sigmoid(u)", 3, bell_2},
    {"sigmoid(u)", 4, bell_3},
    {"(1 + u^2)^-2", 0, lorentz},
    {"u^2.3", 0, power},
    {"norm([1, u])", 0, hypotenuse},
    {"u^3*exp(-u^2)/(u - 5)", 0, mixed},
};

static double upper_end(Machine *machine, Register source)
{
    double lo, hi;
    interval_get_doubles(&lo, &hi, arb_machine_register(machine, source));
    return hi;
}

/* The greatest distance between values at random points and corners of a rectangle. */
static double diameter_of_values(Complex (*function)(Complex), GRand *rng, double lo, double hi,
                                 double height)
{
    enum { POINTS = 24 };
    Complex values[POINTS];
    double diameter = 0;
    for (int i = 0; i < POINTS; i++) {
        double x = i < 2 ? (i ? lo : hi) : g_rand_double_range(rng, lo, hi);
        values[i] = function(x + I * height * (i % 3 == 2 ? g_rand_double(rng) : 1));
        for (int j = 0; j <= i; j++)
            diameter = fmax(diameter,
                            fmax(cabs(values[i] - values[j]), cabs(values[i] - conj(values[j]))));
    }
    return diameter;
}

START_TEST(deviations_hold_complex_values)
{
    const Model *model = test_model("param u\nrandom Z ~ uniform(0, 1)\nloss u");
    Expr u = model->parameters.items[0], body = test_expr(model, continued[_i].formula);
    for (int order = 0; order < continued[_i].order; order++)
        body = expr_derivative(model->dag, body, u);
    Expr mean =
        expr_expect(model->dag, expr_replace(model->dag, body, u, test_expr(model, "Z + u")));
    Tape *tape = tape_new(model->dag, model->laws, model->parameters, (ExprList){&mean, 1});
    const Instruction *run = tape->main.instructions;
    while (run->operation != OP_LOOP)
        run++;
    const Axis *axis = run->loop->axes;
    Machine *machine = arb_machine_new(tape);
    arb_machine_prepare(machine, 64, 0);
    machine_run(machine, &tape->constants);
    machine_run(machine, &tape->main);

    g_autoptr(GRand) rng = g_rand_new_with_seed(1);
    int tight = 0;
    for (int trial = 0; trial < 300; trial++) {
        double lo = g_rand_double_range(rng, -3, 2),
               hi = lo + exp2(g_rand_double_range(rng, -6, 1));
        double height = exp2(g_rand_double_range(rng, -5, 1.8));

        machine_set(machine, axis->value, lo, hi);
        machine_set(machine, axis->corner, 0, 0);
        machine_set(machine, axis->width, 1, 1);
        machine_set(machine, axis->real_part, lo, hi);
        machine_set(machine, axis->imaginary_part, -height, height);
        machine_run(machine, &axis->deviations);
        double bound = 2 * upper_end(machine, axis->deviations.outputs[0]);
        double diameter = diameter_of_values(continued[_i].value, rng, lo, hi, height);
        ck_assert_msg(diameter <= bound * (1 + 1e-9), "%s on [%g, %g] +- %g i",
                      continued[_i].formula, lo, hi, height);
        tight += bound < 8 * diameter;
    }
    ck_assert_int_gt(tight, 50);
    arb_machine_free(machine);
    tape_free(tape);
}
END_TEST

TEST_SUITE(quadrature)
{
    tcase_add_loop_test(tests, rules_are_exact_up_to_their_degree, 0, GAUSS_RULES);
    tcase_add_loop_test(tests, slope_factors_bound_kinks, 0, GAUSS_RULES);
    tcase_add_loop_test(tests, ellipses_fit_their_rectangles, 0, ELLIPSES);
    tcase_add_loop_test(tests, deviations_hold_complex_values, 0, G_N_ELEMENTS(continued));
}
