#include "search/regularity/kink.h"
#include "search/strategy.h"
#include "support/cases.h"
#include "support/suite.h"

#include <string.h>

/* The verdicts of A2, A3 and A4: + is proved and - is refuted. */
static const char *const models[][2] = {
    {"+++", "param x\nrandom Z ~ poisson(1)\nloss exp(x*Z)"},
    {"+++", "param x\nrandom Z ~ student(1)\nloss log(1 + (x - Z)^2)"},
    {"+++", "param x\nrandom Z ~ student(3)\nloss abs(x - Z)"},
    {"+++", "param x\nrandom Z ~ normal(0, 1)\nloss abs(x - Z)^1.5"},
    {"+++", "param x\nrandom Z ~ poisson(2)\nloss relu(x - Z)^2"},
    {"+++", "param w[2]\nrandom z[2] ~ uniform(-1, 1)\nloss relu(1 - dot(w, z))"},
    {"+++", "param w[3]\nrandom z[3] ~ normal(0, 1)\nloss relu(1 - dot(w, z))"},
    {"+++", "param w[2]\nloss norm(w)^3"},
    {"+++", "param w[2]\nloss norm(w)^1.5\nalpha 1/2"},
    {"+++", "param x\nloss sqrt(x^2 - x + 1) + log(x^4 - x + 1)"},
    {"+++", "param w[2]\nrandom b[2] ~ bernoulli(1/4)\nloss norm(w)^4\ngradient 4*b .* grad(f)"},
    {"+++", "param x\nrandom Z ~ student(3/2)\nloss x^2 + x*Z\nalpha 1/4\nbatch 4"},
    {"+++", "param x\nloss x*abs(x)^1.5"},
    {"+++", "param w[2]\nloss log(cosh(norm(w)))"},
    {"+++", "param x\nrandom Z ~ normal(1, 1)\nloss -log((1 + erf(x*Z/sqrt(2)))/2)"},
    {"+++", "param a, b\nrandom T ~ gamma(2, 1)\nloss (T/exp(b))^exp(a) - exp(a)*log(T)"},
    {"-++", "param x\nloss abs(x)^1.5"},
    {"-++", "param x\nloss if(x == 0, 0, x^3*sin(1/x))"},
    {"+-+", "param x\nloss relu(x) + log1p(exp(-abs(x)))"},
    {"+-+", "param x\nrandom Z ~ normal(0, 1)\nloss if(Z < x, 1, 0)"},
    {"+-+", "param w[2]\nrandom z[2] ~ normal(0, 1)\nloss norm(w)^2/2\ngradient sign(w + z)"},
    {"++-", "param x\nrandom Z ~ pareto(1, 3)\nloss (Z*x - Z)^2"},
    {"--+", "param w[2]\nloss norm(w - [1, 2])"},
    {"--+", "param x\nloss abs(x^2 - 2)"},
    {"--+", "param x\nloss abs(x - cos(x))"},
    {"--+", "param x\nloss if(x <= 1/3, x^2, x^2 + 1e-20)"},
    {"--+", "param x\nrandom Z ~ poisson(2)\nloss abs(x - Z)"},
    {"--+", "param x\nrandom Z ~ normal(0, 1)\nloss softplus(x*Z) + abs(x)"},
    {"--+", "param w[2]\nrandom z ~ normal(0, 1)\nloss (w[2]*relu(w[1]*z) - relu(z))^2"},
    {"--+", "param x\nrandom Z ~ student(1)\nloss abs(x - Z)"},
    {"---", "param x\nloss sqrt(abs(x))"},
    {"---", "param x\nloss x^2 + (3*x - 1)/(3*x - 1)"},
    {"---", "param x\nloss 1/(exp(x) - 2 - x)"},
    {"---", "param x\nrandom Z ~ normal(0, 1)\nloss log(x^2 + Z^3 + 5)"},
    {"---", "param x\nrandom Z ~ exponential(2)\nloss exp(x*Z)"},
};

static const Conclusion *search(Ledger *ledger, const Statement *statement)
{
    Effort effort = {.threads = 1};
    for (Stage stage = STAGE_QUICK; stage <= STAGE_THOROUGH; stage++) {
        if (ledger_conclusion(ledger, statement)->verdict == VERDICT_UNKNOWN)
            find_regularity(ledger, statement, stage, &effort);
    }
    return ledger_conclusion(ledger, statement);
}

