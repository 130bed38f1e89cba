#include "search/refutation/counterexample.h"

#include "expr/print.h"
#include "search/strategy.h"
#include "support/cases.h"
#include "support/suite.h"

typedef struct {
    const char *text, *name, *constants;
    const char *answer; /* the point, or part of the error; NULL for any point */
} Example;

static const Counterexample *search(const Model **model, const Example *example, Error *error)
{
    *model = test_model(example->text);
    g_auto(GStrv) words = g_strsplit_set(example->constants, ",=", -1);
    Constant constants[4];
    size_t count = g_strv_length(words) / 2;
    for (size_t i = 0; i < count; i++)
        constants[i] = (Constant){words[2 * i], test_expr(*model, words[2 * i + 1])};
    return find_counterexample(test_ledger(*model), model_statement(*model, example->name),
                               constants, count, error);
}

#define POISSON "param x\nrandom Y ~ poisson(1)\nrandom Z ~ poisson(1)\nloss exp(x*Z) - Y*Z*x\n"
#define LINE "param x\nrandom Z ~ normal(0, 1)\nloss (Z*x - Z)^2/2\n"

static const Example failing[] = {
    {POISSON, "l0_l1", "L0=10,L1=1e6", "20"},
    {POISSON, "lipschitz", "L=1e100", NULL},
    {POISSON, "expected_smoothness", "C0=1e9,C1=1e9,C2=1e9,F_lb=1", "3"},
    {POISSON, "A5", "C1=1e9,C2=1e9,C3=1e9,F_lb=0", NULL},
    {POISSON, "A1", "F_lb=1.000001", "0"},
    {POISSON "alpha 1/2", "holder", "L=1000", NULL},
    {LINE, "affine_variance", "C0=1000,C2=2.999", NULL},
    {LINE, "bounded_variance", "C0=1e400", NULL},
    {LINE "condition c: Var(g) <= A + B*x^2 for some A, B", "c", "A=4,B=3.99", NULL},
    {"param x, y\nloss softplus(x + 2*y - 3)", "lipschitz", "L=1.2499", NULL},
    {"param x, y\nloss (1 - x)^2 + 100*(y - x^2)^2", "l0_l1", "L0=1e6,L1=1e6", NULL},
    {"param x\nloss sin(x^2)", "l0_l1", "L0=1e6,L1=1e6", NULL},
    {"param x\nloss abs(x - 1/3)", "lipschitz", "L=1e9", NULL},
    {"param x\nloss cos(x)", "convex", "", "0"},
};

START_TEST(separates_the_sides_at_a_rational_point)
{
    const Example *example = &failing[_i];
    const Model *model;
    Error error = {0};
    const Counterexample *found = search(&model, example, &error);
    ck_assert_msg(found, "%s of %s", example->name, example->text);
    ck_assert_int_gt(arf_cmp(found->lhs->lo, found->rhs->hi), 0);
    for (size_t i = 0; i < found->at.count; i++)
        ck_assert(expr_is_rational(found->at.items[i]) &&
                  (found->to.count == 0 || expr_is_rational(found->to.items[i])));
    bool pair = g_str_equal(example->name, "lipschitz") || g_str_equal(example->name, "holder");
    ck_assert_uint_eq(found->to.count, pair ? found->at.count : 0);
    if (example->answer)
        ck_assert_str_eq(expr_list_text(model->dag, found->at), example->answer);
}
END_TEST

START_TEST(an_infinite_moment_is_a_witness)
{
    const Model *model = test_model("param x\nrandom Z ~ student(2)\nloss x^2/2 + 3*x + x*Z");
    Ledger *ledger = test_ledger(model);
    const Statement *statement = model_statement(model, "affine_variance");
    find_regularity(ledger, statement, STAGE_QUICK, &(Effort){.threads = 1});
    Constant constants[] = {{"C0", test_expr(model, "1")}, {"C2", test_expr(model, "2")}};
    const Counterexample *found = find_counterexample(ledger, statement, constants, 2, &(Error){0});
    ck_assert(found && arf_is_pos_inf(found->lhs->lo));
    ck_assert(arf_equal_si(found->rhs->hi, 19));
}
END_TEST

static const Example without_point[] = {
    {LINE, "affine_variance", "C2=3", NULL},     {LINE, "lipschitz", "L=1", NULL},
    {LINE, "lipschitz", "K=1", "no constant K"}, {LINE, "lipschitz", "L=-1", "not negative"},
    {LINE, "A2", "", "not an inequality"},       {LINE, "expected_smoothness", "C0=1", "give F_lb"},
};

START_TEST(finds_none_for_valid_constants_or_bad_input)
{
    const Example *example = &without_point[_i];
    const Model *model;
    Error error = {0};
    ck_assert_ptr_null(search(&model, example, &error));
    if (example->answer)
        ck_assert_ptr_nonnull(g_strrstr(error.message, example->answer));
    else
        ck_assert_ptr_null(error.message);
    error_clear(&error);
}
END_TEST

TEST_SUITE(counterexample)
{
    tcase_add_test(tests, an_infinite_moment_is_a_witness);
    tcase_add_loop_test(tests, separates_the_sides_at_a_rational_point, 0, G_N_ELEMENTS(failing));
    tcase_add_loop_test(tests, finds_none_for_valid_constants_or_bad_input, 0,
                        G_N_ELEMENTS(without_point));
}
