#include "case/syntax.h"

#include "case/limits.h"

typedef Syntax *Rule(Parser *parser);
static Rule relation, unary;

bool syntax_is(const Syntax *node, SyntaxKind kind, const char *text)
{
    return node->kind == kind && strcmp(node->text, text) == 0;
}

static bool is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_NAME && strcmp(token->text, word) == 0;
}

bool parser_accept(Parser *parser, TokenKind kind)
{
    bool found = parser->next->kind == kind;
    parser->next += found;
    return found;
}

bool parser_accept_word(Parser *parser, const char *word)
{
    return is_word(parser->next, word) && parser_accept(parser, TOKEN_NAME);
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

/* A node that runs from `first` to the last token read. */
static Syntax *node_new(Parser *parser, SyntaxKind kind, const Token *first,
                        Syntax *const *children, size_t count)
{
    const Syntax **copy = DAG_NEW(parser->dag, const Syntax *, count);
    for (size_t i = 0; i < count; i++) {
        if (!children[i])
            return NULL;
        copy[i] = children[i];
    }
    Syntax *node = DAG_NEW(parser->dag, Syntax, 1);
    *node = (Syntax){kind, TOKEN_END, first->place, first->text, copy, count};
    node->place.end = parser->next[-1].place.end;
    return node;
}

static Syntax *node_of(Parser *parser, SyntaxKind kind, const Token *first, GPtrArray *children)
{
    return node_new(parser, kind, first, (Syntax **)children->pdata, children->len);
}

static Syntax *binary(Parser *parser, SyntaxKind kind, const Token *first, Syntax *left, Rule *rule)
{
    TokenKind joint = parser->next[-1].kind;
    Syntax *right = rule(parser);
    if (right)
        right->joint = joint;
    return node_new(parser, kind, first, (Syntax *[]){left, right}, 2);
}

static bool within_nesting_limit(Parser *parser, unsigned depth)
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
        return node_new(parser, SYNTAX_OPTION, first, &value, 1);
    }
    Syntax *key = relation(parser);
    if (key && parser_accept(parser, TOKEN_COLON))
        return binary(parser, SYNTAX_PAIR, first, key, relation);
    return key;
}

/* The items up to the closing bracket, after `head` if there is one. */
static Syntax *bracket(Parser *parser, SyntaxKind kind, const Token *first, Syntax *head)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    if (head)
        g_ptr_array_add(items, head);
    while (!parser_accept(parser, TOKEN_CLOSE)) {
        Syntax *next = item(parser);
        if (!next)
            return NULL;
        g_ptr_array_add(items, next);
        if (parser->next->kind != TOKEN_CLOSE && !parser_accept(parser, TOKEN_COMMA))
            return parser_fail(parser, "a comma or a closing bracket");
    }
    return node_of(parser, kind, first, items);
}

static Syntax *parenthesis(Parser *parser, const Token *first)
{
    const Syntax *tuple = bracket(parser, SYNTAX_TUPLE, first, NULL);
    if (!tuple)
        return NULL;
    if (tuple->count == 0)
        return fail_at(parser->error, tuple->place, "these brackets are empty");
    Syntax *node = DAG_NEW(parser->dag, Syntax, 1);
    *node = tuple->count == 1 ? *tuple->children[0] : *tuple;
    node->place = tuple->place;
    return node;
}

static Syntax *named(Parser *parser, const Token *name)
{
    if (parser_accept(parser, TOKEN_PARENTHESIS))
        return bracket(parser, SYNTAX_CALL, name, NULL);
    if (!parser_accept(parser, TOKEN_BRACE))
        return node_new(parser, SYNTAX_NAME, name, NULL, 0);
    Syntax *set = bracket(parser, SYNTAX_SET, name + 1, NULL);
    return node_new(parser, SYNTAX_CALL, name, &set, 1);
}

static Syntax *primary(Parser *parser)
{
    const Token *first = parser->next;
    if (parser_accept(parser, TOKEN_NUMBER))
        return node_new(parser, SYNTAX_NUMBER, first, NULL, 0);
    if (parser_accept(parser, TOKEN_STRING))
        return node_new(parser, SYNTAX_STRING, first, NULL, 0);
    if (is_word(first, "in") || is_word(first, "for"))
        return parser_fail(parser, "an expression");
    if (parser_accept(parser, TOKEN_NAME))
        return named(parser, first);
    if (parser_accept(parser, TOKEN_PARENTHESIS))
        return parenthesis(parser, first);
    if (parser_accept(parser, TOKEN_SQUARE_BRACKET))
        return bracket(parser, SYNTAX_LIST, first, NULL);
    if (parser_accept(parser, TOKEN_BRACE))
        return bracket(parser, SYNTAX_SET, first, NULL);
    parser_fail(parser, "an expression");
    if (first->kind == TOKEN_COLON)
        suggest(parser->error, "a row is W[i], and a part of a vector is w[1..3]");
    return NULL;
}

