#include "case/lexer.h"

#include "case/limits.h"

/* A longer spelling comes before its prefixes. */
static const struct {
    const char *spelling;
    TokenKind kind;
    const char *word; /* that it stands for */
} symbols[] = {
    {"(", TOKEN_PARENTHESIS, NULL}, {"[", TOKEN_SQUARE_BRACKET, NULL},
    {"{", TOKEN_BRACE, NULL},       {")", TOKEN_CLOSE, NULL},
    {"]", TOKEN_CLOSE, NULL},       {"}", TOKEN_CLOSE, NULL},
    {",", TOKEN_COMMA, NULL},       {":=", TOKEN_ASSIGN, NULL},
    {":", TOKEN_COLON, NULL},       {"+", TOKEN_PLUS, NULL},
    {"-", TOKEN_MINUS, NULL},       {"**", TOKEN_POWER, NULL},
    {"*", TOKEN_TIMES, NULL},       {"/", TOKEN_DIVIDE, NULL},
    {"^", TOKEN_POWER, NULL},       {"..", TOKEN_DOTS, NULL},
    {".*", TOKEN_EACH_TIMES, NULL}, {"./", TOKEN_EACH_DIVIDE, NULL},
    {".^", TOKEN_EACH_POWER, NULL}, {"<=", TOKEN_AT_MOST, NULL},
    {"<", TOKEN_LESS, NULL},        {">=", TOKEN_AT_LEAST, NULL},
    {">", TOKEN_GREATER, NULL},     {"==", TOKEN_EQUAL, NULL},
    {"=", TOKEN_ASSIGN, NULL},      {"!=", TOKEN_UNEQUAL, NULL},
    {"~", TOKEN_TILDE, NULL},       {"−", TOKEN_MINUS, NULL},
    {"–", TOKEN_MINUS, NULL},       {"—", TOKEN_MINUS, NULL},
    {"‐", TOKEN_MINUS, NULL},       {"‑", TOKEN_MINUS, NULL},
    {"×", TOKEN_TIMES, NULL},       {"∗", TOKEN_TIMES, NULL},
    {"·", TOKEN_CENTRE_DOT, NULL},  {"⋅", TOKEN_CENTRE_DOT, NULL},
    {"∙", TOKEN_CENTRE_DOT, NULL},  {"⊙", TOKEN_EACH_TIMES, NULL},
    {"÷", TOKEN_DIVIDE, NULL},      {"∕", TOKEN_DIVIDE, NULL},
    {"⁄", TOKEN_DIVIDE, NULL},      {"ˆ", TOKEN_POWER, NULL},
    {"√", TOKEN_ROOT, NULL},        {"≤", TOKEN_AT_MOST, NULL},
    {"⩽", TOKEN_AT_MOST, NULL},     {"≥", TOKEN_AT_LEAST, NULL},
    {"⩾", TOKEN_AT_LEAST, NULL},    {"≠", TOKEN_UNEQUAL, NULL},
    {"∼", TOKEN_TILDE, NULL},       {"˜", TOKEN_TILDE, NULL},
    {"ᵀ", TOKEN_TRANSPOSE, NULL},   {"⊤", TOKEN_TRANSPOSE, NULL},
    {"∈", TOKEN_NAME, "in"},        {"∞", TOKEN_NAME, "inf"},
};

/* Characters that mean something in other notations. */
static const struct {
    const char *characters, *fix;
} foreign[] = {
    {"|‖∥∣", "write abs(x) or norm(x); for \"or\", nest two ifs"},
    {"&", "for \"and\", nest two ifs"},
    {"'′’", "write transpose(A) or grad(F); text goes in double quotes"},
    {"@", "the matrix product is A*x, and the inner product dot(a, b)"},
    {"⟨⟩〈〉", "the inner product is dot(a, b)"},
    {"∇∂", "write grad(F) or hess(F)"},
    {"∑", "write sum(i in 1..n, EXPR)"},
    {"∏", "write prod(i in 1..n, EXPR)"},
    {"\\$", "write formulas as in a program, not in LaTeX: exp(-theta)/2"},
    {";", "put each statement on its own line, and commas between items: [[a, b], [c, d]]"},
    {"%", "comments start with #"},
    {".", "functions have no prefix, as in exp(x); the transpose is transpose(A)"},
    {"½⅓⅔¼¾", "write a fraction with a slash: 1/2"},
};

