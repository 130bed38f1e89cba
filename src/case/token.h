/* The tokens of the case language, and how its signs are spelt: in ASCII, in print and in LaTeX. */
#pragma once
#include "case/source.h"

typedef enum {
    TOKEN_END, /* of the statement */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_FRACTION,      /* one character, such as ½ */
    TOKEN_SUPERSCRIPT,   /* a run of raised characters */
    TOKEN_SUBSCRIPT,     /* lowered digits that are not part of a name */
    TOKEN_TRANSPOSE,     /* a raised T */
    TOKEN_POSITIVE_PART, /* a lowered + */
    TOKEN_BAR,
    TOKEN_DOUBLE_BAR,
    TOKEN_CLOSE, /* of the bracket that was opened last */
    /* A statement runs on after each of the rest. First come the brackets. */
    TOKEN_PARENTHESIS,
    TOKEN_SQUARE_BRACKET,
    TOKEN_ANGLE_BRACKET,
    TOKEN_BRACE,
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_ASSIGN,
    TOKEN_TILDE,
    TOKEN_DOTS,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_TIMES,
    TOKEN_CENTRE_DOT,
    TOKEN_DIVIDE,
    TOKEN_POWER,
    TOKEN_EACH_TIMES,
    TOKEN_EACH_DIVIDE,
    TOKEN_EACH_POWER,
    TOKEN_ROOT,
    TOKEN_NABLA,
    TOKEN_FRAC,         /* of LaTeX */
    TOKEN_BIG_OPERATOR, /* ∑ or ∏ */
    /* Last come the comparisons. */
    TOKEN_LESS,
    TOKEN_AT_MOST,
    TOKEN_EQUAL,
    TOKEN_UNEQUAL,
    TOKEN_AT_LEAST,
    TOKEN_GREATER,
} TokenKind;

typedef struct {
    TokenKind kind;
    Place place;
    /* Of a name, a number, a fraction or a script, in Unicode's form NFKC. Of a string, without its
     * quotes. Of either kind of bracket, the closing one. Of √, ∑ or ∏, its function. */
    const char *text;
} Token;

static inline bool token_is_word(const Token *token, const char *word)
{
    return token->kind == TOKEN_NAME && strcmp(token->text, word) == 0;
}

static inline bool token_is_bar(const Token *token)
{
    return token->kind == TOKEN_BAR || token->kind == TOKEN_DOUBLE_BAR;
}

/* Of any token but the first of a statement. */
static inline bool token_touches_previous(const Token *token)
{
    return token[-1].place.end == token->place.start;
}

/* Sets the kind and the text of the sign with which `text` starts. Returns its length, or 0. */
size_t token_read_sign(Token *token, const char *text);

/* The length of the LaTeX with which `text` starts, if that only sets spaces or sizes; else 0. */
size_t token_layout_length(const char *text);

/* The length of "\mathbf{" or the like at the start of `text`; else 0. */
size_t token_font_length(const char *text);

/* What to write in place of a character that means something in another notation; or NULL. */
const char *token_fix_for(gunichar character);
