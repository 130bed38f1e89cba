#include "case/syntax.h"

#include "case/grammar.h"
#include "case/limits.h"

static GrammarRule relation, disjunction, unary;

Syntax *syntax_new(Dag *dag, SyntaxKind kind, Place place, const char *text,
                   const Syntax *const *children, size_t count)
{
    const Syntax **copy = DAG_NEW(dag, const Syntax *, count);
    for (size_t i = 0; i < count; i++) {
        if (!children[i])
            return NULL;
        copy[i] = children[i];
    }
    Syntax *node = DAG_NEW(dag, Syntax, 1);
    *node = (Syntax){kind, TOKEN_END, place, text, copy, count};
    return node;
}

bool syntax_is(const Syntax *node, SyntaxKind kind, const char *text)
{
    return node->kind == kind && strcmp(node->text, text) == 0;
}

bool parser_accept(Parser *parser, TokenKind kind)
{
    bool found = parser->next->kind == kind;
    parser->next += found;
    return found;
}

bool parser_accept_word(Parser *parser, const char *word)
{
    return token_is_word(parser->next, word) && parser_accept(parser, TOKEN_NAME);
}

void *parser_fail(Parser *parser, const char *wanted)
{
    const Token *token = parser->next;
    if (token->kind == TOKEN_END)
        return fail_at(parser->error, token->place, "expected %s, but the statement ends", wanted);
    return fail_at(parser->error, token->place, "expected %s, not '%s'", wanted,
                   place_brief(parser->dag, token->place));
}

bool parser_finish(Parser *parser)
{
    if (parser->next->kind == TOKEN_END)
        return true;
    parser_fail(parser, "the end of the statement");
    if (parser->next->kind == TOKEN_COMMA && parser->next[1].kind == TOKEN_NUMBER)
        suggest(parser->error, "decimals have a point: 0.5");
    return false;
}

Syntax *grammar_node(Parser *parser, SyntaxKind kind, const Token *first, Syntax *const *children,
                     size_t count)
{
    Place place = {first->place.source, first->place.start, parser->next[-1].place.end};
    return syntax_new(parser->dag, kind, place, first->text, (const Syntax *const *)children,
                      count);
}

static Syntax *node_of(Parser *parser, SyntaxKind kind, const Token *first, GPtrArray *children)
{
    return grammar_node(parser, kind, first, (Syntax **)children->pdata, children->len);
}

static Syntax *binary(Parser *parser, SyntaxKind kind, const Token *first, Syntax *left,
                      GrammarRule *rule)
{
    TokenKind joint = parser->next[-1].kind;
    Syntax *right = rule(parser);
    if (right)
        right->joint = joint;
    return grammar_node(parser, kind, first, (Syntax *[]){left, right}, 2);
}

bool grammar_within_nesting_limit(Parser *parser, unsigned depth)
{
    return depth <= CASE_NESTING_LIMIT ||
           fail_at(parser->error, parser->next->place,
                   "the expression is past the nesting limit of %d levels", CASE_NESTING_LIMIT);
}

/* What stands between commas in a bracket. */
static Syntax *item(Parser *parser)
{
    const Token *first = parser->next;
    if (first->kind == TOKEN_NAME && first[1].kind == TOKEN_ASSIGN) {
        parser->next += 2;
        Syntax *value = relation(parser);
        return grammar_node(parser, SYNTAX_OPTION, first, &value, 1);
    }
    Syntax *key = disjunction(parser);
    if (key && parser_accept(parser, TOKEN_COLON))
        return binary(parser, SYNTAX_PAIR, first, key, relation);
    return key;
}

Syntax *grammar_bracket(Parser *parser, SyntaxKind kind, const Token *first, Syntax *head)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    if (head)
        g_ptr_array_add(items, head);
    TokenKind outer_bar = parser->open_bar;
    parser->open_bar = TOKEN_END;
    while (!parser_accept(parser, TOKEN_CLOSE)) {
        Syntax *next = item(parser);
        if (!next)
            return NULL;
        g_ptr_array_add(items, next);
        if (parser->next->kind == TOKEN_CLOSE || parser_accept(parser, TOKEN_COMMA))
            continue;
        parser_fail(parser, "a comma or a closing bracket");
        return token_is_word(parser->next, "for")
                   ? suggest(parser->error, "write sum(i in 1..n, EXPR)")
                   : NULL;
    }
    parser->open_bar = outer_bar;
    return node_of(parser, kind, first, items);
}

