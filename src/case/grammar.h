/* What the parts of the parser share: syntax.c reads plain text, typeset.c the notation of print
 * and of LaTeX, and juxtaposition.c products without a sign. A rule gives NULL on bad input. */
#pragma once
#include "case/syntax.h"

typedef Syntax *GrammarRule(Parser *parser);

/* From the tightest to the loosest. */
GrammarRule grammar_primary, grammar_power, grammar_product, grammar_sum;

bool grammar_within_nesting_limit(Parser *parser, unsigned depth);

/* A node that runs from `first` to the last token read; NULL if a child is. */
Syntax *grammar_node(Parser *parser, SyntaxKind kind, const Token *first, Syntax *const *children,
                     size_t count);

/* A node for the items up to the closing bracket, after `head` if there is one. */
Syntax *grammar_bracket(Parser *parser, SyntaxKind kind, const Token *first, Syntax *head);

/* After an operand, a bar of the kind that is open closes it. */
static inline bool grammar_opens_bar(const Parser *parser, const Token *token)
{
    return token_is_bar(token) && token->kind != parser->open_bar;
}

/* Whether an operand such as ½, ‖x‖, ⟨a, b⟩, ∇F or w_{i} comes next, and that operand. */
bool typeset_starts_operand(const Parser *parser);
GrammarRule typeset_operand;

/* `operand`, which began at `first`, with one script such as ², ᵀ or ₊; itself if none follows. */
Syntax *typeset_script(Parser *parser, const Token *first, Syntax *operand);

bool typeset_starts_subscript(const Token *token); /* of a norm: ₂, ∞, _2, _F or _{2} */

/* Whether another operand follows without an operator. */
bool juxtaposition_follows(const Parser *parser);

/* Whether that is surely a product with `left`, the last factor. If not, it sets the error. */
bool juxtaposition_is_product(Parser *parser, const Syntax *left, bool after_division);
