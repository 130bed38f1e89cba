#include "proof/domination/shift.h"
#include "search/domination/local.h"
#include "support/cases.h"
#include "support/suite.h"

/* `variance` is that at theta = 0, or 0 if there is no bound. */
static const struct {
    const char *text;
    double variance;
} shifts[] = {
    {"param m\nrandom Y ~ uniform(-1, 1)\nloss abs(m - Y)^1.5\nalpha 1/2", 9.0 / 8},
    {"param m\nrandom Y ~ laplace(0, 1)\nloss abs(m - Y)^1.5 + m^4\nbatch 3", 3.0 / 4},
    {"param m\nrandom Y ~ rademacher\nloss abs(m - Y)^1.25 + (m - Y)^2", 3.25 * 3.25},
    {"param m[2]\nrandom Y[2] ~ rademacher\nloss norm(m - Y)^1.5\nalpha 1/2", 2.25 * 1.414},
    {"param m\nrandom Y ~ normal(0, 1)\nloss abs(m - Y)^2.5", 0},
    {"param m\nrandom Y ~ uniform(1, 2)\nloss abs(m*Y)^1.5", 0},
    {"param m\nrandom Y ~ uniform(1, 2)\nloss Y*abs(m)^1.5", 0},
    {"param m\nrandom Y ~ student(1.5)\nloss m^2 + abs(m - Y)^1.4 + m*Y", 0},
};

START_TEST(only_shifts_of_moderate_slopes_bound_the_variance)
{
    const Model *model = test_model(shifts[_i].text);
    Ledger *ledger = test_ledger(model);
    bool proved = find_shift(ledger, &model->statements[STATEMENT_BOUNDED_VARIANCE]);
    ck_assert_int_eq(proved, shifts[_i].variance > 0);
    if (proved)
        ck_assert_double_ge(
            fmpq_get_d(ledger_constant(ledger, STATEMENT_BOUNDED_VARIANCE, "C0")->value),
            shifts[_i].variance);
}
END_TEST

START_TEST(a_proof_needs_its_premises)
{
    const Model *model = test_model(shifts[0].text);
    Dag *dag = model->dag;
    ExprList hints = EXPR_LIST(dag, model->alpha, expr_integer(dag, 0));
    ck_assert(!ledger_submit(test_ledger(model), &model->statements[STATEMENT_BOUNDED_VARIANCE],
                             proof_new(dag, rule_shift.name, hints)));
}
END_TEST

TEST_SUITE(shift)
{
    tcase_add_loop_test(tests, only_shifts_of_moderate_slopes_bound_the_variance, 0,
                        G_N_ELEMENTS(shifts));
    tcase_add_test(tests, a_proof_needs_its_premises);
}
