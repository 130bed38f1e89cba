/* The notation of print and of LaTeX, read as the plain syntax for which it stands. What could be
 * meant in two ways is refused. */
#include "case/grammar.h"

static Syntax *leaf(Parser *parser, SyntaxKind kind, const Token *token, const char *text)
{
    return syntax_new(parser->dag, kind, token->place, text, NULL, 0);
}

static Syntax *notation(Parser *parser, const char *function, const Token *first,
                        Syntax *const *operands, size_t count)
{
    Syntax *node = grammar_node(parser, SYNTAX_NOTATION, first, operands, count);
    if (node)
        node->text = function;
    return node;
}

static Syntax *joined(Parser *parser, SyntaxKind kind, const Token *first, Syntax *left,
                      TokenKind joint, Syntax *right)
{
    if (right)
        right->joint = joint;
    return grammar_node(parser, kind, first, (Syntax *[]){left, right}, 2);
}

/* What LaTeX takes as one argument: a group in braces, or else a single name or number. */
static Syntax *argument(Parser *parser)
{
    const Token *token = parser->next;
    if (parser_accept(parser, TOKEN_NAME))
        return leaf(parser, SYNTAX_NAME, token, token->text);
    if (token->kind == TOKEN_NUMBER || token->kind == TOKEN_BRACE)
        return grammar_primary(parser);
    return parser_fail(parser, "a name, a number or braces");
}

/* ², ⁻¹, ˣ or ⁻ˣ. */
static Syntax *raised_exponent(Parser *parser)
{
    const Token *token = parser->next++;
    bool negated = g_str_has_prefix(token->text, "−");
    const char *size = negated ? g_utf8_next_char(token->text) : token->text;
    if (*size && !size[strspn(size, "0123456789")])
        return leaf(parser, SYNTAX_NUMBER, token, token->text);
    if (g_utf8_strlen(size, -1) != 1 || !g_unichar_isalpha(g_utf8_get_char(size))) {
        fail_at(parser->error, token->place, "a raised exponent is one integer or one letter");
        return suggest(parser->error, "write any other in brackets: x^(k - 1)");
    }
    Syntax *name = leaf(parser, SYNTAX_NAME, token, size);
    return negated ? grammar_node(parser, SYNTAX_NEGATION, token, &name, 1) : name;
}

/* The number of tokens in ᵀ, ^ᵀ or ^{ᵀ}; else 0. */
static size_t transpose_length(const Token *token)
{
    if (token->kind != TOKEN_POWER)
        return token->kind == TOKEN_TRANSPOSE;
    if (token[1].kind == TOKEN_TRANSPOSE)
        return 2;
    return token[1].kind == TOKEN_BRACE && token[2].kind == TOKEN_TRANSPOSE &&
                   token[3].kind == TOKEN_CLOSE
               ? 4
               : 0;
}

Syntax *typeset_script(Parser *parser, const Token *first, Syntax *operand)
{
    if (parser->next->kind == TOKEN_SUPERSCRIPT)
        return joined(parser, SYNTAX_POWER, first, operand, TOKEN_SUPERSCRIPT,
                      raised_exponent(parser));
    if (parser_accept(parser, TOKEN_POSITIVE_PART))
        return notation(parser, "relu", first, &operand, 1);
    size_t length = transpose_length(parser->next);
    parser->next += length;
    return length > 0 ? notation(parser, "transpose", first, &operand, 1) : operand;
}

bool typeset_starts_subscript(const Token *token)
{
    return token->kind == TOKEN_SUBSCRIPT ||
           (token->kind == TOKEN_NAME && token_touches_previous(token) &&
            (token->text[0] == '_' || token_is_word(token, "inf")));
}

static Syntax *subscript(Parser *parser)
{
    const Token *token = parser->next++;
    const char *text = token->text + (token->text[0] == '_');
    if (!*text)
        return argument(parser);
    return leaf(parser, g_ascii_isdigit(*text) ? SYNTAX_NUMBER : SYNTAX_NAME, token, text);
}

/* Whether ², ^2 or ^{2} comes next, and then a subscript. */
static bool exponent_precedes_subscript(const Token *token)
{
    if (token->kind != TOKEN_POWER)
        return token->kind == TOKEN_SUPERSCRIPT && typeset_starts_subscript(token + 1);
    if (token[1].kind == TOKEN_NUMBER)
        return typeset_starts_subscript(token + 2);
    return token[1].kind == TOKEN_BRACE && token[2].kind != TOKEN_CLOSE &&
           token[3].kind == TOKEN_CLOSE && typeset_starts_subscript(token + 4);
}

