#include "expr/print.h"
#include "search/strategy.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

/* By this family of rules alone, after `convex`, A1 and `lipschitz`. */
static const Conclusion *concluded(const char *text, const char *name)
{
    const Model *model = test_model(text);
    Ledger *ledger = test_ledger(model);
    const char *names[] = {"convex", "A1", "lipschitz", name};
    Effort effort = {.tolerance = 1e-6, .threads = 1};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const Statement *statement = model_statement(model, names[i]);
        for (Stage stage = STAGE_QUICK; stage <= STAGE_POLISH; stage++) {
            if ((ledger_conclusion(ledger, statement)->verdict == VERDICT_PROVED) ==
                (stage == STAGE_POLISH))
                find_inequality(ledger, statement, stage, &effort);
        }
    }
    return ledger_conclusion(ledger, model_statement(model, name));
}

static const Conclusion *about_claim(const char *claim)
{
    g_autofree char *text = g_strdup_printf(
        "param x, y, z\nrandom U ~ uniform(0, 2)\nloss x^2 + U\nclaim it: %s\n", claim);
    return concluded(text, "it");
}

static const char *const true_claims[] = {
    "exp(x) >= 1 + x",
    "log(1 + x) <= x for x in [0, inf]",
    "log(1 + x) >= x/(1 + x) for x in [-0.5, inf]",
    "sin(x) <= x for x in [0, inf]",
    "cos(x) >= 1 - x^2/2",
    "abs(tanh(x)) <= abs(x)",
    "log(cosh(x)) <= x^2/2",
    "softplus(x) <= log(2) + x/2 + x^2/8",
    "softplus(x) > relu(x)",
    "softplus(x) <= relu(x) + log(2)",
    "x*exp(-x) <= 0.3679",
    "x*log(x) >= x - 1 for x in [1e-30, inf]",
    "atan(x) >= x/(1 + x^2) for x in [0, inf]",
    "x^4 - 4*x + 3 >= 0",
    "x^2/(1 + x^2) < 1",
    "sqrt(1 + x^2) <= 1 + x^2/2",
    "sqrt(1 + x^2) > abs(x)",
    "erf(x) <= 1",
    "1 - erf(x) <= exp(-x^2) for x in [0, inf]",
    "sin(x) >= 2*x/pi for x in [0, pi/2]",
    "x*sigmoid(x) >= -0.2785",
    "exp(x) >= x^3/2 - 1",
    "x^2 + sin(5*x) + 1 > 0",
    "cosh(x) <= exp(x^2/2)",
    "sin(x)^2 + cos(x)^2 == 1",
    "exp(x) <= 1 + x + x^2 for x in [-inf, 1]",
    "log(x) <= sqrt(x) for x in [0.001, inf]",
    "(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3) for x in [0, inf]",
    "x*exp(-x) <= exp(-1)",
    "max(x, 1 - x) >= 1/2",
    "abs(x)^1.5 <= 1 + x^2",
    "exp(2*x) - 4*exp(x) + 4 >= 0",
    "x^2*(2 + sin(x)) >= 3*x - 5",
    "tanh(x) >= x - x^3/3 for x in [0, inf]",
    "x^2 + y^2 + z^2 >= x*y + y*z + x*z",
    "x^4 + y^4 + 1 >= 4*x*y - 1",
    "abs(x + y) <= abs(x) + abs(y)",
    "norm([x + z, y + 1]) <= norm([x, y]) + norm([z, 1])",
    "abs(dot(params, [1, 2, 2])) <= 3*norm(params)",
    "norm(params) <= norm1(params)",
    "x^3 + y^3 + z^3 >= 3*x*y*z for x in [0, inf], y in [0, inf], z in [0, inf]",
    "x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2",
    "exp(x) >= exp(y)*(1 + x - y)",
    "abs(sin(x) - sin(y)) <= abs(x - y)",
    "logsumexp(params) >= max(x, y)",
    "logsumexp([x, y]) <= max(x, y) + log(2)",
    "x*log(x/y) >= x - y for x in [0.01, inf], y in [0.01, inf]",
    "x*y <= exp(x - 1) + y*log(y) for y in [0.01, inf]",
    "x + 2*y + 2*z <= 3 for params in ball(1)",
    "x^2 + y^2 + x*sin(y) >= -1/4",
    "x^2 + y^2 >= 2*tanh(x*y)",
    "lambda_min([[2 + sin(x), 1/2], [1/2, 2 + cos(y)]]) > 0",
    "norm([[x, y], [y, z]]) <= normF([[x, y], [y, z]])",
    "x*y/(1 + x^2 + y^2) <= 1/2",
    "sqrt(x*y) <= (x + y)/2 for x in [0, inf], y in [0, inf]",
    "exp(x) + exp(y) >= 2*exp((x + y)/2)",
    "exp(x) + exp(y) + exp(-x - y) >= 3",
    "(x^2 + y^2)*exp(-x^2 - 2*y^2) <= 0.37",
    "softplus((x + y)/2) <= (softplus(x) + softplus(y))/2",
    "relu(x + y) <= relu(x) + relu(y)",
    "cos(x*y) + x^2 + y^2 - x*sin(y) >= 1",
    "x*y*z <= 0.2 for params in ball(1)",
    "norm([[x, y, 1], [y, z, x], [1, x, y]]) <= 2.4 for params in ball(1)",
    "E(softplus(U*x)) >= softplus(x)",
    "E(sigmoid(U*x)^2) >= E(sigmoid(U*x))^2",
    "F - F_star == x^2",
    "E(tanh(x - U)) >= 0 for x in [1.5, inf]",
    "(x - 1)^2 + (y - 1)^2 <= 8*((1 - x)^2 + 100*(y - x^2)^2) for x in [0, 2], y in [0, 2]",
    "(x - log(2))^2 <= 2*(exp(x) - 2*x - 2 + 2*log(2)) for x in [0, inf]",
};

