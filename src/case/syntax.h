/* Syntax trees: expressions as typed, before names have a meaning. */
#pragma once
#include "case/lexer.h"

typedef enum {
    SYNTAX_NUMBER,   /* text */
    SYNTAX_STRING,   /* text */
    SYNTAX_NAME,     /* text */
    SYNTAX_CALL,     /* text(children) */
    SYNTAX_NOTATION, /* a call of the built-in function `text`, written as a sign: √x, ‖x‖ */
    SYNTAX_INDEX,    /* children[0][the others] */
    SYNTAX_LIST,     /* [children] */
    SYNTAX_TUPLE,    /* (children), two or more */
    SYNTAX_SET,      /* {children} */
    SYNTAX_PAIR,     /* a: b */
    SYNTAX_OPTION,   /* text = children[0] */
    SYNTAX_IN,       /* a in b */
    SYNTAX_EXCEPT,   /* a except b */
    SYNTAX_RANGE,    /* a..b */
    SYNTAX_COMPARISON, /* two or more children, each but the first after its `joint`; likewise: */
    SYNTAX_SUM,
    SYNTAX_PRODUCT,
    SYNTAX_AND,
    SYNTAX_OR,
    SYNTAX_POWER, /* two children */
    SYNTAX_NEGATION,
    SYNTAX_KIND_COUNT,
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    TokenKind joint; /* the operator between it and its left sibling */
    Place place;
    const char *text;
    const struct Syntax *const *children;
    size_t count;
} Syntax;

/* Reads the tokens of one statement. The DAG owns the trees; NULL or false means bad input. */
typedef struct {
    Dag *dag;
    Error *error;
    const Token *next;
    unsigned depth;
    TokenKind open_bar; /* the bar that is to be closed next in this bracket, or TOKEN_END */
} Parser;

const Syntax *parse_expression(Parser *parser); /* with comparisons, `in` and `..` */
const Syntax *parse_to_end(Parser *parser);     /* the same, with nothing after it */
const Syntax *parse_operand(Parser *parser);    /* a name or a bracket, with indices or arguments */
const Syntax *parse_expressions(Parser *parser); /* a list of one or more, joined by commas */

bool parser_accept(Parser *parser, TokenKind kind);
bool parser_accept_word(Parser *parser, const char *word);

/* Says that `wanted` should have come next. Returns NULL. */
void *parser_fail(Parser *parser, const char *wanted);
bool parser_finish(Parser *parser); /* whether the statement is at its end, as it must be */

/* A node with a copy of the list of children; NULL if one of them is. */
Syntax *syntax_new(Dag *dag, SyntaxKind kind, Place place, const char *text,
                   const Syntax *const *children, size_t count);
bool syntax_is(const Syntax *node, SyntaxKind kind, const char *text);