/* Round brackets or braces about one item only group it. */
static Syntax *group(Parser *parser, SyntaxKind kind, const Token *first)
{
    Syntax *node = grammar_bracket(parser, kind, first, NULL);
    if (node && node->count == 0)
        return fail_at(parser->error, node->place, "these brackets are empty");
    if (node && node->count == 1) {
        Place place = node->place;
        *node = *node->children[0];
        node->place = place;
    }
    return node;
}

static Syntax *named(Parser *parser, const Token *name)
{
    if (parser_accept(parser, TOKEN_PARENTHESIS))
        return grammar_bracket(parser, SYNTAX_CALL, name, NULL);
    if (!parser_accept(parser, TOKEN_BRACE))
        return grammar_node(parser, SYNTAX_NAME, name, NULL, 0);
    Syntax *set = grammar_bracket(parser, SYNTAX_SET, name + 1, NULL);
    return grammar_node(parser, SYNTAX_CALL, name, &set, 1);
}

static Syntax *fail_no_operand(Parser *parser)
{
    const Token *token = parser->next;
    parser_fail(parser, "an expression");
    if (token->kind == TOKEN_COLON)
        return suggest(parser->error, "a row is W[i], and a part of a vector is w[1..3]");
    if (token->kind == TOKEN_LESS && token[1].kind == TOKEN_NAME)
        return suggest(parser->error, "the inner product is dot(a, b)");
    if (token->kind == TOKEN_DIVIDE)
        return suggest(parser->error, "comments start with #");
    g_autofree char *before = g_strndup(token->place.source->text, token->place.start);
    if (g_str_has_suffix(g_strchomp(before), "F*") || g_str_has_suffix(before, "F^"))
        return suggest(parser->error, "the infimum of F is F_star");
    return NULL;
}

Syntax *grammar_primary(Parser *parser)
{
    const Token *first = parser->next;
    if (typeset_starts_operand(parser))
        return typeset_operand(parser);
    if (parser_accept(parser, TOKEN_NUMBER))
        return grammar_node(parser, SYNTAX_NUMBER, first, NULL, 0);
    if (parser_accept(parser, TOKEN_STRING))
        return grammar_node(parser, SYNTAX_STRING, first, NULL, 0);
    if (!token_is_word(first, "in") && !token_is_word(first, "for") &&
        parser_accept(parser, TOKEN_NAME))
        return named(parser, first);
    if (parser_accept(parser, TOKEN_PARENTHESIS))
        return group(parser, SYNTAX_TUPLE, first);
    if (parser_accept(parser, TOKEN_BRACE))
        return group(parser, SYNTAX_SET, first);
    if (parser_accept(parser, TOKEN_SQUARE_BRACKET))
        return grammar_bracket(parser, SYNTAX_LIST, first, NULL);
    return fail_no_operand(parser);
}

static Syntax *postfix(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *node = grammar_primary(parser), *inner = NULL;
    for (unsigned depth = parser->depth; node && node != inner; depth++) {
        if (!grammar_within_nesting_limit(parser, depth))
            return NULL;
        inner = node;
        node = parser_accept(parser, TOKEN_SQUARE_BRACKET)
                   ? grammar_bracket(parser, SYNTAX_INDEX, first, inner)
                   : typeset_script(parser, first, inner);
    }
    return node;
}

/* The exponent may have a sign, and groups to the right. */
Syntax *grammar_power(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *base = postfix(parser);
    if (base && (parser_accept(parser, TOKEN_POWER) || parser_accept(parser, TOKEN_EACH_POWER)))
        return binary(parser, SYNTAX_POWER, first, base, unary);
    return base;
}

