#include "proof/domination/constant.h"
#include "proof/domination/statement.h"
#include "search/strategy.h"
#include "support/cases.h"
#include "support/suite.h"

typedef struct {
    const char *name, *text;
} Example;

#define POINTS "random (y, x) ~ finite {(1, [1, 2]), (0, [2, -1]), (3, [-1, -1])}\n"

static const Example true_ones[] = {
    {"affine_variance", "param w[2]\n" POINTS "loss (dot(w, x) - y)^2\n"},
    {"l0_l1", "param w[2]\n" POINTS "loss (dot(w, x) - y)^4\n"},
    {"l0_l1", "param w[2]\n" POINTS "loss exp(dot(w, x)) - y*dot(w, x)\n"},
    {"l0_l1", "param x, y\nloss x^4 + y^4 - x^3*y\n"},
    {"l0_l1", "param x\nloss x^2*log(log(x^2 + 3))\n"},
    {"affine_variance", "param a, b\nrandom X ~ bernoulli(1/2)\nloss exp(-a - b*X) + a + b*X\n"},
    {"affine_variance", "param x\nrandom Z ~ rademacher\nloss x^2 + relu(x - 9)^3 + Z*relu(x)^2\n"},
    {"affine_variance",
     "param u, v\nrandom Z ~ bernoulli(1/2)\nloss softplus(-u*v*Z) + u^2 + v^2\n"},
    {"expected_smoothness", "param x\nrandom Z ~ uniform(0, 2)\nloss Z*x^2 + sin(x^2)\n"},
    {"c", "param x, y\nloss (1 - x)^2 + 100*(y - x^2)^2\n"
          "condition c: norm(hess(F)) <= A + B*F for some A, B\n"},
    {"c", "param x\nloss x^2 + 3*sin(x)^2\ncondition c: F <= C*grad(F)^2 for some C\n"},
    {"c", "param x, y\nloss sin(x)*cos(y) + (x^2 + y^2)/10\n"
          "condition c: x^2 + y^2 <= A + B*dot(params, grad(F)) for some A, B\n"},
    {"l0_l1", "param x[2]\nloss exp(sqrt(1 + norm(x)^2))\n"},
    {"c", "param x\nloss x^2\ncondition c: x^3 < A + B*exp(x) for some A, B\n"},
};

/* Decides the statement, and then checks its constants on a grid. */
START_TEST(constants_hold_at_every_point_tried)
{
    const Model *model = test_model(true_ones[_i].text);
    Dag *dag = model->dag;
    const Statement *statement = model_statement(model, true_ones[_i].name);
    Ledger *ledger = test_decide(model, statement->name)->ledger;
    const Conclusion *conclusion = ledger_conclusion(ledger, statement);
    ck_assert_int_eq(conclusion->verdict, VERDICT_PROVED);

    Posed posed;
    ck_assert(pose_statement(&posed, ledger, statement));
    Expr constants[3];
    for (size_t i = 0; i < posed.problem.terms.count; i++)
        constants[i] = conclusion->constants[i].value;
    Expr excess = problem_excess(&posed.problem, constants);
    for (slong k = 0; k < 121; k++) {
        slong i = k / 11 - 5, j = k % 11 - 5;
        Expr point[] = {expr_fraction(dag, j * j * j, 7), expr_fraction(dag, i * i * i, 7)};
        Expr least = constant_below_value(model, excess, model->parameters,
                                          (ExprList){point, model->parameters.count});
        ck_assert(expr_is_rational(least) && fmpq_sgn(least->value) <= 0);
    }
}
END_TEST

