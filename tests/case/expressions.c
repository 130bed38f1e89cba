/* What expressions mean, and where they are defined. */
#include "support/cases.h"
#include "support/suite.h"

#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"

static const char declarations[] = "param x, y, θ, w[3], W[2,2]\n"
                                   "const a = [1, 2, 3], A = [[1, 2], [3, 4]]\n"
                                   "random Z ~ normal(0, 1)\n"
                                   "let h(r, s) = r - 2*s\n"
                                   "let shadow(x) = x + y\n"
                                   "loss abs(x) + Z*y\n";

static const char *const equal[][2] = {
    {"0.1 + 0.2", "3/10"},
    {"1e-3 + .5E1", "5001/1000"},
    {"-2^2", "-4"},
    {"2^3^2", "512"},
    {"2**-1", "1/2"},
    {"8/2/2", "2"},
    {"1 - 2 - 3", "-4"},
    {"0^0", "1"},
    {"123456789012345678901234567890.50", "246913578024691357802469135781/2"},
    {"x² − 2×y·x³", "x^2 - 2*y*x^3"},
    {"10⁻²", "1/100"},
    {"√x ÷ π", "sqrt(x)/pi"},
    {"𝜃\u00A0+\u200B1", "θ + 1"},
    {"a·w", "dot(a, w)"},
    {"aᵀ*w", "w[1] + 2*w[2] + 3*w[3]"},
    {"(A*[x, y])[2]", "3*x + 4*y"},
    {"(A*A)[1, 2]", "10"},
    {"(A.*A)[1, 2]", "4"},
    {"(A.^2)[2][1]", "9"},
    {"transpose(A)[1, 2]", "3"},
    {"(a*transpose(w))[2, 3]", "2*w[3]"},
    {"sum(6./a)", "11"},
    {"sum(a^2)", "14"},
    {"prod(a + 1)", "24"},
    {"trace(diag(a))", "6"},
    {"len([1, w])", "4"},
    {"sum(w[2..3])", "w[2] + w[3]"},
    {"sum(A[1..2, 2])", "6"},
    {"params[8]", "W[1, 2]"},
    {"sum(i in 1..3, sum(j in 1..i, a[j]))", "10"},
    {"sum(i in 1..3, if(i < 3, w[i + 1], 0))", "w[2] + w[3]"},
    {"prod(i in 3..2, x)", "1"},
    {"h(y, x)", "y - 2*x"},
    {"shadow(3)", "3 + y"},
    {"max(a)", "3"},
    {"sum(min(a, 2))", "5"},
    {"clip(5, 0, 1) + clip(-5, -2, 1)", "-1"},
    {"if(0 <= 2 < 1, x, y)", "y"},
    {"if(1 != 2, x, y)", "x"},
    {"if(x > 0 and y > 0, 1, 2)", "if(x > 0, if(y > 0, 1, 2), 2)"},
    {"if(x > 0 or y > 0 and θ > 0, 1, 2)", "if(x > 0, 1, if(y > 0, if(θ > 0, 1, 2), 2))"},
    {"if((x > 0 or y > 0) and 1 > 2, 1, 2)", "2"},
    {"indicator(0 <= x < 1)", "if(0 <= x, if(x < 1, 1, 0), 0)"},
    {"mean(a) + sum(ones(2, 3)) + sum(zeros(2)) + trace(eye(4))", "12"},
    {"outer(a, w)[2, 3]", "2*w[3]"},
    {"norm([3, -4], 1) + norm([3, -4], 2) + norm([3, -4], inf)", "16"},
    {"sum(huber(A, delta = 2))", "1/2 + 2 + 4 + 6"},
    {"log1p(x^2)", "log(1 + x^2)"},
    {"norm([3, 4])", "5"},
    {"norm1([x, -1])", "abs(x) + 1"},
    {"normF(A)^2", "30"},
    {"logsumexp([x, y])", "log(exp(x) + exp(y))"},
    {"softmax([x, y])[1]", "exp(x)/(exp(x) + exp(y))"},
    {"F", "E(abs(x) + Z*y)"},
    {"grad(f)[1] + grad(f)[2]", "sign(x) + Z"},
    {"at(f, 2)", "2 + 2*Z"},
    {"Var(Z)", "E((Z - E(Z))^2)"},
    {"hess(F)[1, 2]", "hess(F)[2, 1]"},
    {"(x +  # a comment\n y)", "x +\n\n y"},
};