static const char *here(const Lexer *lexer) { return lexer->source->text + lexer->offset; }
static gunichar current(const Lexer *lexer) { return g_utf8_get_char(here(lexer)); }
static void advance(Lexer *lexer) { lexer->offset += (size_t)g_utf8_skip[*(guchar *)here(lexer)]; }
static bool at_line_end(const Lexer *lexer) { return *here(lexer) == '\n' || !*here(lexer); }
static bool is_among(gunichar c, const char *set) { return c && g_utf8_strchr(set, -1, c); }

/* Spaces of every width, and characters that do not show. */
static bool is_blank(gunichar c)
{
    return c != '\n' && (g_unichar_isspace(c) || g_unichar_type(c) == G_UNICODE_FORMAT);
}

static bool starts_name(gunichar c)
{
    return c == '_' || (g_unichar_isalpha(c) && g_unichar_type(c) != G_UNICODE_MODIFIER_LETTER);
}

static bool continues_name(gunichar c)
{
    return starts_name(c) || g_unichar_isdigit(c) || g_unichar_ismark(c) ||
           is_among(c, "₀₁₂₃₄₅₆₇₈₉");
}

static void skip_blanks_and_comment(Lexer *lexer)
{
    while (is_blank(current(lexer)))
        advance(lexer);
    if (*here(lexer) == '#')
        lexer->offset += strcspn(here(lexer), "\n");
}

bool lexer_find_statement(Lexer *lexer)
{
    for (skip_blanks_and_comment(lexer); *here(lexer) == '\n'; skip_blanks_and_comment(lexer))
        advance(lexer);
    return *here(lexer) != '\0';
}

const char *lexer_rest_of_line(Lexer *lexer)
{
    skip_blanks_and_comment(lexer);
    size_t start = lexer->offset, end = start;
    while (!at_line_end(lexer)) {
        advance(lexer);
        end = lexer->offset;
        skip_blanks_and_comment(lexer);
    }
    return dag_printf(lexer->dag, "%.*s", (int)(end - start), lexer->source->text + start);
}

/* The text from `start` to here. NFKC makes 𝜃, w₁ and ² into θ, w1 and 2. */
static const char *normalised(const Lexer *lexer, size_t start)
{
    g_autofree char *text = g_utf8_normalize(lexer->source->text + start,
                                             (gssize)(lexer->offset - start), G_NORMALIZE_NFKC);
    return dag_printf(lexer->dag, "%s", text);
}

static void scan_number(Lexer *lexer)
{
    static const char digits[] = "0123456789";
    const char *at = here(lexer);
    at += strspn(at, digits);
    if (at[0] == '.' && !is_among((guchar)at[1], ".*/^"))
        at += 1 + strspn(at + 1, digits);
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1;
        if (is_among(g_utf8_get_char(exponent), "+-−"))
            exponent = g_utf8_next_char(exponent);
        if (g_ascii_isdigit(*exponent))
            at = exponent + strspn(exponent, digits);
    }
    lexer->offset = (size_t)(at - lexer->source->text);
}

static bool scan_string(Lexer *lexer, Token *token, const char *closers)
{
    advance(lexer);
    const char *start = here(lexer);
    while (!at_line_end(lexer) && !is_among(current(lexer), closers))
        advance(lexer);
    if (at_line_end(lexer))
        return fail_at(lexer->error, token->place, "this quote is never closed");
    token->kind = TOKEN_STRING;
    token->text = dag_printf(lexer->dag, "%.*s", (int)(here(lexer) - start), start);
    advance(lexer);
    return true;
}

static bool scan_symbol(Lexer *lexer, Token *token)
{
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        size_t length = strlen(symbols[i].spelling);
        if (strncmp(here(lexer), symbols[i].spelling, length) == 0) {
            token->kind = symbols[i].kind;
            token->text = symbols[i].word;
            lexer->offset += length;
            return true;
        }
    }
    gunichar c = current(lexer);
    char shown[8] = "";
    g_unichar_to_utf8(g_unichar_isprint(c) ? c : '?', shown);
    fail_at(lexer->error, token->place, "unexpected character '%s' (U+%04X)", shown, c);
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++)
        if (is_among(c, foreign[i].characters))
            suggest(lexer->error, "%s", foreign[i].fix);
    return false;
}

/* A single quote straight after an operand is a prime. */
static bool opens_single_quote(const Lexer *lexer)
{
    return is_among(current(lexer), "'‘") && lexer->offset > 0 &&
           is_among((guchar)here(lexer)[-1], " \t\n([,=");
}

