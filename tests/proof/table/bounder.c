#include "enclose/enclose.h"
#include "search/table/lanes.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

static const char *const objectives[] = {
    "x*y - 3*z^2 + x - (y + 2*z)^2",
    "x^3*y*z - sin(3*x + y)*exp(z) + tanh(x*y)^2",
    "softplus(5*x*y*z) - sigmoid(x - 4*y)*atan(z) + erf(x)*cosh(y)",
    "log(3 + x + y)/(2 + z^2) + (2 + x)^(1/3)",
    "abs(x - y)*z + max(x*y, z^2) - relu(z - 0.3)^2",
    "if(x + y <= 0.25, x*z, 1 - y^2) + sign(z)*x",
    "if(abs(x) <= 0, 1, sin(x)/x)*(y + z)",
    "if(abs(x - 2*z) <= 0.3, (x - 2*z)*(1 + y), 0.3*sign(x - 2*z))^2",
    "norm([x - y, y*z, sin(x)])",
    "x*y/norm([x, y, z]) + sqrt(abs(z)) + y^2/(2*y^2 + z^2)",
    "lambda_max([[x*y, sin(z), x], [sin(z), 1 - y^2, z*x], [x, z*x, exp(y)]]) - x*z",
    "norm([[x^2 - 3, y*z], [y*z, 3*tanh(x + z)]])",
    "lambda_max([[1, x*y, y*z], [x*y, 1, z*x], [y*z, z*x, 1]])",
    "x*log(abs(x))*y + (y + z)^2*log(3*(y + z)^2) + sqrt(z)*log(z)^2",
    "x^2*y*z^2/norm([x, 2*y, z])^3 + x*y^2/(x^2 + 3*y^2) - sqrt(2)*x/sqrt(3)",
    "exp(y - (x + 1/(9*x))^2)*(1 + z/x^3)",
    "x^3*y/abs(x)^1.5 + (z*abs(y) + abs(y)*x^2)/abs(y)",
    "1e300*x*exp(30*y) + 1e-320*z",
    "E(softplus(x*U + y))*z",
};

enum { SMOOTH_OBJECTIVES = 4, SIMPLE_EIGENVALUE = 10, DIMENSION = 3 };

typedef struct {
    Dag *dag;
    Problem problem;
    const Plan *plan;
    GRand *random;
    double *storage;
    Box boxes[LANE_LIMIT];
    BoxBound *bounds;
} Bench;

static Bench bench;

static void set_up(const char *objective)
{
    const Model *model = test_model("param x, y, z\nrandom U ~ uniform(0, 1)\nloss x");
    Maximand maximand =
        maximand_on_ball(model->dag, model->laws, test_expr(model, objective), model->parameters,
                         model->center, expr_integer(model->dag, 1));
    bench = (Bench){model->dag, problem_of(model->dag, &maximand),
                    .random = g_rand_new_with_seed(1), .bounds = box_bounds_new(LANE_LIMIT)};
    bench.plan = plan_new(bench.dag, &bench.problem);
    ck_assert_ptr_nonnull(bench.plan);
    size_t length = box_bytes(&bench.plan->shape) / sizeof(double);
    bench.storage = g_new(double, LANE_LIMIT *length);
    for (size_t i = 0; i < LANE_LIMIT; i++)
        bench.boxes[i] = box_at(&bench.plan->shape, bench.storage + i * length);
}

static void tear_down(void)
{
    g_rand_free(bench.random);
    g_free(bench.storage);
    box_bounds_free(bench.bounds, LANE_LIMIT);
}

/* Of any size, and often with an end at 0. */
static void draw_boxes(void)
{
    for (size_t lane = 0; lane < LANE_LIMIT; lane++) {
        Box box = bench.boxes[lane];
        box_set_whole(&bench.plan->shape, box);
        double size = exp2(-g_rand_double_range(bench.random, 0, 7));
        for (size_t i = 0; i < DIMENSION; i++) {
            box.lo[i] = g_rand_int_range(bench.random, 0, 5)
                            ? g_rand_double_range(bench.random, -0.9, 0.6)
                            : 0;
            box.hi[i] = fmin(box.lo[i] + size * g_rand_double(bench.random), 1);
        }
    }
}

static void bound_boxes(const BackEnd *back_end, Bounder *bounder, double threshold)
{
    LOCAL_ARF(limit);
    arf_set_d(limit, threshold);
    for (size_t i = 0; i < LANE_LIMIT; i += back_end->lanes)
        back_end->run(bounder, bench.bounds + i, bench.boxes + i, back_end->lanes, limit);
}

