#include "calculus/pieces.h"
#include "calculus/values.h"
#include "support/cases.h"
#include "support/suite.h"

static const struct {
    const char *text;
    bool is_zero;
} differences[] = {
    {"abs(x) - relu(x) - relu(-x)", true},
    {"if(x == 0, 0, sign(1/x)^2 - 1)", true},
    {"sign(x)^2 - 1", false},
    {"if(x == 0, 1, sign(1/x)^2 - 1)", false},
};

START_TEST(zero_is_shown_in_every_case)
{
    const Model *model = test_model("param x\nloss x");
    Calculus *calculus = derived_calculus(derived_new(model));
    ck_assert(pieces_is_zero(calculus, NULL, test_expr(model, differences[_i].text)) ==
              differences[_i].is_zero);
}
END_TEST

/* In each, a test is undefined at x = 0, where its branch is not taken and F is -5. */
static const char *const guarded[] = {
    "param x\nloss if(x == 0, -5, relu(1/x)*x - relu(-1/x)*x)",
    "param x\nloss if(x == 0, -5, sign(1/x)^2) + x^2",
    "param x\nrandom Z ~ uniform(0, 1)\nloss if(x == 0, -5, if(Z < 1/x, 1, 2))",
    "param x\nrandom Z ~ normal(0, 1)\nloss if(x > 0, 1, 0)*Z + if(x > 0, sign(Z - log(x)), -5)",
};

START_TEST(test_stays_inside_its_branch)
{
    const Model *model = test_model(guarded[_i]);
    const Quantity *objective = derived_objective(derived_new(model));
    ck_assert(quantity_is_global(objective) && !objective->continuous);
    assert_close(value_at(model, objective->values.items[0], 0), -5, 1e-12, guarded[_i]);
}
END_TEST

TEST_SUITE(pieces)
{
    tcase_add_loop_test(tests, zero_is_shown_in_every_case, 0, G_N_ELEMENTS(differences));
    tcase_add_loop_test(tests, test_stays_inside_its_branch, 0, G_N_ELEMENTS(guarded));
}
