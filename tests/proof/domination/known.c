#include "proof/domination/known.h"
#include "expr/transform.h"
#include "proof/domination/combine.h"
#include "proof/domination/constant.h"
#include "proof/domination/statement.h"
#include "search/inequality/prove.h"
#include "support/cases.h"
#include "support/suite.h"

/* For the first, most of the inequalities are tight somewhere. */
static const struct {
    const char *text;
    size_t least_count;
} models[] = {
    {"param x\nrandom Z ~ rademacher\nloss (x - 3 - Z)^2/4 + 5\n", 24},
    {"param x\nrandom Z ~ finite {1, 3}\nloss softplus(Z*x) + x^2/8 - x\n", 22},
    {"param x\nloss sin(x) + x^2/4\ngradient 2*grad(f) + 1\n", 15},
};

START_TEST(known_inequalities_hold)
{
    const Model *model = test_model(models[_i].text);
    Dag *dag = model->dag;
    Ledger *ledger = test_decide(model, "A1,A5")->ledger;
    Expr infimum = expr_from_arf(dag, ledger_conclusion(ledger, model->statements)->best->lo);
    size_t count = 0;
    const Known *known = known_inequalities(ledger, &count);
    ck_assert_uint_ge(count, models[_i].least_count);
    for (size_t i = 0; i < count; i++) {
        Expr excess = expr_replace(dag, known[i].excess, model->f_star, infimum);
        for (slong x = -24; x <= 24; x++) {
            Expr value = constant_below_value(model, excess, model->parameters,
                                              EXPR_LIST(dag, expr_fraction(dag, x, 2)));
            ck_assert_msg(constant_is_less(value, expr_fraction(dag, 1, 10000)), "%zu at %ld", i,
                          x);
        }
    }
}
END_TEST

/* mu = 1/2 and L = 3/4. */
static const struct {
    const char *claim;
    bool holds;
} claims[] = {
    {"F - F_star <= grad(F)^2", true},
    {"F - F_star <= 0.99*grad(F)^2", false},
    {"grad(F)^2 <= 1.51*(F - F_star)", true},
    {"grad(F)^2 <= F - F_star", false},
    {"hess(F) >= 1/2", true},
    {"hess(F) >= 0.51", false},
    {"F > F_star", false},
};

START_TEST(only_true_claims_are_combinations)
{
    const Model *model = test_model(
        test_printf("param x\nloss softplus(x) + x^2/4\nclaim c: %s\n", claims[_i].claim));
    Dag *dag = model->dag;
    Ledger *ledger = test_decide(model, "A1,lipschitz")->ledger;
    const Statement *claim = model_statement(model, "c");
    Posed posed;
    ck_assert(pose_statement(&posed, ledger, claim));
    const Proof *premises[] = {
        find_domain(&posed.problem.scope, posed.domain, &(Budget){WORK_QUICK, NULL}),
        proof_new(dag, PROOF_KNOWN, (ExprList){0})};
    Proof *proof = proof_new(dag, rule_domination.name, (ExprList){0});
    proof_set_premises(dag, proof, premises, 2);
    ck_assert_int_eq(ledger_submit(ledger, claim, proof), claims[_i].holds);
}
END_TEST

START_TEST(a_penalty_gives_the_polyak_lojasiewicz_constant)
{
    /* Far out the logistic loss is flat, so the least C is 1/(2 mu). */
    const Conclusion *conclusion = test_conclusion(
        "param w[4]\nrandom x ~ finite {[1, 2, 0, 1], [2, -1, 1, 0], [-1, -1, 3, 1]}\n"
        "loss softplus(dot(w, x)) + norm(w)^2/20\n"
        "condition c: F - F_star <= C*norm(grad(F))^2 for least C\n",
        "c");
    ck_assert_int_eq(conclusion->verdict, VERDICT_PROVED);
    ck_assert(arf_equal_si(conclusion->best->hi, 5));
    ck_assert(arf_cmp_si(conclusion->best->lo, 4) > 0);
}
END_TEST

TEST_SUITE(known)
{
    tcase_add_loop_test(tests, known_inequalities_hold, 0, G_N_ELEMENTS(models));
    tcase_add_loop_test(tests, only_true_claims_are_combinations, 0, G_N_ELEMENTS(claims));
    tcase_add_test(tests, a_penalty_gives_the_polyak_lojasiewicz_constant);
}
