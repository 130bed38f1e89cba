/* Cuts a case into statements and tokens. */
#pragma once
#include "case/token.h"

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
