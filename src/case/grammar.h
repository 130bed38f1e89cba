/* What the two halves of the parser share: syntax.c reads plain text, and typeset.c the notation of
 * print and of LaTeX. A rule gives NULL on bad input. */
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

/* Whether an operand such as ½, ‖x‖, ⟨a, b⟩, ∇F or w_{i} comes next, and that operand. */
bool typeset_starts_operand(const Parser *parser);
GrammarRule typeset_operand;

/* `operand`, which began at `first`, with one script such as ², ᵀ or ₊; itself if none follows. */
Syntax *typeset_script(Parser *parser, const Token *first, Syntax *operand);

/* Whether another operand follows without an operator. */
bool typeset_is_juxtaposed(const Parser *parser);

/* Whether that is surely a product with `left`, the last factor. If not, it sets the error. */
bool typeset_is_product(Parser *parser, const Syntax *left, bool after_division);
