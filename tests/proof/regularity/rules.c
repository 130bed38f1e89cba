#include "proof/regularity/regularity.h"
#include "support/cases.h"
#include "support/suite.h"

/* Each rule accepts the proof for the first loss, and rejects the same proof for the second. */
static const struct {
    const Rule *rule;
    const char *statement, *hints, *random, *losses[2];
} proofs[] = {
    {&rule_holder_gradient, "A2", "", "", {"abs(x)^2.5", "abs(x)^1.5"}},
    {&rule_holder_gradient, "A2", "", "", {"relu(x)^2", "if(x < 0, x^2, x^2 + 1e-30)"}},
    {&rule_holder_gradient, "A2", "", "", {"log(x^2 + 1)", "exp(log(x + 5))"}},
    {&rule_holder_gradient, "A2", "", "random Z ~ student(3)", {"abs(x - Z)", "abs(x*Z)"}},
    {&rule_unbiased, "A3", "", "", {"abs(x)^3", "relu(x) - relu(-x)"}},
    {&rule_unbiased, "A3", "", "random Z ~ student(3)", {"relu(x - Z)", "sign(x - Z)"}},
    {&rule_unbiased,
     "A3",
     "",
     "random Z ~ normal(0, 1)",
     {"x^2\ngradient 2*x + Z", "x^2\ngradient 2*x + Z^2"}},
    {&rule_bounded_moment, "A4", "", "", {"abs(x)", "sqrt(abs(x))"}},
    {&rule_bounded_moment, "A4", "", "random Z ~ student(2)", {"x*sqrt(abs(Z))", "x*Z"}},
    {&rule_kink, "A2", "1;1", "", {"abs(x - 1)", "relu(x - 1) + log1p(exp(-abs(x - 1)))"}},
    {&rule_kink, "A2", "0;1", "alpha 1/2", {"abs(x)^1.4", "abs(x)^1.5"}},
    {&rule_kink, "A3", "0;1", "", {"abs(x)", "abs(x)^1.5"}},
    {&rule_kink, "convex", "0;1", "", {"sign(x)", "abs(x)"}},
    {&rule_kink, "A2", "0;1", "random Z ~ poisson(1)", {"abs(x - Z)", "abs(x - Z)*Z"}},
    {&rule_kink_between, "A2", "0.73;0.74", "", {"abs(x - cos(x))", "abs(x - cos(x))^3"}},
    {&rule_kink_between,
     "A2",
     "0.73;0.74",
     "",
     {"relu(x - cos(x))", "relu(x - cos(x)) - abs(exp(x) - exp(cos(x)))/(2*exp(x))"}},
    {&rule_bias, "A3", "1", "", {"x^2\ngradient x", "x^2\ngradient 2*abs(x)"}},
    {&rule_unbounded_moment, "A4", "0;1", "", {"sqrt(abs(x))", "abs(x)"}},
    {&rule_nonexistent, "A1", "2", "random Z ~ exponential(2)", {"exp(x*Z)", "exp(x*Z/2)"}},
    {&rule_nonexistent,
     "A1",
     "0;-2",
     "random Z ~ normal(0, 1)",
     {"log(x^2 + Z^3 + 5)", "log(x^2 + Z^3 + 9)"}},
    {&rule_nonexistent,
     "A1",
     "0;3",
     "random Z ~ uniform(0, 4)",
     {"log(x^2 - Z^3 + 9)", "1/(x^2 + sin(Z - 3))"}},
    {&rule_sign_change,
     "A1",
     "1;2",
     "",
     {"1/(exp(x) - 2 - x)", "1/(exp(x) - x - 1/2 + sin(x)/9) + 1/(x + 4)"}},
};

static bool accepts(size_t row, size_t loss, size_t dropped_hints)
{
    g_autofree char *text =
        g_strdup_printf("param x\n%s\nloss %s", proofs[row].random, proofs[row].losses[loss]);
    const Model *model = test_model(text);
    g_auto(GStrv) words = g_strsplit(proofs[row].hints, ";", 0);
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = dropped_hints; i < g_strv_length(words); i++)
        array_push(items, test_expr(model, words[i]));
    ExprList hints = expr_list_of(model->dag, items);
    const Rule *rule = proofs[row].rule;
    const Proof *proof = rule == &rule_nonexistent || rule == &rule_sign_change
                             ? nonexistence_proof(model->dag, rule, hints, 0, 0)
                             : proof_new(model->dag, rule->name, hints);
    return ledger_submit(test_ledger(model), model_statement(model, proofs[row].statement), proof);
}

START_TEST(rule_rejects_a_false_proof)
{
    ck_assert_msg(accepts((size_t)_i, 0, 0), "%s", proofs[_i].losses[0]);
    ck_assert_msg(!accepts((size_t)_i, 1, 0), "%s", proofs[_i].losses[1]);
    if (*proofs[_i].hints)
        ck_assert(!accepts((size_t)_i, 0, 1));
}
END_TEST

START_TEST(hints_must_be_constants)
{
    const Model *model = test_model("param x\nloss abs(x)");
    Dag *dag = model->dag;
    Expr one = expr_integer(dag, 1);
    Expr damaged[] = {model->t, model->parameters.items[0], expr_failed(dag), expr_undefined(dag)};
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++) {
        const Proof *proof = proof_new(dag, rule_kink.name, EXPR_LIST(dag, damaged[i], one));
        ck_assert(!ledger_submit(test_ledger(model), model_statement(model, "A2"), proof));
    }
}
END_TEST

TEST_SUITE(regularity_rules)
{
    tcase_add_loop_test(tests, rule_rejects_a_false_proof, 0, G_N_ELEMENTS(proofs));
    tcase_add_test(tests, hints_must_be_constants);
}
