/* Operands side by side: a product next to typeset signs, and otherwise a mistake. */
#include "case/grammar.h"

bool juxtaposition_follows(const Parser *parser)
{
    const Token *token = parser->next;
    if (token->kind == TOKEN_NAME)
        return !g_strv_contains((const char *[]){"in", "for", "except", "and", "or", NULL},
                                token->text);
    if (token_is_bar(token))
        return grammar_opens_bar(parser, token);
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING ||
           token->kind == TOKEN_PARENTHESIS || token->kind == TOKEN_ROOT ||
           typeset_starts_operand(parser);
}

/* Whether a program would not write the token. A Greek name counts only where it touches the other
 * operand, since [α β] may be a vector. */
static bool is_typeset(const Token *token, bool touching)
{
    const char *text = token->place.source->text + token->place.start;
    bool is_ascii = (guchar)*text < 0x80;
    if (token->kind == TOKEN_NAME)
        return *text == '\\' || (!is_ascii && touching);
    return !is_ascii || strchr("\\|}", *text);
}

/* The exponent after a caret, or what stands under a root, if `left` ends in one that has no
 * brackets: pasted text does not show how far it reaches. Else NULL. */
static const Syntax *bare_tail(const Syntax *left, const Token *last)
{
    while (left->kind == SYNTAX_NEGATION)
        left = left->children[0];
    bool has_caret = left->kind == SYNTAX_POWER && left->children[1]->joint != TOKEN_SUPERSCRIPT;
    if (!has_caret && !syntax_is(left, SYNTAX_NOTATION, "sqrt"))
        return NULL;
    const Syntax *tail = left->children[left->count - 1];
    bool is_grouped =
        last->kind == TOKEN_CLOSE && (tail->place.end < last->place.end ||
                                      strchr("({", tail->place.source->text[tail->place.start]));
    return is_grouped ? NULL : tail;
}

/* A number after an operand is most likely an exponent that was lowered in pasting. Bars may nest,
 * as in |2|x| - 1|, so an operand after one, or a sign after an opening one, is in doubt. */
static bool reads_as_product(const Parser *parser, const Syntax *left)
{
    const Token *right = parser->next, *last = right - 1;
    if (right->kind == TOKEN_NUMBER || right->kind == TOKEN_FRACTION ||
        right->kind == TOKEN_STRING || token_is_word(right, "if") ||
        typeset_starts_subscript(right))
        return false;
    if (token_is_bar(right) ? right[1].kind == TOKEN_MINUS || right[1].kind == TOKEN_PLUS
                            : token_is_bar(last))
        return false;
    const Syntax *tail = bare_tail(left, last);
    if (tail)
        return last[-1].kind == TOKEN_POWER && syntax_is(tail, SYNTAX_NAME, "T");
    return is_typeset(last, token_touches_previous(right)) ||
           is_typeset(right, token_touches_previous(right));
}

static bool fail_juxtaposed(Parser *parser, const Syntax *left)
{
    const Token *right = parser->next;
    const char *before = place_brief(parser->dag, left->place);
    const char *after = place_brief(parser->dag, right->place);
    fail_at(parser->error, right->place, "an operator is missing between '%s' and '%s'", before,
            after);
    if (token_is_word(right, "if"))
        return suggest(parser->error, "a choice is if(a <= b, x, y)");
    if (token_is_bar(right) || token_is_bar(right - 1))
        return suggest(parser->error, "put '*' or '^' between them, or write abs(x) or norm(x)");
    if (right->kind == TOKEN_PARENTHESIS)
        return suggest(parser->error, "a product is %s*(...)%s", before,
                       left->kind == SYNTAX_POWER ? ", and a function's power sin(...)^2" : "");
    if (right->kind != TOKEN_NAME)
        return suggest(parser->error, "put '*', '^' or a comma between them");
    if (left->kind == SYNTAX_NAME)
        return suggest(parser->error, "a product is %s*%s, and a function call %s(%s)", before,
                       after, before, after);
    return suggest(parser->error, "write a product with '*': %s*%s", before, after);
}

bool juxtaposition_is_product(Parser *parser, const Syntax *left, bool after_division)
{
    if (!reads_as_product(parser, left))
        return fail_juxtaposed(parser, left);
    if (!after_division)
        return true;
    fail_at(parser->error, parser->next->place,
            "it is not clear whether this is in the denominator");
    return suggest(parser->error, "write a/b*c, or a/(b*c)");
}