START_TEST(true_claim_is_proved)
{
    const Conclusion *conclusion = about_claim(true_claims[_i]);
    ck_assert_msg(conclusion->verdict == VERDICT_PROVED, "%s", true_claims[_i]);
    ck_assert_ptr_nonnull(conclusion->reason);
}
END_TEST

/* Each fails where samples are unlikely to look, or is undefined somewhere. */
static const char *const false_claims[] = {
    "exp(x) > 1 + x",
    "exp(x) >= 1 + x + 1e-40",
    "x^2 + 1 >= 2*exp(-(1e12*(x - 0.3137))^2)",
    "(x^2 - 2)^2 >= 1e-60",
    "x^2 + 1 >= 1e-900*x^4",
    "log(x^2 + 2) <= 1e6",
    "x^2 + y^2 >= (2 + 1e-30)*x*y",
    "(x - y^3)^2 + 1 >= 1e-200*y^2",
    "x/x == 1",
    "sqrt(x)^2 >= -1",
    "1/(x^2 + y^2) > 0",
    "if(x == pi, -1, 1) >= 0",
    "x + 2*y + 2*z <= 3 - 1e-25 for params in ball(1)",
    "norm([[x, y], [y, -x]]) < 1 for params in ball(1)",
    "E(softplus(U*x)) > softplus(x)",
};

START_TEST(false_claim_is_not_proved)
{
    ck_assert_msg(about_claim(false_claims[_i])->verdict == VERDICT_UNKNOWN, "%s",
                  false_claims[_i]);
}
END_TEST

#define POINTS "random (y, x) ~ finite {(1, [1, 0]), (-1, [1, 0]), (1, [0, 2]), (-1, [0, 2])}\n"

