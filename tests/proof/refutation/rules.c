#include "expr/transform.h"
#include "proof/refutation/refutation.h"
#include "support/cases.h"
#include "support/suite.h"

/* Hints are typed in the case's first parameter, which stands for t, and separated by `;`. */
typedef struct {
    const char *text, *name;
    const Rule *rule;
    const char *hints;
    uint8_t demand;
    bool integers, holds;
} Attempt;

#define LINE "param x\nloss x^2\n"
#define CUBIC "param x\nloss x^3/3 - 2*x\ncondition c: x <= C*grad(F)^2 for some C"
#define SADDLE "param x, y\nloss x^4 + y^2"
#define NOISY "param x\nrandom S ~ rademacher\nloss x^4/4 + S*x\nalpha 1/2"
#define FACTORED "param x, y\nrandom S ~ finite {1: 1/3, -1: 2/3}\nloss softplus(S*x*y)"
#define SQUARES "param x, y\nrandom S ~ rademacher\nloss (x*y - 1 - S)^2"
#define UNIFORM "param x\nrandom Z ~ uniform(0, 1)\nloss x^2\n"

static const Attempt attempts[] = {
    {LINE "claim c: F <= 4", "c", &rule_point, "3", 0, false, true},
    {LINE "claim c: F <= 4", "c", &rule_point, "2", 0, false, false},
    {LINE "claim c: F < 4", "c", &rule_point, "2", 0, false, true},
    {LINE "claim c: F <= 4 for x in [-2, 2]", "c", &rule_point, "3", 0, false, false},
    {LINE "claim c: F <= 4 for params in ball(2)", "c", &rule_point, "3", 0, false, false},
    {LINE "claim c: abs(s) <= s for s in [0, inf]", "c", &rule_point, "0;-1", 0, false, false},
    {LINE "claim c: F <= 4", "c", &rule_point, "x + 3", 0, false, false},
    {LINE "claim c: F <= 4", "c", &rule_point, "3;3", 0, false, false},
    {LINE "claim c: F <= 4", "c", &rule_point, "3", 1, false, false},
    {LINE "claim c: F - F_star <= 9", "c", &rule_point, "3", 0, false, false},
    {LINE "claim c: F - F_star <= 9", "c", &rule_point, "4", 0, false, true},
    {LINE, "bounded_moment", &rule_point, "1e9", 0, false, false},
    {LINE, "A2", &rule_point, "0", 0, false, false},
    {"param x\nloss cos(x)", "convex", &rule_point, "0", 0, false, true},
    {"param x\nloss -abs(x)", "convex", &rule_point, "-1;1", 1, false, true},
    {"param x\nloss abs(x)", "convex", &rule_point, "-1;1", 1, false, false},
    {"param x\nloss if(abs(x) <= 0, -x^2, x^2)", "convex", &rule_point, "0", 0, false, false},
    {UNIFORM "claim c: Z <= 0.9", "c", &rule_point, "0;0.95", 0, false, true},
    {UNIFORM "claim c: Z <= 1", "c", &rule_point, "0;2", 0, false, false},
    {UNIFORM "claim c: sign(2*Z - 1)^2 == 1", "c", &rule_point, "0;1/2", 0, false, false},

    {SADDLE, "lipschitz", &rule_curve, "x;0", 0, false, true},
    {SADDLE, "lipschitz", &rule_curve, "0;x", 0, false, false},
    {SADDLE, "lipschitz", &rule_curve, "x;0;1;0", 0, false, true},
    {SADDLE, "lipschitz", &rule_curve, "x;0;0;1", 0, false, false},
    {SADDLE, "lipschitz", &rule_curve, "x;0;0;0", 0, false, false},
    {SADDLE, "lipschitz", &rule_curve, "x;0;1", 0, false, false},
    {SADDLE, "lipschitz", &rule_curve, "x;y", 0, false, false},
    {SADDLE, "lipschitz", &rule_curve, "x;sqrt(1 - x)", 0, false, false},
    {SADDLE, "lipschitz", &rule_curve, "x", 0, false, false},
    {SADDLE, "A2", &rule_curve, "x;0", 0, false, false},
    {SADDLE, "A2", &rule_curve, "0;0;x;0", 1, false, false},
    {SADDLE, "A2", &rule_limit, "x;0;0;0", 0, false, false},
    {"param x\nloss abs(x)^1.5", "A2", &rule_curve, "1/x", 0, false, true},
    {"param x\nloss abs(x)^1.5\nalpha 1/2", "A2", &rule_curve, "1/x", 0, false, false},
    {SADDLE, "l0_l1", &rule_curve, "x;0", 0, false, false},
    {"param x\nloss exp(x)", "l0_l1", &rule_curve, "x", 0, false, false},
    {LINE "condition c: x <= C for x in [0, 5] for some C", "c", &rule_curve, "x", 0, false, false},
    {"param x\nloss sin(x^2)", "l0_l1", &rule_curve, "sqrt(2*pi*x + pi/2)", 0, true, true},
    {"param x\nloss sin(x^2)", "l0_l1", &rule_curve, "sqrt(2*pi*x + pi/2)", 0, false, false},
    {NOISY, "A5", &rule_curve, "x;x + 1", 3, false, true},
    {NOISY, "A5", &rule_curve, "x;exp(x)", 3, false, false},
    {NOISY, "A5", &rule_curve, "x", 0, false, false},
    {NOISY, "holder", &rule_curve, "x;x", 0, false, false},

    {CUBIC, "c", &rule_root, "1.414;0.01", 0, false, true},
    {CUBIC, "c", &rule_root, "1.5;0.01", 0, false, false},
    {CUBIC, "c", &rule_root, "-1.414;0.01", 0, false, false},
    {CUBIC, "c", &rule_root, "1.414;0", 0, false, false},
    {CUBIC, "c", &rule_root, "1.414;-0.01", 0, false, false},
    {CUBIC, "bounded_moment", &rule_root, "1.414;0.01", 0, false, false},

    {"param x\nloss x^4 - 2*x^2 + x/2\ncondition c: relu(x) <= C*(F - F_star) for some C", "c",
     &rule_root, "0.93;0.01", 0, false, false},

    {FACTORED, "affine_variance", &rule_limit, "x;y/x;0;0.693;0;0.01", 0, false, true},
    {FACTORED, "affine_variance", &rule_limit, "x;y/x;0;0.8;0;0.01", 0, false, false},
    {FACTORED, "affine_variance", &rule_limit, "x;y/x;0;0.693", 0, false, false},
    {SQUARES, "affine_variance", &rule_limit, "x;y/x;0;1", 0, false, true},
    {SQUARES, "affine_variance", &rule_limit, "x;1/(y*x);0;1", 0, false, false},
    {FACTORED, "affine_variance", &rule_limit, "x;y/x;0", 0, false, false},
    {SQUARES "+ x^4", "affine_variance", &rule_limit, "x;y/x;0;1", 0, false, false},
    {SADDLE "\ncondition c: x^2 <= C*(x*y)^2 for x in [0, 9] for some C", "c", &rule_limit,
     "x;y;0;0", 0, false, false},
    {SADDLE "\ncondition c: x^2 <= C*(x*y)^2 for x in [0, inf] for some C", "c", &rule_limit,
     "x;y;0;0", 0, false, true},
    {SADDLE "\ncondition c: x*y < C for some C", "c", &rule_limit, "x;y;0;0", 0, false, false},
};

