#include "case/token.h"

/* In each list, spaces part the spellings. */
static const struct {
    const char *spellings;
    TokenKind kind;
    const char *text;
} signs[] = {
    {"(", TOKEN_PARENTHESIS, ")"},
    {")", TOKEN_CLOSE, ")"},
    {"[", TOKEN_SQUARE_BRACKET, "]"},
    {"]", TOKEN_CLOSE, "]"},
    {"{ \\{", TOKEN_BRACE, "}"},
    {"} \\}", TOKEN_CLOSE, "}"},
    {"⟨ \u2329 \u3008 \\langle", TOKEN_ANGLE_BRACKET, "⟩"},
    {"⟩ \u232A \u3009 \\rangle", TOKEN_CLOSE, "⟩"},
    {"| ∣ \\vert \\lvert \\rvert", TOKEN_BAR, NULL},
    {"‖ ∥ \\| \\Vert \\lVert \\rVert", TOKEN_DOUBLE_BAR, NULL},
    {",", TOKEN_COMMA, NULL},
    {":", TOKEN_COLON, NULL},
    {"= := ≔ ≜", TOKEN_ASSIGN, NULL},
    {"~ ∼ ˜ \\sim", TOKEN_TILDE, NULL},
    {"..", TOKEN_DOTS, NULL},
    {"+", TOKEN_PLUS, NULL},
    {"- − – — ‐ ‑", TOKEN_MINUS, NULL},
    {"* × ∗ \\times", TOKEN_TIMES, NULL},
    {"· ⋅ ∙ @ \\cdot", TOKEN_CENTRE_DOT, NULL},
    {"/ ÷ ∕ ⁄", TOKEN_DIVIDE, NULL},
    {"^ ** ˆ", TOKEN_POWER, NULL},
    {".* ⊙ \\odot", TOKEN_EACH_TIMES, NULL},
    {"./", TOKEN_EACH_DIVIDE, NULL},
    {".^", TOKEN_EACH_POWER, NULL},
    {"ᵀ ⊤ ⊺ .T \\top \\intercal", TOKEN_TRANSPOSE, NULL},
    {"₊ _+ _{+}", TOKEN_POSITIVE_PART, NULL},
    {"√", TOKEN_ROOT, "sqrt"},
    {"∇ \\nabla", TOKEN_NABLA, NULL},
    {"\\frac \\tfrac \\dfrac", TOKEN_FRAC, NULL},
    {"∑ \\sum", TOKEN_BIG_OPERATOR, "sum"},
    {"∏ \\prod", TOKEN_BIG_OPERATOR, "prod"},
    {"<", TOKEN_LESS, NULL},
    {"<= ≤ ⩽ \\le \\leq", TOKEN_AT_MOST, NULL},
    {"==", TOKEN_EQUAL, NULL},
    {"!= ≠ \\ne \\neq", TOKEN_UNEQUAL, NULL},
    {">= ≥ ⩾ \\ge \\geq", TOKEN_AT_LEAST, NULL},
    {">", TOKEN_GREATER, NULL},
    {"∈ \\in", TOKEN_NAME, "in"},
    {"∞ \\infty", TOKEN_NAME, "inf"},
    {"∧ &&", TOKEN_NAME, "and"},
    {"∨", TOKEN_NAME, "or"},
};

/* The length of the longest spelling with which `text` starts, and that ends no word half way. */
static size_t longest_match(const char *spellings, const char *text)
{
    size_t longest = 0;
    for (const char *spelling = spellings; *spelling;) {
        size_t length = strcspn(spelling, " ");
        if (strncmp(text, spelling, length) == 0 &&
            !(g_ascii_isalpha(text[length - 1]) && g_ascii_isalpha(text[length])))
            longest = MAX(longest, length);
        spelling += length + (spelling[length] == ' ');
    }
    return longest;
}

size_t token_read_sign(Token *token, const char *text)
{
    size_t longest = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        size_t length =
            strchr(signs[i].spellings, *text) ? longest_match(signs[i].spellings, text) : 0;
        if (length > longest) {
            longest = length;
            token->kind = signs[i].kind;
            token->text = signs[i].text;
        }
    }
    return longest;
}

size_t token_layout_length(const char *text)
{
    if (*text != '\\')
        return *text == '$';
    if (text[1] == ' ')
        return 2;
    return longest_match(
        "\\, \\: \\; \\! \\quad \\displaystyle \\limits \\left \\right \\big \\bigl "
        "\\bigr \\Big \\Bigl \\Bigr \\bigg \\biggl \\biggr",
        text);
}

size_t token_font_length(const char *text)
{
    return longest_match("\\mathbb{ \\mathbf{ \\mathcal{ \\mathrm{ \\mathit{ \\boldsymbol{ \\bm{ "
                         "\\text{ \\operatorname{",
                         text);
}

const char *token_fix_for(gunichar character)
{
    static const struct {
        const char *characters, *fix;
    } foreign[] = {
        {"&", "write if(a <= b and c <= d, x, y)"},
        {"?", "a choice is if(a <= b, x, y)"},
        {"'′’", "write transpose(A) or grad(F); text goes in double quotes"},
        {"∂", "write grad(F)[i] or hess(F)[i, j]"},
        {"₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "a sum is sum(i in 1..n, EXPR), and an element w[i]"},
        {"∫", "an integral against a law is E(...)"},
        {"⋆★", "the infimum of F is F_star"},
        {"⪯⪰≼≽", "compare lambda_min(...) or lambda_max(...) with a number"},
        {"\\", "a line runs on after an operator, a comma or an open bracket"},
        {";", "put each statement on its own line, and commas between items: [[a, b], [c, d]]"},
        {"%", "comments start with #"},
        {".", "remove it; a product is a*b, and the inner product dot(a, b)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        if (g_utf8_strchr(foreign[i].characters, -1, character))
            return foreign[i].fix;
    return NULL;
}
