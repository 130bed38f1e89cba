#include "expr/print.h"
#include "expr/transform.h"
#include "law/table.h"
#include "series/series.h"
#include "support/cases.h"
#include "support/suite.h"

typedef struct {
    size_t rows; /* of a table of -3, -2.99, ...; or 0 for a standard normal */
    const char *body;
    Signs signs;
    const char *order; /* exact, if the sign is known; NULL if the mean is not bounded by any */
} Example;

static const Example examples[] = {
    {0, "(x - Z*tanh(x*Z))^2", SIGNS_POSITIVE, "t^2"},
    {0, "softplus(x*Z) - 1000", SIGNS_POSITIVE, "t"},
    {0, "1000 - log(cosh(x*Z))", SIGNS_NEGATIVE, "t"},
    {0, "exp(x + sin(Z*x))*Z^2 - x^9", SIGNS_POSITIVE, "exp(t)"},
    {0, "x*Z + 1", SIGNS_ANY, "t"},
    {0, "exp(x*Z) - x", SIGNS_ANY, NULL},
    {5000, "x + (x*Z - 1)/(1 + (x*Z - 1)^2)", SIGNS_POSITIVE, "t"},
    {5000, "x^3*relu(Z - 46) - x^2*exp(Z)", SIGNS_POSITIVE, "t^3"},
    {5000, "exp(1 - x*Z)*Z - exp(2.995*x)", SIGNS_NEGATIVE, "exp(3*t)"},
    {200000, "(exp(x*Z) - Z)^2*Z^2 + 1", SIGNS_POSITIVE, "exp(199699*t/50)"},
    {250, "exp(x*Z) - exp(-x)", SIGNS_POSITIVE, "exp(-0.51*t)"},
    {400, "log(1 + (x*Z)^2) - 5", SIGNS_POSITIVE, "log(t)"},
    {101, "x*(Z + 2.5) - 1/x", SIGNS_NEGATIVE, "1/t"},
};

static Laws laws_with_rows(const Model *model, size_t rows)
{
    if (rows == 0)
        return model->laws;
    Table *table = table_new(model->dag, rows, 1);
    Numerators *cells = table_start_column(table, 0, 32, (fmpz_t){100});
    for (size_t row = 0; row < rows; row++)
        numerators_set(cells, row, (fmpz_t){(slong)row - 300});
    Law *law = DAG_NEW(model->dag, Law, 1);
    *law = (Law){.kind = LAW_TABLE, .variables = model->laws.items[0].variables, .table = table};
    return (Laws){law, 1};
}

START_TEST(finds_the_order_of_a_mean)
{
    const Example *example = &examples[_i];
    const Model *model = test_model("param x\nrandom Z ~ normal(0, 1)\nloss x");
    Dag *dag = model->dag;
    Expr body =
        expr_replace(dag, test_expr(model, example->body), model->parameters.items[0], model->t);
    g_autoptr(Expander) expander = expander_new(dag, model->t, false);
    expander_set_laws(expander, laws_with_rows(model, example->rows), NULL);
    Asymptote found = series_asymptote(expander, expr_expect(dag, body));
    ck_assert_msg(found.signs == example->signs, "%s has signs %d", example->body, found.signs);
    ck_assert_int_eq(found.sharp, example->signs != SIGNS_ANY);
    ck_assert_pstr_eq(found.envelope ? expr_text(dag, found.envelope) : NULL, example->order);
}
END_TEST

START_TEST(shows_that_a_mean_vanishes_only_if_it_does)
{
    static const struct {
        size_t rows;
        const char *body;
        bool vanishes;
    } means[] = {
        {0, "Z^2*sigmoid(x*Z + 1)*sigmoid(-x*Z - 1)", true},
        {0, "Z^2*sigmoid(x*Z)", false},
        {0, "sigmoid(x*relu(Z))*sigmoid(-x*relu(Z))", false},
        {400, "Z^2*sigmoid(x*Z)*sigmoid(-x*Z)", true},
        {400, "sigmoid(x*Z)*sigmoid(-x*Z)", false},
    };
    const Model *model = test_model("param x\nrandom Z ~ normal(0, 1)\nloss x");
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++) {
        Expr body = expr_replace(model->dag, test_expr(model, means[i].body),
                                 model->parameters.items[0], model->t);
        g_autoptr(Expander) expander = expander_new(model->dag, model->t, false);
        expander_set_laws(expander, laws_with_rows(model, means[i].rows), NULL);
        ck_assert_msg(series_is_negligible(expander, expr_expect(model->dag, body),
                                           expr_integer(model->dag, 1)) == means[i].vanishes,
                      "%s", means[i].body);
    }
}
END_TEST

/* At whole t, cos(2 pi t) is 1 but cos(2 pi t Z) is not: this mean tends to -0.2. */
START_TEST(does_not_take_a_random_angle_for_whole_turns)
{
    const Model *model = test_model("param x\nrandom Z ~ normal(0, 1)\nloss x");
    Expr body = expr_replace(model->dag, test_expr(model, "sigmoid(cos(2*pi*x*Z)) - 0.7"),
                             model->parameters.items[0], model->t);
    g_autoptr(Expander) expander = expander_new(model->dag, model->t, true);
    expander_set_laws(expander, model->laws, NULL);
    ck_assert(series_signs(expander, expr_expect(model->dag, body)) & SIGNS_NEGATIVE);
}
END_TEST

TEST_SUITE(series_means)
{
    tcase_add_test(tests, does_not_take_a_random_angle_for_whole_turns);
    tcase_add_test(tests, shows_that_a_mean_vanishes_only_if_it_does);
    tcase_add_loop_test(tests, finds_the_order_of_a_mean, 0, G_N_ELEMENTS(examples));
}