/* The norm of `body`, whose bars have been read, with the kind that a subscript gives. */
static Syntax *norm(Parser *parser, const Token *first, Syntax *body)
{
    Syntax *exponent = NULL;
    if (exponent_precedes_subscript(parser->next)) {
        exponent = parser_accept(parser, TOKEN_POWER) ? argument(parser) : raised_exponent(parser);
        if (!exponent)
            return NULL;
    }
    if (!typeset_starts_subscript(parser->next))
        return notation(parser, "norm", first, &body, 1);
    Syntax *kind = subscript(parser);
    Syntax *node = kind && syntax_is(kind, SYNTAX_NAME, "F")
                       ? notation(parser, "normF", first, &body, 1)
                       : notation(parser, "norm", first, (Syntax *[]){body, kind}, 2);
    return exponent ? joined(parser, SYNTAX_POWER, first, node, TOKEN_SUPERSCRIPT, exponent) : node;
}

/* |x|, ‖x‖, or ||x||, which is first read as the absolute value of |x|. */
static Syntax *between_bars(Parser *parser)
{
    const Token *first = parser->next++;
    TokenKind outer_bar = parser->open_bar;
    parser->open_bar = first->kind;
    Syntax *body = grammar_sum(parser);
    parser->open_bar = outer_bar;
    if (!body)
        return NULL;
    if (!parser_accept(parser, first->kind)) {
        fail_at(parser->error, first->place, "this bar is never closed");
        return suggest(parser->error, "write abs(x) or norm(x); in a test, \"or\" is a word");
    }
    if (first->kind == TOKEN_DOUBLE_BAR)
        return norm(parser, first, body);
    if (first[1].kind == TOKEN_BAR && syntax_is(body, SYNTAX_NOTATION, "|x|"))
        return norm(parser, first, (Syntax *)body->children[0]);
    return notation(parser, "|x|", first, &body, 1);
}

static Syntax *inner_product(Parser *parser)
{
    const Token *first = parser->next++;
    Syntax *node = grammar_bracket(parser, SYNTAX_NOTATION, first, NULL);
    if (node)
        node->text = "dot";
    return node;
}

static Syntax *fraction(Parser *parser)
{
    const Token *token = parser->next++;
    const char *slash = strstr(token->text, "⁄");
    const char *numerator =
        dag_printf(parser->dag, "%.*s", (int)(slash - token->text), token->text);
    return joined(parser, SYNTAX_PRODUCT, token, leaf(parser, SYNTAX_NUMBER, token, numerator),
                  TOKEN_DIVIDE, leaf(parser, SYNTAX_NUMBER, token, g_utf8_next_char(slash)));
}

static Syntax *latex_fraction(Parser *parser)
{
    const Token *first = parser->next++;
    Syntax *parts[2];
    for (size_t i = 0; i < 2; i++) {
        if (parser->next->kind != TOKEN_BRACE) {
            parser_fail(parser, "'{'");
            return suggest(parser->error, "write \\frac{a}{b}, or a/b");
        }
        parts[i] = grammar_primary(parser);
        if (!parts[i])
            return NULL;
    }
    return joined(parser, SYNTAX_PRODUCT, first, parts[0], TOKEN_DIVIDE, parts[1]);
}

/* `node` is an operator on brackets. In print ∇(a)² and 𝔼(a)² apply it to the square, and in a
 * program first, so they are refused. */
static Syntax *without_script(Parser *parser, Syntax *node, const char *function)
{
    TokenKind next = parser->next->kind;
    if (!node || transpose_length(parser->next) > 0 ||
        (next != TOKEN_POWER && next != TOKEN_SUPERSCRIPT && next != TOKEN_POSITIVE_PART))
        return node;
    fail_at(parser->error, parser->next->place, "it is not clear whether this is inside the %s",
            strcmp(function, "E") == 0 ? "expectation" : "derivative");
    return suggest(parser->error, "write %s((a)^2), or (%s(a))^2", function, function);
}

/* ∇F or ∇²F. In ∇h(x) it is open whether x is put in before or after, so that is refused. */
static Syntax *derivative(Parser *parser)
{
    const Token *first = parser->next++;
    const Syntax *order = NULL;
    if (parser->next->kind == TOKEN_SUPERSCRIPT || parser->next->kind == TOKEN_POWER) {
        order = parser_accept(parser, TOKEN_POWER) ? argument(parser) : raised_exponent(parser);
        if (!order)
            return NULL;
    }
    const Token *start = parser->next;
    bool is_plain =
        start->kind == TOKEN_PARENTHESIS ||
        (start->kind == TOKEN_NAME && start->text[0] != '_' && start[1].kind != TOKEN_PARENTHESIS);
    if (!is_plain || (order && !syntax_is(order, SYNTAX_NUMBER, "2"))) {
        fail_at(parser->error, first->place, "∇ and ∇² take a name alone, or brackets");
        return suggest(parser->error, "write ∇F or grad(F); at another point, at(grad(F), POINT)");
    }
    Syntax *body = grammar_primary(parser);
    const char *function = order ? "hess" : "grad";
    Syntax *node = notation(parser, function, first, &body, 1);
    return start->kind == TOKEN_PARENTHESIS ? without_script(parser, node, function) : node;
}

