#include "proof/domination/implication.h"
#include "support/cases.h"
#include "support/suite.h"

static const char noisy_bowl[] = "param x\nrandom Z ~ rademacher\nloss (x - Z)^2\n";

static bool submit_row(Ledger *ledger, StatementKind kind, const Rule *rule, slong row)
{
    Dag *dag = ledger_dag(ledger);
    return ledger_submit(ledger, &ledger_model(ledger)->statements[kind],
                         proof_new(dag, rule->name, EXPR_LIST(dag, expr_integer(dag, row))));
}

START_TEST(no_row_applies_without_its_premises)
{
    Ledger *ledger = test_ledger(test_model(noisy_bowl));
    for (slong row = -1; row <= (slong)implication_count; row++) {
        ck_assert(!submit_row(ledger, (StatementKind)_i, &rule_implication, row));
        ck_assert(!submit_row(ledger, (StatementKind)_i, &rule_contraposition, row));
        ck_assert(!submit_row(ledger, (StatementKind)_i, &rule_no_lower_bound, row));
    }
}
END_TEST

/* Every verdict of these is settled, so a row that proved or refuted too much would contradict. */
static const char *const settled_cases[] = {
    noisy_bowl,
    "param x\nloss x^2\nalpha 1/2\n",
    "param x\nloss x^2\ngradient x^3\n",
    "param x\nloss x^4\ngradient sign(x)\n",
    "param x\nloss abs(x)\n",
    "param x\nloss x\n",
};

START_TEST(no_row_contradicts_a_verdict)
{
    Ledger *ledger = test_decide(test_model(settled_cases[_i]), "A5,convex,holder")->ledger;
    for (StatementKind kind = STATEMENT_A1; kind <= STATEMENT_CONVEX; kind++) {
        ck_assert_int_ne(ledger_verdict(ledger, kind), VERDICT_UNKNOWN);
        for (slong row = 0; row < (slong)implication_count; row++) {
            submit_row(ledger, kind, &rule_implication, row);
            submit_row(ledger, kind, &rule_contraposition, row);
        }
    }
    ck_assert(!ledger_is_contradicted(ledger));
}
END_TEST

START_TEST(constants_pass_along_the_chain)
{
    /* L = 2 and Var = 4, so E g^2 = 4 + F'^2, and A5 has 2 (4 + F'^2) + F'^2/2. */
    const Model *model = test_model(noisy_bowl);
    Ledger *ledger = test_decide(model, "A5")->ledger;
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_A5, "C1"), test_expr(model, "8"));
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_A5, "C2"), test_expr(model, "0"));
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_A5, "C3"), test_expr(model, "2.5"));
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_A5, "F_lb"),
                     ledger_constant(ledger, STATEMENT_A1, "F_lb"));
}
END_TEST

START_TEST(a_missing_infimum_refutes_only_what_mentions_it)
{
    static const char text[] = "param x\nloss x\n"
                               "condition gap: F - F_star <= C for some C\n"
                               "claim cancelled: 0*F_star == 0\n"
                               "condition slope: grad(F) <= C for some C\n";
    ck_assert_int_eq(test_conclusion(text, "A5")->verdict, VERDICT_REFUTED);
    ck_assert_int_eq(test_conclusion(text, "gap")->verdict, VERDICT_REFUTED);
    ck_assert_int_eq(test_conclusion(text, "cancelled")->verdict, VERDICT_REFUTED);
    ck_assert_int_eq(test_conclusion(text, "slope")->verdict, VERDICT_PROVED);
}
END_TEST

TEST_SUITE(implication)
{
    tcase_add_loop_test(tests, no_row_applies_without_its_premises, 0, STATEMENT_CONVEX + 1);
    tcase_add_loop_test(tests, no_row_contradicts_a_verdict, 0, G_N_ELEMENTS(settled_cases));
    tcase_add_test(tests, constants_pass_along_the_chain);
    tcase_add_test(tests, a_missing_infimum_refutes_only_what_mentions_it);
}