static Syntax *postfix(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *node = primary(parser);
    for (unsigned depth = parser->depth; node && within_nesting_limit(parser, depth); depth++) {
        if (parser_accept(parser, TOKEN_SQUARE_BRACKET)) {
            node = bracket(parser, SYNTAX_INDEX, first, node);
        } else if (parser_accept(parser, TOKEN_TRANSPOSE)) {
            node = node_new(parser, SYNTAX_TRANSPOSE, first, &node, 1);
        } else if (parser_accept(parser, TOKEN_SUPERSCRIPT)) {
            Syntax *exponent = node_new(parser, SYNTAX_NUMBER, parser->next - 1, NULL, 0);
            node = node_new(parser, SYNTAX_POWER, first, (Syntax *[]){node, exponent}, 2);
        } else {
            return node;
        }
    }
    return NULL;
}

static Syntax *fail_juxtaposed(Parser *parser, const Syntax *left)
{
    const Token *right = parser->next;
    const char *before = place_brief(parser->dag, left->place);
    const char *after = place_brief(parser->dag, right->place);
    fail_at(parser->error, right->place, "an operator is missing between '%s' and '%s'", before,
            after);
    if (is_word(right, "and") || is_word(right, "or") || is_word(right, "if"))
        return suggest(parser->error, "a choice is if(a <= b, x, y); nest ifs for several tests");
    if (right->kind == TOKEN_NUMBER || right->kind == TOKEN_STRING)
        return suggest(parser->error, "put '*', '^' or a comma between them");
    if (right->kind == TOKEN_PARENTHESIS)
        return suggest(parser->error, "a product is %s*(...)%s", before,
                       left->kind == SYNTAX_POWER ? ", and a function's power sin(...)^2" : "");
    if (left->kind == SYNTAX_NAME)
        return suggest(parser->error, "a product is %s*%s, and a function call %s(%s)", before,
                       after, before, after);
    return suggest(parser->error, "write a product with '*': %s*%s", before, after);
}

static bool starts_operand(const Token *token)
{
    if (token->kind == TOKEN_NAME)
        return !is_word(token, "in") && !is_word(token, "for") && !is_word(token, "except");
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING ||
           token->kind == TOKEN_PARENTHESIS || token->kind == TOKEN_ROOT;
}

/* The exponent may have a sign, and groups to the right. */
static Syntax *power(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *base = postfix(parser);
    if (base && (parser_accept(parser, TOKEN_POWER) || parser_accept(parser, TOKEN_EACH_POWER)))
        return binary(parser, SYNTAX_POWER, first, base, unary);
    return base && starts_operand(parser->next) ? fail_juxtaposed(parser, base) : base;
}

static Syntax *unary(Parser *parser)
{
    const Token *first = parser->next;
    if (!within_nesting_limit(parser, ++parser->depth))
        return NULL;
    Syntax *node = NULL;
    if (parser_accept(parser, TOKEN_MINUS) || parser_accept(parser, TOKEN_ROOT)) {
        Syntax *operand = unary(parser);
        SyntaxKind kind = first->kind == TOKEN_MINUS ? SYNTAX_NEGATION : SYNTAX_ROOT;
        node = node_new(parser, kind, first, &operand, 1);
    } else {
        node = parser_accept(parser, TOKEN_PLUS) ? unary(parser) : power(parser);
    }
    parser->depth--;
    return node;
}

static bool joins(SyntaxKind kind, TokenKind token)
{
    switch (kind) {
    case SYNTAX_PRODUCT:
        return token == TOKEN_TIMES || token == TOKEN_CENTRE_DOT || token == TOKEN_DIVIDE ||
               token == TOKEN_EACH_TIMES || token == TOKEN_EACH_DIVIDE;
    case SYNTAX_SUM:
        return token == TOKEN_PLUS || token == TOKEN_MINUS;
    case SYNTAX_COMPARISON:
        return token >= TOKEN_LESS;
    default:
        return token == TOKEN_COMMA;
    }
}

/* One flat node for operands of one precedence, so that a long sum is not a deep tree. */
static Syntax *chain(Parser *parser, SyntaxKind kind, Rule *rule)
{
    const Token *first = parser->next;
    Syntax *operand = rule(parser);
    if (!operand || (kind != SYNTAX_LIST && !joins(kind, parser->next->kind)))
        return operand;
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_ptr_array_add(operands, operand);
    while (joins(kind, parser->next->kind)) {
        TokenKind joint = parser->next++->kind;
        operand = rule(parser);
        if (!operand)
            return NULL;
        operand->joint = joint;
        g_ptr_array_add(operands, operand);
    }
    return node_of(parser, kind, first, operands);
}

static Syntax *product(Parser *parser) { return chain(parser, SYNTAX_PRODUCT, unary); }
static Syntax *sum(Parser *parser) { return chain(parser, SYNTAX_SUM, product); }

static Syntax *range(Parser *parser)
{
    const Token *first = parser->next;
    Syntax *left = sum(parser);
    if (left && parser_accept(parser, TOKEN_DOTS))
        return binary(parser, SYNTAX_RANGE, first, left, sum);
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

const Syntax *parse_expression(Parser *parser) { return relation(parser); }
const Syntax *parse_operand(Parser *parser) { return postfix(parser); }
const Syntax *parse_expressions(Parser *parser) { return chain(parser, SYNTAX_LIST, relation); }