static const Example local_ones[] = {
    {"holder", "param w[2]\n" POINTS "loss abs(dot(w, x) - y)^1.5\nalpha 1/2\n"},
    {"holder", "param x[2]\nloss (1 + norm(x)^2)^0.75\nalpha 1/2\n"},
    {"holder", "param x\nrandom Z ~ normal(0, 1)\nloss sin(x) + Z*x^2\nalpha 1/3\n"},
    {"holder", "param x\nrandom Z ~ uniform(-1, 1)\nloss abs(x - Z)^1.2 + abs(x)^1.2\nalpha 1/5\n"},
    {"A5", "param x\nrandom Z ~ rademacher\nloss sqrt(1 + x^2) + Z*x^2\n"},
    {"A5", "param x\nrandom Z ~ student(1.5)\nloss x^2 + Z*x\nalpha 1/4\n"},
    {"A5", "param x\nloss x^4\ngradient tanh(grad(f))\n"},
    {"A5", "param x\nloss abs(x)^1.5 + x^2\nalpha 1/2\n"},
};

START_TEST(holder_and_a5_are_proved)
{
    ck_assert_int_eq(test_conclusion(local_ones[_i].text, local_ones[_i].name)->verdict,
                     VERDICT_PROVED);
}
END_TEST

/* Each is one step away from a true statement. */
static const Example false_ones[] = {
    {"l0_l1", "param x\nloss exp(x^2)\n"},
    {"l0_l1", "param x\nloss x^2 + sin(x^2)\n"},
    {"l0_l1", "param x, y\nloss (x*y - 1)^2\n"},
    {"l0_l1", "param x\nloss x^4 + abs(x)\n"},
    {"affine_variance", "param x, y\nrandom Z ~ rademacher\nloss (x - y)^2 + Z*x^2\n"},
    {"affine_variance", "param x\nrandom Z ~ student(2)\nloss x^2 + Z*sin(x)\n"},
    {"expected_smoothness", "param x\nrandom Z ~ rademacher\nloss sqrt(1 + x^2) + Z*x^2\n"},
    {"expected_smoothness", "param x\nrandom Z ~ pareto(1, 2)\nloss Z*x^2\n"},
    {"holder", "param x\nloss abs(x)^1.25\nalpha 1/2\n"},
    {"holder", "param x\nloss abs(x)^1.75\nalpha 1/2\n"},
    {"holder", "param x\nloss abs(x)\nalpha 1/2\n"},
    {"A5", "param x\nloss x^4\n"},
    {"A5", "param x\nrandom Z ~ rademacher\nloss sqrt(1 + x^2) + Z*x^3\n"},
    {"A5", "param x\nloss exp(x^2)\ngradient sign(x)*exp(x^2/2)\n"},
    {"c", "param x\nloss x^2\ncondition c: 1/x^2 <= A + B/x^4 for some A, B\n"},
    {"c", "param x\nloss log(1 + x^2) + x\ncondition c: x^2 <= A + B*x*grad(F) for some A, B\n"},
    {"c", "param x\nloss x^4\ncondition c: F <= C*grad(F)^2 for some C\n"},
};

START_TEST(false_statements_are_not_proved)
{
    const Model *model = test_model(false_ones[_i].text);
    Ledger *ledger = test_decide(model, "A1")->ledger;
    const Statement *statement = model_statement(model, false_ones[_i].name);
    for (Stage stage = STAGE_QUICK; stage <= STAGE_THOROUGH; stage++)
        find_domination(ledger, statement, stage, &(Effort){.tolerance = 1e-6, .threads = 1});
    ck_assert_int_eq(ledger_conclusion(ledger, statement)->verdict, VERDICT_UNKNOWN);
}
END_TEST

/* A proof for one model, with the same variables, is offered for another where it is false. */
static const struct {
    const char *name, *rule, *true_text, *false_text;
} transfers[] = {
    {"l0_l1", "domination", "param x\nloss exp(x)\n", "param x\nloss exp(x^2)\n"},
    {"holder", "holder_parts", "param x\nloss abs(x)^1.5\nalpha 1/2\n",
     "param x\nloss abs(x)^1.75\nalpha 1/2\n"},
    {"A5", "local_constant", "param x\nloss x^4\ngradient sign(x)\n", "param x\nloss x^4\n"},
    {"expected_smoothness", "samplewise",
     "param x\nrandom Z ~ uniform(1, 2)\nloss sqrt(1 + (Z*x)^4)\n",
     "param x\nrandom Z ~ uniform(1, 2)\nloss x^4*Z^2\ngradient x^4\n"},
};