static Syntax *unary(Parser *parser)
{
    const Token *first = parser->next;
    if (!grammar_within_nesting_limit(parser, ++parser->depth))
        return NULL;
    Syntax *node = NULL;
    if (parser_accept(parser, TOKEN_MINUS) || parser_accept(parser, TOKEN_ROOT)) {
        Syntax *operand = unary(parser);
        SyntaxKind kind = first->kind == TOKEN_MINUS ? SYNTAX_NEGATION : SYNTAX_NOTATION;
        node = grammar_node(parser, kind, first, &operand, 1);
    } else {
        node = parser_accept(parser, TOKEN_PLUS) ? unary(parser) : grammar_power(parser);
    }
    parser->depth--;
    return node;
}

static bool joins(const Parser *parser, SyntaxKind kind)
{
    TokenKind token = parser->next->kind;
    switch (kind) {
    case SYNTAX_PRODUCT:
        return token == TOKEN_TIMES || token == TOKEN_CENTRE_DOT || token == TOKEN_DIVIDE ||
               token == TOKEN_EACH_TIMES || token == TOKEN_EACH_DIVIDE ||
               juxtaposition_follows(parser);
    case SYNTAX_SUM:
        return token == TOKEN_PLUS || token == TOKEN_MINUS;
    case SYNTAX_COMPARISON:
        return token >= TOKEN_LESS;
    case SYNTAX_AND:
    case SYNTAX_OR:
        return token_is_word(parser->next, kind == SYNTAX_AND ? "and" : "or");
    default:
        return token == TOKEN_COMMA;
    }
}

/* One flat node for operands of one precedence, so that a long sum is not a deep tree. */
static Syntax *chain(Parser *parser, SyntaxKind kind, GrammarRule *rule)
{
    const Token *first = parser->next;
    Syntax *operand = rule(parser);
    if (!operand || (kind != SYNTAX_LIST && !joins(parser, kind)))
        return operand;
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_ptr_array_add(operands, operand);
    while (joins(parser, kind)) {
        bool unwritten = kind == SYNTAX_PRODUCT && juxtaposition_follows(parser);
        bool divided = operand->joint == TOKEN_DIVIDE || operand->joint == TOKEN_EACH_DIVIDE;
        if (unwritten && !juxtaposition_is_product(parser, operand, divided))
            return NULL;
        TokenKind joint = unwritten ? TOKEN_TIMES : parser->next++->kind;
        operand = rule(parser);
        if (!operand)
            return NULL;
        operand->joint = joint;
        g_ptr_array_add(operands, operand);
    }
    return node_of(parser, kind, first, operands);
}

Syntax *grammar_product(Parser *parser) { return chain(parser, SYNTAX_PRODUCT, unary); }
Syntax *grammar_sum(Parser *parser) { return chain(parser, SYNTAX_SUM, grammar_product); }

static Syntax *range(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *left = grammar_sum(parser);
    if (left && parser_accept(parser, TOKEN_DOTS))
        return binary(parser, SYNTAX_RANGE, first, left, grammar_sum);
    return left;
}

static Syntax *relation(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *left = chain(parser, SYNTAX_COMPARISON, range);
    if (left && parser_accept_word(parser, "in"))
        return binary(parser, SYNTAX_IN, first, left, range);
    if (left && parser_accept_word(parser, "except"))
        return binary(parser, SYNTAX_EXCEPT, first, left, range);
    return left;
}

static Syntax *conjunction(Parser *parser) { return chain(parser, SYNTAX_AND, relation); }
static Syntax *disjunction(Parser *parser) { return chain(parser, SYNTAX_OR, conjunction); }

const Syntax *parse_expression(Parser *parser) { return relation(parser); }

const Syntax *parse_to_end(Parser *parser)
{
    const Syntax *syntax = relation(parser);
    return syntax && parser_finish(parser) ? syntax : NULL;
}

const Syntax *parse_operand(Parser *parser) { return postfix(parser); }
const Syntax *parse_expressions(Parser *parser) { return chain(parser, SYNTAX_LIST, relation); }