/* Returns whether a point of the ball was drawn at which the objective is defined. */
static bool check_a_point(Encloser *reference, Box box, const BoxBound *bound)
{
    Interval *point = interval_vec_new(DIMENSION);
    double square = 0;
    for (size_t i = 0; i < DIMENSION; i++) {
        double peak = CLAMP(bound->peak[i], box.lo[i], box.hi[i]);
        double choices[] = {box.lo[i], box.hi[i], peak, peak,
                            g_rand_double_range(bench.random, box.lo[i], box.hi[i])};
        double x = choices[g_rand_int_range(bench.random, 0, G_N_ELEMENTS(choices))];
        interval_set_doubles(&point[i], x, x);
        square += x * x;
    }
    LOCAL_INTERVAL(value);
    bool counts =
        square < 1 - 1e-15 && encloser_run(reference, &value, point, 128) >= REGULARITY_DEFINED;
    interval_vec_free(point, DIMENSION);
    ck_assert(!counts || interval_is_finite(&value));
    ck_assert(!counts || (arf_cmp(value.lo, bound->hi) <= 0 && arf_cmp(bound->lo, value.hi) <= 0));
    return counts;
}

START_TEST(bounds_contain_every_value)
{
    set_up(objectives[_i / 2]);
    BackEnd back_end = _i % 2 ? back_end_arb : KERNEL_FOR(back_end_lanes, isa_best())();
    Bounder *bounder =
        back_end.create(bench.dag, bench.plan, &(Accuracy){.precision = 64, .quadrature_bits = 20});
    g_autoptr(Encloser) reference =
        encloser_new(bench.dag, bench.problem.laws, bench.problem.variables,
                     EXPR_LIST(bench.dag, bench.problem.objective));
    int checked = 0, trials = bench.plan->jets.count > 0 ? 1 : _i % 2 ? 8 : 40;
    for (int trial = 0; trial < trials; trial++) {
        draw_boxes();
        bound_boxes(&back_end, bounder,
                    trial % 2 ? g_rand_double_range(bench.random, 0, 4) : -INFINITY);
        for (size_t i = 0; i < 6 * (size_t)LANE_LIMIT; i++)
            checked += check_a_point(reference, bench.boxes[i / 6], &bench.bounds[i / 6]);
    }
    ck_assert_int_gt(checked, 12L * trials);
    back_end.destroy(bounder);
    tear_down();
}
END_TEST

/* On a box of width 1e-3 that the sphere cuts, a second-order error would be about 1e-6. */
START_TEST(bounds_have_third_order_error)
{
    set_up(objectives[_i < SMOOTH_OBJECTIVES ? _i : SIMPLE_EIGENVALUE]);
    Bounder *bounder = back_end_arb.create(bench.dag, bench.plan,
                                           &(Accuracy){.precision = 64, .quadrature_bits = 20});
    const double center[] = {2. / 7, -3. / 7, 6. / 7};
    Box box = bench.boxes[0];
    for (size_t i = 0; i < DIMENSION; i++) {
        box.lo[i] = center[i] - 5e-4;
        box.hi[i] = center[i] + 5e-4;
    }
    LOCAL_ARF(none);
    arf_neg_inf(none);
    back_end_arb.run(bounder, bench.bounds, &box, 1, none);
    for (size_t i = 0; i < DIMENSION; i++)
        box.lo[i] = box.hi[i] = bench.bounds[0].peak[i] * (1 - 1e-15);
    back_end_arb.run(bounder, bench.bounds + 1, &box, 1, none);
    double gap =
        arf_get_d(bench.bounds[0].hi, ARF_RND_UP) - arf_get_d(bench.bounds[1].lo, ARF_RND_DOWN);
    ck_assert_double_ge(gap, -1e-13);
    ck_assert_double_le(gap, 1e-7);
    back_end_arb.destroy(bounder);
    tear_down();
}
END_TEST

START_TEST(instruction_sets_agree_to_the_bit)
{
    set_up(objectives[_i]);
    draw_boxes();
    double first[LANE_LIMIT] = {0};
    for (Isa isa = ISA_PORTABLE; isa <= isa_best(); isa++) {
        BackEnd back_end = KERNEL_FOR(back_end_lanes, isa)();
        Bounder *bounder = back_end.create(bench.dag, bench.plan,
                                           &(Accuracy){.precision = 64, .quadrature_bits = 20});
        bound_boxes(&back_end, bounder, 1);
        for (size_t lane = 0; lane < LANE_LIMIT; lane++) {
            double hi = arf_get_d(bench.bounds[lane].hi, ARF_RND_UP);
            first[lane] = isa == ISA_PORTABLE ? hi : first[lane];
            ck_assert(hi == first[lane]);
        }
        back_end.destroy(bounder);
    }
    tear_down();
}
END_TEST

TEST_SUITE(table_bounder)
{
    tcase_add_loop_test(tests, bounds_contain_every_value, 0, 2 * G_N_ELEMENTS(objectives));
    tcase_add_loop_test(tests, bounds_have_third_order_error, 0, SMOOTH_OBJECTIVES + 1);
    tcase_add_loop_test(tests, instruction_sets_agree_to_the_bit, 0, G_N_ELEMENTS(objectives));
}