static const struct {
    const char *text, *name;
    double best;
    const char *exact; /* or NULL */
} constants[] = {
    {"param x\nloss exp(x)", "A1", 0, "0"},
    {"param x\nloss exp(x) - 2*x", "A1", 0.6137056388801094, "2 - 2*log(2)"},
    {"param x\nloss exp(exp(x) - 1) - x", "A1", 1, "1"},
    {"param m, s\nrandom X ~ rademacher\nlet z = (X - m)*exp(-s)\nloss s + log(cosh(z))", "A1",
     0.4113673631732275, NULL},
    {"param w[3]\nloss logsumexp(w)", "lipschitz", 0.5, NULL},
    {"param w[2]\nloss logsumexp([w[1] + w[2], -w[1], w[1] - 2*w[2]])", "lipschitz", 2.25, NULL},
    {"param w[2]\nloss softmax(w)[1]", "lipschitz", 0.19245008972987526, NULL},
    {"param x, y\nloss x^2 + x*y + y^2 - x", "A1", -1.0 / 3, "-1/3"},
    {"param x, y\nloss softplus(-x^3*y) + (x^2 + y^2)/2", "A1", 0.6931471805599453, "log(2)"},
    {"param x, y\nloss (4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2", "A1",
     -1.0316284534898774, NULL},
    {"param w[3]\nloss logsumexp(w) - dot(w, [1/2, 1/4, 1/4])", "A1", 1.0397207708399179, NULL},
    {"param a, b\nloss exp(-a)/2 + exp(-a - b) + a + b/2", "A1", 1.3465735902799727, NULL},
    {"param w\nrandom X ~ uniform(-1, 1)\nloss softplus(w*X)", "A1", 0.6931471805599453, NULL},
    {"param w[2]\n" POINTS "loss softplus(-y*dot(w, x))", "lipschitz", 0.5, NULL},
    {"param w[2]\nloss sqrt(1 + norm(w)^2)", "lipschitz", 1, NULL},
    {"param x\nloss if(abs(x) <= 1, x^2/2, abs(x) - 1/2)", "lipschitz", 1, NULL},
    {"param x\nloss if(x == 0, 1, sin(x)/x)", "lipschitz", 1.0 / 3, NULL},
    {"param x\nrandom S ~ rademacher\nloss x^2 + S*atan(x)", "bounded_variance", 1, "1"},
    {"param x\nloss exp(-x^2)", "bounded_moment", 0.7357588823428847, NULL},
    {"param x\nloss x\ncondition it: x <= C*(1 + x^2) for least C", "it", 0.5, "1/2"},
    {"param x, y, z\nloss x\ncondition it: x*y + y*z <= C*norm(params)^2 for least C", "it",
     0.7071067811865476, NULL},
};

START_TEST(best_constant_is_enclosed)
{
    const Conclusion *conclusion = concluded(constants[_i].text, constants[_i].name);
    ck_assert_int_eq(conclusion->verdict, VERDICT_PROVED);
    double best = constants[_i].best, value = fmpq_get_d(conclusion->constants->value->value);
    double lo = arf_get_d(conclusion->best->lo, ARF_RND_FLOOR);
    double hi = arf_get_d(conclusion->best->hi, ARF_RND_CEIL);
    ck_assert_double_le(lo, best + 1e-15);
    ck_assert_double_ge(hi, best - 1e-15);
    ck_assert_double_le(hi - lo, 1e-6 * fabs(best));
    double margin = strcmp(constants[_i].name, "A1") ? value - best : best - value;
    ck_assert(margin >= -1e-15 && margin <= 2e-6 * fabs(best));
    if (constants[_i].exact) {
        ck_assert_ptr_nonnull(conclusion->best_exact);
        ck_assert_str_eq(expr_text(test_model("param x\nloss x")->dag, conclusion->best_exact),
                         constants[_i].exact);
    }
}
END_TEST

#define LOGISTIC                                                                                   \
    "param w[2]\n" POINTS "loss softplus(1 - y*dot(w, x)) + w[1]/4 + norm(w)^2/20\nclaim it: "
#define GAP_BELOW(C) "F - F_star <= " #C "*norm(grad(F))^2"