/* Whether `body` is a product without brackets, in which a later factor is a ∑ or a ∏. */
static bool meets_big_operator(const Syntax *body)
{
    if (body->kind != SYNTAX_PRODUCT || body->place.start != body->children[0]->place.start)
        return false;
    for (size_t i = 1; i < body->count; i++)
        if (syntax_is(body->children[i], SYNTAX_NOTATION, "sum") ||
            syntax_is(body->children[i], SYNTAX_NOTATION, "prod"))
            return true;
    return false;
}

/* ∑_{i=1}^n, over the product that follows. */
static Syntax *big_operator(Parser *parser)
{
    const Token *first = parser->next++, *index = parser->next + 2;
    bool has_index = parser_accept_word(parser, "_") && parser_accept(parser, TOKEN_BRACE) &&
                     parser_accept(parser, TOKEN_NAME) && parser_accept(parser, TOKEN_ASSIGN);
    Syntax *ends[2] = {has_index ? grammar_sum(parser) : NULL};
    if (ends[0] && parser_accept(parser, TOKEN_CLOSE) && parser_accept(parser, TOKEN_POWER))
        ends[1] = argument(parser);
    if (!ends[1]) {
        fail_at(parser->error, first->place, "'%s' needs an index and its range",
                place_brief(parser->dag, first->place));
        return suggest(parser->error, "write %s(i in 1..n, EXPR), or %s(x) of a vector",
                       first->text, first->text);
    }
    Syntax *binder = joined(parser, SYNTAX_IN, index, leaf(parser, SYNTAX_NAME, index, index->text),
                            TOKEN_NAME, grammar_node(parser, SYNTAX_RANGE, index, ends, 2));
    Syntax *body = grammar_product(parser);
    if (body && strcmp(first->text, "prod") == 0 && meets_big_operator(body)) {
        fail_at(parser->error, first->place, "it is not clear where this product ends");
        return suggest(parser->error, "write prod(i in 1..n, EXPR)");
    }
    return notation(parser, first->text, first, (Syntax *[]){binder, body}, 2);
}

/* w_{1} and w_{i} are the names w_1 and w_i; w_{i + 1} is an element. */
static Syntax *name_with_subscript(Parser *parser)
{
    const Token *first = parser->next;
    parser->next += 2;
    const char *stem = dag_printf(parser->dag, "%.*s", (int)strlen(first->text) - 1, first->text);
    Syntax *node =
        grammar_bracket(parser, SYNTAX_INDEX, first, leaf(parser, SYNTAX_NAME, first, stem));
    if (!node || node->count != 2 ||
        (node->children[1]->kind != SYNTAX_NAME && node->children[1]->kind != SYNTAX_NUMBER))
        return node;
    const char *name = dag_printf(parser->dag, "%s_%s", stem, node->children[1]->text);
    return syntax_new(parser->dag, SYNTAX_NAME, node->place, name, NULL, 0);
}

/* E‖g‖² is the mean of the square. */
static Syntax *mean_of_norm(Parser *parser)
{
    const Token *first = parser->next++;
    Syntax *body = grammar_power(parser);
    if (body && juxtaposition_follows(parser)) {
        fail_at(parser->error, first->place, "it is not clear where this expectation ends");
        return suggest(parser->error, "write E(...)");
    }
    return grammar_node(parser, SYNTAX_CALL, first, &body, 1);
}

/* 𝔼(a) or \mathbb{E}(a). */
static Syntax *mean_of_brackets(Parser *parser)
{
    const Token *first = parser->next;
    parser->next += 2;
    return without_script(parser, grammar_bracket(parser, SYNTAX_CALL, first, NULL), "E");
}

static GrammarRule *operand_rule(const Parser *parser)
{
    static GrammarRule *const rules[] = {
        [TOKEN_FRACTION] = fraction,         [TOKEN_BAR] = between_bars,
        [TOKEN_DOUBLE_BAR] = between_bars,   [TOKEN_ANGLE_BRACKET] = inner_product,
        [TOKEN_NABLA] = derivative,          [TOKEN_FRAC] = latex_fraction,
        [TOKEN_BIG_OPERATOR] = big_operator,
    };
    const Token *token = parser->next;
    if (token->kind != TOKEN_NAME)
        return token->kind < G_N_ELEMENTS(rules) ? rules[token->kind] : NULL;
    if (token[1].kind == TOKEN_BRACE && token->text[1] && g_str_has_suffix(token->text, "_"))
        return name_with_subscript;
    if (!token_is_word(token, "E"))
        return NULL;
    if (token[1].kind == TOKEN_PARENTHESIS && token->place.source->text[token->place.start] != 'E')
        return mean_of_brackets;
    return grammar_opens_bar(parser, token + 1) ? mean_of_norm : NULL;
}

bool typeset_starts_operand(const Parser *parser) { return operand_rule(parser); }

Syntax *typeset_operand(Parser *parser)
{
    Syntax *node =
        grammar_within_nesting_limit(parser, ++parser->depth) ? operand_rule(parser)(parser) : NULL;
    parser->depth--;
    return node;
}
