#include "expr/print.h"
#include "search/strategy.h"
#include "support/cases.h"
#include "support/suite.h"

/* What this strategy concludes alone. */
static const Conclusion *search(const Model *model, const char *name)
{
    Ledger *ledger = test_ledger(model);
    const Statement *statement = model_statement(model, name);
    const Conclusion *conclusion = ledger_conclusion(ledger, statement);
    for (Stage stage = STAGE_QUICK; stage <= STAGE_THOROUGH && !conclusion->verdict; stage++)
        find_refutation(ledger, statement, stage, &(Effort){.threads = 1});
    return conclusion;
}

typedef struct {
    const char *text, *name;
    const char *witness; /* NULL if any will do */
} Example;

#define POISSON "param x\nrandom Y ~ poisson(1)\nrandom Z ~ poisson(1)\nloss exp(x*Z) - Y*Z*x\n"
#define NOISY "param x\nrandom S ~ rademacher\n"
#define NETWORK "param a, w\n"
#define PLANE "param x, y\nloss x^2 + y^2\n"
#define LOGISTIC                                                                                   \
    "param w[2]\nrandom (y, x) ~ finite {(1, [1, 2]), (-1, [2, 1]), (1, [-1, 1]), (-1, [0, 1]), "  \
    "(1, [1, 0])}\nloss softplus(-y*dot(w, x))\n"

static const Example false_statements[] = {
    {POISSON, "l0_l1", "t"},
    {POISSON, "expected_smoothness", "t"},
    {POISSON, "A5", "t"},
    {POISSON "alpha 1/2", "A5", "t"},
    {POISSON "alpha 1/2", "holder", "t"},
    {NOISY "loss x + S*x^3", "A5", "t"},
    {"param x\nloss x^2/2 - 0.5^1100*x^4", "A1", "t"},
    {"param x\nloss x^2/2 - 0.5^1100*x^4", "convex", NULL},
    {"param x\nloss x^2*log(log(x^2 + 3))", "lipschitz", "t"},
    {"param x\nloss abs(x - 1)^1.5", "l0_l1", NULL},
    {"param x\nloss x^2/2 + 1e-16*exp(-(1e9*(x - 0.3137))^2)", "convex", "0.3137"},
    {"param x\nloss x^2 - abs(x - 7)/1000", "convex", NULL},
    {"param x\nloss sin(x^2)", "l0_l1", NULL},
    {NOISY "loss x^2 + 3*sin(x^2) + S*x^2", "affine_variance", NULL},
    {"param x, y\nloss (1 - x)^2 + 100*(y - x^2)^2", "l0_l1", "[t, t^2]"},
    {"param x, y\nloss (y - exp(x))^2 - x", "A1", "[t, exp(t)]"},
    {"param x, y\nloss (x - 1.37*y)^2 - 0.0001*y^2", "A1", NULL},
    {"param m, s\nrandom Z ~ normal(0, 1)\nloss (m + exp(s)*Z)^2/2 - s", "affine_variance", NULL},
    {"param x\nrandom X ~ normal(2, 1)\nloss x^2/2 - log(cosh(x*X))", "bounded_moment", "t"},
    {"param x\nrandom X ~ normal(1, 1)\nloss -log(1 + erf(x*X))", "bounded_variance", "t"},
    {"param x\nrandom X ~ student(1)\nloss log(1 + (X - x)^2)\ncondition c: F <= C for some C", "c",
     "t"},
    {NETWORK "random x ~ normal(0, 1)\nloss (a*tanh(w*x) - tanh(x))^2", "affine_variance",
     "[t, 0.605705/t]"},
    {NETWORK "random x ~ finite {1, -2, 3}\nloss softplus(-a*w*x)", "expected_smoothness", NULL},
    {"param a, w, b\nrandom x ~ finite {1, -2, 3}\nloss (a*sigmoid(w*x) + b - x^2)^2",
     "affine_variance", NULL},
    {"param w\nrandom x ~ normal(0, 1)\nrandom e ~ student(2)\nloss log(1 + (w*x - e)^2)", "convex",
     NULL},
    {"param x, y\nloss x^4 + y^6 + x^2*y^2 - 2.2*x^2*y^3", "A1", NULL},
    {"param x, y, z\nloss sqrt(1 + x^2 + y^2 + z^2) - 1.001*(2*x + 3*y + 6*z)/7", "A1", NULL},
    {PLANE "random Z ~ normal(0, 1)\ncondition c: x <= C*E(1 + (y - x^2 + sin(Z*y))^2*tanh(Z)^2) "
           "for some C",
     "c", "[t, t^2]"},
    {"param x, y\nloss if(x^2 + y^2 == 0, 0, x^2*y/(x^2 + y^2))", "A2", "[1/t, 1/t]"},
    {LOGISTIC "condition c: E(norm(g)^2) <= C*norm(grad(F))^2 for some C", "c", NULL},
    {LOGISTIC "condition c: 1 <= C*lambda_min(hess(F)) for some C", "c", NULL},
    {LOGISTIC "claim c: f <= 100", "c", NULL},
    {"param x\nloss x^4 - 2*x^2 + x/2\ncondition c: F + 2 <= C*grad(F)^2 for some C", "c", NULL},
    {PLANE "claim c: (3*x - 1)^2 + y^2 > 0", "c", "[1/3, 0]"},
    {PLANE "claim c: (x^2 - 2)^2 > 0", "c", "[sqrt(2), 0]"},
    {PLANE "claim c: x + 1e-300*x^2 == x", "c", "[1, 0]"},
    {PLANE "claim c: x*y <= 0.49 for params in ball(1)", "c", NULL},
    {PLANE "claim c: log(1 + s) <= s^0.01 + 1000*exp(-s) for s in [1000, inf]", "c", NULL},
    {PLANE "claim c: sin(x) + sin(sqrt(2)*x) <= 1.999", "c", NULL},
    {"param w[3]\nloss (w[1] + 2*w[2] - w[3])^2 + (w[1] - 3*w[2] + 5*w[3])^2\n"
     "condition c: 1 <= C*lambda_min(hess(F)) for some C",
     "c", NULL},
    {PLANE "claim c: grad(F) == [2*x, 3*y]", "c", "[0, 1]"},
    {"param x\nrandom N ~ poisson(2)\nloss N*sin(x)\ncondition c: abs(g) <= C for some C", "c",
     NULL},
};