static const struct {
    const char *text, *name;
    bool holds;
} verdicts[] = {
    {"param w[2]\n" POINTS "loss relu(1 - y*dot(w, x)) + norm1(w)", "convex", true},
    {"param w[2]\n" POINTS "let r = y - dot(w, x)\nloss if(abs(r) <= 1, r^2/2, abs(r) - 1/2)",
     "convex", true},
    {"param w[3]\nloss logsumexp(w) + norm(w)^3", "convex", true},
    {"param x, y\nloss x^2 + y^2 + sin(x + y)", "convex", true},
    {"param x, y\nloss x^2 + y^2 + 1.01*sin(x + y)", "convex", false},
    {"param w[2]\n" POINTS "loss -log((1 + erf(y*dot(w, x)))/2)", "convex", true},
    {"param x\nloss -log(1 - erf(x^2))", "convex", true},
    {"param x\nloss -log(1 + erf(x^2))", "convex", false},
    {"param x\nloss x^2 - abs(x)", "convex", false},
    {"param x\nloss x*log(x)", "convex", false},
    {"param x\nloss abs(x)", "lipschitz", false},
    {"param x\nloss if(x < 0, 0, 1)", "lipschitz", false},
    {"param m\nrandom X ~ normal(0, 2)\nloss m^2/2 - log(cosh(m*X))", "A1", true},
    {"param m\nrandom X ~ normal(0, 2)\nloss m^2/2 - log(cosh(m*X))", "lipschitz", true},
    {"param a, b\nrandom T ~ finite {0.5, 1, 3}\nlet z = exp(a)*(log(T) - b)\nloss exp(z) - z - a",
     "A1", true},
    {"param a, b\nlet z = exp(a)*(1 - b)\nloss exp(z) - z - a", "A1", false},
    {"param m, s\nrandom X ~ normal(0, 1)\nlet z = (X - m)/softplus(s)\nloss log(softplus(s)) + z "
     "+ exp(-z)",
     "A1", true},
    {LOGISTIC GAP_BELOW(5), "it", true},
    {LOGISTIC GAP_BELOW(1), "it", false},
    {LOGISTIC "norm(grad(F))^2 <= 2*(F - F_star)", "it", true},
    {LOGISTIC "norm(grad(F))^2 <= (F - F_star)/2", "it", false},
    {"param w\nloss softplus(w) + softplus(-2*w)\nclaim it: " GAP_BELOW(4) " for w in [-3, 3]",
     "it", true},
    {"param a, w\nloss (a*tanh(w) - tanh(1))^2 + (w - 1)^2\ncenter [1, 1]\n"
     "claim it: norm(params - [1, 1])^2 <= 5*F for params in ball(1/2)",
     "it", true},
    {"param w\nrandom X ~ laplace(0, 1)\nloss log(cosh(w*X)) - log(1 + w^2)", "A1", true},
    {"param w\nrandom X ~ laplace(0, 1)\nloss log(cosh(w*X)) - 1.01*w", "A1", false},
    {"param x[2]\nrandom Z[2] ~ rademacher\nloss norm(x - Z)^2\ngradient (x - Z)/max(1, norm(x - "
     "Z))",
     "bounded_moment", true},
    {"param x\nloss 1/(x^2 - 2*x + 1 + 1e-40)", "lipschitz", true},
    {"param x\nloss x^2 + 1/x^2", "A1", false},
    {"param x\nloss -log(1 + x^2)", "A1", false},
};

START_TEST(statement_is_proved_only_if_true)
{
    ck_assert_int_eq(concluded(verdicts[_i].text, verdicts[_i].name)->verdict,
                     verdicts[_i].holds ? VERDICT_PROVED : VERDICT_UNKNOWN);
}
END_TEST

START_TEST(best_constant_is_near_under_quadrature)
{
    const Conclusion *conclusion =
        concluded("param m\nrandom X ~ normal(0, 1)\nloss log(cosh(m - X))", "lipschitz");
    double lo, hi, best = 0.6057055096; /* E sech(X)^2 */
    interval_get_doubles(&lo, &hi, conclusion->best);
    ck_assert(lo <= best + 1e-10 && best <= hi && hi - lo < 1e-3 * best);
}
END_TEST

