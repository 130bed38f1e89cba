/* Expressions as people write them. Nothing here builds a node, so it works after the deadline. */
#pragma once
#include "expr/expr.h"

/* In the syntax of the case language, with a long one cut short by "...". The DAG owns the string.
 */
const char *expr_text(Dag *dag, Expr e);
const char *expr_list_text(Dag *dag, ExprList list); /* "[0, t, t]"; a single item stands bare */

/* The case language; LaTeX's math mode, with amsmath; and the contents of a <math> element. */
typedef struct Notation Notation;
extern const Notation notation_text, notation_latex, notation_mathml;

/* Appends about `limit` symbols at most, and returns whether that was the whole list. */
bool expr_list_write(GString *out, ExprList list, const Notation *notation, size_t limit);