START_TEST(spellings_agree)
{
    const Model *model = test_model(declarations);
    Expr first = test_expr(model, equal[_i][0]), second = test_expr(model, equal[_i][1]);
    ck_assert_msg(first == second, "%s is %s", equal[_i][0], expr_text(model->dag, first));
}
END_TEST

static const struct {
    const char *text;
    double value;
} values[] = {
    {"square(-3) + pow(2, 3)", 17},
    {"log2(8) + log10(1000)", 6},
    {"expm1(1)", 1.718281828459045},
    {"tan(1)", 1.5574077246549023},
    {"logit(1/4)", -1.0986122886681098},
    {"logsigmoid(-1)", -1.3132616875182228},
    {"logcosh(2)", 1.3250027473578645},
    {"logaddexp(1, 2)", 2.313261687518223},
    {"huber(-3) + huber(1/2)", 2.625},
    {"erfc(1)", 0.15729920705028513},
    {"Phi(1)", 0.8413447460685429},
    {"normpdf(1)", 0.24197072451914337},
    {"gelu(-1)", -0.15865525393145707},
    {"silu(2)", 1.7615941559557646},
    {"mish(1)", 0.8650983882673103},
    {"softsign(-3)", -0.75},
    {"elu(2) + elu(-1, 2)", 0.7357588823428847},
    {"leaky_relu(2) + leaky_relu(-3)", 1.97},
    {"logsoftmax([1, 2])[1]", -1.3132616875182228},
    {"norm(A)", 5.464985704219043},
    {"norm([[1, 2, 2], [0, 0, 0]])", 3},
    {"norm([[1, 2], [2, -5]])", 5.605551275463989},
    {"lambda_min([[1, 2], [2, -5]])", -5.605551275463989},
    {"lambda_max([[1, 2], [2, -5]])", 1.6055512754639891},
};

START_TEST(functions_have_their_values)
{
    const Model *model = test_model(declarations);
    LOCAL_INTERVAL(range);
    enclose_range(&range, model->dag, model->laws, test_expr(model, values[_i].text), 128);
    ck_assert_double_eq_tol(arf_get_d(range.lo, ARF_RND_NEAR), values[_i].value, 1e-9);
    ck_assert_double_eq_tol(arf_get_d(range.hi, ARF_RND_NEAR), values[_i].value, 1e-9);
}
END_TEST

/* Whether the loss is defined at x = -1, 0 and 1. */
static const char *const domains[][2] = {
    {"x/x", "yny"},
    {"exp(log(x))", "nny"},
    {"sqrt(x)^2", "nyy"},
    {"x^-2", "yny"},
    {"x^(-1/2)", "nny"},
    {"x^(1/3)", "nyy"},
    {"x^sqrt(2)", "nyy"},
    {"x^(x - 1)", "yny"},
    {"x^(x/2)", "nyy"},
    {"log1p(x)", "nyy"},
    {"0*log(x)", "nny"},
    {"x + 1/0", "nnn"},
    {"if(x > 0, log(x), 0)", "yyy"},
    {"if(x >= 0, log(x), sqrt(x))", "nny"},
    {"if(log(x) > 0, 1, 1)", "nny"},
    {"if(x == 0, 1, u)", "nyy"},
    {"guard(log(x))", "yyy"},
    {"sum(if([x, -x] > 0, log([x, -x]), 0))", "yyy"},
    {"grad(sqrt(x))", "nny"},
    {"grad(if(x > 0, sqrt(x), 0))", "yyy"},
    {"at(log(x), x + 1)", "nyy"},
    {"if(x > 0 and log(x) > 0, 1, 0)", "yyy"},
    {"log2(x)", "nny"},
};

START_TEST(typed_operations_give_the_domain)
{
    const Model *model = test_model(test_printf(
        "param x\nlet u = log(x)\nlet guard(r) = if(x > 0, r, 0)\nloss %s", domains[_i][0]));
    for (slong x = -1; x <= 1; x++) {
        bool defined = true;
        for (size_t i = 0; defined && i < model->loss_domain.count; i++) {
            Requirement requirement = model->loss_domain.items[i];
            Expr value = expr_replace(model->dag, requirement.value, model->parameters.items[0],
                                      expr_integer(model->dag, x));
            defined =
                signs_within(enclose_signs(model->dag, model->laws, value), requirement.signs);
        }
        ck_assert_msg(defined == (domains[_i][1][x + 1] == 'y'), "%s at %ld", domains[_i][0], x);
    }
}
END_TEST

