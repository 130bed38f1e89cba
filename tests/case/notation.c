/* Formulas from papers, LaTeX and Python mean what they show, or are refused. */
#include "expr/print.h"
#include "support/cases.h"
#include "support/suite.h"

static const char declarations[] = "param theta, y, w[3], x[3], A[2,2]\n"
                                   "const λ = 3, abs = 5\n"
                                   "random Z ~ normal(0, 1)\n"
                                   "let pasted(v) = ln(e^v₁) + ∑_{i=1}^2 vᵢ\n"
                                   "loss theta^2*Z\n";

static const char *const meanings[][2] = {
    {"½(𝜃 − y)² + ¾", "(theta - y)^2/2 + 3/4"},
    {"y/½", "2*y"},
    {"2θ − λ‖w‖²", "2*theta - 3*norm(w)^2"},
    {"|y − 1|", "norm1(y - 1)"},
    {"2|y| + λ|theta| - 1", "2*norm1(y) + 3*norm1(theta) - 1"},
    {"||y| - |theta||", "norm1(norm1(y) - norm1(theta))"},
    {"|y||theta|", "norm1(y)*norm1(theta)"},
    {"|exp(|y|)|", "exp(norm1(y))"},
    {"||w||^2 + ||x||_1", "norm(w)^2 + norm1(x)"},
    {"∥w∥₁ + ‖x‖∞", "norm1(w) + norm(x, inf)"},
    {"‖w‖²₂ + ‖w‖₂² + \\|w\\|^2_2 + \\lVert w \\rVert^{2}_{2}", "4*norm(w)^2"},
    {"‖w‖²₁", "norm1(w)^2"},
    {"‖A‖_F", "normF(A)"},
    {"y⟨w, x⟩", "y*dot(w, x)"},
    {"wᵀx + w^T x + w^{T}x + w^\\top x + w^{\\top}x + w.T @ x + w @ x", "7*dot(w, x)"},
    {"2√y + √(y)θ", "(2*sqrt(y) + sqrt(y)*theta)"},
    {"eʸ + e⁻ʸ + e^{2θ} + e^-1", "exp(y) + exp(-y) + exp(2*theta) + exp(-1)"},
    {"(1 - y)_+ + [1 - y]₊ + (1 - y)_{+}", "3*relu(1 - y)"},
    {"w₁ + w_2 + w_{3} + x_{1 + 1}", "sum(w) + x[2]"},
    {"\\sum_{i=1}^{3} w_i*x_{i} + 1", "dot(w, x) + 1"},
    {"∏_{j=2}^3 wⱼ", "w[2]*w[3]"},
    {"pasted(w)", "2*w[1] + w[2]"},
    {"$\\frac{\\lambda}{2}\\,\\left\\| \\mathbf{w} \\right\\|^{2}$", "3/2*norm(w)^2"},
    {"\\sqrt{y}^3 \\cdot \\exp{\\theta} + \\max\\{0, y\\}", "sqrt(y)^3*exp(theta) + max(0, y)"},
    {"\\operatorname{ReLU}(y)", "relu(y)"},
    {"𝔼[Z²] + Var[Z] + 𝔼‖g‖²", "E(Z^2) + Var(Z) + E(norm(g)^2)"},
    {"𝔼((Z − y)²) + (𝔼(Z + y))² + ∇(y²)[2]", "E((Z - y)^2) + E(Z + y)^2 + grad(y^2)[2]"},
    {"∏_{i=1}^2 (wᵢ ∑_{j=1}^3 xⱼ)", "w[1]*w[2]*sum(x)^2"},
    {"∇F[1] + ∇²F[1, 2] + ∇f[1]", "grad(F)[1] + hess(F)[1, 2] + 2*theta*Z"},
    {"np.exp(y) + torch.nn.functional.silu(y) + math.pi", "exp(y) + y*sigmoid(y) + pi"},
    {"ln(y) + Exp(y) + arctan(y) + Φ(y)", "log(y) + exp(y) + atan(y) + normcdf(y)"},
    {"y\n + 1\n # a comment\n − theta", "y + 1 - theta"},
};

START_TEST(notation_means_what_it_shows)
{
    const Model *model = test_model(declarations);
    Expr read = test_expr(model, meanings[_i][0]);
    ck_assert_msg(read == test_expr(model, meanings[_i][1]), "%s is %s", meanings[_i][0],
                  expr_text(model->dag, read));
}
END_TEST