static const Proof *moved_to(Dag *dag, const Proof *proof)
{
    Expr *hints = DAG_NEW(dag, Expr, proof->hints.count + 1);
    for (size_t i = 0; i < proof->hints.count; i++)
        hints[i] = expr_is_rational(proof->hints.items[i])
                       ? expr_rational(dag, proof->hints.items[i]->value)
                       : expr_integer(dag, 1);
    const Proof **premises = DAG_NEW(dag, const Proof *, proof->premise_count + 1);
    for (size_t i = 0; i < proof->premise_count; i++)
        premises[i] = moved_to(dag, proof->premises[i]);
    Proof *copy = proof_new(dag, proof->rule, (ExprList){hints, proof->hints.count});
    proof_set_premises(dag, copy, premises, proof->premise_count);
    return copy;
}

START_TEST(a_proof_does_not_carry_over_to_a_false_statement)
{
    const Model *model = test_model(transfers[_i].true_text);
    size_t count = 0, offered = 0;
    const LedgerEntry *entries =
        ledger_entries(test_decide(model, transfers[_i].name)->ledger, &count);
    const Model *other = test_model(transfers[_i].false_text);
    Ledger *ledger = test_decide(other, "A1")->ledger;
    for (size_t i = 0; i < count; i++) {
        if (!g_str_equal(entries[i].proof->rule, transfers[_i].rule))
            continue;
        ck_assert(!ledger_submit(ledger, model_statement(other, transfers[_i].name),
                                 moved_to(other->dag, entries[i].proof)));
        offered++;
    }
    ck_assert_uint_gt(offered, 0);
}
END_TEST

START_TEST(simple_constants_are_exact)
{
    /* E g^2 = 1 + 2 F'^2. */
    const Model *model =
        test_model("param x\nrandom (Z, S) ~ finite {(0, 1), (2, -1), (0, -1), (2, 1)}\n"
                   "loss Z*(x - 1)^2/2 + S*x\n");
    Ledger *ledger = test_decide(model, "affine_variance")->ledger;
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_AFFINE_VARIANCE, "C0"),
                     test_expr(model, "1"));
    ck_assert_ptr_eq(ledger_constant(ledger, STATEMENT_AFFINE_VARIANCE, "C2"),
                     test_expr(model, "2"));
}
END_TEST

START_TEST(the_least_constant_is_enclosed)
{
    /* The least eigenvalue of the Hessian is 2, so the least C is 1/4. */
    const Conclusion *conclusion =
        test_conclusion("param x, y\nloss 2*x^2 + 2*x*y + 2*y^2\n"
                        "condition c: F <= C*norm(grad(F))^2 for least C\n",
                        "c");
    ck_assert_int_eq(conclusion->verdict, VERDICT_PROVED);
    ck_assert(arf_cmp_d(conclusion->best->hi, 0.25) >= 0 &&
              arf_cmp_d(conclusion->best->hi, 0.25001) < 0);
    ck_assert(arf_cmp_d(conclusion->best->lo, 0.25) <= 0 &&
              arf_cmp_d(conclusion->best->lo, 0.2499) > 0);
}
END_TEST

TEST_SUITE(domination)
{
    tcase_add_loop_test(tests, constants_hold_at_every_point_tried, 0, G_N_ELEMENTS(true_ones));
    tcase_add_loop_test(tests, holder_and_a5_are_proved, 0, G_N_ELEMENTS(local_ones));
    tcase_add_loop_test(tests, false_statements_are_not_proved, 0, G_N_ELEMENTS(false_ones));
    tcase_add_loop_test(tests, a_proof_does_not_carry_over_to_a_false_statement, 0,
                        G_N_ELEMENTS(transfers));
    tcase_add_test(tests, simple_constants_are_exact);
    tcase_add_test(tests, the_least_constant_is_enclosed);
}
