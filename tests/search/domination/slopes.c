#include "search/domination/slopes.h"
#include "proof/domination/constant.h"
#include "proof/domination/slopes.h"
#include "proof/goal.h"
#include "support/cases.h"
#include "support/suite.h"

#define POINTS                                                                                     \
    "param w[2]\nrandom (y, x) ~ finite {(1, [1, 2]), (-1, [2, -1]), (1, [-1, -1]), (-1, [1, "     \
    "3])}\n"
#define SEPARABLE "param w[2]\nrandom x ~ finite {[1, 2], [2, -1], [1, 0]}\n"

typedef struct {
    StatementKind kind;
    const char *text;
} Example;

static const Example true_ones[] = {
    {STATEMENT_AFFINE_VARIANCE, POINTS "loss relu(1 - y*dot(w, x))^2"},
    {STATEMENT_AFFINE_VARIANCE, SEPARABLE "loss exp(-dot(w, x))\nbatch 2"},
    {STATEMENT_AFFINE_VARIANCE,
     POINTS "loss abs(sqrt(2)*w[1]*x[1] + w[2]*x[2] - y)^1.5 + w[1]^2/9"},
    {STATEMENT_L0_L1, "param w\nrandom x ~ uniform(0, 1)\nloss exp(w*x - 1) - w*x"},
    {STATEMENT_L0_L1, "param w[2]\nrandom x[2] ~ uniform(-1, 1)\nloss exp(dot(w, x)) + norm(w)^2"},
    {STATEMENT_L0_L1, POINTS "loss cosh(dot(w, x) - y)"},
    {STATEMENT_L0_L1, SEPARABLE "loss exp(dot(w, x)) - 3*dot(w, x)"},
    {STATEMENT_L0_L1, "param w[2]\nloss exp(w[1] - w[2]) + exp(2*w[2] - 2*w[1]) + w[2]^4"},
    {STATEMENT_L0_L1, "param w[2]\nrandom x[2] ~ uniform(-1, 2)\nloss (dot(w, x) - 5)^4"},
    {STATEMENT_AFFINE_VARIANCE,
     "param w[2]\nrandom x[2] ~ normal(1, 1)\nrandom e ~ laplace(0, 1)\nloss (dot(w, x) - e)^4"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom x ~ normal(1, 1)\nloss relu(1 - w*x)^2"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom x ~ normal(1, 1)\nrandom y ~ bernoulli(1/3)\nloss "
                                "y*relu(1 - w*x)^2 + (1 - y)*relu(1 + w*x)^2"},
    {STATEMENT_AFFINE_VARIANCE,
     "param w\nrandom v ~ exponential(1)\nrandom e ~ uniform(0, 1)\nloss v*(w - e)^4"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom e ~ normal(3, 1)\nloss abs(w - e)^1.5"},
    {STATEMENT_AFFINE_VARIANCE, "param w[2]\nrandom x ~ normal(1, 1)\nrandom y ~ "
                                "bernoulli(3/4)\nloss relu(1 - w[1]*x - w[2]*(2*y - 1))^2"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom x ~ uniform(-1/3, 1/2)\nloss -log(1 + erf(w*x))"},
};

static Ledger *founded(const Model *model) { return test_decide(model, "A3")->ledger; }

START_TEST(constants_hold_at_every_point_tried)
{
    const Model *model = test_model(true_ones[_i].text);
    Dag *dag = model->dag;
    Ledger *ledger = founded(model);
    const Statement *statement = &model->statements[true_ones[_i].kind];
    Answer answer = find_by_slopes(ledger, statement);
    ck_assert(ledger_submit(ledger, statement, answer.proof));

    size_t count = 0;
    const Goal *goal = goals_of(ledger, statement, &count);
    Expr excess = expr_sub(dag, goal->lhs, expr_dot(dag, answer.constants, goal->terms.items, 2));
    static const slong grid[] = {1, -2, 7, -20};
    for (size_t k = 0; k < (model->parameters.count == 1 ? 4 : 16); k++) {
        Expr point[] = {expr_fraction(dag, grid[k % 4], 3), expr_fraction(dag, grid[k / 4], 3)};
        Expr least = constant_below_value(model, excess, model->parameters,
                                          (ExprList){point, model->parameters.count});
        ck_assert(constant_is_less(least, expr_integer(dag, 0)));
    }
}
END_TEST

/* Each is false, and lacks one hypothesis. */
static const Example false_ones[] = {
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom z ~ rademacher\nloss z*w^2"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom z ~ finite {-1, 1}\nloss (w + z)^3*z"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom x ~ uniform(0, 1)\nloss exp(w*x)"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom x ~ pareto(1, 3)\nloss (w*x)^2"},
    {STATEMENT_AFFINE_VARIANCE, "param w[2]\nrandom x ~ uniform(0, 1)\nloss relu(w[1]*x - w[2])^2"},
    {STATEMENT_AFFINE_VARIANCE, POINTS "loss dot(w, x)^2\ngradient w.*w"},
    {STATEMENT_AFFINE_VARIANCE, "param a, b\nrandom z ~ finite {0, 2}\nloss (a*b - z)^2"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom v ~ pareto(1, 2)\nloss v*w^2"},
    {STATEMENT_AFFINE_VARIANCE, "param w\nrandom v ~ normal(0, 1)\nloss v*w^2"},
    {STATEMENT_L0_L1, "param w\nloss w^2 + abs(w)"},
    {STATEMENT_L0_L1, "param w\nloss w^2 + abs(w)^1.5"},
    {STATEMENT_L0_L1, "param w\nloss exp(w^2)"},
    {STATEMENT_L0_L1, "param w\nrandom x ~ normal(0, 1)\nloss exp(w*x)"},
    {STATEMENT_L0_L1, "param w\nloss w^2 + sin(w^2)"},
};

START_TEST(false_statements_get_no_proof)
{
    const Model *model = test_model(false_ones[_i].text);
    ck_assert_ptr_null(
        find_by_slopes(founded(model), &model->statements[false_ones[_i].kind]).proof);
}
END_TEST

START_TEST(a_proof_needs_its_hints_and_premises)
{
    const Model *model = test_model(true_ones[0].text);
    Dag *dag = model->dag;
    Ledger *ledger = founded(model);
    const Statement *statement = &model->statements[STATEMENT_AFFINE_VARIANCE];
    const Proof *sound = find_by_slopes(ledger, statement).proof;
    const ExprList hints[] = {{0},
                              EXPR_LIST(dag, expr_integer(dag, -1)),
                              EXPR_LIST(dag, expr_fraction(dag, 1, 2)),
                              model->parameters};
    Proof damaged = *sound;
    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++) {
        damaged.hints = hints[i];
        ck_assert(!ledger_submit(ledger, statement, &damaged));
    }
    ck_assert(!ledger_submit(ledger, statement, proof_new(dag, rule_slopes.name, sound->hints)));
    ck_assert(!ledger_submit(ledger, &model->statements[STATEMENT_BOUNDED_VARIANCE], sound));
}
END_TEST

/* The L that the rule finds, which for the first two is the least; NULL if it must find none. */
static const struct {
    const char *text, *constant;
} curvatures[] = {
    {"param w\nrandom x ~ normal(1, 1)\nloss (w*x - 1)^2", "4"},
    {"param w[2]\nrandom x[2] ~ normal(0, 2)\nloss cos(dot(w, x)) - norm(w)^2", "6"},
    {"param w\nrandom x ~ uniform(0, 1)\nloss exp(w*x)", NULL},
    {"param w\nrandom x ~ uniform(-1, 1)\nloss abs(w*x)", NULL},
    {"param w\nrandom x ~ student(2)\nloss cos(w*x)", NULL},
    {"param w\nrandom x ~ normal(0, 1)\nloss -3*log(1 - erf(w*x))", "6"},
    {"param w\nrandom z ~ uniform(0, 1)\nloss abs(w - 2*z)^1.5", "2.25"},
    {"param w\nrandom z ~ gamma(1/2, 1)\nloss abs(w - z)^1.5", NULL},
    {"param w\nrandom z ~ poisson(1)\nloss abs(w - z)^1.5", NULL},
    {"param w\nrandom z ~ uniform(0, 1)\nrandom y ~ finite {z, z + 1}\nloss abs(w + y - z)^1.5",
     NULL},
};

START_TEST(bounded_curvatures_give_a_lipschitz_constant)
{
    const Model *model = test_model(curvatures[_i].text);
    Ledger *ledger = test_ledger(model);
    ledger_submit(ledger, &model->statements[STATEMENT_LIPSCHITZ],
                  proof_new(model->dag, rule_curvatures.name, (ExprList){0}));
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L"),
                     curvatures[_i].constant ? test_expr(model, curvatures[_i].constant) : NULL);
}
END_TEST

TEST_SUITE(ridge_slopes)
{
    tcase_add_loop_test(tests, constants_hold_at_every_point_tried, 0, G_N_ELEMENTS(true_ones));
    tcase_add_loop_test(tests, false_statements_get_no_proof, 0, G_N_ELEMENTS(false_ones));
    tcase_add_test(tests, a_proof_needs_its_hints_and_premises);
    tcase_add_loop_test(tests, bounded_curvatures_give_a_lipschitz_constant, 0,
                        G_N_ELEMENTS(curvatures));
}
