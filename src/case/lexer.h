/* Cuts a case into statements and tokens. */
#pragma once
#include "case/source.h"

typedef enum {
    TOKEN_END, /* of the statement */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SUPERSCRIPT, /* a raised integer */
    TOKEN_TRANSPOSE,   /* a raised T */
    TOKEN_CLOSE,       /* of the bracket that was opened last */
    /* A statement runs on after each of the rest. */
    TOKEN_PARENTHESIS,
    TOKEN_SQUARE_BRACKET,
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
    const char *text; /* of a name, in Unicode's form NFKC; a number; a string, without quotes */
} Token;

/* Set the first four members and leave the rest zero. */
typedef struct {
    Dag *dag;
    const Source *source;
    Error *error;
    bool (*is_keyword)(const char *word); /* a line that starts with one betrays an open bracket */
    size_t offset, token_count;
} Lexer;

/* Moves to the next statement; false if there is none. */
bool lexer_find_statement(Lexer *lexer);

/* The next token on this line. */
bool lexer_token(Lexer *lexer, Token *token);

/* The rest of the line as it stands, without its comment. */
const char *lexer_rest_of_line(Lexer *lexer);

/* The rest of the statement, ended by TOKEN_END, with matched brackets; NULL on bad input. */
GArray *lexer_statement(Lexer *lexer);
