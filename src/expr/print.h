/* Expressions as people write them. */
#pragma once
#include "expr/expr.h"

/* In the syntax of the case language, with a long one cut short by "...". The DAG owns the string.
 * Builds no node, so it works after the deadline too. */
const char *expr_text(Dag *dag, Expr e);
const char *expr_list_text(Dag *dag, ExprList list); /* "[0, t, t]"; a single item stands bare */
