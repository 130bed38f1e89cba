#include "law/distribution.h"
#include "calculus/values.h"
#include "support/cases.h"
#include "support/suite.h"

/* Arguments, with the mean and the variance from the textbook. */
static const struct {
    const char *arguments[2];
    double mean, variance;
} examples[DISTRIBUTION_COUNT] = {
    [DISTRIBUTION_BERNOULLI] = {{"1/4"}, 0.25, 3.0 / 16},
    [DISTRIBUTION_RADEMACHER] = {{NULL}, 0, 1},
    [DISTRIBUTION_BINOMIAL] = {{"6", "1/3"}, 2, 4.0 / 3},
    [DISTRIBUTION_POISSON] = {{"3/2"}, 1.5, 1.5},
    [DISTRIBUTION_GEOMETRIC] = {{"2/3"}, 0.5, 0.75},
    [DISTRIBUTION_UNIFORM] = {{"-1", "2"}, 0.5, 0.75},
    [DISTRIBUTION_NORMAL] = {{"1", "2"}, 1, 4},
    [DISTRIBUTION_LAPLACE] = {{"1", "1/2"}, 1, 0.5},
    [DISTRIBUTION_EXPONENTIAL] = {{"2"}, 0.5, 0.25},
    [DISTRIBUTION_GAMMA] = {{"3", "2"}, 1.5, 0.75},
    [DISTRIBUTION_STUDENT] = {{"9"}, 0, 9.0 / 7},
    [DISTRIBUTION_PARETO] = {{"2", "7"}, 7.0 / 3, 7.0 / 45},
};

typedef struct {
    const Model *model;
    const Distribution *distribution;
    Expr arguments[2];
} Example;

static Example example(int index)
{
    Example result = {test_model("param x\nloss x"), distributions + index, {NULL}};
    for (size_t i = 0; i < result.distribution->arity; i++)
        result.arguments[i] = test_expr(result.model, examples[index].arguments[i]);
    return result;
}

START_TEST(moments_are_those_of_the_textbook)
{
    Example law = example(_i);
    Dag *dag = law.model->dag;
    double moments[3];
    for (ulong k = 0; k < 3; k++)
        moments[k] =
            value_at(law.model, distribution_moment(dag, law.distribution, law.arguments, k), 0);
    assert_close(moments[0], 1, 1e-12, "mass");
    assert_close(moments[1], examples[_i].mean, 1e-12, "mean");
    assert_close(moments[2] - moments[1] * moments[1], examples[_i].variance, 1e-12, "variance");
    ck_assert_ptr_eq(distribution_named(law.distribution->name), law.distribution);
    for (size_t i = 0; i < law.distribution->arity; i++)
        ck_assert_uint_eq(distribution_requirements(dag, law.distribution, law.arguments, i).count,
                          0);
}
END_TEST

/* A sum over the outcomes, or the midpoint rule, up to 16. */
START_TEST(density_has_that_mass_and_mean)
{
    Example law = example(_i);
    Dag *dag = law.model->dag;
    Support support = law.distribution->support(dag, law.arguments);
    double lo = support.lo ? value_at(law.model, support.lo, 0) : -16,
           hi = support.hi ? value_at(law.model, support.hi, 0) : 16;
    bool discrete = law.distribution->discrete;
    double step = discrete ? 1 : 1.0 / 32, mass = 0, mean = 0;
    for (int k = 0; k < (hi - lo) / step + discrete; k++) {
        double z = lo + step * (k + (discrete ? 0 : 0.5));
        double weight =
            step * value_at(law.model,
                            law.distribution->density(dag, law.arguments, expr_from_double(dag, z)),
                            0);
        mass += weight;
        mean += weight * z;
    }
    assert_close(mass, 1, 1e-3, "mass");
    assert_close(mean, examples[_i].mean, 1e-3, "mean");
}
END_TEST

START_TEST(null_outcomes_are_left_out)
{
    const Model *model = test_model("param x\nrandom A ~ bernoulli(1)\nrandom B ~ "
                                    "poisson(0)\nrandom C ~ rademacher\nloss x*A*B*C");
    static const size_t counts[] = {1, 1, 2};
    for (size_t i = 0; i < 3; i++)
        ck_assert_uint_eq(model->laws.items[i].probabilities.count, counts[i]);
}
END_TEST

TEST_SUITE(distribution)
{
    tcase_add_loop_test(tests, moments_are_those_of_the_textbook, 0, DISTRIBUTION_COUNT);
    tcase_add_loop_test(tests, density_has_that_mass_and_mean, 0, DISTRIBUTION_COUNT);
    tcase_add_test(tests, null_outcomes_are_left_out);
}