static const Conclusion *search_case(const char *text, const char *name)
{
    const Model *model = test_model(text);
    return search(test_ledger(model), model_statement(model, name));
}

START_TEST(assumptions_are_settled)
{
    const Model *model = test_model(models[_i][1]);
    Ledger *ledger = test_ledger(model);
    char found[4] = "";
    for (size_t i = 0; i < 3; i++)
        found[i] = "?+-"[search(ledger, model->statements + STATEMENT_A2 + i)->verdict];
    ck_assert_msg(strcmp(found, models[_i][0]) == 0, "%s for\n%s", found, models[_i][1]);
}
END_TEST

/* In each, a bound fails to be integrable or to be uniform near 0. */
static const char *const false_statements[][2] = {
    {"A2", "random Z ~ uniform(0, 1)\nloss abs(x - Z)/sqrt(Z)"}, /* F'' = 2/sqrt(x) */
    {"A2", "random Z ~ exponential(1)\nloss abs(x - Z)*log(Z)"},
    {"A2", "random Z ~ normal(0, 1)\nloss Z^8*cos(x/Z^8) + abs(x - Z)^1.5\nalpha 1/2"},
    {"A2", "random Z[2] ~ normal(0, 1)\nlet s = exp(Z[1]^2)\n"
           "loss x^2 + sqrt(1 + Z[2]^2)*exp(s*(Z[2] - s/2))"}, /* F is infinite */
    {"A4", "random Z ~ uniform(1, 2)\nloss x^2\ngradient if(x*Z > 0, 1/(x^2 + x^2*Z^2), 0)"},
    {"A4", "random Z ~ exponential(1)\nloss x^2\ngradient if(x > Z, 1/x, 0)"},
    {"A4", "random Z ~ exponential(1)\nloss x^2\ngradient if(x > Z, 1/(x^2 + x^2*Z^2), 0)"},
    {"A4", "random Z ~ exponential(1)\nloss x^2\n"
           "gradient (2 + tanh(Z))*exp(if(x == 0, 0, 1/(2 + x^2))*Z)"},
    {"A4", "random Z ~ student(1)\nloss x^2\ngradient if(x == 0, 0, if(abs(Z) < 1/x^2, Z, 0))"},
};

START_TEST(bound_must_be_locally_uniform)
{
    g_autofree char *text = g_strconcat("param x\n", false_statements[_i][1], NULL);
    ck_assert_int_ne(search_case(text, false_statements[_i][0])->verdict, VERDICT_PROVED);
}
END_TEST

START_TEST(bounded_function_of_a_batch_has_a_mean)
{
    const char *text = "param x\nrandom Z ~ student(1)\nloss x^2\ngradient x*Z\nbatch 2\n"
                       "claim c: E(tanh(g)^2) <= 1";
    ck_assert_int_ne(search_case(text, "c")->verdict, VERDICT_REFUTED);
}
END_TEST

START_TEST(smaller_alpha_is_suggested)
{
    ck_assert(g_str_has_suffix(search_case("param x\nloss abs(x)^1.25", "A2")->reason, "α ≤ 1/4"));
    ck_assert(g_str_has_suffix(
        search_case("param x\nrandom Z ~ student(3/2)\nloss x*Z", "A4")->reason, "α ≤ 0.49"));
}
END_TEST

static const struct {
    const char *claim;
    bool refuted;
} claims[] = {
    {"E(T^2) <= 3", true},
    {"E(T^2) >= 3", false},
    {"E(x*T^2) >= 0 for x in [0, 1]", false},
    {"E(exp(x*T) - x*T - 1) >= 0", false},
    {"E(x*T^2) <= 0 for x in [0, 1]", true},
    {"0 == E(T^3)", true},
    {"exp(-E(T^2)) <= 3", false},
    {"E(T^2) <= E(T^4)", false},
    {"log(x) <= x", true},
    {"log(x) <= x for x in [1, 2]", false},
    {"log(t) <= t for t in [0, 2]", true},
    {"if(x > 0, log(x), 0) <= x^2", false},
};

