#include "proof/domination/constant.h"
#include "proof/domination/growth_proof.h"
#include "support/cases.h"
#include "support/suite.h"

static const char plane[] = "param x, y\nloss x^2\n";

static Problem problem_of(const Model *model, const char *lhs, const char *term)
{
    Dag *dag = model->dag;
    return (Problem){derived_new(model), scope_new(model, (Region){0}, NULL), test_expr(model, lhs),
                     EXPR_LIST(dag, expr_integer(dag, 1), test_expr(model, term)), NULL};
}

static Expr value_of(Dag *dag, Majorant m, Expr gauge)
{
    return expr_add(dag, m.constant, expr_mul(dag, m.slope, expr_pow(dag, gauge, m.degree)));
}

START_TEST(arithmetic_stays_above_the_exact_result)
{
    Dag *dag = test_model(plane)->dag;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    Majorant m[2];
    for (size_t i = 0; i < 2; i++) {
        m[i] = majorant_linear(dag, expr_fraction(dag, g_rand_int_range(random, 0, 9), 3),
                               expr_fraction(dag, g_rand_int_range(random, 1, 9), 2));
        m[i].degree = expr_fraction(dag, g_rand_int_range(random, 1, 7), 2);
    }
    for (slong root = 0; root < 12; root++) {
        Expr w = expr_fraction(dag, root * root * root * root, 81); /* its roots are rational */
        Expr a = value_of(dag, m[0], w), b = value_of(dag, m[1], w);
        Expr root_of_a = value_of(dag, majorant_power(dag, m[0], expr_fraction(dag, 1, 2)), w);
        const Expr pairs[][2] = {
            {value_of(dag, majorant_add(dag, m[0], m[1]), w), expr_add(dag, a, b)},
            {value_of(dag, majorant_max(dag, m[0], m[1]), w), constant_max(a, b)},
            {value_of(dag, majorant_mul(dag, m[0], m[1]), w), expr_mul(dag, a, b)},
            {value_of(dag, majorant_power(dag, m[0], expr_integer(dag, 3)), w),
             expr_power_si(dag, a, 3)},
            {expr_mul(dag, root_of_a, root_of_a), a},
        };
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
            ck_assert(constant_is_nonnegative(expr_sub(dag, pairs[i][0], pairs[i][1])));
    }
}
END_TEST

/* The least d with e <= a + b W^d, or NULL if there is none. */
static const struct {
    const char *e, *gauge, *degree;
} degrees[] = {
    {"x*y", "x^4 + y^2", "3/4"},
    {"x^4/(1 + x^2)", "x^2", "1"},
    {"x^3*exp(-x^2)", "y^2", "0"},
    {"exp(x + y)", "exp(2*x) + exp(4*y)", "3/4"},
    {"x^2*y^2", "abs(x*y)", "2"},
    {"y^2*x - x^2", "y^2", "2"},
    {"softplus(x - y)", "x^2 + y^2", "1/2"},
    {"max(x^3, -y^2)", "x^2", "3/2"},
    {"norm([[x^2, 1], [1, y]])", "norm([x, y])", "2"},
    {"if(norm([x, y]) <= 2, x*y, x/norm([x, y]))", "x^2", "0"},
    {"x^3*y^2/max(1, norm([x^3*y^2, y^3]))", "x^2", "0"},
    {"x", "x^4*sign(x)^2", "1/4"},
    {"softplus(x + y)^2*sigmoid(-x - y)", "x^2", "0"},
    {"exp(-x^2)/(1 - erf(x))", "y^2", NULL},
    {"if(abs(x) <= 1, 0, x*y)", "x^2", NULL},
    {"x", "x^2*y^2", NULL},
    {"x", "(x - y)^2", NULL},
    {"exp(x)", "x^2", NULL},
    {"x*y - x^2", "x^2", NULL},
    {"log(x^2)^2", "x^2", NULL},
    {"y", "relu(x)*y^2 + abs(x)", NULL},
};

START_TEST(bounds_have_the_true_degree)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    Problem problem = problem_of(model, degrees[_i].e, degrees[_i].gauge);
    ExprList weights = EXPR_LIST(dag, expr_integer(dag, 0), expr_integer(dag, 1));
    g_auto(GrowthCase) calculus = growth_case_new(
        &problem, &problem.scope, problem_parts(&problem, weights), &(Budget){100000, NULL});
    Majorant bound = growth_upper(calculus.growth, problem.lhs);
    ck_assert_ptr_eq(bound.degree,
                     degrees[_i].degree ? test_expr(model, degrees[_i].degree) : NULL);

    for (slong i = -6; bound.degree && i <= 6; i++) {
        for (slong j = -6; j <= 6; j++) {
            Expr slack = expr_sub(dag, value_of(dag, bound, problem.terms.items[1]), problem.lhs);
            ExprList point =
                EXPR_LIST(dag, expr_fraction(dag, i * i * i, 8), expr_fraction(dag, j * j * j, 8));
            Expr least = constant_below_value(model, slack, model->parameters, point);
            ck_assert(constant_is_less(expr_fraction(dag, -1, 1000000), least));
        }
    }
}
END_TEST