START_TEST(accepts_only_what_refutes)
{
    const Attempt *attempt = &attempts[_i];
    const Model *model = test_model(attempt->text);
    g_auto(GStrv) words = g_strsplit(attempt->hints, ";", -1);
    size_t count = g_strv_length(words);
    Expr *hints = DAG_NEW(model->dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        hints[i] = expr_replace(model->dag, test_expr(model, words[i]), model->parameters.items[0],
                                model->t);
    Proof *proof = proof_new(model->dag, attempt->rule->name, (ExprList){hints, count});
    Ledger *ledger = test_ledger(model);
    const Statement *statement = model_statement(model, attempt->name);
    ck_assert(!ledger_submit(ledger, statement, proof));

    proof_set_bytes(model->dag, proof, (uint8_t[]){attempt->demand, 0, attempt->integers}, 3);
    ck_assert_msg(ledger_submit(ledger, statement, proof) == attempt->holds, "%s at %s in %s",
                  attempt->name, attempt->hints, attempt->text);
    ck_assert_int_eq(ledger_conclusion(ledger, statement)->verdict,
                     attempt->holds ? VERDICT_REFUTED : VERDICT_UNKNOWN);
}
END_TEST

TEST_SUITE(refutation_rules)
{
    tcase_add_loop_test(tests, accepts_only_what_refutes, 0, G_N_ELEMENTS(attempts));
}