START_TEST(claim_about_what_is_not_finite)
{
    g_autofree char *text = g_strdup_printf(
        "param x\nrandom T ~ student(3/2)\nloss x^2\nclaim c: %s", claims[_i].claim);
    ck_assert_int_eq(search_case(text, "c")->verdict,
                     claims[_i].refuted ? VERDICT_REFUTED : VERDICT_UNKNOWN);
}
END_TEST

START_TEST(claim_about_the_gradient_at_a_corner)
{
    const char *text = "param x, y\nloss abs(x) + y^2\n"
                       "claim everywhere: grad(F)[1] <= 1\n"
                       "claim other: grad(F)[2] == 2*y\n"
                       "claim beyond: grad(F)[1] == 1 for x in [1, 2]";
    ck_assert_int_eq(search_case(text, "everywhere")->verdict, VERDICT_REFUTED);
    ck_assert_int_eq(search_case(text, "other")->verdict, VERDICT_UNKNOWN);
    ck_assert_int_eq(search_case(text, "beyond")->verdict, VERDICT_UNKNOWN);
}
END_TEST

START_TEST(moments_are_bounded_through_one_draw)
{
    const Model *model =
        test_model("param w[3]\nrandom z[3] ~ normal(0, 1)\nrandom y ~ normal(z[1], 1)\n"
                   "let r = dot(w, z) - y\n"
                   "loss if(abs(r) <= 1, r^2/2, abs(r) - 1/2) + norm(w)^2");
    Ledger *ledger = test_ledger(model);
    const Statement *moment = model_statement(model, "bounded_moment");
    const Conclusion *variance = search(ledger, model_statement(model, "bounded_variance"));
    ck_assert_int_eq(variance->verdict, VERDICT_PROVED);
    ck_assert_int_ge(fmpq_cmp_si(variance->constants->value->value, 3), 0); /* its supremum is 3 */
    ck_assert_int_eq(search(ledger, moment)->verdict, VERDICT_UNKNOWN);

    /* The same premises do not prove narrower bounds. */
    size_t count;
    Proof narrower = *ledger_entries(ledger, &count)->proof;
    narrower.hints = EXPR_LIST(model->dag, test_expr(model, "-1/2"), test_expr(model, "1/2"));
    ck_assert(
        !ledger_submit(test_ledger(model), model_statement(model, "bounded_variance"), &narrower));
}
END_TEST

/* A constant is at least `least`; with NULL the statement is false, and must not be proved. */
static const struct {
    const char *name, *least, *text;
} slopes[] = {
    {"lipschitz", "6", "param q\nrandom D ~ poisson(4)\nloss 2*relu(q - D)^2 + 3*relu(D - q)^2"},
    {"lipschitz", "4", "param w, b\nrandom x ~ normal(1, 1)\nloss relu(1 - w*x - b)^2"},
    {"lipschitz", "5", "param w\nrandom x ~ finite {1, 3}\nloss -log(1 + erf(w*x/sqrt(2)))"},
    {"lipschitz", "3", "param w\nrandom x ~ uniform(0, 3)\nloss w^2/2 - log(1 - erf(w - x))"},
    {"lipschitz", NULL, "param w\nloss -log(1 - erf(w^2))"},
    {"lipschitz", NULL, "param w\nloss -w*log(1 - erf(w))"},
    {"lipschitz", NULL, "param w\nloss w^4 - log(1 - erf(w))"},
    {"lipschitz", NULL, "param q\nrandom D ~ poisson(4)\nloss relu(q - D)"},
    {"lipschitz", NULL, "param q\nrandom D ~ poisson(4)\nloss relu(q - D)^3"},
    {"lipschitz", NULL, "param q\nrandom D ~ poisson(4)\nloss relu(q - D)^1.5"},
    {"bounded_variance", "16", "param q\nrandom D ~ poisson(4)\nloss relu(q - D)^2"},
    {"bounded_variance", NULL, "param q\nrandom D ~ student(2)\nloss 0\ngradient relu(q - D)"},
    {"bounded_variance", NULL, "param q\nrandom D ~ poisson(4)\nloss if(D > 3, q^2, 0)"},
};