static const Proof *tree(Dag *dag, const char *rule, ExprList hints, const Proof *first,
                         const Proof *second)
{
    Proof *proof = proof_new(dag, rule, hints);
    proof_set_premises(dag, proof, (const Proof *[]){first, second}, second ? 2 : first ? 1 : 0);
    return proof;
}

static bool accepts(const Problem *problem, slong weight, const Proof *cases)
{
    Dag *dag = problem->scope.dag;
    ExprList weights = EXPR_LIST(dag, expr_integer(dag, 0), expr_integer(dag, weight));
    return check_problem(problem, tree(dag, PROOF_GROWTH, weights, cases, NULL), NULL) != NULL;
}

static const Proof *case_with(const Model *model, const char *const terms[3])
{
    Dag *dag = model->dag;
    ExprList list = EXPR_LIST(dag, test_expr(model, terms[0]), test_expr(model, terms[1]),
                              test_expr(model, terms[2]));
    return tree(dag, PROOF_CASE, (ExprList){0}, tree(dag, PROOF_RELATION, list, NULL, NULL), NULL);
}

START_TEST(a_relation_must_be_true_and_defined)
{
    const Model *model = test_model(plane);
    Problem problem = problem_of(model, "x^2", "abs(x^2 - 1)");
    ck_assert(accepts(&problem, 1, case_with(model, (const char *[]){"x^2 - 1", "-x^2", "1"})));
    ck_assert(!accepts(&problem, -1, case_with(model, (const char *[]){"x^2 - 1", "-x^2", "1"})));
    ck_assert(!accepts(&problem, 1, case_with(model, (const char *[]){"x^2 - 1", "-x^4", "1"})));

    /* (x^2 - 1)/y^2 - x^2/y^2 + 1/y^2 is 0 only where it is defined. */
    problem = problem_of(model, "0", "x^2");
    ck_assert(!accepts(&problem, 1,
                       case_with(model, (const char *[]){"(x^2 - 1)/y^2", "-x^2/y^2", "1/y^2"})));
}
END_TEST

START_TEST(a_split_must_cover_every_point)
{
    const Model *model = test_model(plane);
    Dag *dag = model->dag;
    const Proof *plain = tree(dag, PROOF_CASE, (ExprList){0}, NULL, NULL);
    Expr negative = expr_integer(dag, SIGNS_NEGATIVE);
    ExprList by_sign = EXPR_LIST(dag, test_expr(model, "x"), negative);
    ExprList by_root = EXPR_LIST(dag, test_expr(model, "sqrt(x)"), negative);

    Problem true_one = problem_of(model, "x", "exp(x)");
    ck_assert(accepts(&true_one, 1, tree(dag, PROOF_SPLIT, by_sign, plain, plain)));
    ck_assert(!accepts(&true_one, 1, tree(dag, PROOF_SPLIT, by_sign, plain, NULL)));
    ck_assert(!accepts(&true_one, 1, tree(dag, PROOF_SPLIT, by_root, plain, plain)));
    Problem false_one = problem_of(model, "x^2", "exp(x)");
    ck_assert(!accepts(&false_one, 1, tree(dag, PROOF_SPLIT, by_sign, plain, plain)));
}
END_TEST

START_TEST(a_term_that_is_unbounded_below_is_no_gauge)
{
    const Model *model = test_model(plane);
    Problem problem = problem_of(model, "abs(x)", "x^3");
    ck_assert(!accepts(&problem, 1, tree(model->dag, PROOF_CASE, (ExprList){0}, NULL, NULL)));
}
END_TEST

START_TEST(a_mean_that_gains_a_kink_is_not_smooth)
{
    const Model *model = test_model("param x\nrandom Z ~ normal(0, 1)\nloss log(cosh(x - Z))\n");
    Scope scope = scope_new(model, (Region){0}, NULL);
    scope.smooth_means = true;
    ExprList parts = EXPR_LIST(model->dag, expr_expect(model->dag, model->loss));
    g_autoptr(Cell) cell = cell_new(&scope, derived_new(model), parts);
    ck_assert(expr_has(cell_parts(cell).items[0], HAS_SWITCH));
    ck_assert(!cell_scope(cell)->smooth_means);
}
END_TEST

TEST_SUITE(growth)
{
    tcase_add_loop_test(tests, arithmetic_stays_above_the_exact_result, 0, 20);
    tcase_add_loop_test(tests, bounds_have_the_true_degree, 0, G_N_ELEMENTS(degrees));
    tcase_add_test(tests, a_relation_must_be_true_and_defined);
    tcase_add_test(tests, a_mean_that_gains_a_kink_is_not_smooth);
    tcase_add_test(tests, a_split_must_cover_every_point);
    tcase_add_test(tests, a_term_that_is_unbounded_below_is_no_gauge);
}
