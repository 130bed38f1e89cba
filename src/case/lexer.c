#include "case/lexer.h"

#include "case/limits.h"

static const char lowered_digits[] = "₀₁₂₃₄₅₆₇₈₉", lowered_letters[] = "ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ";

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

static bool is_lowered_digit(gunichar c) { return is_among(c, lowered_digits); }
static bool is_lowered_letter(gunichar c) { return is_among(c, lowered_letters); }

static bool continues_name(gunichar c)
{
    return starts_name(c) || g_unichar_isdigit(c) || g_unichar_ismark(c) || is_lowered_digit(c);
}

/* A raised letter is a modifier letter that stands for a plain one. */
static bool is_raised(gunichar c)
{
    gunichar plain = c;
    if (g_unichar_type(c) == G_UNICODE_MODIFIER_LETTER && !is_lowered_letter(c) &&
        !is_among(c, "ᵀ"))
        g_unichar_fully_decompose(c, true, &plain, 1);
    return plain != c || is_among(c, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾");
}

static void skip_while(Lexer *lexer, bool (*test)(gunichar c))
{
    while (test(current(lexer)))
        advance(lexer);
}

static void skip_blanks_and_comment(Lexer *lexer)
{
    skip_while(lexer, is_blank);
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

/* A plain word, \theta or \mathbf{w}; then perhaps lowered letters, so that wᵢ is w_i. Full stops
 * join words, as in np.exp, so that such a name can be understood or explained as a whole. */
static bool scan_name(Lexer *lexer, Token *token)
{
    size_t font = *here(lexer) == '\\' ? token_font_length(here(lexer)) : 0;
    lexer->offset += font;
    lexer->offset += *here(lexer) == '\\';
    size_t start = lexer->offset;
    skip_while(lexer, continues_name);
    Token sign;
    while (*here(lexer) == '.' && g_ascii_isalpha(here(lexer)[1]) &&
           !token_read_sign(&sign, here(lexer))) {
        advance(lexer);
        skip_while(lexer, continues_name);
    }
    if (font > 0 && (lexer->offset == start || *here(lexer) != '}'))
        return fail_at(lexer->error, token->place, "a font can hold only one name");
    token->kind = TOKEN_NAME;
    token->text = normalised(lexer, start);
    lexer->offset += font > 0;

    start = lexer->offset;
    bool is_lowered = is_lowered_letter(current(lexer));
    if (is_lowered || *here(lexer) == '_') {
        skip_while(lexer, is_lowered ? is_lowered_letter : continues_name);
        token->text = dag_printf(lexer->dag, "%s%s%s", token->text, is_lowered ? "_" : "",
                                 normalised(lexer, start));
    }
    return lexer->offset - token->place.start <= CASE_NAME_LIMIT ||
           fail_at(lexer->error, token->place, "this name is past the limit of %d bytes",
                   CASE_NAME_LIMIT);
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

static bool fail_character(Lexer *lexer, const Token *token)
{
    gunichar c = current(lexer);
    char shown[8] = "";
    g_unichar_to_utf8(g_unichar_isprint(c) ? c : '?', shown);
    fail_at(lexer->error, token->place, "unexpected character '%s' (U+%04X)", shown, c);
    const char *fix = token_fix_for(c);
    return fix ? suggest(lexer->error, "%s", fix) : NULL;
}

/* An underscore starts a name, except straight after a bracket, as in (x)_+. */
static bool scan_sign(Lexer *lexer, Token *token)
{
    bool after_bracket = lexer->offset > 0 && is_among((guchar)here(lexer)[-1], ")]");
    if (g_ascii_isalnum(*here(lexer)) || (*here(lexer) == '_' && !after_bracket))
        return false;
    size_t length = token_read_sign(token, here(lexer));
    lexer->offset += length;
    return length > 0;
}

/* A single quote straight after an operand is a prime. */
static bool opens_single_quote(const Lexer *lexer)
{
    return is_among(current(lexer), "'‘") && lexer->offset > 0 &&
           is_among((guchar)here(lexer)[-1], " \t\n([,=");
}

static bool scan_token(Lexer *lexer, Token *token)
{
    static const char double_quotes[] = "\"“”„";
    gunichar c = current(lexer);
    if (scan_sign(lexer, token))
        return true;
    if (starts_name(c) || (c == '\\' && g_ascii_isalpha(here(lexer)[1])))
        return scan_name(lexer, token);
    if (is_among(c, double_quotes))
        return scan_string(lexer, token, double_quotes);
    if (opens_single_quote(lexer))
        return scan_string(lexer, token, "'’");

    if (g_ascii_isdigit(*here(lexer)) || (c == '.' && g_ascii_isdigit(here(lexer)[1]))) {
        token->kind = TOKEN_NUMBER;
        scan_number(lexer);
    } else if (is_among(c, "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒")) {
        token->kind = TOKEN_FRACTION;
        advance(lexer);
    } else if (is_raised(c)) {
        token->kind = TOKEN_SUPERSCRIPT;
        skip_while(lexer, is_raised);
    } else if (is_lowered_digit(c)) {
        token->kind = TOKEN_SUBSCRIPT;
        skip_while(lexer, is_lowered_digit);
    } else {
        return fail_character(lexer, token);
    }
    token->text = normalised(lexer, token->place.start);
    return true;
}

bool lexer_token(Lexer *lexer, Token *token)
{
    skip_blanks_and_comment(lexer);
    for (size_t length; (length = token_layout_length(here(lexer))) > 0;
         skip_blanks_and_comment(lexer))
        lexer->offset += length;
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

/* `open` is the stack of brackets. */
static bool match_bracket(Lexer *lexer, GArray *open, const Token *token)
{
    if (token->kind >= TOKEN_PARENTHESIS && token->kind <= TOKEN_BRACE)
        g_array_append_val(open, *token);
    if (token->kind != TOKEN_CLOSE)
        return true;
    if (open->len == 0) {
        fail_at(lexer->error, token->place, "this bracket '%s' closes nothing", token->text);
        return suggest(lexer->error, "remove it, or add the bracket that it should close");
    }
    Token opener = g_array_index(open, Token, open->len - 1);
    g_array_set_size(open, open->len - 1);
    if (strcmp(token->text, opener.text) == 0)
        return true;
    fail_at(lexer->error, opener.place, "this bracket '%s' is closed by '%s'",
            place_brief(lexer->dag, opener.place), token->text);
    return suggest(lexer->error, "add the missing '%s'; a range has square brackets: [0, inf]",
                   opener.text);
}

/* No statement starts with a sign, so such a line can only continue the last. */
static bool next_line_adds_a_term(Lexer lexer)
{
    Token token;
    return lexer_find_statement(&lexer) && token_read_sign(&token, here(&lexer)) &&
           (token.kind == TOKEN_PLUS || token.kind == TOKEN_MINUS);
}

GArray *lexer_statement(Lexer *lexer)
{
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Token));
    Token token, last = {TOKEN_END, {lexer->source, lexer->offset, lexer->offset}, NULL};
    for (;; last = token) {
        bool runs_on = last.kind > TOKEN_CLOSE;
        if (!lexer_token(lexer, &token))
            return NULL;
        if (token.kind == TOKEN_END &&
            (runs_on || open->len > 0 || next_line_adds_a_term(*lexer)) &&
            lexer_find_statement(lexer)) {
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
        Token opener = g_array_index(open, Token, open->len - 1);
        fail_at(lexer->error, opener.place, "this bracket '%s' is never closed",
                place_brief(lexer->dag, opener.place));
        return suggest(lexer->error, "add the missing '%s'", opener.text);
    }
    token = (Token){TOKEN_END, {lexer->source, last.place.end, last.place.end}, NULL};
    g_array_append_val(tokens, token);
    return g_steal_pointer(&tokens);
}