START_TEST(an_integer_exponent_allows_a_negative_base)
{
    ck_assert_uint_eq(
        test_model("param x\nrandom N ~ poisson(1)\nloss (-2)^N*x")->loss_domain.count, 0);
    ck_assert_uint_eq(
        test_model("param x\nrandom N ~ normal(0, 1)\nloss (-2)^N*x")->loss_domain.count, 1);
}
END_TEST

START_TEST(an_expectation_that_cancels_must_exist)
{
    const Model *model = test_model("param x\nrandom T ~ student(1)\nloss x*T\n"
                                    "claim gone: F - F == 0\nclaim kept: F == F");
    ck_assert_uint_eq(model_statement(model, "gone")->domain.count, 1);
    ck_assert_uint_eq(model_statement(model, "kept")->domain.count, 0);
}
END_TEST

START_TEST(a_defined_function_sees_no_names_of_the_case)
{
    const Model *model = test_model("param x\nconst pi = 3, exp = 2\nloss normpdf(0)");
    ck_assert_ptr_eq(expr_power_si(model->dag, model->loss, -2), test_expr(model, "2*π"));
}
END_TEST

/* Each is true on average only if the index picks what it should. */
static const char *const indexed[] = {
    "E(w[i]) == (w[1] + 2*w[2])/3",
    "E(A[i, j]) == (2 + 3 + 4)/3",
    "E(A[i]) == [7/3, 10/3]",
    "E(A[1..2, j]) == [5/3, 11/3]",
    "E(A[3 - i, 2]) == 8/3",
    "E(w[if(i > j, 1, 2)]) == (w[1] + 2*w[2])/3",
    "E(log(softmax(w)[i])) == (w[1] + 2*w[2])/3 - logsumexp(w)",
    "E([1/(2 - i), 1/(i - 1)][i]) == 1",
};

START_TEST(an_index_may_be_random)
{
    const char *text = test_printf("param w[2]\nconst A = [[1, 2], [3, 4]]\nloss 0\n"
                                   "random (i, j) ~ finite {(1, 2), (2, 1), (2, 2)}\nclaim c: %s",
                                   indexed[_i]);
    ck_assert_int_eq(test_conclusion(text, "c")->verdict, VERDICT_PROVED);
}
END_TEST

/* The expectation is over its own draw of S, whatever the draw outside. */
static const struct {
    const char *claim;
    bool is_defined;
} own_draws[] = {
    {"if(S > 0, E(sqrt(S)^2), 0) == 0", false},   {"at(E(exp(log(x + S))), 1 - S) >= 0", false},
    {"at(E(sqrt(x*S)^2), S) == 0", false},        {"if(S > 0, E(sqrt(1 + S)^2), 1) == 1", true},
    {"at(E(exp(log(x + S))), 3 - S) >= 0", true},
};

START_TEST(an_expectation_must_be_defined_for_its_own_draw)
{
    const char *text =
        test_printf("param x\nrandom S ~ rademacher\nloss x^2\nclaim c: %s", own_draws[_i].claim);
    ck_assert_int_eq(test_conclusion(text, "c")->verdict == VERDICT_PROVED,
                     own_draws[_i].is_defined);
}
END_TEST

START_TEST(only_the_loss_has_a_formal_gradient)
{
    const Model *model = test_model("param x\nloss abs(x)\ngradient grad(relu(x))");
    ck_assert_ptr_eq(test_expr(model, "grad(f)"), test_expr(model, "sign(x)"));
    ck_assert_int_eq(test_expr(model, "grad(F)")->kind, EXPR_DERIVATIVE);
    ck_assert_int_eq(test_expr(model, "grad(abs(x))")->kind, EXPR_DERIVATIVE);
    ck_assert(!expr_has(model->gradient.items[0], HAS_PENDING));
}
END_TEST

TEST_SUITE(case_expressions)
{
    tcase_add_loop_test(tests, spellings_agree, 0, G_N_ELEMENTS(equal));
    tcase_add_loop_test(tests, functions_have_their_values, 0, G_N_ELEMENTS(values));
    tcase_add_loop_test(tests, typed_operations_give_the_domain, 0, G_N_ELEMENTS(domains));
    tcase_add_test(tests, an_integer_exponent_allows_a_negative_base);
    tcase_add_test(tests, an_expectation_that_cancels_must_exist);
    tcase_add_test(tests, a_defined_function_sees_no_names_of_the_case);
    tcase_add_loop_test(tests, an_index_may_be_random, 0, G_N_ELEMENTS(indexed));
    tcase_add_loop_test(tests, an_expectation_must_be_defined_for_its_own_draw, 0,
                        G_N_ELEMENTS(own_draws));
    tcase_add_test(tests, only_the_loss_has_a_formal_gradient);
}
