#include "law/gaussian.h"
#include "calculus/expectation.h"
#include "calculus/values.h"
#include "expr/transform.h"
#include "support/cases.h"
#include "support/suite.h"

static const struct {
    const char *integrand;
    size_t dimensions;
} integrands[] = {
    {"exp(dot(w, z))", 1},
    {"z[1]*z[2]*cos(dot(w, z) + 1)", 1},
    {"dot(z, z)*exp(dot(w, z))*sin(z[1] - 2*z[3])", 2},
    {"(exp(dot(w, z)) - y)^2*z[2]", 1},
    {"z[3]^2*exp(w[1]*z[1] + w[2]*z[2])*cos(w[3]*z[2] + w[1]*z[4])", 2},
    {"norm(z - 1/2)^2*cos(dot(w, z))*exp(z[2])", 2},
    {"S*z[1]*exp(S*dot(w, z))", 2},
};

static size_t most_variables(Dag *dag, Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    size_t most = 0;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        ExprList variables =
            expr_free_variables(dag, (ExprList){node->operands, node->kind == EXPR_EXPECT});
        size_t count = 0;
        for (size_t j = 0; j < variables.count; j++)
            count += variables.items[j]->role == ROLE_RANDOM;
        most = MAX(most, count);
    }
    return most;
}

/* These have closed forms, which come from eliminating one variable after another. */
START_TEST(reduced_mean_is_the_same_in_fewer_dimensions)
{
    const Model *model = test_model("param w[4]\nrandom S ~ rademacher\nrandom z[4] ~ normal(1/2, "
                                    "2/3)\nrandom y ~ normal(z[1] + z[4], 1)\nloss w[1]");
    Calculus *calculus = derived_calculus(derived_new(model));
    Expr mean = expr_expect(model->dag, test_expr(model, integrands[_i].integrand));
    Expr reduced = gaussian_reduce(model->dag, model->laws, mean);
    ck_assert_uint_eq(most_variables(model->dag, reduced), integrands[_i].dimensions);
    Expr sides[] = {with_closed_means(calculus, mean), with_closed_means(calculus, reduced)};
    ck_assert(!expr_has(sides[0], HAS_EXPECT) && !expr_has(sides[1], HAS_EXPECT));
    for (int x = 0; x < 2; x++)
        assert_close(value_at(model, sides[1], x), value_at(model, sides[0], x), 1e-9,
                     integrands[_i].integrand);
}
END_TEST

/* E z_1^2 |w.z| = sqrt(2/pi) (|w| + w_1^2/|w|). */
START_TEST(kink_needs_no_derivative)
{
    const Model *model =
        test_model("param w[5]\nrandom z[5] ~ normal(0, 1)\nloss z[1]^2*abs(dot(w, z))");
    Expr objective = derived_objective(derived_new(model))->values.items[0];
    assert_close(value_at(model, objective, 1),
                 value_at(model, test_expr(model, "sqrt(2/pi)*(norm(w) + w[1]^2/norm(w))"), 1),
                 1e-12, "F");
    assert_close(value_at(model, objective, 0), 0, 1e-12, "F(0)");
}
END_TEST

TEST_SUITE(gaussian)
{
    tcase_add_loop_test(tests, reduced_mean_is_the_same_in_fewer_dimensions, 0,
                        G_N_ELEMENTS(integrands));
    tcase_add_test(tests, kink_needs_no_derivative);
}