static bool scan_token(Lexer *lexer, Token *token)
{
    static const char raised_digits[] = "⁰¹²³⁴⁵⁶⁷⁸⁹", double_quotes[] = "\"“”„";
    gunichar c = current(lexer);
    if (starts_name(c)) {
        token->kind = TOKEN_NAME;
        while (continues_name(current(lexer)))
            advance(lexer);
    } else if (g_ascii_isdigit(*here(lexer)) || (c == '.' && g_ascii_isdigit(here(lexer)[1]))) {
        token->kind = TOKEN_NUMBER;
        scan_number(lexer);
    } else if (is_among(c, raised_digits) || is_among(c, "⁻")) {
        token->kind = TOKEN_SUPERSCRIPT;
        do
            advance(lexer);
        while (is_among(current(lexer), raised_digits));
    } else if (is_among(c, double_quotes)) {
        return scan_string(lexer, token, double_quotes);
    } else if (opens_single_quote(lexer)) {
        return scan_string(lexer, token, "'’");
    } else {
        return scan_symbol(lexer, token);
    }
    if (token->kind == TOKEN_NAME && lexer->offset - token->place.start > CASE_NAME_LIMIT)
        return fail_at(lexer->error, token->place, "this name is past the limit of %d bytes",
                       CASE_NAME_LIMIT);
    token->text = normalised(lexer, token->place.start);
    return true;
}

bool lexer_token(Lexer *lexer, Token *token)
{
    skip_blanks_and_comment(lexer);
    *token = (Token){TOKEN_END, {lexer->source, lexer->offset, lexer->offset}, NULL};
    if (at_line_end(lexer))
        return true;
    if (++lexer->token_count > CASE_TOKEN_LIMIT) {
        fail_at(lexer->error, token->place, "the case is past the limit of %d tokens",
                CASE_TOKEN_LIMIT);
        return suggest(lexer->error, "put data in a file, and read it with csv(...)");
    }
    bool scanned = scan_token(lexer, token);
    token->place.end = lexer->offset;
    return scanned;
}

static char first_byte(Place place) { return place.source->text[place.start]; }

static char closer_of(Place opener)
{
    return (char)(first_byte(opener) == '(' ? ')' : first_byte(opener) == '[' ? ']' : '}');
}

static bool fail_unclosed(Lexer *lexer, Place opener)
{
    fail_at(lexer->error, opener, "this bracket '%c' is never closed", first_byte(opener));
    return suggest(lexer->error, "add the missing '%c'", closer_of(opener));
}

/* `open` is the stack of brackets. */
static bool match_bracket(Lexer *lexer, GArray *open, const Token *token)
{
    if (token->kind >= TOKEN_PARENTHESIS && token->kind <= TOKEN_BRACE)
        g_array_append_val(open, token->place);
    if (token->kind != TOKEN_CLOSE)
        return true;
    char closer = first_byte(token->place);
    if (open->len == 0) {
        fail_at(lexer->error, token->place, "this bracket '%c' closes nothing", closer);
        return suggest(lexer->error, "remove it, or add the bracket that it should close");
    }
    Place opener = g_array_index(open, Place, open->len - 1);
    g_array_set_size(open, open->len - 1);
    if (closer == closer_of(opener))
        return true;
    fail_at(lexer->error, opener, "this bracket '%c' is closed by '%c'", first_byte(opener),
            closer);
    return suggest(lexer->error, "add the missing '%c'; a range has square brackets: [0, inf]",
                   closer_of(opener));
}

GArray *lexer_statement(Lexer *lexer)
{
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Place));
    Token token, last = {TOKEN_END, {lexer->source, lexer->offset, lexer->offset}, NULL};
    for (;; last = token) {
        bool runs_on = last.kind > TOKEN_CLOSE;
        if (!lexer_token(lexer, &token))
            return NULL;
        if (token.kind == TOKEN_END && (runs_on || open->len > 0) && lexer_find_statement(lexer)) {
            if (!lexer_token(lexer, &token))
                return NULL;
            if (!runs_on && token.kind == TOKEN_NAME && lexer->is_keyword(token.text))
                break;
        }
        if (token.kind == TOKEN_END)
            break;
        if (!match_bracket(lexer, open, &token))
            return NULL;
        g_array_append_val(tokens, token);
    }
    if (open->len > 0) {
        fail_unclosed(lexer, g_array_index(open, Place, open->len - 1));
        return NULL;
    }
    token = (Token){TOKEN_END, {lexer->source, last.place.end, last.place.end}, NULL};
    g_array_append_val(tokens, token);
    return g_steal_pointer(&tokens);
}