START_TEST(open_statement_says_where_it_holds)
{
    const Conclusion *conclusion = concluded("param x\nloss x^4", "lipschitz");
    ck_assert_str_eq(conclusion->reason, "it holds on the ball of radius 64 with L = 49200");
}
END_TEST

START_TEST(rules_reject_constants_that_are_not_proved)
{
    const Model *model = test_model("param x\nloss x^2 + 1");
    Ledger *ledger = test_ledger(model);
    Dag *dag = model->dag;
    const Proof *premises[] = {proof_new(dag, "domain", (ExprList){0}),
                               proof_new(dag, "range", (ExprList){0})};
    static const struct {
        const char *rule;
        StatementKind kind;
        slong rounded, exact;
        size_t premise_count;
        bool holds;
    } tries[] = {
        {"lower bound", STATEMENT_A1, 1, 1, 1, false},
        {"lower bound", STATEMENT_A1, 2, 2, 2, false},
        {"lower bound", STATEMENT_A1, 2, 1, 2, false},
        {"lower bound", STATEMENT_A5, 1, 1, 2, false},
        {"lower bound", STATEMENT_A1, 1, 1, 2, true},
        {"lower bound", STATEMENT_A1, 2, 2, 1, false},
        {"constant", STATEMENT_LIPSCHITZ, 1, 1, 2, false},
        {"constant", STATEMENT_LIPSCHITZ, 1, 2, 2, false},
        {"constant", STATEMENT_L0_L1, 2, 2, 2, false},
        {"claim", STATEMENT_LIPSCHITZ, 2, 2, 2, false},
        {"constant", STATEMENT_LIPSCHITZ, 2, 2, 2, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        Proof *proof =
            proof_new(dag, tries[i].rule,
                      EXPR_LIST(dag, expr_integer(dag, tries[i].rounded),
                                expr_integer(dag, tries[i].exact), expr_integer(dag, 0)));
        proof_set_premises(dag, proof, premises, tries[i].premise_count);
        ck_assert_msg(ledger_submit(ledger, &model->statements[tries[i].kind], proof) ==
                          tries[i].holds,
                      "try %zu", i);
    }
}
END_TEST

START_TEST(paper_case_meets_its_expectations)
{
    static const char *const names[] = {"linear_regression", "ffn", "rnn", "poisson",
                                        "ffn_noiseless"};
    g_autofree char *path = g_strdup_printf(SOURCE_ROOT "/cases/%s.case", names[_i]);
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    const Model *model = test_model(text);
    g_autoptr(GString) only = g_string_new("A1");
    for (size_t i = 1; i < model->statement_count; i++)
        g_string_append_printf(only, ",%s", model->statements[i].name);
    Ledger *ledger = test_decide(model, only->str)->ledger;
    for (size_t i = 0; i < model->statement_count; i++) {
        const Statement *statement = &model->statements[i];
        ck_assert_msg(!statement->expected ||
                          ledger_conclusion(ledger, statement)->verdict == statement->expected,
                      "%s", statement->name);
    }
}
END_TEST

TEST_SUITE(inequality_search)
{
    tcase_add_loop_test(tests, true_claim_is_proved, 0, G_N_ELEMENTS(true_claims));
    tcase_add_loop_test(tests, false_claim_is_not_proved, 0, G_N_ELEMENTS(false_claims));
    tcase_add_loop_test(tests, best_constant_is_enclosed, 0, G_N_ELEMENTS(constants));
    tcase_add_loop_test(tests, statement_is_proved_only_if_true, 0, G_N_ELEMENTS(verdicts));
    tcase_add_test(tests, best_constant_is_near_under_quadrature);
    tcase_add_test(tests, open_statement_says_where_it_holds);
    tcase_add_test(tests, rules_reject_constants_that_are_not_proved);
    tcase_add_loop_test(tests, paper_case_meets_its_expectations, 0, 5);
}