START_TEST(bounded_slopes_of_one_draw)
{
    const Model *model = test_model(slopes[_i].text);
    const Conclusion *found = search(test_ledger(model), model_statement(model, slopes[_i].name));
    ck_assert_int_eq(found->verdict == VERDICT_PROVED, slopes[_i].least != NULL);
    if (slopes[_i].least)
        ck_assert_int_ge(
            fmpq_cmp(found->constants->value->value, test_expr(model, slopes[_i].least)->value), 0);
}
END_TEST

START_TEST(probit_regression_has_expected_smoothness)
{
    g_autofree char *text = g_strdup_printf(
        "random (y, x) ~ csv(\"%s\", y = \"y\", x = rest)\nparam w[2]\n"
        "let p = (1 + erf(dot(w, x)/sqrt(2)))/2\nloss -y*log(p) - (1 - y)*log(1 - p)",
        test_file("y,a,b\n1,1,2\n0,1,-1\n0,1,3\n1,1,0\n"));
    ck_assert_int_eq(test_conclusion(text, "expected_smoothness")->verdict, VERDICT_PROVED);
}
END_TEST

START_TEST(false_bound_on_a_slope_is_rejected)
{
    const Model *model = test_model("param q\nrandom D ~ poisson(4)\nloss relu(q - D)^2");
    const Statement *lipschitz = model_statement(model, "lipschitz");
    Ledger *ledger = test_ledger(model);
    ck_assert_int_eq(search(ledger, lipschitz)->verdict, VERDICT_PROVED);
    size_t count;
    Proof narrower = *ledger_entries(ledger, &count)->proof;
    ck_assert_uint_eq(narrower.hints.count, 2);
    narrower.hints = EXPR_LIST(model->dag, test_expr(model, "0"), test_expr(model, "1/2"));
    ck_assert(!ledger_submit(test_ledger(model), lipschitz, &narrower));
}
END_TEST

START_TEST(kink_is_found_only_inside_the_ball)
{
    const Model *model = test_model("param w[2]\nloss relu(5 - 3*w[1] - 4*w[2])");
    Derived *derived = derived_new(model);
    FoundKink found = find_kink(derived, test_expr(model, "1"), model->alpha, KINK_NOT_HOLDER);
    ck_assert_int_eq(found.kind, KINK_CORNER);
    ck_assert_ptr_eq(found.point.items[0], test_expr(model, "3/5"));
    ck_assert_int_eq(
        find_kink(derived, test_expr(model, "0.999"), model->alpha, KINK_NOT_HOLDER).kind,
        KINK_NONE);
}
END_TEST

START_TEST(kink_of_one_row_is_found)
{
    g_autoptr(GString) text = g_string_new("param w[2]\nrandom (y, z) ~ finite {(1, [1, 1])");
    for (int i = 2; i < 600; i++)
        g_string_append_printf(text, ", (%d, [%d, %d])", i % 2 ? 1 : -1, i, i % 7);
    g_string_append(text, "}\nloss relu(1 - y*dot(w, z))");
    ck_assert_int_eq(test_model(text->str)->laws.items->kind, LAW_TABLE);
    ck_assert_int_eq(search_case(text->str, "A2")->verdict, VERDICT_REFUTED);
    g_string_append(text, "^2");
    ck_assert_int_eq(search_case(text->str, "A2")->verdict, VERDICT_PROVED);
}
END_TEST

TEST_SUITE(regularity_search)
{
    tcase_add_loop_test(tests, assumptions_are_settled, 0, G_N_ELEMENTS(models));
    tcase_add_loop_test(tests, bound_must_be_locally_uniform, 0, G_N_ELEMENTS(false_statements));
    tcase_add_test(tests, bounded_function_of_a_batch_has_a_mean);
    tcase_add_test(tests, smaller_alpha_is_suggested);
    tcase_add_loop_test(tests, claim_about_what_is_not_finite, 0, G_N_ELEMENTS(claims));
    tcase_add_test(tests, claim_about_the_gradient_at_a_corner);
    tcase_add_test(tests, moments_are_bounded_through_one_draw);
    tcase_add_loop_test(tests, bounded_slopes_of_one_draw, 0, G_N_ELEMENTS(slopes));
    tcase_add_test(tests, probit_regression_has_expected_smoothness);
    tcase_add_test(tests, false_bound_on_a_slope_is_rejected);
    tcase_add_test(tests, kink_is_found_only_inside_the_ball);
    tcase_add_test(tests, kink_of_one_row_is_found);
}
