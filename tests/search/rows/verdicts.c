#include "generated.h"
#include "proof/rows/evidence.h"
#include "proof/rows/rules.h"
#include "support/cases.h"
#include "support/suite.h"

static const char least_squares[] = "loss (dot(w, x) - y)^2/2";
static const char logistic[] = "loss log(1 + exp(-y*dot(w, x)))";
static const char cauchy[] = "loss log(1 + (y - dot(w, x))^2)";

/* Each proof is accepted on Arb as it is, and refused with one claim changed, or for `other`. */
static const struct {
    const char *loss, *statement, *rule;
    Verdict verdict;
    size_t claim;
    const char *false_claim, *other;
} proofs[] = {
    {logistic, "lipschitz", ROWS_LIPSCHITZ_RULE, VERDICT_PROVED, 0, "0.01", "loss exp(dot(w, x))"},
    {cauchy, "lipschitz", ROWS_LIPSCHITZ_RULE, VERDICT_PROVED, 1, "100", "loss abs(dot(w, x) - y)"},
    {logistic, "bounded_moment", ROWS_BOUNDED_RULE, VERDICT_PROVED, 0, "1", least_squares},
    {cauchy, "bounded_variance", ROWS_BOUNDED_RULE, VERDICT_PROVED, 0, "0.1", least_squares},
    {least_squares, "affine_variance", ROWS_AFFINE_RULE, VERDICT_PROVED, 1, "1.5",
     "loss y*(dot(w, x) - y)^2"},
    {least_squares, "bounded_variance", ROWS_GROWTH_RULE, VERDICT_REFUTED, 0, "10", logistic},
};

static bool is_accepted(const Model *model, const char *name, const Proof *proof)
{
    Ledger *ledger = test_ledger(model);
    size_t count = 0;
    const LedgerEntry *unbiased = ledger_entries(test_decide(model, "A3")->ledger, &count);
    for (size_t i = 0; i < count; i++)
        ledger_submit(ledger, unbiased[i].statement, unbiased[i].proof);
    return ledger_submit(ledger, model_statement(model, name), proof);
}

/* The claims and hints are rationals, which belong to no model's variables. */
static const Proof *moved_to(const Model *model, const Proof *proof)
{
    Evidence evidence;
    ck_assert(evidence_of_proof(&evidence, proof));
    ExprList *lists[] = {&evidence.claims, &evidence.place.at, &evidence.place.other,
                         &evidence.multipliers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        Expr *items = DAG_NEW(model->dag, Expr, lists[i]->count);
        for (size_t j = 0; j < lists[i]->count; j++)
            items[j] = expr_rational(model->dag, lists[i]->items[j]->value);
        lists[i]->items = items;
    }
    evidence.caps = NULL;
    return evidence_to_proof(model->dag, proof->rule, &evidence);
}

START_TEST(each_rule_accepts_a_true_proof_and_no_false_one)
{
    const char *name = proofs[_i].statement;
    const Model *model = model_on_data("w[10]", 40, 10, proofs[_i].loss);
    Ledger *ledger = test_decide(model, name)->ledger;
    ck_assert_int_eq(ledger_conclusion(ledger, model_statement(model, name))->verdict,
                     proofs[_i].verdict);
    size_t count = 0;
    const LedgerEntry *entry = ledger_entries(ledger, &count);
    while (entry->statement != model_statement(model, name))
        entry++;
    ck_assert_str_eq(entry->proof->rule, proofs[_i].rule);
    ck_assert(is_accepted(model, name, entry->proof));

    Proof forged = *entry->proof;
    forged.hints = expr_list(model->dag, forged.hints.items, forged.hints.count);
    ((Expr *)forged.hints.items)[proofs[_i].claim] = test_expr(model, proofs[_i].false_claim);
    ck_assert(!is_accepted(model, name, &forged));

    const Model *other = model_on_data("w[10]", 40, 10, proofs[_i].other);
    ck_assert(!is_accepted(other, name, moved_to(other, entry->proof)));
}
END_TEST

START_TEST(claims_are_held_against_the_best_constant)
{
    const Model *model = model_on_data("w[10]", 40, 10,
                                       "loss softplus(-y*dot(w, x))\n"
                                       "claim loose: norm(hess(F)) <= 1\n"
                                       "claim tight: norm(hess(F)) <= 0.01\n"
                                       "claim far: norm(hess(F)) <= 0.01 for w[1] in [1e6, 2e6]\n"
                                       "claim equal: norm(hess(F)) == 1");
    Ledger *ledger = test_decide(model, "lipschitz")->ledger;
    const Proof *proof = proof_new(model->dag, ROWS_TRANSFER_RULE, (ExprList){0});
    const Statement *claim = model_statement(model, "loose");
    const Verdict expected[] = {VERDICT_PROVED, VERDICT_REFUTED, VERDICT_UNKNOWN, VERDICT_UNKNOWN};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        ledger_submit(ledger, claim + i, proof);
        ck_assert_int_eq(ledger_conclusion(ledger, claim + i)->verdict, expected[i]);
    }
}
END_TEST

TEST_SUITE(rows_verdicts)
{
    tcase_add_test(tests, claims_are_held_against_the_best_constant);
    tcase_add_loop_test(tests, each_rule_accepts_a_true_proof_and_no_false_one, 0,
                        G_N_ELEMENTS(proofs));
}