START_TEST(refutes_what_is_false)
{
    const Example *example = &false_statements[_i];
    const Model *model = test_model(example->text);
    const Conclusion *conclusion = search(model, example->name);
    ck_assert_msg(conclusion->verdict == VERDICT_REFUTED, "%s of %s", example->name, example->text);
    ck_assert_uint_gt(conclusion->step_count, 0);
    if (example->witness)
        ck_assert_str_eq(expr_list_text(model->dag, conclusion->witness.at), example->witness);
}
END_TEST

static const Example true_statements[] = {
    {"param x\nloss x^4/(1 + (x/1e35)^2)", "lipschitz", NULL},
    {"param x\nloss relu(x) + log1p(exp(-abs(x)))", "convex", NULL},
    {NOISY "loss sqrt(1 + x^2) + S*x^2/2", "A5", NULL},
    {NOISY "loss abs(x - S)^1.5\nalpha 1/2", "holder", NULL},
    {NOISY "loss abs(x - S)^1.5\nalpha 1/2", "A5", NULL},
    {NETWORK "random x ~ finite {1, -2, 3}\nloss softplus(-a*w*x) + a^2 + w^2", "affine_variance",
     NULL},
    {PLANE "claim c: x*y <= 0.5 for params in ball(1)", "c", NULL},
    {PLANE "claim c: x^3 >= 0 for x in [0, inf]", "c", NULL},
    {PLANE "condition c: F - F_star <= C*norm(grad(F))^2 for some C", "c", NULL},
    {"param x\nrandom Z ~ uniform(0, 1)\nloss x^2\nclaim c: (Z - 1/2)^2 > 0", "c", NULL},
    {"param x\nrandom N ~ poisson(2)\nloss x^2\nclaim c: N^2 >= N", "c", NULL},
};

START_TEST(says_what_it_tried_on_what_is_true)
{
    const Example *example = &true_statements[_i];
    const Conclusion *conclusion = search(test_model(example->text), example->name);
    ck_assert_msg(conclusion->verdict == VERDICT_UNKNOWN, "%s of %s", example->name, example->text);
    ck_assert(g_str_has_prefix(conclusion->reason, "not refuted"));
}
END_TEST

START_TEST(gives_the_leading_term_of_each_side)
{
    const Model *model = test_model("param x\nloss exp(x^2)");
    const Witness *witness = &search(model, "l0_l1")->witness;
    ck_assert(witness->is_curve && !witness->integers);
    ck_assert_str_eq(witness->limit, "inf");
    ck_assert_str_eq(expr_text(model->dag, witness->lhs_leading), "4*t^2*exp(t^2)");
    ck_assert_str_eq(expr_text(model->dag, witness->rhs_leading), "2*t*exp(t^2)");
}
END_TEST

START_TEST(a_convex_objective_is_least_where_its_gradient_vanishes)
{
    const char *text = LOGISTIC "condition c: E(norm(g)^2) <= C*(F - F_star) for some C";
    ck_assert_int_eq(test_conclusion(text, "c")->verdict, VERDICT_REFUTED);
}
END_TEST

START_TEST(tries_the_curves_of_the_case)
{
    const Model *model = test_model("param x, y\nloss x^4 + y^4\ncurve [t^2, 3*t]");
    ck_assert_str_eq(expr_list_text(model->dag, search(model, "lipschitz")->witness.at),
                     "[t^2, 3*t]");
}
END_TEST

TEST_SUITE(refutation_search)
{
    tcase_add_loop_test(tests, refutes_what_is_false, 0, G_N_ELEMENTS(false_statements));
    tcase_add_loop_test(tests, says_what_it_tried_on_what_is_true, 0,
                        G_N_ELEMENTS(true_statements));
    tcase_add_test(tests, gives_the_leading_term_of_each_side);
    tcase_add_test(tests, a_convex_objective_is_least_where_its_gradient_vanishes);
    tcase_add_test(tests, tries_the_curves_of_the_case);
}