static const char *const doubts[][2] = {
    {"λ/2‖w‖²", "whether this is in the denominator"},
    {"‖w‖2", "an operator is missing"},
    {"1½", "an operator is missing"},
    {"√2θ", "an operator is missing"},
    {"√‖w‖‖x‖", "an operator is missing"},
    {"e^-θ‖w‖", "an operator is missing"},
    {"norm([θ λ])", "an operator is missing"},
    {"|2|y| - 1|", "write abs(x)"},
    {"|2|-y| + 1|", "write abs(x)"},
    {"|y", "this bar is never closed"},
    {"|w|", "bars about a vector of length 3 are ambiguous"},
    {"‖A‖₁", "is 2 for a matrix"},
    {"⟨w, x", "this bracket '⟨' is never closed"},
    {"<w, x> + 1", "dot(a, b)"},
    {"y²⁻¹", "one integer or one letter"},
    {"A_12", "unknown name"},
    {"e^2", "write exp(x)"},
    {"∑ w", "needs an index and its range"},
    {"∑ᵢ wᵢ", "sum(i in 1..n, EXPR)"},
    {"∇F(y)", "at(grad(F), POINT)"},
    {"E‖g‖‖w‖", "where this expectation ends"},
    {"grad[1]", "has no arguments here"},
    {"norm{3, 2}", "has no value here"},
    {"\\frac12", "write \\frac{a}{b}"},
    {"\\sqrt[3]{y}", "error"},
    {"\\sqrt[3]\\theta", "has no arguments here"},
    {"∇(y - 1)²", "inside the derivative"},
    {"𝔼(Z − y)²", "inside the expectation"},
    {"\\mathbb{E}\\left(Z - y\\right)^2", "inside the expectation"},
    {"∏_{i=1}^3 wᵢ ∏_{j=1}^3 xⱼ", "where this product ends"},
    {"jax.nn.gelu(y)", "functions have no prefix"},
    {"y\nparam a, b ∈ ℝ²", "whether 'a' is in"},
    {"y\nε ~ N(0, I)", "'ε' needs a length"},
    {"\\mathbf{w + x}", "a font can hold only one name"},
    {"np.linalg.norm(A)", "functions have no prefix: write norm(x)"},
    {"np.max(w, 0)", "functions have no prefix"},
};

START_TEST(doubtful_notation_is_refused)
{
    assert_refused(test_printf("%slet u = %s", declarations, doubts[_i][0]), NULL, doubts[_i][1]);
}
END_TEST

START_TEST(a_declared_name_keeps_its_meaning)
{
    const Model *model =
        test_model("param w[2], w_1, θ\nconst T = 2, e = 3, theta = 4\nlet ln(r) = r\n"
                   "loss = θ^T + e^θ + ln(w_1) + theta");
    ck_assert_ptr_eq(model->loss, test_expr(model, "θ^2 + 3^θ + params[3] + 4"));
}
END_TEST

START_TEST(a_latex_command_is_the_declared_letter)
{
    const Model *model = test_model("param θ\nconst α = 5, π = 7\n"
                                    "loss \\frac{\\alpha}{2}*θ + \\pi*θ^2 + (alpha + pi)*θ^3");
    ck_assert_ptr_eq(model->loss, test_expr(model, "5/2*θ + 7*θ^2 + (1 + pi)*θ^3"));
}
END_TEST

static const char *const lines[][2] = {
    {"Z ~ N(1, 1)", "random Z ~ normal(1, 1)"},
    {"Z ∼ 𝒩(0, (-3)²)", "random Z ~ normal(0, 3)"},
    {"Z[2] ~ gaussian(0, I)", "random Z[2] ~ normal(0, 1)"},
    {"Z ~ Exp(rate = 2)", "random Z ~ exponential(2)"},
    {"Y, Z ~ U[0, 2]", "random Y ~ uniform(0, 2)\nrandom Z ~ uniform(0, 2)"},
    {"Z ~ uniform {-1..1, 5}", "random Z ~ finite {-1, 0, 1, 5}"},
    {"Z ~ finite({3})", "random Z ~ finite {3}"},
    {"(Y, Z) ~ finite {(0, 1), (2, 3)}", "random (Y, Z) ~ finite {(0, 1), (2, 3)}"},
    {"param v ∈ ℝ³, b in R", "param v[3], b"},
};

static const char *summary(const char *line)
{
    const Model *model = test_model(test_printf("param x\n%s\nloss x", line));
    const char *text = expr_list_text(model->dag, model->parameters);
    for (size_t i = 0; i < model->laws.count; i++) {
        const Law *law = &model->laws.items[i];
        text =
            test_printf("%s; %s %p %s %s", text, expr_list_text(model->dag, law->variables),
                        (const void *)law->distribution, expr_list_text(model->dag, law->arguments),
                        expr_list_text(model->dag, law->outcomes));
    }
    return text;
}

START_TEST(declarations_may_be_written_as_in_a_paper)
{
    ck_assert_str_eq(summary(lines[_i][0]), summary(lines[_i][1]));
}
END_TEST

TEST_SUITE(case_notation)
{
    tcase_add_loop_test(tests, notation_means_what_it_shows, 0, G_N_ELEMENTS(meanings));
    tcase_add_loop_test(tests, doubtful_notation_is_refused, 0, G_N_ELEMENTS(doubts));
    tcase_add_test(tests, a_declared_name_keeps_its_meaning);
    tcase_add_test(tests, a_latex_command_is_the_declared_letter);
    tcase_add_loop_test(tests, declarations_may_be_written_as_in_a_paper, 0, G_N_ELEMENTS(lines));
}
